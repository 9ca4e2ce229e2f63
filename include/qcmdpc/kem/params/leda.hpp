#pragma once

// The parameter sets of LEDAcrypt 3.0 (April 2020). Its p is r here, and its v is w / n0.

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>
#include <string_view>

#include "qcmdpc/decoder/rules/staircase.hpp"

namespace qcmdpc {
inline namespace QCMDPC_ABI {

namespace detail {

struct LedaRow {
  std::size_t category, n0, failure_bits, p, v, t, tau, b1;
};

inline constexpr std::array<LedaRow, 18> leda_rows{{
    {1, 2, 64, 23371, 71, 130, 10, 39},
    {1, 3, 64, 16067, 79, 83, 9, 43},
    {1, 4, 64, 13397, 83, 66, 8, 46},
    {1, 2, 128, 28277, 69, 129, 11, 38},
    {1, 3, 128, 19709, 79, 82, 10, 43},
    {1, 4, 128, 16229, 83, 65, 9, 45},
    {3, 2, 64, 40787, 103, 195, 13, 56},
    {3, 3, 64, 28411, 117, 124, 11, 63},
    {3, 4, 64, 22901, 123, 98, 11, 67},
    {3, 2, 192, 52667, 103, 195, 15, 55},
    {3, 3, 192, 36629, 115, 123, 13, 62},
    {3, 4, 192, 30803, 123, 98, 12, 66},
    {5, 2, 64, 61717, 137, 261, 17, 74},
    {5, 3, 64, 42677, 153, 165, 14, 82},
    {5, 4, 64, 35507, 163, 131, 13, 88},
    {5, 2, 256, 83579, 135, 260, 18, 72},
    {5, 3, 256, 58171, 153, 165, 16, 81},
    {5, 4, 256, 48371, 161, 131, 15, 85},
}};

struct LedaEphemeralRow {
  std::size_t category, n0, p, v, t, iterations;
  rules::Staircase::Thresholds thresholds;
};

inline constexpr std::array<LedaEphemeralRow, 9> leda_ephemeral_rows{{
    {1, 2, 10883, 71, 133, 6, {38, {2248, 3292, 3835, 4176, 4391}}},
    {1, 3, 8237, 79, 84, 5, {42, {1296, 2313, 2770, 3030, 3222}}},
    {1, 4, 7187, 83, 67, 4, {45, {1874, 2325, 2590, 2762}}},
    {3, 2, 21011, 103, 198, 6, {54, {3930, 6033, 7149, 7834, 8293, 8618, 8863}}},
    {3, 3, 15373, 117, 125, 5, {62, {3980, 4961, 5523, 5888, 6145, 6344, 6500}}},
    {3, 4, 13109, 123, 99, 4, {65, {3146, 4039, 4551, 4929, 5158, 5332, 5484}}},
    {5, 2, 35339, 137, 263, 4, {71, {5931, 9784, 11717, 12924, 13737, 14307, 14749, 15073, 15343}}},
    {5, 3, 25603, 155, 166, 4, {81, {6294, 8005, 8998, 9635, 10100, 10440, 10712, 10930, 11104}}},
    {5, 4, 21611, 163, 132, 4, {85, {4788, 6434, 7379, 7951, 8392, 8701, 8943, 9131, 9301}}},
}};

/// The index of the first row that `matches`, or else the number of rows.
template <class Rows, class Matches>
[[nodiscard]] constexpr std::size_t find_row(const Rows& rows, Matches matches) {
  return static_cast<std::size_t>(std::find_if(rows.begin(), rows.end(), matches) - rows.begin());
}

}  // namespace detail

namespace params {

/// A long-term set at a NIST category, with `Blocks` blocks and a modelled failure rate of
/// 2^-`FailureBits`: 64, or by default the category's own 128, 192 or 256.
template <std::size_t Category, std::size_t Blocks, std::size_t FailureBits = 96 + 32 * Category>
class Leda {
  static constexpr std::size_t index = detail::find_row(detail::leda_rows, [](const auto& row) {
    return row.category == Category && row.n0 == Blocks && row.failure_bits == FailureBits;
  });
  static_assert(index < detail::leda_rows.size(),
                "qcmdpc: LEDAcrypt has the categories 1, 3 and 5, from 2 to 4 blocks, and failure "
                "rates of 64 bits or of the category's own 128, 192 or 256");
  static constexpr detail::LedaRow row = detail::leda_rows[index % detail::leda_rows.size()];
  static constexpr detail::FixedString text{"LEDA-", Category, "-", Blocks, "-", FailureBits};

 public:
  using Origin = detail::NamedSet<Leda, "LEDA">;
  static constexpr std::string_view name = text.view();
  static constexpr std::size_t n0 = row.n0, r = row.p, w = n0 * row.v, t = row.t, iterations = 2;
  static constexpr std::size_t tau = row.tau;  ///< The errors that the second iteration clears.
  static constexpr std::size_t b1 = row.b1;    ///< The threshold of the first iteration.
  static constexpr bool reusable_keys = true;
};

/// An ephemeral set. About one decoding in 10^9 fails, so keys are single-use.
template <std::size_t Category, std::size_t Blocks>
class LedaEphemeral {
  static constexpr auto& rows = detail::leda_ephemeral_rows;
  static constexpr std::size_t index = detail::find_row(
      rows, [](const auto& row) { return row.category == Category && row.n0 == Blocks; });
  static_assert(index < rows.size(),
                "qcmdpc: LEDAcrypt has the categories 1, 3 and 5, and from 2 to 4 blocks");
  static constexpr detail::LedaEphemeralRow row = rows[index % rows.size()];
  static constexpr detail::FixedString text{"LEDA-ephemeral-", Category, "-", Blocks};

 public:
  using Origin = detail::NamedSet<LedaEphemeral, "QcBits">;
  static constexpr std::string_view name = text.view();
  static constexpr std::size_t n0 = row.n0, r = row.p, w = n0 * row.v, t = row.t;
  static constexpr std::size_t iterations = row.iterations;
  static constexpr rules::Staircase::Thresholds thresholds = row.thresholds;
};

}  // namespace params
}  // namespace QCMDPC_ABI
}  // namespace qcmdpc
