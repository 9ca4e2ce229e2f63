#pragma once

#include <array>
#include <bit>
#include <cstdint>

#include "qcmdpc/core/abi.hpp"

namespace qcmdpc {
inline namespace QCMDPC_ABI {
namespace analysis {

/// The RNG of one trial: Blackman and Vigna's xoshiro256++, keyed by seed and index. Unlike the
/// standard distributions, it gives the same values on every platform. It is not cryptographically
/// secure.
class TrialGenerator {
 public:
  TrialGenerator(std::uint64_t seed, std::uint64_t index) {
    state_[0] = mix(seed);
    state_[1] = mix(state_[0] + index);
    state_[2] = mix(state_[1]);
    state_[3] = mix(state_[2] + state_[0]);
  }

  /// Uniform below `bound`, which is positive and below 2^32. The bias is under 2^-32.
  [[nodiscard]] std::uint32_t next_below(std::uint64_t bound) {
    auto& [a, b, c, d] = state_;
    const std::uint64_t word = std::rotl(a + d, 23) + a;
    const std::uint64_t shifted = b << 17;
    c ^= a;
    d ^= b;
    b ^= c;
    a ^= d;
    c ^= shifted;
    d = std::rotl(d, 45);
    return static_cast<std::uint32_t>(
        ((word >> 32) * bound + ((word & 0xFFFFFFFF) * bound >> 32)) >> 32);
  }

 private:
  /// One step of SplitMix64, a bijection.
  static std::uint64_t mix(std::uint64_t x) {
    x += 0x9E3779B97F4A7C15;
    x = (x ^ x >> 30) * 0xBF58476D1CE4E5B9;
    x = (x ^ x >> 27) * 0x94D049BB133111EB;
    return x ^ x >> 31;
  }

  std::array<std::uint64_t, 4> state_{};
};

}  // namespace analysis
}  // namespace QCMDPC_ABI
}  // namespace qcmdpc
