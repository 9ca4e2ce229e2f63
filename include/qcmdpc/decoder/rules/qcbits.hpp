#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>

#include "qcmdpc/decoder/rule.hpp"
#include "qcmdpc/decoder/thresholds/counter_model.hpp"

namespace qcmdpc {
inline namespace QCMDPC_ABI {
namespace rules {

/// The decoder of QcBits: each iteration flips all positions that reach a threshold.
///
/// That is floor(line(S)) + 2 in Guimaraes (2019), Alg. 4, and a fixed list in Chou (2016).
class QcBits {
 public:
  struct Thresholds {
    /// Derived if omitted, and then no threshold is below a majority plus 1.
    std::optional<Line> line = std::nullopt;
    /// Overrides the line with one threshold for each iteration. The last one repeats.
    std::span<const std::uint32_t> fixed = {};
  };

  constexpr explicit QcBits(const Code& code) : QcBits(code, Thresholds{}) {}

  constexpr QcBits(const Code& code, const Thresholds& given)
      : line_(RoundedLine::floor(given.line ? *given.line
                                            : CounterModel(code).tangent_at_mean_excess())),
        fixed_(given.fixed),
        iterations_(code.iterations),
        min_threshold_(given.line ? 0 : code.majority() + 1) {}

  void decode(Engine auto& engine) const {
    for (std::size_t i = 0; i < iterations_; ++i) iterate(engine, i);
  }

  /// Iteration number `i`, from 0.
  void iterate(Engine auto& engine, std::size_t i) const {
    engine.flip(engine.at_least(fixed_.empty()
                                    ? ct::max(line_(engine.syndrome_weight()) + 2, min_threshold_)
                                    : fixed_[std::min(i, fixed_.size() - 1)]));
  }

 private:
  RoundedLine line_;
  std::span<const std::uint32_t> fixed_;
  std::size_t iterations_;
  std::uint32_t min_threshold_;
};

}  // namespace rules
}  // namespace QCMDPC_ABI
}  // namespace qcmdpc
