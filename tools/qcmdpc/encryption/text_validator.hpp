#pragma once

#include <algorithm>
#include <cstdint>
#include <span>
#include <utility>

namespace tool {

/// Checks incrementally that a stream is safe for a terminal: UTF-8 with no control characters
/// except tabs and line ends.
class TextValidator {
 public:
  [[nodiscard]] bool validate(std::span<const std::uint8_t> bytes) {
    return std::ranges::all_of(bytes, [this](std::uint8_t byte) { return validate_byte(byte); });
  }

 private:
  bool validate_byte(std::uint8_t byte) {
    if (missing_byte_count_ > 0) {
      --missing_byte_count_;
      return byte >= std::exchange(min_next_byte_, 0x80) && byte <= 0xBF;
    }
    if (byte < 0xC2 || byte > 0xF4) {
      return (byte >= ' ' && byte <= '~') || byte == '\t' || byte == '\n' || byte == '\r';
    }
    missing_byte_count_ = 1 + (byte >= 0xE0 ? 1 : 0) + (byte >= 0xF0 ? 1 : 0);
    // A lower second byte would give a C1 control character or an overlong encoding.
    if (byte == 0xC2 || byte == 0xE0) min_next_byte_ = 0xA0;
    if (byte == 0xF0) min_next_byte_ = 0x90;
    return true;
  }

  int missing_byte_count_ = 0;  ///< Of the current character.
  int min_next_byte_ = 0x80;    ///< The lower bound on its next byte.
};

}  // namespace tool
