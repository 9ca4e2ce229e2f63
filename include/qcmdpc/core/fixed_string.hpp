#pragma once

#include <array>
#include <concepts>
#include <cstddef>
#include <string_view>

#include "qcmdpc/core/abi.hpp"

namespace qcmdpc {
inline namespace QCMDPC_ABI {
namespace detail {

/// A string that is built at compile time, from strings and non-negative integers. It can be a
/// template argument, which is why its members are public.
///
/// The default `Capacity` holds the longest scheme name that a file can store (255 characters) and
/// a suffix. Exceeding `Capacity` is a compile error.
template <std::size_t Capacity = 320>
struct FixedString {
  template <class... Pieces>
  constexpr explicit FixedString(const Pieces&... pieces) {
    (append(pieces), ...);
  }

  // NOLINTNEXTLINE(modernize-avoid-c-arrays): a string literal is a C array.
  constexpr FixedString(const char (&literal)[Capacity + 1]) { append(literal); }

  [[nodiscard]] constexpr std::string_view view() const { return {chars.data(), size}; }
  constexpr operator std::string_view() const { return view(); }

  std::array<char, Capacity + 1> chars{};  ///< Null-terminated.
  std::size_t size = 0;

 private:
  constexpr void append_char(char c) {
    chars.at(size + 1) = '\0';  // Checks the capacity.
    chars[size++] = c;
  }
  constexpr void append(std::string_view text) {
    for (const char c : text) append_char(c);
  }
  constexpr void append(std::integral auto number) {
    if (number >= 10) append(number / 10);
    append_char(static_cast<char>('0' + number % 10));
  }
};

template <std::size_t N>
FixedString(const char (&)[N]) -> FixedString<N - 1>;  // NOLINT(modernize-avoid-c-arrays)

}  // namespace detail
}  // namespace QCMDPC_ABI
}  // namespace qcmdpc
