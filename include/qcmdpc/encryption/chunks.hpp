#pragma once

// The payload of a sealed message, as docs/formats.md specifies it.

#include <array>
#include <cstddef>
#include <cstdint>
#include <span>

#include "qcmdpc/backend/codecs.hpp"
#include "qcmdpc/encryption/header.hpp"

namespace qcmdpc {
inline namespace QCMDPC_ABI {
namespace hazmat {

/// Seals or opens the chunks of one message in any order, so each thread can have its own instance.
/// **Sealing two chunks under one index reuses a nonce and reveals both**: prefer `Sealer`, which
/// assigns the indices.
///
/// Only the last chunk is shorter than `input_size()`, and it may be empty, so a reader needs no
/// lookahead. Each nonce contains the index and a last-chunk flag. This is the STREAM construction
/// of Hoang, Reyhanitabar, Rogaway and Vizar (2015).
class ChunkCipher {
 public:
  using Direction = detail::Direction;

  static constexpr std::size_t text_size = std::size_t{256} << 10;
  static constexpr std::size_t tag_size = detail::AesGcm::tag_size;
  static constexpr std::size_t sealed_size = text_size + tag_size;
  static constexpr std::uint64_t max_chunks = std::uint64_t{1} << 32;

  QCMDPC_LAZY ChunkCipher(const Header::PayloadKey& key, Direction direction)
      : gcm_(key, direction), is_sealing_(direction == Direction::encrypt) {}

  /// The input size of every chunk except the last.
  [[nodiscard]] std::size_t input_size() const { return is_sealing_ ? text_size : sealed_size; }

  /// The buffer size that `apply` needs for an input of `size` bytes.
  [[nodiscard]] std::size_t room_for(std::size_t size) const {
    return is_sealing_ ? size + tag_size : size;
  }

  /// Encrypts or decrypts the first `size` bytes of `buffer` in place, and returns the output.
  /// Throws `Error` if a chunk to open is not the one that was sealed under `index`.
  QCMDPC_LAZY [[nodiscard]] ByteView apply(std::uint64_t index, std::span<std::uint8_t> buffer,
                                           std::size_t size) {
    const std::size_t size_with_tag = room_for(size);
    if (size > input_size()) {
      detail::throw_error(detail::sealed_context, "a chunk of ", size, " bytes, but the limit is ",
                          input_size());
    }
    if (size_with_tag > buffer.size()) {
      detail::throw_error(detail::sealed_context, "a chunk of ", size, " bytes needs a buffer of ",
                          size_with_tag, ", got ", buffer.size());
    }
    if (index >= max_chunks) {
      detail::throw_error(detail::sealed_context, "chunk ", index, " exceeds the limit of 1 PiB");
    }
    if (size_with_tag < tag_size) {
      detail::throw_error(detail::sealed_context, "chunk ", index, " is truncated: ", size,
                          " bytes, expected at least ", tag_size);
    }
    const bool is_last = size < input_size();
    std::array<std::uint8_t, 12> nonce{};
    detail::store_big_endian(index, std::span(nonce).first(11));
    nonce.back() = is_last ? 1 : 0;
    if (!gcm_.apply(nonce, buffer.first(size_with_tag))) {
      detail::throw_error(detail::sealed_context, "chunk ", index,
                          is_last ? " is corrupted, truncated or extended"
                                  : " is corrupted, out of order or extended");
    }
    return buffer.first(is_sealing_ ? size_with_tag : size_with_tag - tag_size);
  }

 private:
  detail::AesGcm gcm_;
  bool is_sealing_;
};

}  // namespace hazmat
}  // namespace QCMDPC_ABI
}  // namespace qcmdpc
