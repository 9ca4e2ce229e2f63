#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <span>
#include <string>

#include "qcmdpc/core/buffer.hpp"
#include "qcmdpc/core/ct.hpp"
#include "qcmdpc/core/error.hpp"

namespace qcmdpc {
inline namespace QCMDPC_ABI {

using ByteView = std::span<const std::uint8_t>;

/// `N` contiguous bytes that zeroize themselves and compare in constant time.
template <std::size_t N>
class Bytes : public Buffer<std::uint8_t, N> {
 public:
  using value_type = std::uint8_t;
  using Buffer<std::uint8_t, N>::Buffer;

  operator std::span<const std::uint8_t, N>() const { return this->span(); }

  [[nodiscard]] friend bool operator==(const Bytes& a, const Bytes& b) {
    return ct::equal(a.span(), b.span()).declassify();  // The caller asked for a `bool`.
  }
};

/// The parts, one after the other.
template <std::size_t... N>
  requires((N != std::dynamic_extent) && ...)
[[nodiscard]] Bytes<(N + ...)> concatenate(std::span<const std::uint8_t, N>... parts) {
  Bytes<(N + ...)> whole(uninitialized);
  std::uint8_t* next = whole.data();
  ((next = std::copy_n(parts.data(), N, next)), ...);
  return whole;
}

namespace detail {

/// Returns `bytes` with its length in its type, or throws if it is not `N`.
template <std::size_t N>
[[nodiscard]] std::span<const std::uint8_t, N> check_length(ByteView bytes, ErrorContext context) {
  if (bytes.size() != N) throw_error(context, bytes.size(), " bytes, expected ", N);
  return bytes.first<N>();
}

/// Takes consecutive fields from the front of a string whose length is already checked.
template <class Byte>
class ByteReader {
 public:
  template <std::size_t N>
  explicit ByteReader(std::span<Byte, N> bytes) : rest_(bytes) {}

  template <std::size_t N>
  [[nodiscard]] std::span<Byte, N> next() {
    const auto field = rest_.template first<N>();
    rest_ = rest_.subspan(N);
    return field;
  }

  /// `size` is at most `get_remaining_size()`.
  [[nodiscard]] std::span<Byte> next(std::size_t size) {
    const auto field = rest_.first(size);
    rest_ = rest_.subspan(size);
    return field;
  }

  [[nodiscard]] std::size_t get_remaining_size() const { return rest_.size(); }

 private:
  std::span<Byte> rest_;
};

}  // namespace detail

/// A string of `N` bytes with one meaning, such as a seed or a ciphertext.
///
/// `Tag` keeps different meanings apart, and has a `context` that names this one in errors.
template <std::size_t N, class Tag>
class ByteString {
 public:
  static constexpr std::size_t size = N;

  /// All zeros.
  ByteString() = default;
  explicit ByteString(const Bytes<N>& bytes) : bytes_(bytes) {}

  /// Throws `Error` unless there are `N` bytes.
  [[nodiscard]] static ByteString from_bytes(ByteView bytes) {
    return ByteString(detail::check_length<N>(bytes, Tag::context));
  }

  [[nodiscard]] Bytes<N> to_bytes() const { return bytes_; }
  [[nodiscard]] std::span<const std::uint8_t, N> span() const { return bytes_.span(); }
  [[nodiscard]] std::span<std::uint8_t, N> span() { return bytes_.span(); }

  [[nodiscard]] friend bool operator==(const ByteString&, const ByteString&) = default;

 private:
  explicit ByteString(std::span<const std::uint8_t, N> bytes) : bytes_(uninitialized) {
    std::memcpy(bytes_.data(), bytes.data(), N);
  }

  Bytes<N> bytes_;
};

}  // namespace QCMDPC_ABI
}  // namespace qcmdpc
