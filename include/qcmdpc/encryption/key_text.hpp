#pragma once

// The lexical layer of a key file: its lines, and the comments between its keys.

#include <algorithm>
#include <cstddef>
#include <string_view>

#include "qcmdpc/backend/codecs.hpp"
#include "qcmdpc/core/error.hpp"
#include "qcmdpc/encryption/recipient.hpp"

namespace qcmdpc {
inline namespace QCMDPC_ABI {
namespace detail {

inline constexpr ErrorContext key_context{"key", "file"};
inline constexpr std::size_t key_checksum_size = 8;
inline constexpr std::size_t base64_line_size = 64;

/// The first half of a key's checksum is the start of this digest.
QCMDPC_LAZY [[nodiscard]] Bytes<32> hash_key_bytes(ByteView key) {
  return sha256({bytes_of("qcmdpc 1 checksum"), key});
}

[[nodiscard]] constexpr char to_upper(char c) {
  return c >= 'a' && c <= 'z' ? static_cast<char>(c - 'a' + 'A') : c;
}

[[nodiscard]] constexpr bool equals_ignoring_case(std::string_view a, std::string_view b) {
  return std::equal(a.begin(), a.end(), b.begin(), b.end(),
                    [](char x, char y) { return to_upper(x) == to_upper(y); });
}

/// Reads the non-blank lines of a text, without a byte order mark or the spaces around them.
///
/// The base64 digits of a private key are compared only with characters outside the base64
/// alphabet, so the branches do not depend on the key.
class LineReader {
 public:
  explicit LineReader(std::string_view text) : rest_(text) {}

  /// Returns an empty string at the end of the text.
  [[nodiscard]] std::string_view read_line() {
    std::string_view line;
    while (line.empty() && !rest_.empty()) {
      std::size_t size = 0;
      while (size < rest_.size() && rest_[size] != '\n' && rest_[size] != '\r') ++size;
      line = rest_.substr(0, size);
      rest_.remove_prefix(size);
      rest_.remove_prefix(rest_.starts_with("\r\n") ? 2 : std::min<std::size_t>(1, rest_.size()));
      ++line_number_;
      line = trim_whitespace(line.substr(line.starts_with("\xEF\xBB\xBF") ? 3 : 0));
    }
    return line;
  }

  [[nodiscard]] std::size_t get_line_number() const { return line_number_; }

  [[nodiscard]] static std::string_view trim_whitespace(std::string_view text) {
    const auto is_blank = [](char c) { return c == ' ' || c == '\t'; };
    while (!text.empty() && is_blank(text.front())) text.remove_prefix(1);
    while (!text.empty() && is_blank(text.back())) text.remove_suffix(1);
    return text;
  }

 private:
  std::string_view rest_;
  std::size_t line_number_ = 0;
};

/// Throws `Error` if text that the parser would skip holds a key. Skipping one would silently drop
/// a recipient.
///
/// It branches on the text, but never sees the base64 of a key that loads.
class CommentChecker {
 public:
  QCMDPC_LAZY void check_line(std::string_view line, std::size_t line_number) {
    if (contains(line, std::string_view("\0", 1))) {
      if (line.find_first_not_of('\0') == std::string_view::npos) return;  // NUL terminators.
      throw_at_line(line_number,
                    "it has NUL bytes, so it is not UTF-8; if it is UTF-16, save it as UTF-8");
    }
    find_label(line, line_number);
    for (std::size_t begin = 0; begin < line.size();) {
      std::size_t end = begin;
      while (end < line.size() && is_base64_digit(line[end])) ++end;
      if (end > begin) check_word(line.substr(begin, end - begin), line, line_number);
      begin = end + 1;
    }
  }

  /// Call this before each key and at the end of the text.
  QCMDPC_LAZY void end_comment() {
    check_unlabeled_key();
    digits_.clear();
    label_line_number_ = 0;
  }

 private:
  /// In base64 digits. No word of a comment is this long.
  static constexpr std::size_t min_data_size = 32;
  /// The maximum number of lines from a BEGIN line to the base64.
  static constexpr std::size_t max_label_distance = 8;

  static constexpr bool is_upper(char c) { return c >= 'A' && c <= 'Z'; }
  static constexpr bool is_lower(char c) { return c >= 'a' && c <= 'z'; }
  static constexpr bool is_base64_digit(char c) {
    return is_upper(c) || is_lower(c) || (c >= '0' && c <= '9') || c == '+' || c == '/';
  }

  static bool contains(std::string_view text, std::string_view part) {
    // NOLINTNEXTLINE(readability-container-contains): C++20 lacks `contains`.
    return text.find(part) != std::string_view::npos;
  }

  /// Whether `line` starts as a one-line key of age or OpenSSH does.
  static bool has_foreign_prefix(std::string_view line) {
    return line.starts_with("age1") || line.starts_with("AGE-SECRET-KEY-") ||
           line.starts_with("ssh-") || line.starts_with("ecdsa-sha2-") ||
           line.starts_with("sk-ssh-") || line.starts_with("sk-ecdsa-");
  }

  QCMDPC_LAZY [[noreturn]] static void throw_at_line(std::size_t line_number,
                                                     std::string_view cause) {
    throw_error(key_context, "line ", line_number, ": ", cause);
  }

  QCMDPC_LAZY [[noreturn]] void throw_for_label() const {
    throw_at_line(
        label_line_number_,
        is_foreign_label_
            ? "a key of another format starts here; only QCMDPC keys can be used, so remove it"
            : "a key is here, but its BEGIN line is missing, quoted, corrupted or joined to "
              "other text; restore the key's original lines, or remove all of it");
  }

  /// Looks only at the letters, since quoting and typography change everything else.
  QCMDPC_LAZY void find_label(std::string_view line, std::size_t line_number) {
    letters_.clear();
    for (const char c : line) {
      if (is_upper(to_upper(c))) letters_.push_back(static_cast<unsigned char>(to_upper(c)));
    }
    const std::string_view letters = text_of(letters_);
    const bool is_own = contains(letters, "BEGINQCMDPC");
    const bool is_foreign =
        has_foreign_prefix(line) ||
        ((contains(line, "--BEGIN ") || contains(line, "-- BEGIN ")) && contains(line, " KEY"));
    if (!is_own && !is_foreign) return;
    label_line_number_ = line_number;
    is_foreign_label_ = !is_own;
    // A sentence may mention a BEGIN line, so anything longer counts only if key data follows.
    if (letters == "BEGINQCMDPCPUBLICKEY" || letters == "BEGINQCMDPCPRIVATEKEY") throw_for_label();
  }

  /// `word` is a maximal run of base64 digits in `line`.
  QCMDPC_LAZY void check_word(std::string_view word, std::string_view line,
                              std::size_t line_number) {
    if (word.size() >= min_data_size && label_line_number_ != 0 &&
        line_number - label_line_number_ <= max_label_distance) {
      // A hexadecimal fingerprint has only one letter case.
      const bool has_both_cases = std::any_of(word.begin(), word.end(), is_upper) &&
                                  std::any_of(word.begin(), word.end(), is_lower);
      if (has_both_cases || has_foreign_prefix(line)) throw_for_label();
    }
    const bool is_full_line = word.size() == base64_line_size;
    if (!is_full_line) check_unlabeled_key();  // The key may have ended with a full line.
    if (digits_.empty()) digits_line_number_ = line_number;
    digits_.insert(digits_.end(), word.begin(), word.end());
    if (is_full_line) return;
    check_unlabeled_key();
    digits_.clear();
  }

  /// The checksum distinguishes a key without BEGIN and END lines from other base64, such as a
  /// signature.
  QCMDPC_LAZY void check_unlabeled_key() const {
    if (digits_.size() < min_data_size || digits_.size() % 4 == 1) return;
    SecureBytes padded = digits_, body;
    padded.resize((padded.size() + 3) / 4 * 4, '=');
    if (!from_base64(text_of(padded), body)) return;
    const Bytes<32> digest = hash_key_bytes(ByteView(body).first(body.size() - key_checksum_size));
    if (ct::equal(ByteView(body).last<key_checksum_size>().first<4>(), digest.span().first<4>())
            .declassify()) {
      throw_at_line(digits_line_number_,
                    "this is the base64 of a key, but its BEGIN line is missing");
    }
  }

  SecureBytes letters_;                ///< The current line's letters, in upper case.
  std::size_t label_line_number_ = 0;  ///< The last line that may start a key, or 0.
  bool is_foreign_label_ = false;
  SecureBytes digits_;  ///< Consecutive full lines of base64.
  std::size_t digits_line_number_ = 0;
};

}  // namespace detail
}  // namespace QCMDPC_ABI
}  // namespace qcmdpc
