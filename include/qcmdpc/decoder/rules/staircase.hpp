#pragma once

#include <array>
#include <cstddef>
#include <cstdint>

#include "qcmdpc/decoder/rules/qcbits.hpp"

namespace qcmdpc {
inline namespace QCMDPC_ABI {
namespace rules {

/// The decoder of LEDAcrypt's ephemeral sets: plain parallel flipping, at a threshold that rises by
/// one for each step that the syndrome weight reaches. Without a `base` it is `QcBits`.
class Staircase {
 public:
  struct Thresholds {
    std::uint32_t base = 0;
    std::array<std::uint32_t, 12> steps = {};  ///< Zero entries are ignored.
  };

  constexpr explicit Staircase(const Code& code) : derived_(code), iterations_(code.iterations) {}

  constexpr Staircase(const Code& code, const Thresholds& given) : Staircase(code) {
    given_ = given;
  }

  void decode(Engine auto& engine) const {
    if (given_.base == 0) return derived_.decode(engine);
    for (std::size_t i = 0; i < iterations_; ++i) {
      const std::uint32_t weight = engine.syndrome_weight();
      std::uint32_t threshold = given_.base;
      for (const std::uint32_t step : given_.steps) {
        if (step != 0) threshold += ct::Mask::less(weight, step).select(0U, 1U);
      }
      engine.flip(engine.at_least(threshold));
    }
  }

 private:
  QcBits derived_;
  Thresholds given_;
  std::size_t iterations_;
};

}  // namespace rules
}  // namespace QCMDPC_ABI
}  // namespace qcmdpc
