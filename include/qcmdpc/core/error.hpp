#pragma once

#include <array>
#include <concepts>
#include <cstdint>
#include <cstdio>
#include <cstdlib>
#include <initializer_list>
#include <stdexcept>
#include <string>
#include <string_view>
#include <type_traits>

#include "qcmdpc/core/stack_mark.hpp"

namespace qcmdpc {

/// Thrown for malformed input and for misuse. The message names the object and the cause.
///
/// A program that is built without exceptions calls `std::abort` instead.
class __attribute__((visibility("default"))) Error : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

}  // namespace qcmdpc

namespace qcmdpc {
inline namespace QCMDPC_ABI {
namespace detail {

/// What an error is about, such as {"BIKE-L1", "public key"}.
struct ErrorContext {
  std::string_view owner;
  std::string_view object;
};

/// Unoptimised, `std::to_string` could be another unit's copy, with instructions that this
/// processor lacks.
template <std::integral T>
[[nodiscard]] std::string format_decimal(T number) {
  std::array<char, 24> digits{};
  if constexpr (std::is_signed_v<T>) {
    std::snprintf(digits.data(), digits.size(), "%lld", static_cast<long long>(number));
  } else {
    std::snprintf(digits.data(), digits.size(), "%llu", static_cast<unsigned long long>(number));
  }
  return digits.data();
}

/// A piece of an error message: text, or an integer.
class MessagePiece {
 public:
  MessagePiece(std::string_view text) : text_(text) {}
  MessagePiece(const char* text) : text_(text) {}
  MessagePiece(const std::string& text) : text_(text) {}
  template <std::integral T>
  MessagePiece(T number)
      : number_(static_cast<unsigned long long>(number)),
        kind_(std::is_signed_v<T> ? Kind::signed_number : Kind::unsigned_number) {}

  void append_to(std::string& message) const {
    if (kind_ == Kind::text) {
      message.append(text_);
    } else {
      message.append(kind_ == Kind::signed_number ? format_decimal(static_cast<long long>(number_))
                                                  : format_decimal(number_));
    }
  }

 private:
  enum class Kind : std::uint8_t { text, signed_number, unsigned_number };

  std::string_view text_;
  unsigned long long number_ = 0;
  Kind kind_ = Kind::text;
};

#ifdef __cpp_exceptions
QCMDPC_LAZY [[noreturn, gnu::cold,
              gnu::noinline]] void throw_message(std::initializer_list<MessagePiece> pieces) {
  std::string message;
  for (const MessagePiece& piece : pieces) piece.append_to(message);
  mark_stack_for_zeroize(6 * 1024);  // The unwinder copies the callers' registers to its frames.
  throw Error(message);
}
#endif

/// Throws "BIKE-L1 public key: <cause>". The cause is given as pieces of text and numbers, so that
/// a build without exceptions needs no heap for it.
template <class... Pieces>
[[noreturn, gnu::cold, gnu::noinline]] void throw_error([[maybe_unused]] ErrorContext context,
                                                        [[maybe_unused]] const Pieces&... cause) {
#ifdef __cpp_exceptions
  throw_message({context.owner, " ", context.object, ": ", cause...});
#else
  std::abort();
#endif
}

}  // namespace detail
}  // namespace QCMDPC_ABI
}  // namespace qcmdpc
