#pragma once

#include <concepts>
#include <cstddef>
#include <type_traits>

#include "qcmdpc/core/numbers.hpp"

namespace qcmdpc {
inline namespace QCMDPC_ABI {

inline constexpr std::size_t min_r = 5;
inline constexpr std::size_t max_r = 262144;

/// The parameters of ring arithmetic: the block length `r`. The ring is F2[x]/(x^r - 1).
///
/// Optional members: `m_max` and `hw_pa`, which shape sparse products (ring/rotations.hpp).
template <class P>
concept RingParameters = std::integral<decltype(P::r)> && requires {
  typename std::bool_constant<P::r == 0>;  // Declare the members `static constexpr`.
};

/// A quasi-cyclic code and its decoder: row weight `w`, error weight `t`, decoder `iterations`.
///
/// Optional members: `n0`, the number of blocks (2); `thresholds` (decoder/rule.hpp); `name`;
/// `reusable_keys` (false), which asserts that the decoding failure rate (DFR) is negligible, as
/// IND-CCA security requires; and `study` (false), which allows an `r` that is insecure for
/// cryptography.
template <class P>
concept CodeParameters = RingParameters<P> && std::integral<decltype(P::w)> &&
                         std::integral<decltype(P::t)> && std::integral<decltype(P::iterations)>;

/// The number of circulant blocks.
template <class P>
inline constexpr std::size_t blocks_of = 2;
template <class P>
  requires requires { P::n0; }
inline constexpr std::size_t blocks_of<P> = P::n0;

/// d, the weight of one block of the key.
template <class P>
inline constexpr std::size_t block_weight_of = P::w / blocks_of<P>;

template <class P>
concept ForStudy = requires { requires bool(P::study); };

namespace detail {

/// The limits on a parameter set. The `static_assert`s below and `analysis::objections` both use
/// them. A `static_assert` message must be a literal in C++20, so those messages repeat the values.
namespace param_limits {

inline constexpr std::size_t min_block_count = 2;
inline constexpr std::size_t max_block_count = 8;
inline constexpr std::size_t max_block_weight = 4095;
inline constexpr std::size_t max_error_weight = 8191;
inline constexpr std::size_t max_iterations = 1000;
inline constexpr std::size_t min_m_max = 64;
inline constexpr std::size_t max_m_max = 4096;
/// A dummy step advances by `m_max` - 1, so no product needs more of them than this.
inline constexpr std::size_t max_hw_pa = max_r / (min_m_max - 1);

[[nodiscard]] constexpr bool is_valid_r(std::size_t r) { return r >= min_r && r <= max_r; }

[[nodiscard]] constexpr bool is_valid_m_max(std::size_t m_max) {
  return m_max >= min_m_max && m_max <= max_m_max;
}

[[nodiscard]] constexpr bool is_valid_block_count(std::size_t n0) {
  return n0 >= min_block_count && n0 <= max_block_count;
}

/// Checks only the upper limits of the block weight `d`.
[[nodiscard]] constexpr bool is_block_weight_in_range(std::size_t d, std::size_t r) {
  return d < r && d <= max_block_weight;
}

[[nodiscard]] constexpr bool is_valid_error_weight(std::size_t t, std::size_t r) {
  return t >= 1 && t < r && t <= max_error_weight;
}

[[nodiscard]] constexpr bool is_valid_iteration_count(std::size_t iterations) {
  return iterations >= 1 && iterations <= max_iterations;
}

/// A block of even weight `d` is divisible by x + 1, and so has no inverse mod x^r - 1.
[[nodiscard]] constexpr bool is_invertible_weight(std::size_t d) { return d % 2 != 0; }

/// Keys need x^r - 1 to have only two irreducible factors, unless the set declares `study`.
[[nodiscard]] constexpr bool is_valid_r_for_keys(std::size_t r, bool study) {
  return study || numbers::two_is_primitive(r);
}

}  // namespace param_limits

/// A dependent `false`: a `static_assert` on it fails only when its branch is instantiated.
template <class>
inline constexpr bool always_false = false;

template <RingParameters P>
consteval bool check_ring() {
  constexpr auto r = static_cast<std::size_t>(P::r);
  if constexpr (!param_limits::is_valid_r(r)) {
    static_assert(always_false<P>, "qcmdpc: r must be between 5 and 262144");
  } else if constexpr (requires {
                         requires !param_limits::is_valid_m_max(static_cast<std::size_t>(P::m_max));
                       }) {
    static_assert(always_false<P>,
                  "qcmdpc: m_max must be between 64 and 4096; leave it out to get the fastest");
  } else if constexpr (requires {
                         requires static_cast<std::size_t>(P::hw_pa) > param_limits::max_hw_pa;
                       }) {
    static_assert(always_false<P>,
                  "qcmdpc: hw_pa is more than any product needs; leave it out to get the least "
                  "value that never fails");
  } else {
    return true;
  }
  return false;
}

template <CodeParameters P>
consteval bool check_code() {
  constexpr auto r = static_cast<std::size_t>(P::r);
  constexpr auto w = static_cast<std::size_t>(P::w);
  constexpr auto t = static_cast<std::size_t>(P::t);
  constexpr auto iterations = static_cast<std::size_t>(P::iterations);
  constexpr std::size_t n0 = blocks_of<P>;
  if constexpr (!check_ring<P>()) {
    return false;
  } else if constexpr (!param_limits::is_valid_block_count(n0)) {
    static_assert(always_false<P>, "qcmdpc: n0, the number of blocks, must be between 2 and 8");
  } else if constexpr (w == 0 || w % n0 != 0 ||
                       !param_limits::is_block_weight_in_range(w / n0, r)) {
    static_assert(always_false<P>,
                  "qcmdpc: w is the weight of a whole row, shared equally by the blocks; choose "
                  "w = 2d (n0 d for n0 blocks) with d below r and below 4096, such as 142");
  } else if constexpr (!param_limits::is_valid_error_weight(t, r)) {
    static_assert(always_false<P>,
                  "qcmdpc: t, the error weight, must be at least 1, below r and below 8192; "
                  "choose t near the square root of 2r, such as 134 for r = 12323");
  } else if constexpr (!param_limits::is_valid_iteration_count(iterations)) {
    static_assert(always_false<P>,
                  "qcmdpc: iterations must be between 1 and 1000; 7 to 11 suit most sets");
  } else if constexpr (requires { P::threshold; }) {
    static_assert(always_false<P>,
                  "qcmdpc: the member is named `thresholds`, and its type names its rule, such as "
                  "qcmdpc::rules::Bgf::Thresholds; leave it out to have them derived");
  } else {
    return true;
  }
  return false;
}

template <CodeParameters P>
consteval bool check_keys() {
  if constexpr (!check_code<P>()) {
    return false;
  } else if constexpr (!param_limits::is_invertible_weight(block_weight_of<P>)) {
    static_assert(always_false<P>,
                  "qcmdpc: w/2 must be odd (w/n0 for n0 blocks), since a block of even weight has "
                  "no inverse mod x^r - 1; choose w = 2d with d odd, such as 142");
  } else if constexpr (!param_limits::is_valid_r_for_keys(P::r, ForStudy<P>)) {
    static_assert(always_false<P>,
                  "qcmdpc: r must be a prime modulo which 2 has order r - 1, since other factors "
                  "of x^r - 1 open attacks; choose one such as 11779, or for research add "
                  "`static constexpr bool study = true;`");
  } else {
    return true;
  }
  return false;
}

/// Replaces a rejected parameter struct, so that its `static_assert` is the only compiler error.
struct FallbackParams {
  static constexpr std::size_t r = 587, w = 30, t = 18, iterations = 1;
};

}  // namespace detail

/// `P` itself, once it has passed the checks for ring arithmetic.
template <RingParameters P>
using CheckedRing = std::conditional_t<detail::check_ring<P>(), P, detail::FallbackParams>;

/// `P` itself, once it has passed the checks for decoding.
template <CodeParameters P>
using CheckedCode = std::conditional_t<detail::check_code<P>(), P, detail::FallbackParams>;

/// `P` itself, once it has passed the checks for keys, of which one block is inverted.
template <CodeParameters P>
using CheckedKeys = std::conditional_t<detail::check_keys<P>(), P, detail::FallbackParams>;

}  // namespace QCMDPC_ABI
}  // namespace qcmdpc
