#pragma once

#include <algorithm>
#include <array>
#include <bit>
#include <cstddef>
#include <cstdint>
#include <span>
#include <utility>

#include "qcmdpc/backend/rsa_oaep.hpp"
#include "qcmdpc/core/fixed_string.hpp"
#include "qcmdpc/kem/basic_kem.hpp"
#include "qcmdpc/kem/detail/secret_key_storage.hpp"
#include "qcmdpc/symmetric/sponges.hpp"

namespace qcmdpc {
inline namespace QCMDPC_ABI {

namespace detail {

template <std::size_t Bits>
struct RsaTraits {
  static_assert(Bits >= 2048 && Bits <= 8192 && Bits % 1024 == 0,
                "qcmdpc: an RSA modulus has from 2048 to 8192 bits, in steps of 1024; 3072 matches "
                "NIST level 1 against classical attacks");
  static constexpr std::size_t size = Bits / 8;
  static constexpr FixedString label{"RSA-", Bits};
  static constexpr FixedString name{label, " v1"};
  static constexpr bool post_quantum = false;
  static constexpr std::size_t key_seed_size = 32, encapsulation_seed_size = 64;
  static constexpr std::size_t ciphertext_size = size, shared_secret_size = 32;

  using Oaep = RsaOaep<size>;
};

template <std::size_t Bits>
struct RsaScheme;

}  // namespace detail

/// Encoded as its modulus, big-endian. The exponent is 65537.
template <std::size_t Bits>
class RsaPublicKey {
  using Traits = detail::RsaTraits<Bits>;
  using Oaep = typename Traits::Oaep;
  friend detail::RsaScheme<Bits>;

 public:
  static constexpr std::size_t size = Traits::size;

  /// Throws `Error` unless the modulus is odd and has `Bits` bits.
  [[nodiscard]] static RsaPublicKey from_bytes(ByteView bytes) {
    constexpr detail::ErrorContext context{Traits::label, "public key"};
    const auto modulus = detail::check_length<size>(bytes, context);
    if (modulus.front() < 0x80 || modulus.back() % 2 == 0) {
      detail::throw_error(context, "the modulus is not an odd number of ", Bits, " bits");
    }
    return RsaPublicKey(Oaep::make_public_key(modulus));
  }

  // There is no move constructor: a moved-from key keeps its contents.
  RsaPublicKey(const RsaPublicKey&) = default;
  RsaPublicKey& operator=(const RsaPublicKey&) = default;

  [[nodiscard]] Bytes<size> to_bytes() const { return Oaep::encode_modulus(*key_); }

  [[nodiscard]] friend bool operator==(const RsaPublicKey& a, const RsaPublicKey& b) {
    return a.to_bytes() == b.to_bytes();
  }

 private:
  explicit RsaPublicKey(typename Oaep::Public key) : key_(std::move(key)) {}

  typename Oaep::Public key_;
};

/// Encoded as two primes, big-endian and with their top two bits set, and then sigma, the secret of
/// implicit rejection.
template <std::size_t Bits>
class RsaSecretKey {
  using Traits = detail::RsaTraits<Bits>;
  using Oaep = typename Traits::Oaep;
  friend detail::RsaScheme<Bits>;
  static constexpr std::size_t prime_size = Traits::size / 2;

 public:
  static constexpr std::size_t size = 2 * prime_size + 32;

  /// Throws `Error` unless p and q are distinct primes with their top two bits set, and neither is
  /// 1 mod 65537. **The primality tests take variable time.**
  [[nodiscard]] static RsaSecretKey from_bytes(ByteView bytes) {
    return detail::call_and_zeroize_stack([&] {
      constexpr detail::ErrorContext context{Traits::label, "secret key"};
      const auto encoding = detail::check_length<size>(bytes, context);
      const auto p = encoding.template first<prime_size>();
      const auto q = encoding.template subspan<prime_size, prime_size>();
      // p = q may be public: it only distinguishes a malformed key from a valid one.
      if ((p[0] & q[0]) < 0xC0 || ct::equal(p, q).declassify() ||
          !Oaep::is_suitable_prime_vartime(p) || !Oaep::is_suitable_prime_vartime(q)) {
        detail::throw_error(context, "p and q must be distinct primes of ", Bits / 2,
                            " bits, with the top two bits set and not 1 mod 65537");
      }
      return RsaSecretKey(encoding);
    });
  }

  [[nodiscard]] Bytes<size> to_bytes() const {
    return detail::call_and_zeroize_stack([&] { return key_->bytes; });
  }
  [[nodiscard]] RsaPublicKey<Bits> public_key() const {
    return RsaPublicKey<Bits>::from_bytes(Oaep::encode_modulus(*key_->key));
  }

  /// Zeroizes the key now, unless a copy shares it. Any later use throws `Error`.
  void spend() { key_.spend(); }

 private:
  struct Contents {
    explicit Contents(std::span<const std::uint8_t, size> encoding)
        : bytes(concatenate(encoding)),
          key(Oaep::make_private_key(encoding.template first<prime_size>(),
                                     encoding.template subspan<prime_size, prime_size>())) {}

    Bytes<size> bytes;
    typename Oaep::Private key;
  };

  explicit RsaSecretKey(std::span<const std::uint8_t, size> bytes) : key_(std::in_place, bytes) {}

  detail::SecretKeyStorage<Contents, Traits, /*Reusable=*/true> key_;
};

namespace detail {

template <std::size_t Bits>
struct RsaScheme {
  using Traits = RsaTraits<Bits>;
  using PublicKey = RsaPublicKey<Bits>;
  using SecretKey = RsaSecretKey<Bits>;

  static constexpr bool reusable_keys = true;

  /// Draw i is SHAKE256(name, seed, i). Sigma is draw 0, and p and q are the next two draws that
  /// are suitable primes. Unlike Botan's prime search, this does not depend on Botan's version.
  [[nodiscard]] static KeyPair<PublicKey, SecretKey> keygen_derand(const KeySeedOf<Traits>& seed) {
    std::uint64_t draw_count = 0;
    const auto draw_next = [&]<std::size_t N>() {
      const auto index = std::bit_cast<std::array<std::uint8_t, 8>>(draw_count++);
      return hash<N>(shake256(N), bytes_of(Traits::name), seed.span(), index);
    };
    const auto draw_prime_vartime = [&] {
      while (true) {
        auto candidate = draw_next.template operator()<Bits / 16>();
        candidate[0] |= 0xC0;
        candidate[Bits / 16 - 1] |= 1;
        if (Oaep::is_suitable_prime_vartime(candidate)) return candidate;
      }
    };
    const auto sigma = draw_next.template operator()<32>();
    const auto p = draw_prime_vartime();
    const auto q = draw_prime_vartime();
    const SecretKey key(concatenate(p.span(), q.span(), sigma.span()));
    return {key.public_key(), key};
  }

  /// `seed` is m, followed by the randomness of OAEP.
  [[nodiscard]] static EncapsulationOf<Traits> encaps_derand(
      const PublicKey& key, const EncapsulationSeedOf<Traits>& seed) {
    const auto m = seed.span().template first<32>();
    const CiphertextOf<Traits> ciphertext(
        Oaep::encrypt(key.key_, m, seed.span().template last<32>()));
    return {ciphertext, derive_secret(m, ciphertext)};
  }

  [[nodiscard]] static SharedSecretOf<Traits> decaps(const SecretKey& key,
                                                     const CiphertextOf<Traits>& ciphertext) {
    const auto sigma = key.key_->bytes.span().template last<32>();
    return derive_secret(Oaep::decrypt_or(key.key_->key, ciphertext.span(), sigma), ciphertext);
  }

 private:
  using Oaep = typename Traits::Oaep;

  static SharedSecretOf<Traits> derive_secret(std::span<const std::uint8_t, 32> m,
                                              const CiphertextOf<Traits>& ciphertext) {
    return SharedSecretOf<Traits>(
        hash<32>(sha3(256), bytes_of(Traits::name), m, ciphertext.span()));
  }
};

}  // namespace detail

/// Botan's RSA-OAEP as a KEM, for use in a `Composite`. **A quantum computer breaks it.**
///
/// **Generating or parsing a secret key takes variable time**, so an attacker must not observe it.
/// Decapsulation is Botan's, with blinding, and is outside this library's constant-time checks.
/// Botan runs half of it in a thread pool. Those threads' stacks are not zeroized, and a forked
/// child process blocks forever on them. `X25519` has none of these drawbacks, and is faster.
///
/// The ciphertext c encrypts a random m. The secret is SHA3-256(name, m, c), and has sigma in
/// place of m if c does not decrypt.
template <std::size_t Bits>
struct RsaVartime : BasicKem<detail::RsaScheme<Bits>> {};

}  // namespace QCMDPC_ABI
}  // namespace qcmdpc
