#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <vector>

#include "qcmdpc/analysis/tally.hpp"

namespace qcmdpc {
inline namespace QCMDPC_ABI {
namespace analysis {

/// One change of the estimate. Lists of positions are in ascending order.
struct Step {
  std::string action;                     ///< "flip", "sweep" or "restart".
  std::vector<std::uint32_t> thresholds;  ///< Those used since the previous step.
  std::vector<std::uint32_t> flipped;
  std::uint32_t syndrome_weight = 0;  ///< After the step.
  std::size_t missed = 0;             ///< Positions of the error that the estimate lacks.
  std::size_t spurious = 0;           ///< Positions of the estimate that are not in the error.
};

struct Replay {
  std::vector<std::uint32_t> key;    ///< As in `Cases`.
  std::vector<std::uint32_t> error;  ///< In ascending order.
  std::uint32_t syndrome_weight = 0;
  std::vector<Step> steps;  ///< Until the syndrome is zero.
  Outcome outcome;
};

}  // namespace analysis
}  // namespace QCMDPC_ABI
}  // namespace qcmdpc
