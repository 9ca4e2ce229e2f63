#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <string_view>
#include <utility>

#include "qcmdpc/backend/digests.hpp"
#include "qcmdpc/core/fixed_string.hpp"
#include "qcmdpc/kem/basic_kem.hpp"
#include "qcmdpc/symmetric/sponges.hpp"

namespace qcmdpc {
inline namespace QCMDPC_ABI {

namespace detail {

/// The encoding of `a`, followed by that of `b`.
template <std::size_t SizeA, std::size_t SizeB>
[[nodiscard]] Bytes<SizeA + SizeB> concatenate_encodings(const Serializable auto& a,
                                                         const Serializable auto& b) {
  return concatenate(ByteView(a.to_bytes()).first<SizeA>(), ByteView(b.to_bytes()).first<SizeB>());
}

template <Kem A, Kem B>
struct CompositeTraits {
  using First = A;
  using Second = B;

  /// "A + B + C" means (A + B) + C, so a composite in the second position needs parentheses.
  static constexpr bool is_nested = requires { typename B::Second; };
  static constexpr FixedString<std::string_view(A::name).size() + std::string_view(B::name).size() +
                               5>
      name{A::name, is_nested ? " + (" : " + ", B::name, is_nested ? ")" : ""};
  static constexpr std::string_view label = name;
  static constexpr bool post_quantum = !Classical<A> || !Classical<B>;
  static constexpr std::size_t key_seed_size = A::KeySeed::size + B::KeySeed::size;
  static constexpr std::size_t encapsulation_seed_size =
      A::EncapsulationSeed::size + B::EncapsulationSeed::size;
  static constexpr std::size_t ciphertext_size = A::ciphertext_size + B::ciphertext_size;
  static constexpr std::size_t shared_secret_size = 32;

  /// The digest of both names and both public keys, which is an input of every shared secret.
  [[nodiscard]] static Bytes<32> compute_binding(const typename A::PublicKey& first,
                                                 const typename B::PublicKey& second) {
    return hash<32>(sha3(256), bytes_of("qcmdpc composite 1 keys"), bytes_of(name), domain<0>,
                    first.to_bytes(), second.to_bytes());
  }
};

template <Kem A, Kem B>
struct CompositeScheme;

}  // namespace detail

/// Encoded as the first part's key, and then the second's.
template <class Traits>
class CompositePublicKey {
  using A = typename Traits::First;
  using B = typename Traits::Second;

 public:
  static constexpr std::size_t size = A::public_key_size + B::public_key_size;

  CompositePublicKey(const typename A::PublicKey& first, const typename B::PublicKey& second)
      : first_(first), second_(second), binding_(Traits::compute_binding(first, second)) {}

  /// Throws `Error` if the length is wrong, or if either part is malformed.
  [[nodiscard]] static CompositePublicKey from_bytes(ByteView bytes) {
    const auto encoding = detail::check_length<size>(bytes, {Traits::label, "public key"});
    return {A::PublicKey::from_bytes(encoding.first(A::public_key_size)),
            B::PublicKey::from_bytes(encoding.last(B::public_key_size))};
  }

  [[nodiscard]] Bytes<size> to_bytes() const {
    return detail::concatenate_encodings<A::public_key_size, B::public_key_size>(first_, second_);
  }

  [[nodiscard]] const typename A::PublicKey& first() const { return first_; }
  [[nodiscard]] const typename B::PublicKey& second() const { return second_; }
  [[nodiscard]] const Bytes<32>& binding() const { return binding_; }

  [[nodiscard]] friend bool operator==(const CompositePublicKey& a, const CompositePublicKey& b) {
    return a.binding_ == b.binding_;
  }

 private:
  typename A::PublicKey first_;
  typename B::PublicKey second_;
  Bytes<32> binding_;
};

/// Encoded as the first part's key, the second's, and the digest of the public keys. It can be
/// copied if both parts can.
template <class Traits>
class CompositeSecretKey {
  using A = typename Traits::First;
  using B = typename Traits::Second;
  friend detail::CompositeScheme<A, B>;

 public:
  static constexpr std::size_t size = A::secret_key_size + B::secret_key_size + 32;

  /// Throws `Error` if the length is wrong, or if either part is malformed. The digest is checked
  /// if both parts contain their public keys. Otherwise a wrong digest is not detected, and
  /// decapsulation gives a wrong secret for every ciphertext.
  [[nodiscard]] static CompositeSecretKey from_bytes(ByteView bytes) {
    return detail::call_and_zeroize_stack([&] {
      constexpr detail::ErrorContext context{Traits::label, "secret key"};
      const auto encoding = detail::check_length<size>(bytes, context);
      auto first = A::SecretKey::from_bytes(encoding.first(A::secret_key_size));
      auto second =
          B::SecretKey::from_bytes(encoding.subspan(A::secret_key_size, B::secret_key_size));
      const Bytes<32> binding = concatenate(encoding.template last<32>());
      if constexpr (requires {
                      Traits::compute_binding(first.public_key(), second.public_key());
                    }) {
        if (binding != Traits::compute_binding(first.public_key(), second.public_key())) {
          detail::throw_error(context,
                              "the public keys do not match the digest in the last 32 bytes");
        }
      }
      return CompositeSecretKey(std::move(first), std::move(second), binding);
    });
  }

  [[nodiscard]] Bytes<size> to_bytes() const {
    return detail::call_and_zeroize_stack([&] {
      const auto parts =
          detail::concatenate_encodings<A::secret_key_size, B::secret_key_size>(first_, second_);
      return concatenate(parts.span(), binding_.span());
    });
  }

  /// Zeroizes both parts now. Any later use throws `Error`.
  void spend() {
    if constexpr (requires { first_.spend(); }) first_.spend();
    if constexpr (requires { second_.spend(); }) second_.spend();
  }

 private:
  CompositeSecretKey(typename A::SecretKey&& first, typename B::SecretKey&& second,
                     const Bytes<32>& binding)
      : first_(std::move(first)), second_(std::move(second)), binding_(binding) {}

  typename A::SecretKey first_;
  typename B::SecretKey second_;
  Bytes<32> binding_;
};

namespace detail {

template <Kem A, Kem B>
struct CompositeScheme {
  using Traits = CompositeTraits<A, B>;
  using PublicKey = CompositePublicKey<Traits>;
  using SecretKey = CompositeSecretKey<Traits>;

  static constexpr bool reusable_keys = A::reusable_keys && B::reusable_keys;

  [[nodiscard]] static KeyPair<PublicKey, SecretKey> keygen_derand(const KeySeedOf<Traits>& seed) {
    auto a = A::generate_from_seed(parse_prefix<typename A::KeySeed>(seed));
    auto b = B::generate_from_seed(parse_suffix<typename B::KeySeed>(seed));
    const PublicKey key(a.public_key, b.public_key);
    return {key, SecretKey(std::move(a.secret_key), std::move(b.secret_key), key.binding())};
  }

  [[nodiscard]] static EncapsulationOf<Traits> encaps_derand(
      const PublicKey& key, const EncapsulationSeedOf<Traits>& seed) {
    const auto a =
        A::encapsulate_from_seed(key.first(), parse_prefix<typename A::EncapsulationSeed>(seed));
    const auto b =
        B::encapsulate_from_seed(key.second(), parse_suffix<typename B::EncapsulationSeed>(seed));
    const CiphertextOf<Traits> ciphertext(
        concatenate_encodings<A::ciphertext_size, B::ciphertext_size>(a.ciphertext, b.ciphertext));
    return {ciphertext, combine_secrets(key.binding(), a.secret, b.secret, ciphertext)};
  }

  /// `key` is const if it is reusable. Otherwise the moves zeroize its single-use parts.
  [[nodiscard]] static SharedSecretOf<Traits> decaps(auto& key,
                                                     const CiphertextOf<Traits>& ciphertext) {
    const auto a =
        A::decapsulate(std::move(key.first_), parse_prefix<typename A::Ciphertext>(ciphertext));
    const auto b =
        B::decapsulate(std::move(key.second_), parse_suffix<typename B::Ciphertext>(ciphertext));
    return combine_secrets(key.binding_, a, b, ciphertext);
  }

 private:
  template <class Part>
  static Part parse_prefix(const auto& bytes) {
    return Part::from_bytes(bytes.span().first(Part::size));
  }

  template <class Part>
  static Part parse_suffix(const auto& bytes) {
    return Part::from_bytes(bytes.span().last(Part::size));
  }

  static SharedSecretOf<Traits> combine_secrets(const Bytes<32>& binding,
                                                const typename A::SharedSecret& a,
                                                const typename B::SharedSecret& b,
                                                const CiphertextOf<Traits>& ciphertext) {
    return SharedSecretOf<Traits>(hash<32>(sha3(256), bytes_of("qcmdpc composite 1 secret"),
                                           binding, a.to_bytes(), b.to_bytes(), ciphertext.span()));
  }
};

}  // namespace detail

/// A hybrid of two KEMs, such as `Composite<BikeL3, X25519>`. It is secure if at least one part is.
/// Keys are reusable if those of both parts are.
///
/// Seeds, keys and ciphertexts are the concatenations of the parts'. The secret is the SHA3-256 of
/// a label, the digest of both names and public keys, both secrets and both ciphertexts. The XOR of
/// the secrets, which Ragnhildstveit (2020, 2.16) suggests, is not IND-CCA: an attacker who breaks
/// one part could replace that part's ciphertext, and compute the other part's secret from the
/// result of decapsulation.
template <Kem A, Kem B>
struct Composite : BasicKem<detail::CompositeScheme<A, B>> {
  using First = A;
  using Second = B;
};

}  // namespace QCMDPC_ABI
}  // namespace qcmdpc
