#pragma once

// Type-erased public and secret keys, so that one message can have recipients of several schemes.

#include <cstddef>
#include <cstdint>
#include <cstring>
#include <memory>
#include <span>
#include <string_view>
#include <utility>

#include "qcmdpc/backend/digests.hpp"
#include "qcmdpc/backend/vector_abi.hpp"
#include "qcmdpc/core/function.hpp"
#include "qcmdpc/kem/kem.hpp"

namespace qcmdpc {
inline namespace QCMDPC_ABI {

namespace detail {

/// Whether `name` has 1 to 255 printable ASCII characters, so that it can be stored and printed.
[[nodiscard]] constexpr bool is_scheme_name(std::string_view name) {
  bool is_printable = true;
  for (const char c : name) is_printable = is_printable && c >= ' ' && c <= '~';
  return is_printable && !name.empty() && name.size() <= 255;
}

template <Kem K>
consteval std::string_view get_checked_name() {
  static_assert(K::reusable_keys,
                "qcmdpc: decoding failures reveal a key of this KEM, so it cannot receive "
                "messages; choose a KEM with reusable_keys, such as Hqc3. To open an existing "
                "message, pass the secret key with std::move");
  static_assert(is_scheme_name(K::name),
                "qcmdpc: files store the name of a scheme; give it 1 to 255 printable ASCII "
                "characters");
  return K::name;
}

/// The KDF for one stanza. Bytes 0 to 31 of the result are the one-time pad for the file key, and
/// bytes 32 to 47 the check value by which a recipient recognizes its stanza.
QCMDPC_LAZY [[nodiscard]] Bytes<64> derive_wrap_key(ByteView secret) {
  return hmac_sha512(secret, {bytes_of("qcmdpc 1 wrap")});
}

}  // namespace detail

/// A public key that messages are sealed to.
class Recipient {
 public:
  template <Kem K>
  [[nodiscard]] static Recipient of(const typename K::PublicKey& key) {
    static_assert(detail::check_botan_vector_abi<K>());
    const auto encapsulate = [key](std::span<std::uint8_t> ciphertext, Rng& rng) {
      const auto encapsulation = K::encapsulate(key, rng);
      std::memcpy(ciphertext.data(), encapsulation.ciphertext.to_bytes().data(),
                  K::ciphertext_size);
      return detail::derive_wrap_key(encapsulation.secret.to_bytes());
    };
    return {detail::get_checked_name<K>(), K::ciphertext_size, !detail::Classical<K>, encapsulate};
  }

  [[nodiscard]] std::string_view scheme() const { return scheme_; }

 private:
  friend class Header;
  using Encapsulate = std::function<Bytes<64>(std::span<std::uint8_t>, Rng&)>;

  Recipient(std::string_view scheme, std::size_t ciphertext_size, bool is_post_quantum,
            Encapsulate encapsulate)
      : scheme_(scheme),
        ciphertext_size_(ciphertext_size),
        is_post_quantum_(is_post_quantum),
        encapsulate_(std::move(encapsulate)) {}

  std::string_view scheme_;
  std::size_t ciphertext_size_;
  bool is_post_quantum_;
  Encapsulate encapsulate_;
};

/// A secret key that opens messages. Its copies share the key, which is zeroized with the last one.
class Identity {
 public:
  template <Kem K>
  [[nodiscard]] static Identity of(const typename K::SecretKey& key) {
    static_assert(detail::check_botan_vector_abi<K>());
    constexpr std::string_view name = detail::get_checked_name<K>();
    if constexpr (K::reusable_keys) {
      const auto stored = std::make_shared<const typename K::SecretKey>(key);
      return {name, K::ciphertext_size, [stored]() -> Decapsulate {
                return [stored](ByteView ciphertext) {
                  return decapsulate_wrap_key<K>(*stored, ciphertext);
                };
              }};
    } else {
      return {name, 0, {}};  // So that the `static_assert` of `get_checked_name` is the only error.
    }
  }

  /// Takes a single-use key, for one message. Opening a second message throws `Error`.
  template <Kem K>
    requires(!K::reusable_keys)
  [[nodiscard]] static Identity of(typename K::SecretKey&& key) {
    static_assert(detail::check_botan_vector_abi<K>());
    const auto stored = std::make_shared<typename K::SecretKey>(std::move(key));
    return {K::name, K::ciphertext_size, [stored]() -> Decapsulate {
              // The move invalidates `stored`. A header may have several stanzas of this scheme,
              // and the key is parsed again for each.
              return [bytes = typename K::SecretKey(std::move(*stored)).to_bytes()](
                         ByteView ciphertext) {
                return decapsulate_wrap_key<K>(K::SecretKey::from_bytes(bytes), ciphertext);
              };
            }};
  }

  [[nodiscard]] std::string_view scheme() const { return scheme_; }

 private:
  friend class Header;
  using Decapsulate = std::function<Bytes<64>(ByteView)>;
  /// Returns the function that decapsulates the stanzas of one header.
  using AcquireKey = std::function<Decapsulate()>;

  Identity(std::string_view scheme, std::size_t ciphertext_size, AcquireKey acquire_key)
      : scheme_(scheme), ciphertext_size_(ciphertext_size), acquire_key_(std::move(acquire_key)) {}

  template <Kem K, class Key>
  static Bytes<64> decapsulate_wrap_key(Key&& key, ByteView ciphertext) {
    return detail::derive_wrap_key(
        K::decapsulate(std::forward<Key>(key), K::Ciphertext::from_bytes(ciphertext)).to_bytes());
  }

  std::string_view scheme_;
  std::size_t ciphertext_size_;
  AcquireKey acquire_key_;
};

}  // namespace QCMDPC_ABI
}  // namespace qcmdpc
