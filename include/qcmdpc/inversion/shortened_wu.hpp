#pragma once

#include <cstddef>
#include <optional>

#include "qcmdpc/core/error.hpp"
#include "qcmdpc/inversion/wu.hpp"

namespace qcmdpc {
inline namespace QCMDPC_ABI {

/// The passes after which `ShortenedWu` fails on a random input with probability at most
/// 2^-`security`, in the model of Guimaraes (2019), eq. 4.1: each of 2r steps adds with probability
/// 1/2.
///
/// That is K + K/64, for the least K with Pr[Binomial(2r, 1/2) > K] <= 2^-security. Throws `Error`
/// unless `r` is a block length and `security` is between 1 and 512.
[[nodiscard]] constexpr std::size_t shortened_passes(std::size_t r, std::size_t security = 128) {
  constexpr detail::ErrorContext context{"qcmdpc", "shortened inversion"};
  if (r < min_r || r > max_r)
    detail::throw_error(context, "r = ", r, ", but r must be between ", min_r, " and ", max_r);
  if (security < 1 || security > 512)
    detail::throw_error(context, "security = ", security, ", but security must be 1 to 512 bits");
  double rate = 1;
  for (std::size_t i = 0; i < security; ++i) rate /= 2;

  // Go out from the middle of the distribution until its terms vanish, and sum the tail on the way
  // back. `term` is Pr[k] / Pr[r].
  const auto ratio = [r](std::size_t k) {
    return static_cast<double>(2 * r - k) / static_cast<double>(k + 1);
  };
  std::size_t k = r;
  double term = 1, total = 1;
  while (k < 2 * r && term > rate * 1e-15) {
    term *= ratio(k++);
    total += 2 * term;
  }
  for (double tail = term; tail <= rate * total; tail += term) term /= ratio(--k);
  return k + numbers::divide_up(k, 64);
}

/// Wu's algorithm with up to 64 steps in a pass, and only as many passes as a random input needs.
///
/// It is for freshly sampled keys: some chosen inputs need 1.5 r passes, and get no result.
/// Source: Guimaraes (2019), Alg. 14, with E = 64.
struct ShortenedWu {
  /// Returns the inverse of `a`, or nothing if it has none or `passes` were too few. Only whether
  /// it succeeded is made public.
  ///
  /// Constant time in `a`. The result is checked by a product.
  template <RingParameters P>
  [[nodiscard]] static std::optional<Poly<P>> invert(const Poly<P>& a, std::size_t passes) {
    detail::WuDivision<P> division(Poly<P>::one(), a);
    division.run(passes, 64);
    return detail::checked_inverse(a, division.get_quotient());
  }

  /// The same with `shortened_passes(r)`, for a failure rate of 2^-128.
  template <RingParameters P>
  [[nodiscard]] static std::optional<Poly<P>> invert(const Poly<P>& a) {
    constexpr std::size_t passes = shortened_passes(Poly<P>::r);
    return invert(a, passes);
  }
};

}  // namespace QCMDPC_ABI
}  // namespace qcmdpc
