#pragma once

#include <cstddef>
#include <cstdint>
#include <span>

#include "qcmdpc/core/named_set.hpp"
#include "qcmdpc/ring/poly.hpp"
#include "qcmdpc/symmetric/sponges.hpp"

namespace qcmdpc {
inline namespace QCMDPC_ABI {
namespace detail {

/// The ciphertext format of CAKE and Ouroboros: two polynomials, encoded consecutively. Also checks
/// the requirements on `P` that the two schemes share.
template <CodeParameters P>
struct PolyPair {
  static_assert(blocks_of<P> == 2, "qcmdpc: CAKE and Ouroboros have two blocks; leave n0 out");
  static_assert(!DeclaresReusableKeys<P>,
                "qcmdpc: CAKE and Ouroboros fall to chosen ciphertexts at any failure rate, so "
                "their keys are single-use; leave reusable_keys out, or choose BIKE or HQC");
  using Params = CheckedKeys<P>;
  static constexpr std::size_t poly_size = Poly<Params>::byte_size;
  static constexpr std::size_t size = 2 * poly_size;

  using View = std::span<const std::uint8_t, size>;

  [[nodiscard]] static Inputs<2> split_encoding(View bytes) {
    return {bytes.first(poly_size), bytes.last(poly_size)};
  }

  /// Ignores the padding bits.
  [[nodiscard]] static Blocks<Params> from_bytes_truncated(View bytes) {
    return {Poly<Params>::from_bytes_truncated(bytes.template first<poly_size>()),
            Poly<Params>::from_bytes_truncated(bytes.template last<poly_size>())};
  }

  [[nodiscard]] static ct::Mask padding_is_clear(View bytes) {
    return Poly<Params>::padding_is_clear(bytes.template first<poly_size>()) &
           Poly<Params>::padding_is_clear(bytes.template last<poly_size>());
  }
};

}  // namespace detail
}  // namespace QCMDPC_ABI
}  // namespace qcmdpc
