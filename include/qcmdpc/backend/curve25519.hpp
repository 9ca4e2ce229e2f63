#pragma once

#include <cstdint>
#include <span>

#include "qcmdpc/backend/primitives.hpp"
#include "qcmdpc/core/bytes.hpp"

namespace qcmdpc {
inline namespace QCMDPC_ABI {
namespace detail {

/// The function X25519 of RFC 7748, in constant time. A point of low order gives zeros.
QCMDPC_LAZY [[nodiscard]] Bytes<32> x25519(std::span<const std::uint8_t, 32> scalar,
                                           std::span<const std::uint8_t, 32> point) {
  Bytes<32> product(uninitialized);
  backend::compute_x25519(scalar, point, product.span());
  return product;
}

}  // namespace detail
}  // namespace QCMDPC_ABI
}  // namespace qcmdpc
