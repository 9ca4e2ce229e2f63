#pragma once

#include <cstddef>

#include "qcmdpc/backend/random.hpp"
#include "qcmdpc/sampling/fixed_weight.hpp"

namespace qcmdpc {
inline namespace QCMDPC_ABI {

/// A uniform polynomial.
template <RingParameters P>
[[nodiscard]] Poly<P> random_poly(Rng& rng = system_rng()) {
  return Poly<P>::from_bytes_truncated(detail::draw_bytes<Poly<P>::byte_size>(rng));
}

/// A polynomial with `Weight` terms.
template <RingParameters P, std::size_t Weight = block_weight_of<P>>
[[nodiscard]] SparsePoly<P, Weight> random_sparse(Rng& rng = system_rng()) {
  return sample_sparse<P, Weight>(detail::draw_bytes<4 * Weight>(rng));
}

/// An error of weight t, spread over all blocks.
template <CodeParameters P>
[[nodiscard]] Blocks<P> random_error(Rng& rng = system_rng()) {
  return sample_error<P>(detail::draw_bytes<4 * P::t>(rng));
}

}  // namespace QCMDPC_ABI
}  // namespace qcmdpc
