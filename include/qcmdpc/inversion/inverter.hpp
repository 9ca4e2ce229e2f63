#pragma once

#include <concepts>
#include <cstddef>
#include <optional>

#include "qcmdpc/ring/poly.hpp"

namespace qcmdpc {
inline namespace QCMDPC_ABI {

/// An algorithm that returns the inverse of a polynomial, or nothing if it finds none.
template <class Inv, class P>
concept Inverter = RingParameters<P> && requires(const Poly<P>& a) {
  { Inv::invert(a) } -> std::same_as<std::optional<Poly<P>>>;
};

namespace detail {

/// `candidate`, if `is_inverse`.
template <RingParameters P>
[[nodiscard]] std::optional<Poly<P>> inverse_if(ct::Mask is_inverse, const Poly<P>& candidate) {
  // Public: the caller learns whether there is an inverse, and a key without one is never used.
  if (!is_inverse.declassify()) return std::nullopt;
  return candidate;
}

/// `candidate`, if its product with `a` is 1.
template <RingParameters P>
[[nodiscard, gnu::noinline]] std::optional<Poly<P>> checked_inverse(const Poly<P>& a,
                                                                    const Poly<P>& candidate) {
  return inverse_if((a * candidate).equals(Poly<P>::one()), candidate);
}

}  // namespace detail
}  // namespace QCMDPC_ABI
}  // namespace qcmdpc
