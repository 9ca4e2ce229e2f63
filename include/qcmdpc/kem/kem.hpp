#pragma once

#include <concepts>
#include <cstddef>
#include <string_view>
#include <utility>

#include "qcmdpc/backend/random.hpp"
#include "qcmdpc/core/bytes.hpp"

namespace qcmdpc {
inline namespace QCMDPC_ABI {

template <class PublicKey, class SecretKey>
struct KeyPair {
  PublicKey public_key;
  SecretKey secret_key;
};

template <class Ciphertext, class SharedSecret>
struct Encapsulation {
  Ciphertext ciphertext;  ///< Sent to the owner of the secret key.
  SharedSecret secret;
};

/// A type with one canonical encoding. `from_bytes` throws `Error` for any other input.
template <class T>
concept Serializable = requires(const T value, ByteView bytes) {
  { T::from_bytes(bytes) } -> std::same_as<T>;
  { value.to_bytes() } -> std::convertible_to<ByteView>;
};

/// A key encapsulation mechanism with implicit rejection: decapsulation never reports failure.
template <class K>
concept Kem = Serializable<typename K::PublicKey> && Serializable<typename K::SecretKey> &&
              Serializable<typename K::Ciphertext> && Serializable<typename K::SharedSecret> &&
              Serializable<typename K::KeySeed> && Serializable<typename K::EncapsulationSeed> &&
              requires(Rng& rng, const typename K::PublicKey pk, typename K::SecretKey sk,
                       const typename K::Ciphertext ct, const typename K::KeySeed key_seed,
                       const typename K::EncapsulationSeed seed) {
                { K::name } -> std::convertible_to<std::string_view>;
                { K::reusable_keys } -> std::convertible_to<bool>;
                { K::public_key_size } -> std::convertible_to<std::size_t>;
                { K::secret_key_size } -> std::convertible_to<std::size_t>;
                { K::ciphertext_size } -> std::convertible_to<std::size_t>;
                { K::shared_secret_size } -> std::convertible_to<std::size_t>;
                { K::generate() } -> std::same_as<typename K::KeyPair>;
                { K::generate(rng) } -> std::same_as<typename K::KeyPair>;
                { K::generate_from_seed(key_seed) } -> std::same_as<typename K::KeyPair>;
                { K::encapsulate(pk) } -> std::same_as<typename K::Encapsulation>;
                { K::encapsulate(pk, rng) } -> std::same_as<typename K::Encapsulation>;
                { K::encapsulate_from_seed(pk, seed) } -> std::same_as<typename K::Encapsulation>;
                { K::decapsulate(std::move(sk), ct) } -> std::same_as<typename K::SharedSecret>;
              };

namespace detail {

/// A KEM, or the `Traits` of a scheme, that declares `post_quantum = false`.
template <class K>
concept Classical = requires { requires !K::post_quantum; };

/// Returns `Key::parse(bytes)`. It is not inline, so that kem/precompiled.hpp can leave its
/// instantiation to the precompiled library.
template <class Key>
[[nodiscard]] Key call_parse(ByteView bytes) {
  return Key::parse(bytes);
}

/// The tags that make a scheme's byte strings distinct types, and name them in error messages.
template <class Traits>
struct TypeTags {
  struct Ciphertext {
    static constexpr ErrorContext context{Traits::label, "ciphertext"};
  };
  struct SharedSecret {
    static constexpr ErrorContext context{Traits::label, "shared secret"};
  };
  struct KeySeed {
    static constexpr ErrorContext context{Traits::label, "key seed"};
  };
  struct EncapsulationSeed {
    static constexpr ErrorContext context{Traits::label, "encapsulation seed"};
  };
};

}  // namespace detail

// The byte strings of a scheme. They depend only on its `Traits`, so schemes that differ only in
// the decoder or inverter share these types.

template <class Traits>
using CiphertextOf =
    ByteString<Traits::ciphertext_size, typename detail::TypeTags<Traits>::Ciphertext>;

template <class Traits>
using SharedSecretOf =
    ByteString<Traits::shared_secret_size, typename detail::TypeTags<Traits>::SharedSecret>;

template <class Traits>
using KeySeedOf = ByteString<Traits::key_seed_size, typename detail::TypeTags<Traits>::KeySeed>;

template <class Traits>
using EncapsulationSeedOf = ByteString<Traits::encapsulation_seed_size,
                                       typename detail::TypeTags<Traits>::EncapsulationSeed>;

template <class Traits>
using EncapsulationOf = Encapsulation<CiphertextOf<Traits>, SharedSecretOf<Traits>>;

/// The constants that define a scheme's wire format. `name` includes the revision and is stored in
/// files; `label` omits it and starts error messages.
///
/// Optional members: `post_quantum` (true); and `first_draw_size`, if the specification takes the
/// encapsulation seed from the generator in two calls.
template <class T>
concept KemTraits = requires {
  { T::name } -> std::convertible_to<std::string_view>;
  { T::label } -> std::convertible_to<std::string_view>;
  { T::key_seed_size } -> std::convertible_to<std::size_t>;
  { T::encapsulation_seed_size } -> std::convertible_to<std::size_t>;
  { T::ciphertext_size } -> std::convertible_to<std::size_t>;
  { T::shared_secret_size } -> std::convertible_to<std::size_t>;
};

/// The three deterministic algorithms of a KEM, from which `BasicKem` builds a `Kem`.
///
/// Both key types have a constant `size`. Unless `reusable_keys`, the secret key has `spend()`.
/// Optional members, which must give the same results as a loop of single calls:
/// - `keygen_batch(span<const KeySeed>)`, which returns a `vector<KeyPair>`;
/// - `encaps_batch(span<const PublicKey>, span<const EncapsulationSeed>, span<Encapsulation>)`.
template <class S>
concept KemScheme = KemTraits<typename S::Traits> &&
                    requires(const typename S::PublicKey& pk, typename S::SecretKey& sk,
                             const KeySeedOf<typename S::Traits>& key_seed,
                             const EncapsulationSeedOf<typename S::Traits>& seed,
                             const CiphertextOf<typename S::Traits>& ct) {
                      { S::reusable_keys } -> std::convertible_to<bool>;
                      {
                        S::keygen_derand(key_seed)
                      } -> std::same_as<KeyPair<typename S::PublicKey, typename S::SecretKey>>;
                      {
                        S::encaps_derand(pk, seed)
                      } -> std::same_as<EncapsulationOf<typename S::Traits>>;
                      { S::decaps(sk, ct) } -> std::same_as<SharedSecretOf<typename S::Traits>>;
                    };

}  // namespace QCMDPC_ABI
}  // namespace qcmdpc
