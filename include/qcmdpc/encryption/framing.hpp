#pragma once

// Splits a byte stream into a header and chunks, for `Sealer`, `Opener` and the qcmdpc program.

#include <algorithm>
#include <concepts>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <utility>
#include <vector>

#include "qcmdpc/encryption/chunks.hpp"

namespace qcmdpc {
inline namespace QCMDPC_ABI {
namespace detail {

/// `read(buffer)` returns the byte count, which is below `buffer.size()` only if the source is
/// exhausted. `get_max_read_size()` is an upper bound on that count, so that a short message does
/// not allocate a full chunk.
template <class T>
concept StreamSource = requires(T source, std::span<std::uint8_t> buffer) {
  { source.read(buffer) } -> std::same_as<std::size_t>;
  { source.get_max_read_size() } -> std::same_as<std::size_t>;
};

/// A `StreamSource` that reads from memory.
class MemorySource {
 public:
  explicit MemorySource(ByteView bytes) : reader_(bytes) {}

  QCMDPC_LAZY [[nodiscard]] std::size_t read(std::span<std::uint8_t> buffer) {
    const ByteView bytes = reader_.next(std::min(buffer.size(), get_max_read_size()));
    std::copy(bytes.begin(), bytes.end(), buffer.begin());
    return bytes.size();
  }

  [[nodiscard]] std::size_t get_max_read_size() const { return reader_.get_remaining_size(); }

 private:
  ByteReader<const std::uint8_t> reader_;
};

/// Collects the bytes of a header, and reads nothing beyond them.
class HeaderBuffer {
 public:
  /// Returns whether the header is complete. Throws `Error` as soon as its prefix is invalid.
  bool fill(StreamSource auto& source) {
    return fill_to(Header::prefix_size, source) && fill_to(Header::size_from(bytes_), source);
  }

  /// The result refers to this buffer. Throws `Error` if the header is incomplete or malformed.
  QCMDPC_LAZY [[nodiscard]] Header parse() const { return Header(bytes_); }

 private:
  bool fill_to(std::size_t size, StreamSource auto& source) {
    const std::size_t offset = bytes_.size();
    if (offset >= size) return true;
    bytes_.resize(offset + std::min(size - offset, source.get_max_read_size()));
    bytes_.resize(offset + source.read(std::span(bytes_).subspan(offset)));
    return bytes_.size() == size;
  }

  std::vector<std::uint8_t> bytes_;
};

/// Collects one chunk at a time, and seals or opens it in place. Threads that work on the same
/// message have one buffer each.
class ChunkBuffer {
 public:
  QCMDPC_LAZY ChunkBuffer(const Header::PayloadKey& key, Direction direction)
      : cipher_(key, direction) {}

  /// Returns whether the chunk is full. If the stream ends first, this chunk is its last.
  [[nodiscard]] bool fill(StreamSource auto& source) {
    const std::size_t count = std::min(cipher_.input_size() - size_, source.get_max_read_size());
    grow_to(size_ + count);
    size_ += source.read(std::span(buffer_).subspan(size_, count));
    return size_ == cipher_.input_size();
  }

  /// The number of input bytes in the buffer.
  [[nodiscard]] std::size_t size() const { return size_; }

  /// Seals or opens the contents as chunk `index`, and empties the buffer. The result is valid
  /// until the next call of `fill`.
  QCMDPC_LAZY [[nodiscard]] ByteView apply_cipher(std::uint64_t index) {
    grow_to(size_);
    return cipher_.apply(index, buffer_, std::exchange(size_, 0));
  }

 private:
  QCMDPC_LAZY void grow_to(std::size_t input_size) {
    buffer_.resize(std::max(buffer_.size(), cipher_.room_for(input_size)));
  }

  hazmat::ChunkCipher cipher_;
  SecureBytes buffer_;
  std::size_t size_ = 0;
};

/// The size of all the chunks of a message of `plaintext_size` bytes.
[[nodiscard]] constexpr std::size_t get_payload_size(std::size_t plaintext_size) {
  using Cipher = hazmat::ChunkCipher;
  return plaintext_size + (plaintext_size / Cipher::text_size + 1) * Cipher::tag_size;
}

/// The inverse of `get_payload_size`, or nothing if no message has a payload of that size.
[[nodiscard]] constexpr std::optional<std::uint64_t> get_plaintext_size(
    std::uint64_t payload_size) {
  using Cipher = hazmat::ChunkCipher;
  if (payload_size % Cipher::sealed_size < Cipher::tag_size) return std::nullopt;
  return payload_size - (payload_size / Cipher::sealed_size + 1) * Cipher::tag_size;
}

}  // namespace detail
}  // namespace QCMDPC_ABI
}  // namespace qcmdpc
