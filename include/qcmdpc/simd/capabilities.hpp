#pragma once

// The targets, and the table from which every choice between algorithms is made.

#include <array>
#include <concepts>
#include <cstddef>
#include <cstdint>
#include <limits>
#include <string_view>

#include "qcmdpc/core/abi.hpp"

namespace qcmdpc {

/// An instruction set that the kernels are compiled for, in ascending order of speed.
enum class Target : std::uint8_t {
  portable,      ///< Any processor.
  neon,          ///< Arm NEON, with PMULL on AArch64.
  avx2,          ///< AVX2 with PCLMULQDQ.
  avx512,        ///< Skylake's AVX-512.
  avx512_clmul,  ///< AVX-512 with VPCLMULQDQ: Ice Lake, Zen 4 and later.
};

/// An extension that some kernels use inside a target, if the processor has it.
enum class Feature : std::uint8_t {
  pclmul,   ///< PCLMULQDQ. `portable` uses it on processors without AVX2.
  bmi,      ///< BMI1 and BMI2, for scalar Keccak. `avx2` requires it.
  vpclmul,  ///< VPCLMULQDQ, at the target's vector width.
  gfni,     ///< GFNI, at the target's vector width.
  sha3,     ///< Arm's EOR3, RAX1, XAR and BCAX.
};

}  // namespace qcmdpc

namespace qcmdpc::simd {
inline namespace QCMDPC_ABI {

/// Indexed by `Feature`.
inline constexpr std::array<std::string_view, 5> feature_names{"pclmul", "bmi", "vpclmul", "gfni",
                                                               "sha3"};

/// A set of features, with one bit for each.
[[nodiscard]] constexpr unsigned to_mask(std::same_as<Feature> auto... features) {
  return (0U | ... | (1U << static_cast<unsigned>(features)));
}

/// The properties of one target, and the input sizes from which its kernels are the cheaper choice.
struct Capabilities {
  std::string_view name;
  unsigned required_features;  ///< The target is not used if one of these is disabled.
  unsigned optional_features;
  std::size_t vector_bits;
  std::size_t clmul_bits;  ///< The width of carry-less multiplication, or 0 if it is emulated.
  std::size_t min_keccak_count;  ///< From this many states, vectors are faster than scalar code.
  std::size_t min_sha384_count;  ///< From this many messages, vectors are faster than Botan.

  /// Whether rotations multiply by a sparse polynomial faster than the dense product does. They do
  /// where carry-less multiplication is emulated, or has a quarter of the vector width.
  [[nodiscard]] constexpr bool prefers_rotations() const { return 4 * clmul_bits <= vector_bits; }
};

inline constexpr std::size_t never = std::numeric_limits<std::size_t>::max();
inline constexpr unsigned avx2_features = to_mask(Feature::pclmul, Feature::bmi);
inline constexpr unsigned ice_lake_features = to_mask(Feature::vpclmul, Feature::gfni);

/// Indexed by `Target`. SHA-384 needs four lanes to be faster than scalar rotations. AVX-512 has
/// vector rotations and ternary logic, so its Keccak is faster even for one state.
inline constexpr std::array<Capabilities, 5> capabilities{{
    {"portable", 0, to_mask(Feature::pclmul), 64, 0, never, never},
    {"neon", 0, to_mask(Feature::sha3), 128, 128, 2, never},
    {"avx2", avx2_features, ice_lake_features, 256, 128, 2, 8},
    {"avx512", avx2_features, 0, 512, 128, 1, 8},
    {"avx512_clmul", avx2_features | ice_lake_features, 0, 512, 512, 1, 8},
}};

[[nodiscard]] constexpr const Capabilities& get_capabilities(Target target) {
  return capabilities[static_cast<std::size_t>(target)];
}

/// Costs in cycles, measured with 512-bit vectors. Plans that are made at compile time use them for
/// all targets.
namespace cost {
inline constexpr std::size_t square_chunk = 10;     ///< `square`, for each chunk.
inline constexpr std::size_t transpose_tile = 450;  ///< `decimate`, for each tile of 512 columns.
inline constexpr std::size_t store_column = 3;      ///< `decimate`, for each column of a tile.
}  // namespace cost

}  // namespace QCMDPC_ABI
}  // namespace qcmdpc::simd
