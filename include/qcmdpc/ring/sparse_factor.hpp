#pragma once

#include <array>
#include <cstddef>
#include <optional>

#include "qcmdpc/ring/sparse_poly.hpp"

namespace qcmdpc {
inline namespace QCMDPC_ABI {
namespace detail {

/// A sparse polynomial, prepared for the method of multiplication that is faster on the current
/// target: rotations, or the dense product.
template <RingParameters P, std::size_t Weight>
class SparseFactor {
 public:
  explicit SparseFactor(const Support<Weight>& support) {
    if (simd::get_capabilities().prefers_rotations()) {
      sparse_.emplace(support);
    } else {
      support.add_to(dense_.emplace());
    }
  }

  [[nodiscard]] friend Poly<P> operator*(const SparseFactor& a, const Poly<P>& b) {
    return a.dense_ ? *a.dense_ * b : a.sparse_->multiply(b);
  }

  /// The products with `b` and with `c`.
  [[nodiscard]] std::array<Poly<P>, 2> multiply_pair(const Poly<P>& b, const Poly<P>& c) const {
    if (dense_) return detail::multiply_pair(*dense_, b, c);
    return {sparse_->multiply(b), sparse_->multiply(c)};
  }

 private:
  /// Without `P::hw_pa`, which would make some products throw on some targets only.
  struct ExactParams {
    static constexpr std::size_t r = Poly<P>::r, m_max = m_max_of<CheckedRing<P>, Weight>;
  };

  class SparseForm {
   public:
    explicit SparseForm(const Support<Weight>& support)
        : support_(support), rotations_(support.sorted()) {}

    [[nodiscard]] Poly<P> multiply(const Poly<P>& b) const {
      const Target target = current_target();
      // The target differs from that of the constructor if it was changed since.
      return simd::get_capabilities(target).prefers_rotations() ? rotate(target, b)
                                                                : multiply_dense(b);
    }

   private:
    using ExactRotations = Rotations<ExactParams, Weight>;

    // These are not inlined, so that their buffers never share one frame.
    [[nodiscard, gnu::noinline]] Poly<P> rotate(Target target, const Poly<P>& b) const {
      Poly<P> product(uninitialized);
      Scratch<simd::Word, ExactRotations::product_words + simd::get_word_count(Poly<P>::r)> scratch(
          uninitialized);
      simd::multiply_sparse(target, rotations_.get_schedule(), b.words(), product.words(),
                            scratch.span());
      return product;
    }

    [[nodiscard, gnu::noinline]] Poly<P> multiply_dense(const Poly<P>& b) const {
      return support_.template to_poly<P>() * b;
    }

    Support<Weight> support_;
    ExactRotations rotations_;
  };

  std::optional<Poly<P>> dense_;
  std::optional<SparseForm> sparse_;
};

}  // namespace detail
}  // namespace QCMDPC_ABI
}  // namespace qcmdpc
