#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <span>

#include "qcmdpc/core/bytes.hpp"

namespace qcmdpc {
inline namespace QCMDPC_ABI {

/// A function of FIPS 202, with its output length. Only `sha3` and `shake256` create one, so it is
/// always a function that `Sponges` computes.
class Fips202 {
 public:
  /// In bytes.
  static constexpr std::size_t max_output_size = std::size_t{1} << 28;

  /// In bytes.
  [[nodiscard]] constexpr std::size_t rate() const { return is_shake_ ? 136 : 200 - 2 * size_; }
  /// In bytes.
  [[nodiscard]] constexpr std::size_t output_size() const { return size_; }
  /// The domain separation bits and the first bit of the padding.
  [[nodiscard]] constexpr std::uint8_t suffix() const { return is_shake_ ? 0x1F : 0x06; }

 private:
  friend constexpr Fips202 sha3(std::size_t bits);
  friend constexpr Fips202 shake256(std::size_t output_size);

  constexpr Fips202(bool is_shake, std::size_t size) : size_(size), is_shake_(is_shake) {}

  std::size_t size_;
  bool is_shake_;
};

/// Throws `Error` unless `bits` is 224, 256, 384 or 512.
[[nodiscard]] constexpr Fips202 sha3(std::size_t bits) {
  if (bits != 224 && bits != 256 && bits != 384 && bits != 512) {
    detail::throw_error({"qcmdpc", "SHA-3"}, "bits = ", bits, ", expected 224, 256, 384 or 512");
  }
  return {false, bits / 8};
}

/// Throws `Error` unless `output_size` is from 1 to `Fips202::max_output_size` bytes.
[[nodiscard]] constexpr Fips202 shake256(std::size_t output_size) {
  if (output_size == 0 || output_size > Fips202::max_output_size) {
    detail::throw_error({"qcmdpc", "SHAKE256"}, "output_size = ", output_size, ", expected 1 to ",
                        Fips202::max_output_size, " bytes");
  }
  return {true, output_size};
}

/// One input or one output for each of `Count` sponges. An empty one leaves its sponge unchanged.
template <std::size_t Count>
using Inputs = std::array<ByteView, Count>;
template <std::size_t Count>
using Outputs = std::array<std::span<std::uint8_t>, Count>;

}  // namespace QCMDPC_ABI
}  // namespace qcmdpc
