#pragma once

#include <cstddef>
#include <cstdint>
#include <span>

#include "qcmdpc/decoder/rule.hpp"
#include "qcmdpc/decoder/thresholds/gallager.hpp"

namespace qcmdpc {
inline namespace QCMDPC_ABI {
namespace rules {

/// The rule of von Maurich, Heberle and Gueneysu (2016), Alg. 1: serial flipping at Gallager's
/// thresholds. A round that fails is tried again with every threshold one higher.
///
/// Unlike in the paper, a new round also clears the estimate, and a solution has weight t.
class MaurichVartime {
 public:
  struct Thresholds {
    std::span<const std::uint32_t> fixed = {};  ///< Overrides Gallager's thresholds.
    std::size_t iterations = 5;                 ///< Per round. Overrides `Code::iterations`.
    std::uint32_t rounds = 5;                   ///< The paper's delta_max, unspecified there.
  };

  constexpr explicit MaurichVartime(const Code& code) : MaurichVartime(code, Thresholds{}) {}

  constexpr MaurichVartime(const Code& code, const Thresholds& given)
      : thresholds_(code, given.fixed), iterations_(given.iterations), rounds_(given.rounds) {}

  void decode(SerialEngine auto& engine) const {
    for (std::uint32_t delta = 0; delta < rounds_; ++delta) {
      if (delta > 0) engine.restart();
      for (std::size_t i = 0; i < iterations_; ++i) {
        engine.sweep(thresholds_[i] + delta);
        if (engine.solved()) return;
      }
    }
  }

 private:
  GallagerThresholds thresholds_;
  std::size_t iterations_;
  std::uint32_t rounds_;
};

}  // namespace rules
}  // namespace QCMDPC_ABI
}  // namespace qcmdpc
