#pragma once

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>
#include <optional>

#include "qcmdpc/decoder/rule.hpp"
#include "qcmdpc/decoder/thresholds/counter_model.hpp"

namespace qcmdpc {
inline namespace QCMDPC_ABI {
namespace rules {

/// BIKE-Flip, the decoder of BIKE v5.2: parallel flipping with raised thresholds at first.
///
/// The threshold is the ceiling of f(S), but no less than a bound that falls in three equal steps
/// from f(S0) + margin, for the first weight S0, to a majority + margin.
class BikeFlip {
 public:
  /// Omitted values are derived from the code parameters.
  struct Thresholds {
    std::optional<Line> line = std::nullopt;             ///< f.
    std::optional<std::uint32_t> margin = std::nullopt;  ///< The specification's delta.
  };

  constexpr explicit BikeFlip(const Code& code) : BikeFlip(code, Thresholds{}) {}

  constexpr BikeFlip(const Code& code, const Thresholds& given)
      : BikeFlip(code, given.line ? *given.line : CounterModel(code).tangent(),
                 given.margin.value_or(margin_for(code))) {}

  /// d / 22, rounded, gives the specification's margins 3, 5 and 6.
  [[nodiscard]] static constexpr std::uint32_t margin_for(const Code& code) {
    return static_cast<std::uint32_t>((code.d + 11) / 22);
  }

  void decode(Engine auto& engine) const {
    const std::uint32_t first_weight = engine.syndrome_weight();
    for (std::size_t i = 0; i < iterations_; ++i) {
      const std::uint32_t bound = bounds_[std::min<std::size_t>(i, 3)](first_weight);
      engine.flip(engine.at_least(ct::max(line_(engine.syndrome_weight()), bound)));
    }
  }

 private:
  constexpr BikeFlip(const Code& code, Line f, std::uint32_t margin)
      : line_(RoundedLine::ceiling(f)),
        bounds_{make_bound(code, f, margin, 0), make_bound(code, f, margin, 1),
                make_bound(code, f, margin, 2), make_bound(code, f, margin, 3)},
        iterations_(code.iterations) {}

  static constexpr RoundedLine make_bound(const Code& code, Line f, std::uint32_t margin,
                                          double k) {
    return RoundedLine::ceiling(
        {(3 - k) * f.slope / 3, ((3 - k) * f.intercept + k * code.majority()) / 3 + margin});
  }

  RoundedLine line_;
  std::array<RoundedLine, 4> bounds_;
  std::size_t iterations_;
};

}  // namespace rules
}  // namespace QCMDPC_ABI
}  // namespace qcmdpc
