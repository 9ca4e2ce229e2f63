#pragma once

#include <algorithm>
#include <array>
#include <concepts>
#include <cstddef>
#include <cstdint>
#include <string_view>

#include "qcmdpc/core/named_set.hpp"
#include "qcmdpc/ecc/reed_solomon.hpp"

namespace qcmdpc {
inline namespace QCMDPC_ABI {

/// The revisions of HQC, which do not interoperate. They differ only in these members and in the
/// weights.
namespace hqc {

/// Specification 5.1 of 2026-11-09.
struct V51 {
  static constexpr std::string_view version = " v5.1";
  static constexpr ByteField field{.modulus = 0x11B, .alpha = 3};
  static constexpr std::uint8_t index_mask = 7;               ///< Of the Reed-Muller code.
  static constexpr std::array<std::uint8_t, 0> xof_domain{};  ///< Appended to each XOF seed.
  static constexpr bool expanded_secret_key = false;          ///< If false, the key is its seed.

  /// The domain separator that is appended to the seed of a key pair.
  static constexpr std::uint8_t key_domain(std::size_t k) { return static_cast<std::uint8_t>(k); }
};

/// The official code of version 5.0 after its change of sampling on 2026-02-10 (liboqs 0.16.0).
struct V50s {
  static constexpr std::string_view version = " v5.0s";
  static constexpr ByteField field{.modulus = 0x11D, .alpha = 2};
  static constexpr std::uint8_t index_mask = 0;
  static constexpr std::array<std::uint8_t, 1> xof_domain{1};
  static constexpr bool expanded_secret_key = true;

  static constexpr std::uint8_t key_domain(std::size_t /*k*/) { return 1; }
};

}  // namespace hqc

/// The members of `params::Hqc<1>`, of which `name`, `reusable_keys` and `study` are optional.
template <class P>
concept HqcParameters = RingParameters<P> && std::integral<decltype(P::w)> &&
                        std::integral<decltype(P::wr)> && std::integral<decltype(P::k)> &&
                        std::integral<decltype(P::n1)> && std::integral<decltype(P::copies)>;

namespace params {

/// HQC at a NIST level. Keys are reusable on the designers' bound on the failure rate.
template <int Level, class Revision = hqc::V51>
struct Hqc {
  static_assert(Level == 1, "qcmdpc: HQC has the levels 1, 3 and 5");
  static constexpr bool old = std::same_as<Revision, hqc::V50s>;
  using Origin = detail::NamedSet<Hqc, "HQC">;
  static constexpr std::string_view name = "HQC-1";
  static constexpr std::size_t r = 17669;           ///< The specification's n.
  static constexpr std::size_t w = old ? 66 : 67;   ///< The weight of x and of y.
  static constexpr std::size_t wr = old ? 75 : 76;  ///< The weight of r1, of r2 and of e.
  static constexpr std::size_t k = 16;              ///< The message length in bytes.
  static constexpr std::size_t n1 = 46;             ///< The length of the Reed-Solomon code.
  static constexpr std::size_t copies = 3;          ///< Repetitions of each Reed-Muller codeword.
  static constexpr bool reusable_keys = true;
};

template <class Revision>
struct Hqc<3, Revision> {
  static constexpr bool old = std::same_as<Revision, hqc::V50s>;
  using Origin = detail::NamedSet<Hqc, "HQC">;
  static constexpr std::string_view name = "HQC-3";
  static constexpr std::size_t r = 35851, w = old ? 100 : 101, wr = 114;
  static constexpr std::size_t k = 24, n1 = 56, copies = 5;
  static constexpr bool reusable_keys = true;
};

template <class Revision>
struct Hqc<5, Revision> {
  static constexpr bool old = std::same_as<Revision, hqc::V50s>;
  using Origin = detail::NamedSet<Hqc, "HQC">;
  static constexpr std::string_view name = "HQC-5";
  static constexpr std::size_t r = 57637, w = old ? 131 : 132, wr = old ? 149 : 150;
  static constexpr std::size_t k = 32, n1 = 90, copies = 5;
  static constexpr bool reusable_keys = true;
};

}  // namespace params

namespace detail {

template <HqcParameters P>
consteval bool check_hqc() {
  constexpr auto r = static_cast<std::size_t>(P::r);
  constexpr auto w = static_cast<std::size_t>(P::w), wr = static_cast<std::size_t>(P::wr);
  constexpr auto k = static_cast<std::size_t>(P::k), n1 = static_cast<std::size_t>(P::n1);
  constexpr auto copies = static_cast<std::size_t>(P::copies);
  if constexpr (!check_ring<P>()) {
    return false;
  } else if constexpr (k == 0 || k >= n1 || n1 > 255 || (n1 - k) % 2 != 0) {
    static_assert(always_false<P>,
                  "qcmdpc: a Reed-Solomon code on bytes needs 0 < k < n1 < 256 with n1 - k even; "
                  "choose n1 = k + 2 delta to correct delta symbols, such as 46 for k = 16");
  } else if constexpr (copies == 0 || copies > 15 || 128 * copies * n1 > r) {
    static_assert(always_false<P>,
                  "qcmdpc: copies must be between 1 and 15, and the codeword of 128 copies n1 bits "
                  "must fit in r; choose a larger r or a shorter code");
  } else if constexpr (w == 0 || wr == 0 || std::max(w, wr) > std::min<std::size_t>(r / 2, 4095)) {
    static_assert(always_false<P>,
                  "qcmdpc: w and wr must be at least 1, at most r/2 and below 4096; choose them "
                  "near half the square root of r, such as 67 and 76 for r = 17669");
  } else if constexpr (!ForStudy<P> && !numbers::two_is_primitive(r)) {
    static_assert(always_false<P>,
                  "qcmdpc: r must be a prime modulo which 2 has order r - 1, since other factors "
                  "of x^r - 1 open attacks; choose one such as 17669, or for research add "
                  "`static constexpr bool study = true;`");
  } else {
    return true;
  }
  return false;
}

/// Replaces a rejected parameter struct, so that its `static_assert` is the only compiler error.
struct HqcFallbackParams {
  static constexpr std::size_t r = 587, w = 3, wr = 3, k = 2, n1 = 4, copies = 1;
};

}  // namespace detail
}  // namespace QCMDPC_ABI
}  // namespace qcmdpc
