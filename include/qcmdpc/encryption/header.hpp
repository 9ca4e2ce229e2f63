#pragma once

// The header of a sealed message, as docs/formats.md specifies it.

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <span>
#include <string_view>
#include <vector>

#include "qcmdpc/encryption/recipient.hpp"

namespace qcmdpc {
inline namespace QCMDPC_ABI {

namespace detail {

inline constexpr ErrorContext sealed_context{"encrypted", "data"};

inline void store_big_endian(std::uint64_t value, std::span<std::uint8_t> field) {
  for (std::size_t i = field.size(); i-- > 0; value >>= 8) field[i] = value & 0xFF;
}

[[nodiscard]] inline std::size_t load_big_endian(ByteView field) {
  std::size_t value = 0;
  for (const std::uint8_t byte : field) value = value << 8 | byte;
  return value;
}

}  // namespace detail

/// A random file key, wrapped once for each recipient, and a MAC.
///
/// The MAC and the payload key are both derived from the file key, the header up to the MAC, and
/// the associated data. The MAC commits to the file key, so all recipients read the same message.
/// A `Header` does not own its bytes, which must outlive it.
class Header {
 public:
  static constexpr std::string_view magic = "qcmdpc";
  static constexpr std::size_t version = 1;
  static constexpr std::size_t prefix_size = 14;
  static constexpr std::size_t max_recipients = 256;
  static constexpr std::size_t max_size = std::size_t{4} << 20;

  using PayloadKey = Bytes<32>;

  /// The fields for one recipient.
  struct Stanza {
    std::string_view scheme;
    ByteView ciphertext;
    std::span<const std::uint8_t, 48> wrapped;  ///< The encrypted file key and check value.
  };

  /// A newly encoded header, and the payload key that belongs to it.
  struct Fresh {
    std::vector<std::uint8_t> bytes;
    PayloadKey key;
  };

  /// Throws `Error` if there is no recipient, if the header would exceed a limit, or if only some
  /// of the recipients are post-quantum: the file would be no safer than the classical ones.
  QCMDPC_LAZY [[nodiscard]] static Fresh seal(std::span<const Recipient> recipients,
                                              ByteView associated_data, Rng& rng) {
    std::size_t size = prefix_size + mac_size;
    for (const Recipient& recipient : recipients) {
      if (recipient.is_post_quantum_ != recipients[0].is_post_quantum_) {
        detail::throw_error(
            {"qcmdpc", "recipients"}, "cannot mix ", recipients[0].scheme_, " with ",
            recipient.scheme_,
            ", because only one is post-quantum; use a composite key in place of the "
            "classical one");
      }
      size += 1 + recipient.scheme_.size() + 4 + recipient.ciphertext_size_ + wrapped_size;
    }
    check_limits(recipients.size(), size);

    Fresh header{std::vector<std::uint8_t>(size), {}};
    detail::ByteReader<std::uint8_t> fields{std::span(header.bytes)};
    const auto write_field = [&](ByteView bytes) {
      std::copy(bytes.begin(), bytes.end(), fields.next(bytes.size()).begin());
    };
    write_field(bytes_of(magic));
    detail::store_big_endian(version, fields.next(2));
    detail::store_big_endian(recipients.size(), fields.next(2));
    detail::store_big_endian(size, fields.next(4));
    const Bytes<32> file_key = detail::draw_bytes<32>(rng);
    for (const Recipient& recipient : recipients) {
      detail::store_big_endian(recipient.scheme_.size(), fields.next(1));
      write_field(bytes_of(recipient.scheme_));
      detail::store_big_endian(recipient.ciphertext_size_, fields.next(4));
      Bytes<64> wrapped_key = recipient.encapsulate_(fields.next(recipient.ciphertext_size_), rng);
      for (std::size_t i = 0; i < file_key.size(); ++i) wrapped_key[i] ^= file_key[i];
      write_field(wrapped_key.span().first(wrapped_size));
    }
    const Bytes<64> mac_and_key = derive_mac_and_key(file_key, header.bytes, associated_data);
    write_field(mac_and_key.span().first(mac_size));
    header.key = concatenate(mac_and_key.span().last<32>());
    return header;
  }

  /// Returns the size of the header that starts with `bytes`. Throws `Error` if `bytes` is shorter
  /// than `prefix_size`, has another format or version, or declares a size that exceeds a limit.
  QCMDPC_LAZY [[nodiscard]] static std::size_t size_from(ByteView bytes) {
    return parse_prefix(bytes).size;
  }

  /// Parses the header at the start of `bytes`, or throws `Error`. Only `open` authenticates it.
  QCMDPC_LAZY explicit Header(ByteView bytes) {
    const Prefix prefix = parse_prefix(bytes);
    check_not_truncated(bytes, prefix.size);
    bytes_ = bytes.first(prefix.size);
    Reader fields(bytes_.first(prefix.size - mac_size).subspan(prefix_size));
    while (stanzas_.size() < prefix.recipient_count) {
      stanzas_.push_back(parse_stanza(fields, stanzas_.size() + 1));
    }
    if (fields.get_remaining_size() != 0) {
      throw_malformed(fields.get_remaining_size(), " bytes remain after stanza ", stanzas_.size(),
                      ", which is the last");
    }
  }

  [[nodiscard]] std::size_t size() const { return bytes_.size(); }
  [[nodiscard]] std::span<const Stanza> stanzas() const { return stanzas_; }

  /// Returns the payload key. Throws `Error` unless the header is authentic and has a stanza for
  /// one of `identities`.
  QCMDPC_LAZY [[nodiscard]] PayloadKey open(std::span<const Identity> identities,
                                            ByteView associated_data) const {
    if (identities.empty())
      detail::throw_error(detail::sealed_context, "no key was given to open it");
    bool has_matching_scheme = false;
    for (const Identity& identity : identities) {
      Identity::Decapsulate decapsulate;
      for (const Stanza& stanza : stanzas_) {
        if (stanza.scheme != identity.scheme_) continue;
        has_matching_scheme = true;
        if (stanza.ciphertext.size() != identity.ciphertext_size_) continue;
        if (!decapsulate) decapsulate = identity.acquire_key_();
        const Bytes<64> wrap_key = decapsulate(stanza.ciphertext);
        // Whether a message opens is public.
        if (ct::equal(wrap_key.span().subspan<32, 16>(), stanza.wrapped.last<16>()).declassify()) {
          return unwrap_payload_key(stanza, wrap_key, associated_data);
        }
      }
    }
    if (has_matching_scheme) {
      detail::throw_error(detail::sealed_context,
                          "it is for another key, or its header is corrupted");
    }
    detail::throw_error(detail::sealed_context, "it is for ",
                        stanzas_.size() > 1 ? "other schemes or revisions, such as " : "",
                        stanzas_[0].scheme, ", but the key is ", identities[0].scheme_);
  }

 private:
  using Reader = detail::ByteReader<const std::uint8_t>;

  static constexpr std::size_t wrapped_size = 48;
  static constexpr std::size_t mac_size = 32;

  struct Prefix {
    std::size_t recipient_count;
    std::size_t size;  ///< The size of the complete header.
  };

  [[noreturn]] static void throw_malformed(const auto&... cause) {
    detail::throw_error(detail::sealed_context, "malformed header: ", cause...);
  }

  QCMDPC_LAZY static void check_not_truncated(ByteView bytes, std::size_t size) {
    if (bytes.size() >= size) return;
    detail::throw_error(detail::sealed_context, "truncated header: ", bytes.size(),
                        " bytes, expected at least ", size);
  }

  QCMDPC_LAZY static void check_limits(std::size_t recipient_count, std::size_t size) {
    if (recipient_count == 0 || recipient_count > max_recipients) {
      detail::throw_error(detail::sealed_context, recipient_count,
                          " recipients, but the limit is 1 to ", max_recipients);
    }
    if (size > max_size) {
      detail::throw_error(detail::sealed_context, "a header of ", size, " bytes, but the limit is ",
                          max_size);
    }
  }

  QCMDPC_LAZY static Prefix parse_prefix(ByteView bytes) {
    if (bytes.empty()) detail::throw_error(detail::sealed_context, "it is empty");
    if (!magic.starts_with(text_of(bytes).substr(0, magic.size()))) {
      detail::throw_error(detail::sealed_context, "it does not start with the magic string '",
                          magic, "'");
    }
    check_not_truncated(bytes, prefix_size);
    Reader fields(bytes.subspan(magic.size()));
    if (const std::size_t actual = detail::load_big_endian(fields.next(2)); actual != version) {
      detail::throw_error(detail::sealed_context, "format version ", actual, ", expected ",
                          version);
    }
    const std::size_t recipient_count = detail::load_big_endian(fields.next(2));
    const std::size_t size = detail::load_big_endian(fields.next(4));
    check_limits(recipient_count, size);
    if (size < prefix_size + mac_size) {
      throw_malformed("size = ", size, ", but the prefix and the MAC need ", prefix_size + mac_size,
                      " bytes");
    }
    return {recipient_count, size};
  }

  /// `number` counts from 1, and appears in errors.
  QCMDPC_LAZY static Stanza parse_stanza(Reader& fields, std::size_t number) {
    const auto read_field = [&](std::size_t size) {
      if (size > fields.get_remaining_size()) {
        throw_malformed("stanza ", number, " needs ", size, " bytes, ", fields.get_remaining_size(),
                        " remain");
      }
      return fields.next(size);
    };
    const std::string_view scheme = text_of(read_field(detail::load_big_endian(read_field(1))));
    if (!detail::is_scheme_name(scheme)) {
      throw_malformed("the scheme name of stanza ", number, " is empty or not printable ASCII");
    }
    const ByteView ciphertext = read_field(detail::load_big_endian(read_field(4)));
    return {scheme, ciphertext, ByteView(read_field(wrapped_size)).first<wrapped_size>()};
  }

  /// Returns the MAC followed by the payload key. The header contains its own size, so its
  /// concatenation with the associated data is unambiguous.
  QCMDPC_LAZY static Bytes<64> derive_mac_and_key(const Bytes<32>& file_key, ByteView header,
                                                  ByteView associated_data) {
    return detail::hmac_sha512(file_key, {bytes_of("qcmdpc 1 keys"),
                                          header.first(header.size() - mac_size), associated_data});
  }

  /// Decrypts the file key in `stanza`, and verifies the MAC with it.
  QCMDPC_LAZY [[nodiscard]] PayloadKey unwrap_payload_key(const Stanza& stanza,
                                                          const Bytes<64>& wrap_key,
                                                          ByteView associated_data) const {
    Bytes<32> file_key = concatenate(wrap_key.span().first<32>());
    for (std::size_t i = 0; i < file_key.size(); ++i) file_key[i] ^= stanza.wrapped[i];
    const Bytes<64> mac_and_key = derive_mac_and_key(file_key, bytes_, associated_data);
    // Whether a message opens is public.
    if (!ct::equal(mac_and_key.span().first<mac_size>(), bytes_.last<mac_size>()).declassify()) {
      detail::throw_error(detail::sealed_context,
                          "MAC mismatch: its header is corrupted, or it was sealed with other "
                          "associated data");
    }
    return concatenate(mac_and_key.span().last<32>());
  }

  ByteView bytes_;
  std::vector<Stanza> stanzas_;
};

}  // namespace QCMDPC_ABI
}  // namespace qcmdpc
