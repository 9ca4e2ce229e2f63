#pragma once

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <span>
#include <tuple>
#include <utility>

#include "qcmdpc/core/bytes.hpp"
#include "qcmdpc/core/params.hpp"
#include "qcmdpc/simd/kernels.hpp"

namespace qcmdpc {
inline namespace QCMDPC_ABI {

/// An element of F2[x]/(x^r - 1), one bit for each coefficient. It zeroizes itself.
///
/// Every operation takes constant time in the coefficients.
template <RingParameters P>
class Poly {
 public:
  static constexpr std::size_t r = CheckedRing<P>::r;
  static constexpr std::size_t byte_size = numbers::divide_up(r, 8);

  /// Zero.
  Poly() = default;

  /// For a caller that fills all of `words()`.
  explicit Poly(Uninitialized /*unused*/) : words_(uninitialized) {}

  /// x^exponent, for a public exponent.
  [[nodiscard]] static Poly monomial(std::size_t exponent) {
    Poly result;
    result.flip(exponent);
    return result;
  }

  [[nodiscard]] static Poly one() { return monomial(0); }

  /// Reads the coefficient of x^i from bit i mod 8 of byte i / 8.
  ///
  /// Throws `Error` if the length is wrong or an unused bit of the last byte is set.
  [[nodiscard]] static Poly from_bytes(ByteView bytes,
                                       detail::ErrorContext context = {"qcmdpc", "polynomial"}) {
    const auto exact = detail::check_length<byte_size>(bytes, context);
    // Public: the padding is not part of the value, and is zero in every valid encoding.
    if ((~padding_is_clear(exact)).declassify()) {
      detail::throw_error(context, "a padding bit is set after coefficient ", r - 1);
    }
    return from_bytes_truncated(exact);
  }

  /// Like `from_bytes`, but ignores the unused bits.
  [[nodiscard]] static Poly from_bytes_truncated(std::span<const std::uint8_t, byte_size> bytes) {
    Poly result(uninitialized);
    std::fill(result.words_.begin() + byte_size / 8, result.words_.end(), 0);
    std::memcpy(result.words_.data(), bytes.data(), byte_size);
    if constexpr (r % 64 != 0) result.words_[r / 64] &= (simd::Word{1} << (r % 64)) - 1;
    return result;
  }

  [[nodiscard]] static ct::Mask padding_is_clear(std::span<const std::uint8_t, byte_size> bytes) {
    return ct::Mask::is_zero(std::uint32_t{bytes.back()} >> ((r - 1) % 8 + 1));
  }

  [[nodiscard]] Bytes<byte_size> to_bytes() const { return concatenate(bytes()); }

  /// The encoding, in place.
  [[nodiscard]] std::span<const std::uint8_t, byte_size> bytes() const {
    return std::span<const std::uint8_t, byte_size>(
        reinterpret_cast<const std::uint8_t*>(words_.data()), byte_size);
  }

  /// The coefficients, for kernels. A writer leaves the bits from r up zero.
  [[nodiscard]] simd::ConstBits<r> words() const { return words_.span(); }
  [[nodiscard]] simd::Bits<r> words() { return words_.span(); }

  /// The coefficient of x^exponent, for a public exponent.
  [[nodiscard]] bool coefficient(std::size_t exponent) const {
    exponent %= r;
    return ((words_[exponent / 64] >> (exponent % 64)) & 1) != 0;
  }

  /// Adds x^exponent, for a public exponent.
  void flip(std::size_t exponent) {
    exponent %= r;
    words_[exponent / 64] ^= simd::Word{1} << (exponent % 64);
  }

  /// The number of non-zero coefficients.
  [[nodiscard]] std::uint32_t weight() const { return simd::compute_weight(words()); }

  /// Equality as a secret.
  [[nodiscard]] ct::Mask equals(const Poly& other) const {
    return ct::Mask::is_zero(simd::compute_difference(words(), other.words()));
  }

  [[nodiscard]] friend bool operator==(const Poly& a, const Poly& b) {
    return a.equals(b).declassify();  // The caller asked for a `bool`.
  }

  Poly& operator+=(const Poly& other) {
    simd::add(words(), other.words());
    return *this;
  }

  [[nodiscard]] friend Poly operator+(const Poly& a, const Poly& b) {
    Poly sum = a;
    sum += b;
    return sum;
  }

  Poly& operator*=(const Poly& other) {
    multiply(*this, other, *this);
    return *this;
  }

  [[nodiscard]] friend Poly operator*(const Poly& a, const Poly& b) {
    Poly result(uninitialized);
    multiply(a, b, result);
    return result;
  }

 private:
  // Not inlined, so that the scratch of several products never shares one frame.
  [[gnu::noinline]] static void multiply(const Poly& a, const Poly& b, Poly& result) {
    Scratch<simd::Word, simd::get_ring_scratch_words(r)> scratch(uninitialized);
    const std::size_t used_words =
        simd::multiply<simd::size_hint<r>>(r, a.words(), b.words(), result.words(), scratch.span());
    std::move(scratch).discard(used_words);
  }

  /// Keys and errors have one polynomial for each block, so those share one limit: the size
  /// of HQC-1's two. Larger ones are on the heap, so that an operation fits in 48 KiB of stack.
  static constexpr std::size_t max_inline_bytes = 2 * 35 * simd::chunk_bits / 8;
  Buffer<simd::Word, simd::get_word_count(r),
         max_inline_bytes / std::max<std::size_t>(blocks_of<P>, 2)>
      words_;
};

namespace detail {

/// a b and a c, which is faster than two products. Not inlined, like `Poly::multiply`.
template <RingParameters P>
[[nodiscard, gnu::noinline]] std::array<Poly<P>, 2> multiply_pair(const Poly<P>& a,
                                                                  const Poly<P>& b,
                                                                  const Poly<P>& c) {
  constexpr std::size_t r = Poly<P>::r;
  std::array<Poly<P>, 2> products{Poly<P>(uninitialized), Poly<P>(uninitialized)};
  Scratch<simd::Word, simd::get_pair_scratch_words(r)> scratch(uninitialized);
  const std::size_t used_words = simd::multiply_pair<simd::size_hint<r>>(
      r,
      {{{a.words(), b.words(), products[0].words()}, {a.words(), c.words(), products[1].words()}}},
      scratch.span());
  std::move(scratch).discard(used_words);
  return products;
}

}  // namespace detail

/// One polynomial for each block of a code: an error, or a dense key.
template <RingParameters P>
using Blocks = std::array<Poly<P>, blocks_of<P>>;

/// The encodings of `blocks`, one after the other.
template <RingParameters P, std::size_t N>
[[nodiscard]] Bytes<N * Poly<P>::byte_size> to_bytes(const std::array<Poly<P>, N>& blocks) {
  return std::apply([](const auto&... block) { return concatenate(block.bytes()...); }, blocks);
}

/// Equality of all blocks, as a secret.
template <RingParameters P, std::size_t N>
[[nodiscard]] ct::Mask equal(const std::array<Poly<P>, N>& a, const std::array<Poly<P>, N>& b) {
  ct::Mask same = a[0].equals(b[0]);
  for (std::size_t i = 1; i < N; ++i) same = same & a[i].equals(b[i]);
  return same;
}

}  // namespace QCMDPC_ABI
}  // namespace qcmdpc
