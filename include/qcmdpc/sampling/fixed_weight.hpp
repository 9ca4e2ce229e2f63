#pragma once

#include <cstddef>
#include <cstdint>
#include <span>

#include "qcmdpc/ring/sparse_poly.hpp"

namespace qcmdpc {
inline namespace QCMDPC_ABI {

/// Which position the first four bytes of the stream choose.
enum class DrawOrder : std::uint8_t {
  last_first,   ///< As in BIKE.
  first_first,  ///< As in HQC.
};

/// `Weight` distinct positions below `Range`, from four uniform bytes each, in constant time.
///
/// Position i is drawn from [i, Range), and becomes i if a later one is the same. The bias, at
/// most Range / 2^32 for each draw, is part of BIKE and HQC. Source: Sendrier (2021), Alg. 5.
template <std::size_t Range, std::size_t Weight, DrawOrder Order = DrawOrder::last_first>
  requires(Weight <= Range)
[[nodiscard]] Support<Weight> sample_support(std::span<const std::uint8_t, 4 * Weight> stream) {
  Support<Weight> support;
  simd::sample_positions(stream, Range, Order == DrawOrder::last_first, support.padded());
  return support;
}

template <RingParameters P, std::size_t Weight = block_weight_of<P>>
[[nodiscard]] SparsePoly<P, Weight> sample_sparse(
    std::span<const std::uint8_t, 4 * Weight> stream) {
  return SparsePoly<P, Weight>(sample_support<Poly<P>::r, Weight>(stream));
}

/// The blocks of a key, one after the other from `stream`.
template <CodeParameters P>
[[nodiscard]] SparseBlocks<P> sample_blocks(std::span<const std::uint8_t, 4 * P::w> stream) {
  detail::ByteReader fields(stream);
  return detail::make_array<blocks_of<P>>([&](std::size_t /*block*/) {
    return sample_sparse<P>(fields.template next<4 * block_weight_of<P>>());
  });
}

/// An error of weight t, spread over all blocks.
template <CodeParameters P>
[[nodiscard]] Blocks<P> sample_error(std::span<const std::uint8_t, 4 * P::t> stream) {
  return sample_support<blocks_of<P> * Poly<P>::r, P::t>(stream).template to_blocks<P>();
}

}  // namespace QCMDPC_ABI
}  // namespace qcmdpc
