#pragma once

// The layout of the data that kernels work on, and the sizes of their scratch buffers. Both are the
// same on every target.
//
// The types that the contract's functions take are plain data outside the ABI namespace, so that a
// program and the precompiled library agree on them whatever flags each was built with.

#include <algorithm>
#include <bit>
#include <cstddef>
#include <cstdint>
#include <span>

#include "qcmdpc/core/numbers.hpp"
#include "qcmdpc/simd/gf2x/plan.hpp"

namespace qcmdpc::simd {

using Word = std::uint64_t;

/// Data is aligned and padded to chunks of 512 bits, the widest vector.
inline constexpr std::size_t chunk_words = 8;
inline constexpr std::size_t chunk_bits = 512;

/// Bits in whole chunks. Bit i is bit i mod 64 of word i / 64, and the padding is zero.
using Words = std::span<Word>;
using ConstWords = std::span<const Word>;

/// 32-bit values, such as positions. A *padded* list has whole chunks.
using List = std::span<std::uint32_t>;
using ConstList = std::span<const std::uint32_t>;

/// In place of a compile-time size: the kernel must handle every size.
inline constexpr std::size_t any_size = 0;

/// The operands of out = a b.
struct Product {
  ConstWords a, b;
  Words out;
};

/// The permutation out[j] = in[step * j mod r], and the tiles that cover it
/// (gf2x/frobenius-inl.hpp).
struct Decimation {
  std::uint32_t step;
  std::uint32_t inverse_step;  ///< 1 / `step` mod r.
  std::uint32_t band_step;     ///< `band_rows` * `step` mod r.
  std::uint32_t column_count;
  std::uint32_t band_count;  ///< Each band has `band_rows` rows.
};

inline constexpr std::size_t band_rows = 56;

/// The operands of Wu's algorithm modulo x^r - 1, of `get_word_count(r + 1)` words each.
struct WuState {
  std::size_t r;
  Words f, g, u, v;
  Word delta;  ///< A bound on the degree of g minus that of f, in two's complement.
};

/// Which results of a jump of division steps are read later. The others are not computed.
struct RequiredOutputs {
  bool remainders;   ///< The new f and g.
  bool bottom_row;   ///< Of the transition matrix.
  bool left_column;  ///< Of the transition matrix.
};

/// The 64-bit words of one Keccak-f[1600] state.
inline constexpr std::size_t keccak_words = 25;

/// One Keccak sponge, without its state, and the work that is pending for it.
struct Sponge {
  std::size_t rate;     ///< In bytes.
  std::uint8_t suffix;  ///< The domain separation bits and the first bit of the padding.
  std::size_t offset;   ///< The number of bytes of the current block that are absorbed.
  std::span<const std::uint8_t> input;
  std::span<std::uint8_t> output;  ///< Unless this is empty, the message ends after `input`.
};

inline constexpr std::size_t sha384_block_size = 128;
inline constexpr std::size_t sha384_digest_size = 48;

/// The most message bytes that fit in the last block beside the padding.
inline constexpr std::size_t sha384_max_tail_size = sha384_block_size - 17;

/// The states, the current blocks and the padded last blocks of `chunk_words` messages.
inline constexpr std::size_t sha384_scratch_words = (8 + 16 + 16) * chunk_words;

inline namespace QCMDPC_ABI {

[[nodiscard]] constexpr std::size_t get_chunk_count(std::size_t bit_count) {
  return numbers::divide_up(bit_count, chunk_bits);
}

/// The number of words that hold `bit_count` bits in whole chunks.
[[nodiscard]] constexpr std::size_t get_word_count(std::size_t bit_count) {
  return get_chunk_count(bit_count) * chunk_words;
}

/// The length of a list of `count` 32-bit values, padded to whole chunks.
[[nodiscard]] constexpr std::size_t get_padded_length(std::size_t count) {
  return numbers::round_up(count, chunk_bits / 32);
}

/// `R` bits, as `Words` with the length in the type.
template <std::size_t R>
using Bits = std::span<Word, get_word_count(R)>;
template <std::size_t R>
using ConstBits = std::span<const Word, get_word_count(R)>;

/// The scratch size that the plan of `product_count` unreduced products needs, on any target.
[[nodiscard]] constexpr std::size_t get_plan_scratch_words(std::size_t limb_count,
                                                           std::size_t product_count) {
  std::size_t size = 0;
  for (std::size_t lane_count = 1; lane_count <= max_clmul_lanes; lane_count *= 2) {
    size = std::max(
        size, get_product_resources(limb_count, product_count, lane_count, /*max_leaf_size=*/16)
                  .scratch_size);
  }
  return get_word_count(128 * size) + chunk_words;
}

/// The same, and the products themselves.
[[nodiscard]] constexpr std::size_t get_product_scratch_words(std::size_t limb_count,
                                                              std::size_t product_count = 1) {
  return 2 * product_count * get_word_count(128 * limb_count) +
         get_plan_scratch_words(limb_count, product_count);
}

/// The scratch size of `multiply`, `square` and `decimate` modulo x^r - 1. A decimation needs its
/// input and output, with two extra chunks each, and one tile.
[[nodiscard]] constexpr std::size_t get_ring_scratch_words(std::size_t r) {
  return std::max(get_product_scratch_words(numbers::divide_up(r, 128)),
                  2 * (get_word_count(r) + 2 * chunk_words) + 64 * chunk_words);
}

/// The scratch size of `multiply_pair` modulo x^r - 1.
[[nodiscard]] constexpr std::size_t get_pair_scratch_words(std::size_t r) {
  return get_product_scratch_words(numbers::divide_up(r, 128), 2);
}

/// The scratch size of `multiply_symmetric` modulo x^r - 1.
[[nodiscard]] constexpr std::size_t get_symmetric_scratch_words(std::size_t r) {
  return 3 * get_word_count(r) + get_word_count((r + 1) / 2) +
         get_plan_scratch_words(numbers::divide_up(r, 256), 2);
}

/// The length in words of the first of the two jumps that make up a jump of `word_count` words.
[[nodiscard]] constexpr std::size_t get_first_jump_words(std::size_t word_count) {
  return word_count > chunk_words ? numbers::round_up(word_count / 2, chunk_words) : word_count / 2;
}

/// The scratch size of `add_inner_product`: a zero chunk, then a product.
[[nodiscard]] constexpr std::size_t get_inner_product_scratch_words(std::size_t word_count) {
  return chunk_words + get_product_scratch_words(numbers::divide_up(word_count, 2));
}

/// The scratch size of `jump_divsteps`: an inner product and, for each level of the tree, two
/// matrices and the upper parts of f and g.
[[nodiscard]] constexpr std::size_t get_jump_scratch_words(std::size_t word_count) {
  std::size_t size = get_inner_product_scratch_words(word_count);
  while (word_count > 1) {
    word_count = get_first_jump_words(word_count);
    size += 10 * word_count;
  }
  return size;
}

/// The scratch size of `find_support`, in 32-bit values: three for each 32 bits, and a padded list.
[[nodiscard]] constexpr std::size_t get_find_support_scratch_size(std::size_t r,
                                                                  std::size_t weight) {
  return get_padded_length(weight) + 3 * numbers::divide_up(r, 32);
}

/// The scratch size of `decode_reed_muller`, in 16-bit values: for each lane of the widest vector,
/// the received copies of one codeword and its partial transform.
[[nodiscard]] constexpr std::size_t get_reed_muller_scratch_size(std::size_t copies) {
  return (8 * copies + 64) * (chunk_bits / 16);
}

/// The number of interleaved states that `run_sponges` needs for `count` sponges.
[[nodiscard]] constexpr std::size_t get_sponge_stride(std::size_t count) {
  return count <= 4 ? 4 : numbers::round_up(count, chunk_words);
}

}  // namespace QCMDPC_ABI
}  // namespace qcmdpc::simd
