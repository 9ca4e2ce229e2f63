#pragma once

#include <cstddef>
#include <cstdint>

#include "qcmdpc/ring/support.hpp"

namespace qcmdpc {
inline namespace QCMDPC_ABI {
namespace detail {

/// The exponents of `dense`, which has `Weight` terms, in ascending order and in constant time.
template <std::size_t Weight, RingParameters P>
[[nodiscard]] Support<Weight> find_support(const Poly<P>& dense) {
  constexpr std::size_t r = Poly<P>::r;
  Buffer<std::uint32_t, simd::get_find_support_scratch_size(r, Weight), 6 * 1024> scratch(
      uninitialized);
  Support<Weight> support;
  simd::find_support(r, dense.words(), Weight, support.padded(), scratch.span());
  return support;
}

}  // namespace detail
}  // namespace QCMDPC_ABI
}  // namespace qcmdpc
