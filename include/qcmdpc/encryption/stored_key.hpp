#pragma once

// Keys as PEM text, as docs/formats.md specifies it.

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "qcmdpc/backend/codecs.hpp"
#include "qcmdpc/encryption/key_text.hpp"
#include "qcmdpc/encryption/recipient.hpp"

namespace qcmdpc {
inline namespace QCMDPC_ABI {

/// One key of a key file of the qcmdpc program: a public key, or the seed of a private one.
QCMDPC_LAZY class BasicStoredKey {
 public:
  enum class Kind : std::uint8_t { public_key, private_key };

  static constexpr std::string_view version = "1";

  template <Kem K>
  [[nodiscard]] static BasicStoredKey of(const typename K::PublicKey& key) {
    return {Kind::public_key, detail::get_checked_name<K>(), key.to_bytes()};
  }

  template <Kem K>
  [[nodiscard]] static BasicStoredKey of(const typename K::KeySeed& seed) {
    return {Kind::private_key, detail::get_checked_name<K>(), seed.to_bytes()};
  }

  /// Returns every key in `text`, of which there is at least one. Comments around the keys are
  /// skipped. Throws `Error`, with the line and the cause, if a key is corrupted, quoted,
  /// re-encoded, or of another format or version.
  [[nodiscard]] static std::vector<BasicStoredKey> all_from_pem(std::string_view text) {
    std::vector<BasicStoredKey> keys;
    detail::LineReader lines(text);
    detail::CommentChecker comments;
    for (std::string_view line = lines.read_line(); !line.empty(); line = lines.read_line()) {
      if (const auto kind = parse_boundary("BEGIN", line)) {
        comments.end_comment();
        keys.push_back(read_block(*kind, lines));
      } else if (parse_boundary("END", line)) {
        throw_at_line(lines, "a key ends here, but its BEGIN line is missing or corrupted");
      } else {
        comments.check_line(line, lines.get_line_number());
      }
    }
    comments.end_comment();
    if (!keys.empty()) return keys;
    detail::throw_error(detail::key_context,
                        text.empty() ? "it is empty"
                                     : "it has no line -----BEGIN QCMDPC PUBLIC "
                                       "KEY----- or -----BEGIN QCMDPC PRIVATE KEY-----");
  }

  /// The same for a text with exactly one key.
  [[nodiscard]] static BasicStoredKey from_pem(std::string_view text) {
    const std::vector<BasicStoredKey> keys = all_from_pem(text);
    if (keys.size() > 1) detail::throw_error(detail::key_context, keys.size(), " keys, expected 1");
    return keys[0];
  }

  BasicStoredKey(const BasicStoredKey&) = default;  // A moved-from key keeps its contents.
  BasicStoredKey& operator=(const BasicStoredKey&) = default;

  /// Returns the PEM text in a zeroizing buffer. `text_of` views it as characters.
  [[nodiscard]] SecureBytes to_pem() const {
    SecureBytes body = bytes_;
    append(body, compute_checksum());
    const SecureBytes digits = detail::to_base64(body);
    SecureBytes text;
    append(text, bytes_of(format_boundary("BEGIN", kind_) + "\nVersion: " + std::string(version) +
                          "\nScheme: " + scheme_ + "\n\n"));
    for (std::size_t i = 0; i < digits.size(); i += detail::base64_line_size) {
      append(text, bytes_of(text_of(digits).substr(i, detail::base64_line_size)));
      text.push_back('\n');
    }
    append(text, bytes_of(format_boundary("END", kind_) + "\n"));
    return text;
  }

  [[nodiscard]] Kind kind() const { return kind_; }
  [[nodiscard]] std::string_view scheme() const { return scheme_; }
  [[nodiscard]] ByteView bytes() const { return bytes_; }
  [[nodiscard]] bool is_of(std::string_view scheme) const {
    return detail::equals_ignoring_case(scheme_, scheme);
  }

  /// Both throw `Error` if the key is of the other kind, or of another scheme or revision.
  template <Kem K>
  [[nodiscard]] typename K::PublicKey public_key() const {
    return K::PublicKey::from_bytes(get_checked_bytes(Kind::public_key, K::name));
  }

  template <Kem K>
  [[nodiscard]] typename K::KeyPair key_pair() const {
    return K::generate_from_seed(
        K::KeySeed::from_bytes(get_checked_bytes(Kind::private_key, K::name)));
  }

 private:
  BasicStoredKey(Kind kind, std::string_view scheme, ByteView bytes)
      : kind_(kind), scheme_(scheme), bytes_(bytes.begin(), bytes.end()) {}

  static void append(SecureBytes& buffer, ByteView bytes) {
    buffer.insert(buffer.end(), bytes.begin(), bytes.end());
  }

  static std::string_view get_kind_label(Kind kind) {
    return kind == Kind::public_key ? "PUBLIC" : "PRIVATE";
  }

  static std::string format_boundary(std::string_view keyword, Kind kind) {
    return std::string("-----").append(keyword).append(" QCMDPC ").append(get_kind_label(kind)) +
           " KEY-----";
  }

  static std::optional<Kind> parse_boundary(std::string_view keyword, std::string_view line) {
    if (!line.starts_with('-')) return std::nullopt;
    for (const Kind kind : {Kind::public_key, Kind::private_key}) {
      if (detail::equals_ignoring_case(line, format_boundary(keyword, kind))) return kind;
    }
    return std::nullopt;
  }

  [[noreturn]] static void throw_at_line(const detail::LineReader& lines, const auto&... cause) {
    detail::throw_error(detail::key_context, "line ", lines.get_line_number(), ": ", cause...);
  }

  /// Parses the key that follows a BEGIN line.
  static BasicStoredKey read_block(Kind kind, detail::LineReader& lines) {
    std::string_view line, actual_version, scheme;
    SecureBytes digits, body;
    detail::CommentChecker unknown_fields;
    while (!(line = lines.read_line()).starts_with("--")) {
      if (line.empty()) throw_at_line(lines, "the key is truncated before its END line");
      const std::size_t colon = line.find(':');
      if (colon == std::string_view::npos) {
        append(digits, bytes_of(line));
        continue;
      }
      const std::string_view field = detail::LineReader::trim_whitespace(line.substr(0, colon));
      const std::string_view value = detail::LineReader::trim_whitespace(line.substr(colon + 1));
      if (detail::equals_ignoring_case(field, "Version")) {
        actual_version = value;
      } else if (detail::equals_ignoring_case(field, "Scheme")) {
        scheme = value;
      } else {
        unknown_fields.check_line(line, lines.get_line_number());
      }
    }
    unknown_fields.end_comment();
    if (parse_boundary("END", line) != kind)
      throw_at_line(lines, "expected ", format_boundary("END", kind));
    if (actual_version.empty()) throw_at_line(lines, "the key has no Version line");
    // A field that lost its line break contains the key, so no error may quote a long version.
    if (actual_version.size() > 4 || !detail::is_scheme_name(actual_version)) {
      throw_at_line(lines, "the key's Version line is corrupted; were its line breaks lost?");
    }
    if (actual_version != version) {
      throw_at_line(lines, "the key has format version ", actual_version, ", expected ", version);
    }
    if (!detail::is_scheme_name(scheme))
      throw_at_line(lines, "the key has no Scheme line in ASCII");
    if (!detail::from_base64(text_of(digits), body) || body.size() <= detail::key_checksum_size) {
      throw_at_line(lines, "the key is corrupted: its text is not valid base64");
    }

    BasicStoredKey key(kind, scheme, ByteView(body).first(body.size() - detail::key_checksum_size));
    const auto actual = ByteView(body).last<detail::key_checksum_size>();
    const Bytes<detail::key_checksum_size> expected = key.compute_checksum();
    // The result is public: it only distinguishes a valid key from a malformed one.
    if (!ct::equal(actual.first<4>(), expected.span().first<4>()).declassify()) {
      throw_at_line(lines, "the key is corrupted: its checksum is wrong");
    }
    if (!ct::equal(actual.last<4>(), expected.span().last<4>()).declassify()) {
      throw_at_line(lines, "the key was made for another scheme, revision or kind than ", scheme,
                    " (", get_kind_label(kind), "); its labels were changed");
    }
    return key;
  }

  /// The first half covers the key and the second its labels, so an error can name which changed.
  [[nodiscard]] Bytes<detail::key_checksum_size> compute_checksum() const {
    std::string labels = std::string(get_kind_label(kind_)) + " " + scheme_;
    for (char& c : labels) c = detail::to_upper(c);
    const Bytes<32> key_digest = detail::hash_key_bytes(bytes_);
    const Bytes<32> label_digest = detail::sha256({bytes_of(labels)});
    return concatenate(key_digest.span().first<4>(), label_digest.span().first<4>());
  }

  [[nodiscard]] ByteView get_checked_bytes(Kind kind, std::string_view scheme) const {
    if (kind_ != kind) {
      detail::throw_error(detail::key_context,
                          kind == Kind::private_key
                              ? "it is a public key, but a private key is needed"
                              : "it is a private key, but a public key is needed");
    }
    if (!is_of(scheme)) {
      detail::throw_error(detail::key_context, "it is a key of ", scheme_, ", expected ", scheme);
    }
    return bytes_;
  }

  Kind kind_;
  std::string scheme_;
  SecureBytes bytes_;
};

using StoredKey = BasicStoredKey<>;

}  // namespace QCMDPC_ABI
}  // namespace qcmdpc
