#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>

#include "qcmdpc/decoder/recount.hpp"
#include "qcmdpc/decoder/thresholds/counter_model.hpp"

namespace qcmdpc {
inline namespace QCMDPC_ABI {
namespace rules {

/// Black-Gray-Flip, the decoder of BIKE v5.1 (Drucker, Gueron and Kostic).
///
/// Each iteration flips the positions that reach max(floor(line(S)), majority). The first iteration
/// then recounts the positions that it flipped (black), and those just below the threshold (gray).
/// These two steps do not count as iterations.
class Bgf {
 public:
  /// Omitted values are derived from the code parameters.
  struct Thresholds {
    std::optional<Line> line = std::nullopt;
    std::optional<std::size_t> iterations = std::nullopt;  ///< Overrides `Code::iterations`.
    std::uint32_t gray_width = 3;                          ///< The specification's tau.
  };

  constexpr explicit Bgf(const Code& code) : Bgf(code, Thresholds{}) {}

  constexpr Bgf(const Code& code, const Thresholds& given)
      : line_(RoundedLine::floor(given.line ? *given.line
                                            : CounterModel(code).tangent_at_mean_excess())),
        iterations_(given.iterations.value_or(code.iterations)),
        gray_width_(given.gray_width),
        majority_(code.majority()) {}

  void decode(Engine auto& engine) const {
    black_gray_iteration(engine);
    for (std::size_t i = 1; i < iterations_; ++i) {
      engine.flip(engine.at_least(compute_threshold(engine)));
    }
  }

  void black_gray_iteration(Engine auto& engine) const {
    const std::uint32_t high = compute_threshold(engine);
    auto [black, gray] = engine.at_least(high, high - ct::min(high, gray_width_));
    gray ^= black;
    engine.flip(black);
    engine.flip(keep_at_least(engine, black, majority_ + 1));
    engine.flip(keep_at_least(engine, gray, majority_ + 1));
  }

  /// The number of iterations that `steps` calls of `flip` correspond to.
  [[nodiscard]] static constexpr std::size_t iterations_in(std::size_t steps) {
    return steps > 3 ? steps - 2 : numbers::divide_up(steps, 3);
  }

 private:
  [[nodiscard]] std::uint32_t compute_threshold(Engine auto& engine) const {
    return ct::max(line_(engine.syndrome_weight()), majority_);
  }

  RoundedLine line_;
  std::size_t iterations_;
  std::uint32_t gray_width_;
  std::uint32_t majority_;
};

}  // namespace rules
}  // namespace QCMDPC_ABI
}  // namespace qcmdpc
