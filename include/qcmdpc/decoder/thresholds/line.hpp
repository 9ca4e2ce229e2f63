#pragma once

#include <algorithm>
#include <cstdint>

#include "qcmdpc/core/ct.hpp"

namespace qcmdpc {
inline namespace QCMDPC_ABI {

/// A threshold as a function of the syndrome weight S: slope S + intercept.
struct Line {
  double slope = 0;
  double intercept = 0;
};

/// A `Line` in fixed point, to evaluate at a secret weight. Negative values give 0.
///
/// The coefficients are rounded away from the direction of the result, so a value that is an
/// integer in decimal arithmetic comes out as that integer. Values stay below 2^14.
class RoundedLine {
 public:
  [[nodiscard]] static constexpr RoundedLine floor(Line line) {
    return {to_fixed_point(line.slope) + 1, to_fixed_point(line.intercept) + 4};
  }

  [[nodiscard]] static constexpr RoundedLine ceiling(Line line) {
    return {to_fixed_point(line.slope) - 1, to_fixed_point(line.intercept + 1) - 4};
  }

  [[nodiscard]] std::uint32_t operator()(std::uint32_t weight) const {
    const std::uint64_t value = slope_ * weight + intercept_;
    return (~ct::Mask::from_bit(value >> 63))
        .select(static_cast<std::uint32_t>(value >> fraction_bits), 0U);
  }

 private:
  static constexpr int fraction_bits = 48;

  constexpr RoundedLine(std::uint64_t slope, std::uint64_t intercept)
      : slope_(slope), intercept_(intercept) {}

  static constexpr std::uint64_t to_fixed_point(double x) {
    const double clamped = std::clamp(x, -16384.0, 16384.0);
    return static_cast<std::uint64_t>(static_cast<std::int64_t>(clamped * (1LL << fraction_bits)));
  }

  std::uint64_t slope_, intercept_;  ///< In two's complement.
};

}  // namespace QCMDPC_ABI
}  // namespace qcmdpc
