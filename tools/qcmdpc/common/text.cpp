#include "common/text.hpp"

#include <algorithm>
#include <bit>
#include <format>
#include <string_view>

#include "qcmdpc/core/error.hpp"

namespace tool {

namespace {

/// The length of the multibyte sequence that starts `text`, which is not empty, or else 1.
std::size_t get_utf8_length(std::string_view text) {
  const auto lead = static_cast<unsigned char>(text[0]);
  const auto length = static_cast<std::size_t>(std::countl_one(lead));
  const auto is_continuation = [](char c) { return (c & 0xC0) == 0x80; };
  const bool is_complete = lead >= 0xC2 && lead <= 0xF4 && length <= text.size() &&
                           std::ranges::all_of(text.substr(1, length - 1), is_continuation);
  return is_complete ? length : 1;
}

}  // namespace

void throw_error(const std::string& cause) { throw qcmdpc::Error(cause); }

std::vector<std::string> split(const std::string& text, char separator) {
  std::vector<std::string> parts(1);
  for (const char c : text) {
    if (c == separator) {
      parts.emplace_back();
    } else {
      parts.back() += c;
    }
  }
  return parts;
}

std::string join(const std::vector<std::string>& parts, const std::string& separator) {
  std::string text;
  for (const std::string& part : parts)
    text.append(&part == parts.data() ? "" : separator).append(part);
  return text;
}

std::string escape_controls(const std::string& text) {
  std::string result;
  for (std::size_t i = 0; i < text.size();) {
    const std::size_t length = get_utf8_length(std::string_view(text).substr(i));
    const auto last_byte = static_cast<unsigned char>(text[i + length - 1]);
    // U+0080 to U+009F are 0xC2 followed by their code.
    const bool is_control = (length == 1 || text[i] == '\xC2') &&
                            (last_byte < 0x20 || (last_byte >= 0x7F && last_byte <= 0x9F));
    result += is_control ? std::format("\\x{:02X}", last_byte) : text.substr(i, length);
    i += length;
  }
  return result;
}

std::string quote(const std::string& text) { return "'" + escape_controls(text) + "'"; }

}  // namespace tool
