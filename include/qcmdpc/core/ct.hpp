#pragma once

#include <concepts>
#include <cstddef>
#include <cstdint>
#include <span>

#include "qcmdpc/core/abi.hpp"

/// Secret conditions and choices, made without branches.
namespace qcmdpc {
inline namespace QCMDPC_ABI {
namespace ct {

/// A value barrier: returns `value`, about which the optimiser then knows nothing. Without it, the
/// optimiser may infer that a mask has two possible values, and branch on it.
template <std::unsigned_integral T>
[[nodiscard]] T opaque(T value) {
  asm("" : "+r"(value));
  return value;
}

/// Marks data that was computed from secrets as public. A comment at each call gives the reason.
///
/// A taint checker defines `QCMDPC_DECLASSIFY(address, size)`; otherwise this does nothing.
template <class T, std::size_t N>
void declassify([[maybe_unused]] std::span<T, N> data) {
#ifdef QCMDPC_DECLASSIFY
  QCMDPC_DECLASSIFY(data.data(), data.size_bytes());
#endif
}

/// A secret truth value. It becomes a `bool` only through `declassify()`.
class Mask {
 public:
  /// True when the lowest bit of `value` is set.
  [[nodiscard]] static Mask from_bit(std::uint64_t value) { return Mask(0 - opaque(value & 1)); }
  [[nodiscard]] static Mask is_zero(std::uint64_t value) {
    return from_bit(opaque(~value & (value - 1)) >> 63);
  }
  [[nodiscard]] static Mask equal(std::uint64_t a, std::uint64_t b) { return is_zero(a ^ b); }
  [[nodiscard]] static Mask less(std::uint32_t a, std::uint32_t b) {
    return from_bit(opaque(std::uint64_t{a} - b) >> 63);
  }

  [[nodiscard]] Mask operator~() const { return Mask(~bits_); }
  [[nodiscard]] Mask operator&(Mask other) const { return Mask(bits_ & other.bits_); }
  [[nodiscard]] Mask operator|(Mask other) const { return Mask(bits_ | other.bits_); }

  template <std::unsigned_integral T>
  [[nodiscard]] T select(T if_true, T if_false) const {
    return static_cast<T>(if_false ^ (bits_ & (if_true ^ if_false)));
  }

  /// Overwrites `to` with `from` if true.
  template <std::unsigned_integral T, std::size_t N>
  void copy(std::span<const T, N> from, std::span<T, N> to) const {
    for (std::size_t i = 0; i < to.size(); ++i) to[i] = select(from[i], to[i]);
  }

  [[nodiscard]] bool declassify() const {
    std::uint64_t bits = bits_;
    ct::declassify(std::span{&bits, 1});  // The caller gives the reason.
    return bits != 0;
  }

 private:
  explicit Mask(std::uint64_t bits) : bits_(bits) {}

  std::uint64_t bits_;  ///< All ones or all zeros.
};

[[nodiscard]] inline std::uint32_t max(std::uint32_t a, std::uint32_t b) {
  return Mask::less(a, b).select(b, a);
}

[[nodiscard]] inline std::uint32_t min(std::uint32_t a, std::uint32_t b) {
  return Mask::less(a, b).select(a, b);
}

template <std::unsigned_integral T, std::size_t N>
  requires(N != std::dynamic_extent)
[[nodiscard]] Mask equal(std::span<const T, N> a, std::span<const T, N> b) {
  T difference = 0;
  for (std::size_t i = 0; i < N; ++i) difference |= static_cast<T>(a[i] ^ b[i]);
  return Mask::is_zero(difference);
}

/// The number of set bits. The compiler's own routine may look bytes up in a table.
[[nodiscard]] inline std::uint64_t count_bits(std::uint64_t x) {
  x = opaque(x - ((x >> 1) & 0x5555555555555555));
  x = (x & 0x3333333333333333) + ((x >> 2) & 0x3333333333333333);
  return (((x + (x >> 4)) & 0x0F0F0F0F0F0F0F0F) * 0x0101010101010101) >> 56;
}

/// The multiplier with which `divide` divides by the public `divisor`, from 1 to 2^24.
[[nodiscard]] constexpr std::uint64_t compute_reciprocal(std::uint32_t divisor) {
  return (std::uint64_t{1} << (56 - __builtin_clz(divisor))) / divisor + 1;
}

/// Returns `value / divisor` for `value` below 2^24. A divide instruction takes variable time, and
/// compilers emit one for `/` at some optimisation levels.
[[nodiscard]] inline std::uint32_t divide(std::uint32_t value, std::uint32_t divisor,
                                          std::uint64_t reciprocal) {
  return static_cast<std::uint32_t>((value * reciprocal) >> (56 - __builtin_clz(divisor)));
}

/// The same for a compile-time divisor.
template <std::uint32_t Divisor>
  requires(Divisor > 0 && Divisor <= (1U << 24))
[[nodiscard]] std::uint32_t divide(std::uint32_t value) {
  constexpr std::uint64_t reciprocal = compute_reciprocal(Divisor);
  return divide(value, Divisor, reciprocal);
}

}  // namespace ct
}  // namespace QCMDPC_ABI
}  // namespace qcmdpc
