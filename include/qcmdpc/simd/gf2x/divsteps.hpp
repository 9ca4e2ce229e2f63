#pragma once

// Bernstein and Yang's division steps on (delta, f, g), with f odd. One step is: if delta > 0 and g
// is odd, negate delta and swap f with g; add 1 to delta; if g is odd, add f to it; divide g by x.

#include <array>
#include <cstddef>

#include "qcmdpc/core/ct.hpp"
#include "qcmdpc/simd/layout.hpp"

namespace qcmdpc::simd {
inline namespace QCMDPC_ABI {

/// The matrix that takes (f, g) to x^n times their values after n steps.
///
/// Its top row is a multiple of x, and is stored divided by x. Every entry then has n bits, so that
/// a word holds 64 steps and a jump moves whole words.
struct TransitionMatrix {
  Words words;

  [[nodiscard]] Words get_entry(std::size_t row, std::size_t column) const {
    return words.subspan((2 * row + column) * (words.size() / 4), words.size() / 4);
  }
  [[nodiscard]] std::array<const Word*, 2> get_row(std::size_t i) const {
    return {get_entry(i, 0).data(), get_entry(i, 1).data()};
  }
  [[nodiscard]] std::array<const Word*, 2> get_column(std::size_t k) const {
    return {get_entry(0, k).data(), get_entry(1, k).data()};
  }
};

/// Takes from 1 to 64 steps on one word of f and g. `negated_delta` is in two's complement.
inline void take_divsteps(int step_count, Word& negated_delta, Word& f_word, Word& g_word,
                          TransitionMatrix matrix) {
  Word eta = negated_delta, f = f_word, g = g_word, u = 1, v = 0, q = 0, z = 1;
  for (int i = 0;;) {
    // After a swap the new g is f + g too, and adding that to f gives the old g.
    const Word add = ct::opaque(0 - (g & 1));
    const Word swap = add & ct::opaque(0 - (eta >> 63));
    eta = (eta ^ swap) + ~swap;
    g ^= f & add, q ^= u & add, z ^= v & add;
    f ^= g & swap, u ^= q & swap, v ^= z & swap;
    g >>= 1;
    if (++i == step_count) break;
    u <<= 1, v <<= 1;
  }
  negated_delta = eta, f_word = f, g_word = g;
  matrix.get_entry(0, 0)[0] = u, matrix.get_entry(0, 1)[0] = v;
  matrix.get_entry(1, 0)[0] = q, matrix.get_entry(1, 1)[0] = z;
}

}  // namespace QCMDPC_ABI
}  // namespace qcmdpc::simd
