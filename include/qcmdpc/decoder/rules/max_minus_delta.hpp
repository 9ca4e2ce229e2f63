#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <optional>

#include "qcmdpc/core/ct.hpp"
#include "qcmdpc/decoder/rule.hpp"

namespace qcmdpc {
inline namespace QCMDPC_ABI {
namespace rules {

/// Each iteration flips the positions whose counter is within delta of the largest.
///
/// Source: Misoczki, Tillich, Sendrier and Barreto (2013). Unlike there, the threshold is at least
/// 1, so that iterations after the last useful one change nothing, and delta is never lowered.
class MaxMinusDelta {
 public:
  struct Thresholds {
    /// If omitted, d / 10, up to the 6 of Drucker and Gueron (2017), Example 10.
    std::optional<std::uint32_t> delta = std::nullopt;
    /// Defaults to four times `Code::iterations`, because each iteration flips few positions.
    std::optional<std::size_t> iterations = std::nullopt;
  };

  constexpr explicit MaxMinusDelta(const Code& code) : MaxMinusDelta(code, Thresholds{}) {}

  constexpr MaxMinusDelta(const Code& code, const Thresholds& given)
      : delta_(given.delta.value_or(std::min(6U, static_cast<unsigned>(code.d + 5) / 10))),
        iterations_(given.iterations.value_or(4 * code.iterations)) {}

  void decode(Engine auto& engine) const {
    for (std::size_t i = 0; i < iterations_; ++i) iterate(engine);
  }

  void iterate(Engine auto& engine) const {
    const std::uint32_t largest = engine.largest_counter();
    engine.flip(engine.at_least(ct::max(largest - ct::min(largest, delta_), 1)));
  }

  [[nodiscard]] constexpr std::size_t iterations() const { return iterations_; }

 private:
  std::uint32_t delta_;
  std::size_t iterations_;
};

}  // namespace rules
}  // namespace QCMDPC_ABI
}  // namespace qcmdpc
