#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <span>

#include "qcmdpc/core/bytes.hpp"
#include "qcmdpc/simd/ecc/field.hpp"

namespace qcmdpc {
inline namespace QCMDPC_ABI {
namespace detail {

/// Converts bytes between `Field` and `simd::kernel_field`, in constant time. If their moduli are
/// equal, a conversion returns its argument.
template <ByteField Field>
class FieldIsomorphism {
  /// A linear map on bytes, as the images of 1, x, ..., x^7.
  using Matrix = std::array<unsigned, 8>;

  static constexpr unsigned map_public(const Matrix& matrix, unsigned element) {
    unsigned sum = 0;
    for (std::size_t i = 0; i < 8; ++i) sum ^= (element >> i & 1) * matrix[i];
    return sum;
  }

  /// Takes x to the smallest root of `Field.modulus` in the kernels' field.
  static constexpr Matrix forward = [] {
    for (unsigned root = 2;; ++root) {
      Matrix powers{1};
      for (std::size_t i = 1; i < 8; ++i)
        powers[i] = simd::kernel_field.product(powers[i - 1], root);
      if (simd::kernel_field.product(powers[7], root) == map_public(powers, Field.modulus))
        return powers;
    }
  }();

  static constexpr Matrix backward = [] {
    Matrix preimages{};
    for (std::size_t i = 0; i < 8; ++i) {
      while (map_public(forward, preimages[i]) != 1U << i) ++preimages[i];
    }
    return preimages;
  }();

  template <std::size_t N>
  static auto map_bytes(const Matrix& matrix, std::span<const std::uint8_t, N> bytes) {
    if constexpr (Field.modulus == simd::kernel_field.modulus) {
      return bytes;
    } else {
      constexpr std::uint64_t each_byte = 0x0101010101010101;
      Buffer<std::uint64_t, (N + 7) / 8> words;
      std::memcpy(words.data(), bytes.data(), N);
      for (std::uint64_t& word : words) {
        std::uint64_t sum = 0;
#pragma GCC unroll 8
        for (std::size_t i = 0; i < 8; ++i) {
          const std::uint64_t bits = ct::opaque(word >> i & each_byte);
          sum ^= ((bits << 8) - bits) & matrix[i] * each_byte;
        }
        word = sum;
      }
      Bytes<N> result(uninitialized);
      std::memcpy(result.data(), words.data(), N);
      return result;
    }
  }

 public:
  /// The kernels' field, with the image of `Field.alpha`.
  static constexpr ByteField image{simd::kernel_field.modulus, map_public(forward, Field.alpha)};

  template <std::size_t N>
  [[nodiscard]] static auto to_kernel_field(std::span<const std::uint8_t, N> bytes) {
    return map_bytes(forward, bytes);
  }

  template <std::size_t N>
  [[nodiscard]] static auto from_kernel_field(std::span<const std::uint8_t, N> bytes) {
    return map_bytes(backward, bytes);
  }
};

}  // namespace detail
}  // namespace QCMDPC_ABI
}  // namespace qcmdpc
