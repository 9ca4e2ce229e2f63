#pragma once

#include <algorithm>
#include <cstddef>
#include <optional>

#include "qcmdpc/inversion/shortened_wu.hpp"

namespace qcmdpc {
inline namespace QCMDPC_ABI {

/// `ShortenedWu`, which also skips the coefficients that are almost always zero: the top of f and
/// g, which shrink, and the bottom of u and v, which grow down from x^r.
///
/// Its failure rate is empirical, not negligible. Source: Guimaraes (2019), section 4.1.2, whose
/// bounds for pass i are 32768 - 0.94 i and 23552 - 2 i, fitted to r = 32749 and weight 137. Ours
/// scale with r, and the first has a margin of 512 bits, without which dense inputs exceed it.
struct TruncatedWu {
  /// Returns the inverse of `a`, or nothing if it has none or exceeded a bound. Only whether it
  /// succeeded is made public.
  ///
  /// Constant time in `a`: the bounds depend on r alone. The result is checked by a product.
  template <RingParameters P>
  [[nodiscard]] static std::optional<Poly<P>> invert(const Poly<P>& a) {
    constexpr std::size_t r = Poly<P>::r;
    constexpr std::size_t passes = shortened_passes(r);
    constexpr std::size_t lead = get_max_lead(r);
    // Starting from 1/x keeps the bottom of u clear.
    detail::WuDivision<P> division(Poly<P>::monomial(r - 1), a);
    detail::call_and_zeroize_stack([&] {
      const auto get_bounds = [=](std::size_t pass) {
        return detail::WuBounds{
            simd::chunk_bits *
                simd::get_chunk_count(r + simd::chunk_bits - std::min(r, pass * 47 / 50)),
            (r - std::min(r, lead + 2 * pass)) / simd::chunk_bits * simd::chunk_bits};
      };
      // The bounds are whole chunks, so consecutive passes share them.
      for (std::size_t first = 0, last = 0; first < passes; first = last) {
        while (last < passes && get_bounds(last) == get_bounds(first)) ++last;
        division.run(last - first, 64, get_bounds(first));
      }
    });
    return detail::checked_inverse(a, division.get_quotient() * Poly<P>::monomial(1));
  }

 private:
  /// The bound on the total shift of u and v beyond two bits for each pass. The first passes on a
  /// sparse key shift by its gaps, which grow as the square root of r. The factor gives the
  /// source's bound at r = 32749.
  static constexpr std::size_t get_max_lead(std::size_t r) {
    std::size_t root = 0;
    while (root * root < r) ++root;
    return 51 * root;
  }
};

}  // namespace QCMDPC_ABI
}  // namespace qcmdpc
