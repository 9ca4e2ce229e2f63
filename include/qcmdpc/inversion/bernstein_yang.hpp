#pragma once

#include <algorithm>
#include <bit>
#include <cstddef>
#include <optional>

#include "qcmdpc/inversion/inverter.hpp"

namespace qcmdpc {
inline namespace QCMDPC_ABI {

/// Inversion by division steps, which are taken on single words and combined by a tree of products.
///
/// Source: Bernstein and Yang (2019), with the jump tree of Cacace (2021). Both mirror the input
/// and the result. Modulo x^r - 1 that is an automorphism, so neither is needed.
struct BernsteinYang {
  /// Returns the inverse of `a`, or nothing if it has none. Only that fact is made public.
  ///
  /// Constant time in `a`: the tree depends on r alone, and each step works under masks.
  template <RingParameters P>
  [[nodiscard]] static std::optional<Poly<P>> invert(const Poly<P>& a) {
    constexpr std::size_t r = Poly<P>::r;
    // Two jumps, each as long as x^r - 1, so that f and g have no upper part to update after the
    // first.
    constexpr std::size_t n = std::min(std::bit_ceil(r / 64 + 1), simd::get_word_count(r + 1));
    constexpr std::size_t idle_steps = 128 * n - (2 * r - 1);  // Each only adds 1 to delta.
    constexpr std::size_t operand_words =
        numbers::round_up(12 * n + simd::chunk_words, simd::chunk_words);

    Scratch<simd::Word, operand_words + simd::get_jump_scratch_words(n)> buffer;
    const simd::Words words = buffer.span().first(operand_words);
    const simd::Words scratch = buffer.span().subspan(operand_words);
    const simd::Words f = words.first(n), g = words.subspan(n, n);
    const simd::Words earlier = words.subspan(2 * n, 4 * n), later = words.subspan(6 * n, 4 * n);
    const simd::Words top_right = words.subspan(10 * n);
    simd::Word negated_delta = ~simd::Word{0};

    f[0] = 1;
    f[r / 64] |= simd::Word{1} << (r % 64);
    std::copy_n(a.words().begin(), numbers::divide_up(r, 64), g.begin());
    detail::call_and_zeroize_stack([&] {
      simd::jump_divsteps(negated_delta, f, g,
                          {.remainders = true, .bottom_row = true, .left_column = false}, earlier,
                          scratch);
      simd::jump_divsteps(negated_delta, f, g,
                          {.remainders = false, .bottom_row = false, .left_column = true}, later,
                          scratch);
      simd::add_matrix_product_entry(later, earlier, 0, 1, top_right.first(2 * n), scratch);
    });
    // After 2r - 1 steps, delta is twice the degree of the GCD.
    return detail::inverse_if(ct::Mask::is_zero(negated_delta + idle_steps),
                              extract_inverse<P>(top_right, idle_steps - 2));
  }

 private:
  /// The inverse is the top right entry over x^steps. In `top_right`, that leaves it at the bits
  /// from `first` on, with its two lowest coefficients moved up to x^r and x^(r + 1).
  template <RingParameters P>
  static Poly<P> extract_inverse(std::span<const simd::Word> top_right, std::size_t first) {
    constexpr std::size_t r = Poly<P>::r;
    const auto read_word = [&](std::size_t bit) {
      return (top_right[bit / 64] >> (bit % 64)) |
             (top_right[bit / 64 + 1] << 1 << (63 - bit % 64));
    };
    Poly<P> inverse;
    for (std::size_t i = 0; i < r; i += 64) inverse.words()[i / 64] = read_word(first + i);
    inverse.words()[(r - 1) / 64] &= ~simd::Word{0} >> (63 - (r - 1) % 64);
    inverse.words()[0] |= read_word(first + r) & 3;
    return inverse;
  }
};

}  // namespace QCMDPC_ABI
}  // namespace qcmdpc
