#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>

#include "qcmdpc/inversion/inverter.hpp"

namespace qcmdpc {
inline namespace QCMDPC_ABI {

namespace detail {

/// The coefficients that one pass works on: those of f and g below `end`, and those of u and v
/// from `begin`. The others are assumed to be zero.
struct WuBounds {
  std::size_t end = 2 * max_r;
  std::size_t begin = 0;

  friend bool operator==(const WuBounds&, const WuBounds&) = default;
};

/// The state that all forms of Wu's algorithm share. It divides by `a` modulo x^r - 1.
///
/// Invariant: g numerator = u a and f numerator = v a, and f is odd. Guimaraes (2019) calls g and f
/// r and s.
template <RingParameters P,
          class ScratchBuffer = Scratch<simd::Word, 4 * simd::get_word_count(Poly<P>::r + 1)>>
class WuDivision {
 public:
  WuDivision(const Poly<P>& numerator, const Poly<P>& a) {
    std::copy(a.words().begin(), a.words().end(), state_.g.begin());
    std::copy(numerator.words().begin(), numerator.words().end(), state_.u.begin());
    state_.f[0] = 1;
    state_.f[r / 64] |= simd::Word{1} << (r % 64);
  }

  WuDivision(const WuDivision&) = delete;
  WuDivision& operator=(const WuDivision&) = delete;
  ~WuDivision() { wipe(std::span{&state_.delta, 1}); }

  /// Runs `pass_count` passes, each of which divides by x at most `window` times (1 to 64).
  void run(std::size_t pass_count, std::size_t window, WuBounds bounds = {}) {
    const std::size_t begin = bounds.begin / simd::chunk_bits * simd::chunk_words;
    const std::size_t end = std::clamp(simd::get_word_count(bounds.end), simd::chunk_words, size);
    simd::run_wu_passes(state_, pass_count, window, begin, end);
  }

  /// Whether f is 1. Once g is 0, f is the GCD of `a` and x^r - 1.
  [[nodiscard]] ct::Mask gcd_is_one() const {
    simd::Word other_bits = state_.f[0] ^ 1;
    for (const simd::Word word : state_.f.subspan(1)) other_bits |= word;
    return ct::Mask::is_zero(other_bits);
  }

  /// The quotient, once f is 1.
  [[nodiscard]] Poly<P> get_quotient() const {
    Poly<P> result(uninitialized);
    std::copy_n(state_.v.begin(), result.words().size(), result.words().begin());
    return result;
  }

 private:
  static constexpr std::size_t r = Poly<P>::r;
  static constexpr std::size_t size = simd::get_word_count(r + 1);

  simd::Words get_operand(std::size_t index) { return words_.span().subspan(index * size, size); }

  ScratchBuffer words_;
  simd::WuState state_{
      r, get_operand(0), get_operand(1), get_operand(2), get_operand(3), ~simd::Word{0}};
};

}  // namespace detail

/// Inversion by a binary GCD that takes one step in each pass over the data.
///
/// Source: Wu, Wu, Shieh and Hwang, as in Guimaraes (2019), Alg. 12. That makes 2r + 1 passes, two
/// more than any input needs.
struct Wu {
  /// Returns the inverse of `a`, or nothing if it has none. Only that fact is made public.
  ///
  /// Constant time in `a`: every pass does the same work, under masks.
  template <RingParameters P>
  [[nodiscard]] static std::optional<Poly<P>> invert(const Poly<P>& a) {
    detail::WuDivision<P> division(Poly<P>::one(), a);
    division.run(2 * Poly<P>::r - 1, 1);
    return detail::inverse_if(division.gcd_is_one(), division.get_quotient());
  }
};

}  // namespace QCMDPC_ABI
}  // namespace qcmdpc
