#pragma once

#include <concepts>
#include <cstddef>

#include "qcmdpc/ring/support.hpp"

namespace qcmdpc {
inline namespace QCMDPC_ABI {

/// A sparse polynomial, prepared from its sorted `Support` for one way of multiplying.
///
/// Its `get_schedule()` selects the kernels that sum its rotations, modulo 2 or over the integers,
/// and it declares the scratch size of each of those, in words.
template <class S>
concept SparseProduct = requires(const S prepared) {
  prepared.get_schedule();
  { S::r } -> std::convertible_to<std::size_t>;
  { S::product_words } -> std::convertible_to<std::size_t>;
  { S::counting_words } -> std::convertible_to<std::size_t>;
};

namespace detail {

// Not inlined, so that the scratch of several products never shares one frame.
template <SparseProduct S, RingParameters P>
[[nodiscard, gnu::noinline]] Poly<P> multiply_by_rotations(simd::StripedLayout layout, const S& a,
                                                           const Poly<P>& b) {
  Poly<P> product;
  Poly<P> striped(uninitialized);
  Scratch<simd::Word, S::product_words> scratch(uninitialized);
  call_and_zeroize_stack([&] {
    simd::stripe(layout, b.words(), striped.words());
    simd::add_rotations(layout, a.get_schedule(), striped.words(), product.words(), scratch.span());
    simd::unstripe(layout, product.words(), product.words());
  });
  return product;
}

}  // namespace detail

template <SparseProduct S, RingParameters P>
  requires(S::r == Poly<P>::r)
[[nodiscard]] Poly<P> operator*(const S& a, const Poly<P>& b) {
  return detail::multiply_by_rotations(simd::get_striped_layout(), a, b);
}

}  // namespace QCMDPC_ABI
}  // namespace qcmdpc
