#pragma once

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>
#include <span>
#include <tuple>

#include "qcmdpc/ring/rotations.hpp"

namespace qcmdpc {
inline namespace QCMDPC_ABI {

/// An element of F2[x]/(x^r - 1) with exactly `Weight` terms, kept as the list of their exponents.
///
/// Every operation takes constant time in the exponents.
template <RingParameters P, std::size_t Weight = block_weight_of<P>>
class SparsePoly {
 public:
  static constexpr std::size_t r = Poly<P>::r;
  static constexpr std::size_t weight = Weight;
  static_assert(Weight <= r, "qcmdpc: a polynomial has at most r terms; choose a lower weight");

  /// From positions that are known to be distinct and below r, such as a sampler's.
  explicit SparsePoly(const Support<Weight>& support) : support_(support) {}

  /// Throws `Error` unless there are `Weight` distinct exponents below r. Their order is kept.
  [[nodiscard]] static SparsePoly from_positions(std::span<const std::uint32_t> positions,
                                                 detail::ErrorContext context = {
                                                     "qcmdpc", "sparse polynomial"}) {
    if (positions.size() != Weight) {
      detail::throw_error(context, positions.size(), " positions, expected ", Weight);
    }
    Support<Weight> support;
    std::copy(positions.begin(), positions.end(), support.positions().begin());
    std::ignore = checked_dense(support, context);
    return SparsePoly(support);
  }

  /// The dense form of `support`. Throws `Error` unless its positions are distinct and below r.
  [[nodiscard]] static Poly<P> checked_dense(const Support<Weight>& support,
                                             detail::ErrorContext context) {
    Poly<P> dense = support.template to_poly<P>();
    // Public: both tests only tell a valid list from a malformed one.
    if (ct::Mask::equal(dense.weight(), Weight).declassify()) return dense;
    std::uint32_t largest = 0;
    for (const std::uint32_t position : support.positions()) largest = ct::max(largest, position);
    if (ct::Mask::less(largest, r).declassify())
      detail::throw_error(context, "a position is repeated");
    detail::throw_error(context, "a position is out of range, not below ", r);
  }

  [[nodiscard]] const Support<Weight>& support() const { return support_; }
  [[nodiscard]] std::span<const std::uint32_t, Weight> positions() const {
    return support_.positions();
  }

  [[nodiscard]] Poly<P> to_dense() const { return support_.template to_poly<P>(); }

  /// Sorts the terms, once for any number of products. Throws `Error` if `P::hw_pa` is too low.
  template <template <class, std::size_t> class Product = Rotations>
    requires SparseProduct<Product<P, Weight>>
  [[nodiscard]] Product<P, Weight> prepare() const {
    return Product<P, Weight>(support_.sorted());
  }

  /// From about twice the weight of a key, the dense product is faster than sorting and rotating.
  [[nodiscard]] friend Poly<P> operator*(const SparsePoly& a, const Poly<P>& b) {
    if constexpr (Weight * Weight > 2 * r) {
      return a.to_dense() * b;
    } else {
      return a.prepare() * b;
    }
  }
  [[nodiscard]] friend Poly<P> operator*(const Poly<P>& a, const SparsePoly& b) { return b * a; }

 private:
  Support<Weight> support_;
};

/// One sparse polynomial for each block of a code.
template <RingParameters P, std::size_t Weight = block_weight_of<P>>
using SparseBlocks = std::array<SparsePoly<P, Weight>, blocks_of<P>>;

}  // namespace QCMDPC_ABI
}  // namespace qcmdpc
