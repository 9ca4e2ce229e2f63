#pragma once

#include <cstddef>

#include "qcmdpc/ring/sparse_product.hpp"

namespace qcmdpc {
inline namespace QCMDPC_ABI {

/// A sparse polynomial that multiplies by rotating the other factor by each exponent, through a
/// barrel shifter. The exponents need no order, and `m_max` and `hw_pa` are not used.
///
/// Source: Chou (2016); Guimaraes (2019), Alg. 15 and 16, whose barrel lacks its last stage.
template <RingParameters P, std::size_t Weight = block_weight_of<P>>
class AbsoluteRotations {
 public:
  static constexpr std::size_t r = Poly<P>::r;
  static constexpr std::size_t product_words = simd::get_barrel_scratch_words(r);
  static constexpr std::size_t counting_words =
      simd::get_barrel_scratch_words(r, simd::get_plane_count(Weight));

  explicit AbsoluteRotations(const Support<Weight>& exponents) : exponents_(exponents) {}

  [[nodiscard]] simd::ExponentSchedule get_schedule() const {
    return {r, Weight, exponents_.positions()};
  }

 private:
  Support<Weight> exponents_;
};

}  // namespace QCMDPC_ABI
}  // namespace qcmdpc
