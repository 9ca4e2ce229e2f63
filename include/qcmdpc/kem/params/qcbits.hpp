#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <string_view>

#include "qcmdpc/decoder/rules/qcbits.hpp"

namespace qcmdpc {
inline namespace QCMDPC_ABI {
namespace params {

/// QcBits at 64, 96 or 128 bits of quantum security (Guimaraes 2019, Table 2.2), with the
/// thresholds of BIKE's first round. About one decoding in 10^7 fails, so keys are single-use.
template <int Bits>
struct QcBits {
  static_assert(Bits == 128, "qcmdpc: QcBits has sets for 64, 96 and 128 bits");
  using Origin = detail::NamedSet<QcBits, "QcBits">;
  static constexpr std::string_view name = "QcBits-128";
  static constexpr std::size_t r = 32749, w = 274, t = 264, iterations = 11;
  // With the type on the left, as below, GCC 16 crashes in a template.
  static constexpr auto thresholds = rules::QcBits::Thresholds{.line = Line{0.0043536, 17.489}};
};

template <>
struct QcBits<96> {
  using Origin = detail::NamedSet<QcBits, "QcBits">;
  static constexpr std::string_view name = "QcBits-96";
  static constexpr std::size_t r = 19853, w = 206, t = 199, iterations = 11;
  static constexpr rules::QcBits::Thresholds thresholds{.line = Line{0.0052936, 15.932}};
};

template <>
struct QcBits<64> {
  using Origin = detail::NamedSet<QcBits, "QcBits">;
  static constexpr std::string_view name = "QcBits-64";
  static constexpr std::size_t r = 10163, w = 142, t = 134, iterations = 11;
  static constexpr rules::QcBits::Thresholds thresholds{.line = Line{0.0069721, 13.530}};
};

/// Chou's original set, at 80 bits of classical security. For study only: x^r - 1 has five factors.
struct QcBitsStudy80 {
  using Origin = detail::NamedSet<QcBitsStudy80, "QcBits">;
  static constexpr std::string_view name = "QcBits-study-80";
  static constexpr std::size_t r = 4801, w = 90, t = 84, iterations = 6;
  static constexpr bool study = true;
  static constexpr std::array<std::uint32_t, 6> per_iteration{29, 27, 25, 24, 23, 23};
  static constexpr rules::QcBits::Thresholds thresholds{.fixed = per_iteration};
};

}  // namespace params
}  // namespace QCMDPC_ABI
}  // namespace qcmdpc
