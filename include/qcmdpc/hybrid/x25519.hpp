#pragma once

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>
#include <span>
#include <string_view>
#include <utility>

#include "qcmdpc/backend/curve25519.hpp"
#include "qcmdpc/kem/basic_kem.hpp"
#include "qcmdpc/kem/detail/secret_key_storage.hpp"
#include "qcmdpc/symmetric/sponges.hpp"

namespace qcmdpc {
inline namespace QCMDPC_ABI {

namespace detail {

struct X25519Traits {
  static constexpr std::string_view label = "X25519";
  static constexpr std::string_view name = "X25519 v1";
  static constexpr bool post_quantum = false;
  static constexpr std::size_t key_seed_size = 32, encapsulation_seed_size = 32;
  static constexpr std::size_t ciphertext_size = 32, shared_secret_size = 32;
};

struct X25519Scheme;

}  // namespace detail

class X25519SecretKey;

/// A u-coordinate, as in RFC 7748.
class X25519PublicKey {
  friend detail::X25519Scheme;
  friend X25519SecretKey;

 public:
  static constexpr std::size_t size = 32;

  /// Throws `Error` if the length is wrong, the number is not reduced, or the point has low order:
  /// anyone could compute the secrets that are sent to such a key.
  [[nodiscard]] static X25519PublicKey from_bytes(ByteView bytes) {
    constexpr detail::ErrorContext context{detail::X25519Traits::label, "public key"};
    const auto u = detail::check_length<size>(bytes, context);
    Point minus_one{};
    minus_one.fill(0xFF);
    minus_one.front() = 0xEC;
    minus_one.back() = 0x7F;
    std::size_t index = size - 1;  // Of the most significant byte that differs, or 0.
    while (index > 0 && u[index] == minus_one[index]) --index;
    if (u[index] > minus_one[index]) {
      detail::throw_error(context, "the u-coordinate is not below 2^255 - 19");
    }
    for (const Point& weak : {Point{0}, Point{1}, minus_one, order_eight[0], order_eight[1]}) {
      if (std::equal(weak.begin(), weak.end(), u.begin())) {
        detail::throw_error(context,
                            "the point has low order, so the shared secret would be predictable");
      }
    }
    X25519PublicKey key;
    key.point_ = concatenate(u);
    return key;
  }

  [[nodiscard]] Bytes<size> to_bytes() const { return point_; }

  [[nodiscard]] friend bool operator==(const X25519PublicKey&, const X25519PublicKey&) = default;

 private:
  using Point = std::array<std::uint8_t, 32>;

  static constexpr std::array<Point, 2> order_eight{
      {{0xE0, 0xEB, 0x7A, 0x7C, 0x3B, 0x41, 0xB8, 0xAE, 0x16, 0x56, 0xE3,
        0xFA, 0xF1, 0x9F, 0xC4, 0x6A, 0xDA, 0x09, 0x8D, 0xEB, 0x9C, 0x32,
        0xB1, 0xFD, 0x86, 0x62, 0x05, 0x16, 0x5F, 0x49, 0xB8, 0x00},
       {0x5F, 0x9C, 0x95, 0xBC, 0xA3, 0x50, 0x8C, 0x24, 0xB1, 0xD0, 0xB1,
        0x55, 0x9C, 0x83, 0xEF, 0x5B, 0x04, 0x44, 0x5C, 0xC4, 0x58, 0x1C,
        0x8E, 0x86, 0xD8, 0x22, 0x4E, 0xDD, 0xD0, 0x9F, 0x11, 0x57}}};

  X25519PublicKey() = default;

  /// Multiplies the base point by `scalar`. Private, because passing a public point here by mistake
  /// would create a key whose scalar is public.
  explicit X25519PublicKey(std::span<const std::uint8_t, 32> scalar)
      : point_(detail::x25519(scalar, Point{9})) {
    ct::declassify(point_.span());  // It is a public key or a ciphertext.
  }

  Bytes<size> point_;
};

/// Encoded as its scalar, before clamping.
class X25519SecretKey {
 public:
  static constexpr std::size_t size = 32;

  /// Throws `Error` if the length is wrong.
  [[nodiscard]] static X25519SecretKey from_bytes(ByteView bytes) {
    return detail::call_and_zeroize_stack([&] {
      return X25519SecretKey(
          detail::check_length<size>(bytes, {detail::X25519Traits::label, "secret key"}));
    });
  }

  [[nodiscard]] Bytes<size> to_bytes() const { return key_->scalar; }
  [[nodiscard]] const X25519PublicKey& public_key() const { return key_->public_key; }

  /// Zeroizes the key now. Any later use throws `Error`.
  void spend() { key_.spend(); }

 private:
  struct Contents {
    explicit Contents(std::span<const std::uint8_t, size> bytes)
        : scalar(concatenate(bytes)), public_key(bytes) {}

    Bytes<size> scalar;
    X25519PublicKey public_key;
  };

  explicit X25519SecretKey(std::span<const std::uint8_t, size> scalar)
      : key_(std::in_place, scalar) {}

  detail::SecretKeyStorage<Contents, detail::X25519Traits, /*Reusable=*/true> key_;
};

namespace detail {

struct X25519Scheme {
  using Traits = X25519Traits;
  using PublicKey = X25519PublicKey;
  using SecretKey = X25519SecretKey;

  static constexpr bool reusable_keys = true;

  /// `seed` is the secret scalar.
  QCMDPC_LAZY [[nodiscard]] static KeyPair<PublicKey, SecretKey> keygen_derand(
      const KeySeedOf<Traits>& seed) {
    const SecretKey key = SecretKey::from_bytes(seed.span());
    return {key.public_key(), key};
  }

  /// `seed` is the ephemeral scalar.
  QCMDPC_LAZY [[nodiscard]] static EncapsulationOf<Traits> encaps_derand(
      const PublicKey& key, const EncapsulationSeedOf<Traits>& seed) {
    const CiphertextOf<Traits> ciphertext(PublicKey(seed.span()).to_bytes());
    const Bytes<32> z = x25519(seed.span(), key.to_bytes());
    return {ciphertext, derive_secret(1, z, ciphertext, key)};
  }

  QCMDPC_LAZY [[nodiscard]] static SharedSecretOf<Traits> decaps(
      const SecretKey& key, const CiphertextOf<Traits>& ciphertext) {
    const Bytes<32> scalar = key.to_bytes();
    const Bytes<32> zeros;
    Bytes<32> z = x25519(scalar, ciphertext.span());
    const ct::Mask is_low_order = ct::equal(std::as_const(z).span(), zeros.span());
    is_low_order.copy(scalar.span(), z.span());
    return derive_secret(is_low_order.select<std::uint8_t>(0, 1), z, ciphertext, key.public_key());
  }

 private:
  QCMDPC_LAZY static SharedSecretOf<Traits> derive_secret(std::uint8_t is_valid, const Bytes<32>& z,
                                                          const CiphertextOf<Traits>& ciphertext,
                                                          const PublicKey& key) {
    return SharedSecretOf<Traits>(hash<32>(sha3(256), bytes_of(Traits::name),
                                           ByteView(&is_valid, 1), z, ciphertext.span(),
                                           key.to_bytes()));
  }
};

}  // namespace detail

/// Hashed Diffie-Hellman on Botan's X25519, for use in a `Composite`. **A quantum computer breaks
/// it.** The KDF is this library's, not that of RFC 9180.
///
/// The ciphertext c is an ephemeral public key. With the shared point z, the secret is
/// SHA3-256(name, 1, z, c, public key). c is hashed unmodified, so non-canonical encodings of one
/// point give different secrets. If c has low order, 0 and the secret scalar replace 1 and z.
struct X25519 : BasicKem<detail::X25519Scheme> {};

}  // namespace QCMDPC_ABI
}  // namespace qcmdpc
