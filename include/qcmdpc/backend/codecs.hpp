#pragma once

// Botan's cipher modes and base64. Functions return `false` for invalid input.

#include <cstddef>
#include <cstdint>
#include <span>
#include <string_view>

#include "qcmdpc/backend/digests.hpp"
#include "qcmdpc/backend/handle.hpp"
#include "qcmdpc/backend/vector_abi.hpp"
#include "qcmdpc/core/zeroizing_vector.hpp"

namespace qcmdpc {
inline namespace QCMDPC_ABI {
namespace detail {

using backend::Direction;

/// In-place AES-256-GCM encryption or decryption.
class AesGcm {
 public:
  static constexpr std::size_t tag_size = backend::gcm_tag_size;

  QCMDPC_LAZY AesGcm(std::span<const std::uint8_t, 32> key, Direction direction)
      : mode_(backend::create_aes256_gcm(key, direction)), direction_(direction) {
    // `hazmat::ChunkCipher` is not a template, so a `static_assert` cannot guard its direct use.
    if (!vectors_match_botan<>)
      throw_error({"qcmdpc", "AES-GCM"}, "_GLIBCXX_DEBUG is not supported");
  }

  /// `data` is the plaintext or ciphertext, followed by `tag_size` bytes for the tag. If the tag
  /// does not verify on decryption, zeroizes `data` and returns false.
  QCMDPC_LAZY [[nodiscard]] bool apply(std::span<const std::uint8_t, 12> nonce,
                                       std::span<std::uint8_t> data) {
    return backend::apply_gcm(*mode_, direction_, nonce, data);
  }

 private:
  Handle<Botan::AEAD_Mode> mode_;
  Direction direction_;
};

/// AES-128-CBC with PKCS #7 padding. Replaces `data`, and returns false if the padding is invalid.
QCMDPC_LAZY [[nodiscard]] bool aes128_cbc(Direction direction,
                                          std::span<const std::uint8_t, 16> key,
                                          std::span<const std::uint8_t, 16> iv, SecureBytes& data) {
  std::size_t size = data.size();
  if (direction == Direction::encrypt) data.resize(size + backend::aes_block_size);
  const bool valid = backend::apply_aes128_cbc(direction, key, iv, data, size);
  data.resize(size);
  return valid;
}

/// Botan's base64 takes constant time.
QCMDPC_LAZY [[nodiscard]] SecureBytes to_base64(ByteView bytes) {
  SecureBytes text((bytes.size() + 2) / 3 * 4);
  backend::encode_base64(bytes, text);
  return text;
}

QCMDPC_LAZY [[nodiscard]] bool from_base64(std::string_view text, SecureBytes& bytes) {
  std::size_t size = 0;
  bytes.resize((text.size() + 3) / 4 * 3);
  const bool valid = backend::decode_base64(text, bytes, size);
  bytes.resize(size);
  return valid;
}

}  // namespace detail
}  // namespace QCMDPC_ABI
}  // namespace qcmdpc
