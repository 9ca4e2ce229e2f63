#pragma once

// Botan's SHA-2 and its MACs, over the concatenation of several byte strings.

#include <cstddef>
#include <cstdint>
#include <span>
#include <string_view>

#include "qcmdpc/backend/primitives.hpp"
#include "qcmdpc/core/bytes.hpp"
#include "qcmdpc/core/stack.hpp"

namespace qcmdpc {
inline namespace QCMDPC_ABI {

/// A view of `text` as bytes.
[[nodiscard]] inline ByteView bytes_of(std::string_view text) {
  return {reinterpret_cast<const std::uint8_t*>(text.data()), text.size()};
}

/// A view of `bytes` as characters.
[[nodiscard]] inline std::string_view text_of(ByteView bytes) {
  return {reinterpret_cast<const char*>(bytes.data()), bytes.size()};
}

namespace detail {

using backend::Parts;

template <std::size_t Size>
[[nodiscard]] Bytes<Size> mac(const char* algorithm, ByteView key, Parts parts) {
  Bytes<Size> result(uninitialized);
  backend::compute_mac(algorithm, key, parts, result.span());
  return result;
}

template <std::size_t Size>
[[nodiscard]] Bytes<Size> compute_hash(const char* algorithm, Parts parts) {
  Bytes<Size> result(uninitialized);
  backend::compute_digest(algorithm, parts, result.span());
  return result;
}

QCMDPC_LAZY [[nodiscard]] Bytes<32> sha256(Parts parts) {
  return compute_hash<32>("SHA-256", parts);
}

QCMDPC_LAZY [[nodiscard]] Bytes<48> sha384(Parts parts) {
  return compute_hash<48>("SHA-384", parts);
}

QCMDPC_LAZY [[nodiscard]] Bytes<64> hmac_sha512(ByteView key, Parts parts) {
  return mac<64>("HMAC(SHA-512)", key, parts);
}

QCMDPC_LAZY [[nodiscard]] Bytes<16> cmac_aes128(std::span<const std::uint8_t, 16> key,
                                                Parts parts) {
  return mac<16>("CMAC(AES-128)", key, parts);
}

}  // namespace detail
}  // namespace QCMDPC_ABI
}  // namespace qcmdpc
