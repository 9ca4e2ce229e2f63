#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <span>

#include "qcmdpc/core/ct.hpp"
#include "qcmdpc/simd/layout.hpp"

namespace qcmdpc::simd {

/// The counters of one block. Each is the sum of one bit over the windows of `unrolled` that start
/// at the byte offsets `terms`.
struct WindowCounters {
  ConstWords unrolled;
  ConstList terms;        ///< A multiple of `terms_per_tree` of them.
  ConstWords valid;       ///< Which bits of a window have a counter.
  std::size_t max_value;  ///< No counter is larger.
};

inline namespace QCMDPC_ABI {

/// The layout of the variable-time engine, in which a rotation is only an address.
///
/// Bit k of byte j is coefficient (j + k row) mod r, so any `row` neighbouring bytes hold every
/// coefficient, and those from byte p on hold the polynomial divided by x^p. A *folded* polynomial
/// is the first `width` bytes of that sequence. An *unrolled* one continues for r more bytes.
struct Folding {
  constexpr explicit Folding(std::size_t block_length)
      : r(block_length),
        row(numbers::divide_up(r, 8)),
        reciprocal((std::uint64_t{1} << 44) / row + 1),
        width(numbers::round_up(row + 7, chunk_bits / 8)),
        unrolled(numbers::round_up(8 * row + width, chunk_bits / 8)) {}

  /// The bit that holds coefficient `i`, counted from the start of the bytes.
  [[nodiscard]] constexpr std::size_t to_bit_index(std::size_t i) const {
    const auto k = detail::narrow_cast<std::size_t>(i * reciprocal >> 44);
    return (i - k * row) * 8 + k;
  }
  [[nodiscard]] constexpr std::size_t to_coefficient_index(std::size_t bit) const {
    return bit / 8 + bit % 8 * row;
  }
  [[nodiscard]] constexpr std::size_t get_words_per_block() const { return width / sizeof(Word); }

  std::size_t r;
  std::size_t row;
  std::uint64_t reciprocal;  ///< Divides by `row` exactly, for r up to 2^22.
  std::size_t width;         ///< Whole chunks, with the 7 bytes past `row` that unrolling may read.
  std::size_t unrolled;      ///< In bytes.
};

/// Marks a term of a count that is read but not added.
inline constexpr std::uint32_t fake_term = std::uint32_t{1} << 31;

/// Terms are counted this many at a time.
inline constexpr std::size_t terms_per_tree = 8;

/// The counters at a few `bits` of a folded block: sums of the unrolled syndrome at each of
/// `terms`.
template <std::size_t N>
[[nodiscard]] std::array<std::uint32_t, N> compute_counters_vartime(
    const Word* unrolled, std::span<const std::uint32_t> terms,
    std::span<const std::uint32_t, N> bits) {
  std::array<const std::uint8_t*, N> from{};
  std::array<std::uint32_t, N> mask{};
  std::array<std::uint32_t, N> sums{};
#pragma GCC unroll 4
  for (std::size_t k = 0; k < N; ++k) {
    from[k] = reinterpret_cast<const std::uint8_t*>(unrolled) + bits[k] / 8;
    mask[k] = 1U << bits[k] % 8;
  }
  // `opaque` keeps the compiler from assembling vectors byte by byte, which is slower.
#pragma GCC unroll 4
  for (const std::uint32_t term : terms) {
#pragma GCC unroll 4
    for (std::size_t k = 0; k < N; ++k) sums[k] += ct::opaque(from[k][term] & mask[k]);
  }
#pragma GCC unroll 4
  for (std::size_t k = 0; k < N; ++k) sums[k] >>= bits[k] % 8;
  return sums;
}

}  // namespace QCMDPC_ABI
}  // namespace qcmdpc::simd
