#pragma once

#include <algorithm>
#include <concepts>
#include <cstddef>
#include <cstdint>
#include <span>
#include <string_view>
#include <vector>

#include "qcmdpc/backend/random.hpp"
#include "qcmdpc/core/stack.hpp"
#include "qcmdpc/core/zeroizing_vector.hpp"
#include "qcmdpc/kem/kem.hpp"

namespace qcmdpc {
inline namespace QCMDPC_ABI {

namespace detail {

/// The algorithms of `Scheme`, each followed by zeroizing the stack. They are not inline, so that
/// kem/precompiled.hpp can leave their instantiation to the precompiled library.
template <class Scheme>
struct SchemeCalls {
  using Traits = typename Scheme::Traits;
  using PublicKey = typename Scheme::PublicKey;
  using SecretKey = typename Scheme::SecretKey;

  static KeyPair<PublicKey, SecretKey> keygen(const KeySeedOf<Traits>& seed);
  static EncapsulationOf<Traits> encaps(const PublicKey& key,
                                        const EncapsulationSeedOf<Traits>& seed);
  static SharedSecretOf<Traits> decaps(const SecretKey& key,
                                       const CiphertextOf<Traits>& ciphertext);
};

template <class Scheme>
auto SchemeCalls<Scheme>::keygen(const KeySeedOf<Traits>& seed) -> KeyPair<PublicKey, SecretKey> {
  return call_and_zeroize_stack([&] { return Scheme::keygen_derand(seed); });
}

template <class Scheme>
auto SchemeCalls<Scheme>::encaps(const PublicKey& key, const EncapsulationSeedOf<Traits>& seed)
    -> EncapsulationOf<Traits> {
  return call_and_zeroize_stack([&] { return Scheme::encaps_derand(key, seed); });
}

template <class Scheme>
auto SchemeCalls<Scheme>::decaps(const SecretKey& key, const CiphertextOf<Traits>& ciphertext)
    -> SharedSecretOf<Traits> {
  return call_and_zeroize_stack([&] { return Scheme::decaps(key, ciphertext); });
}

}  // namespace detail

/// The `Kem` interface for the deterministic algorithms of `Scheme`. It draws the seeds, runs
/// batches, enforces single use of keys, and zeroizes the stack after each call into `Scheme`.
template <KemScheme Scheme>
class BasicKem {
  using Traits = typename Scheme::Traits;
  using Calls = detail::SchemeCalls<Scheme>;

 public:
  using PublicKey = typename Scheme::PublicKey;
  using SecretKey = typename Scheme::SecretKey;
  using Ciphertext = CiphertextOf<Traits>;
  using SharedSecret = SharedSecretOf<Traits>;
  using KeySeed = KeySeedOf<Traits>;
  using EncapsulationSeed = EncapsulationSeedOf<Traits>;
  using KeyPair = qcmdpc::KeyPair<PublicKey, SecretKey>;
  using Encapsulation = EncapsulationOf<Traits>;

  static constexpr std::string_view name = Traits::name;
  static constexpr bool reusable_keys = Scheme::reusable_keys;
  static constexpr bool post_quantum = !detail::Classical<Traits>;
  static constexpr std::size_t public_key_size = PublicKey::size;
  static constexpr std::size_t secret_key_size = SecretKey::size;
  static constexpr std::size_t ciphertext_size = Ciphertext::size;
  static constexpr std::size_t shared_secret_size = SharedSecret::size;

  [[nodiscard]] static KeyPair generate(Rng& rng = system_rng()) {
    return generate_from_seed(draw<KeySeed>(rng));
  }

  /// `seed` is as secret as the key, and is the shortest way to store it.
  [[nodiscard]] static KeyPair generate_from_seed(const KeySeed& seed) {
    return Calls::keygen(seed);
  }

  [[nodiscard]] static Encapsulation encapsulate(const PublicKey& key, Rng& rng = system_rng()) {
    EncapsulationSeed seed;
    fill_seed(rng, seed);
    return encapsulate_from_seed(key, seed);
  }

  /// `seed` must be secret, uniformly random and used only once. Prefer `encapsulate`.
  [[nodiscard]] static Encapsulation encapsulate_from_seed(const PublicKey& key,
                                                           const EncapsulationSeed& seed) {
    return Calls::encaps(key, seed);
  }

  /// Returns the sender's secret. An invalid ciphertext gives a pseudorandom secret and no error
  /// (implicit rejection).
  [[nodiscard]] static SharedSecret decapsulate(const SecretKey& key,
                                                const Ciphertext& ciphertext) {
    static_assert(reusable_keys,
                  "qcmdpc: decoding failures reveal a key of this set, so it is single-use; call "
                  "decapsulate(std::move(key), ciphertext) on a key that is not const, or choose a "
                  "KEM with reusable_keys, such as Hqc3");
    return Calls::decaps(key, ciphertext);
  }

  /// Decapsulates with a single-use key and zeroizes it. Any later use of `key` throws `Error`.
  [[nodiscard]] static SharedSecret decapsulate(SecretKey&& key, const Ciphertext& ciphertext)
    requires(!reusable_keys)
  {
    SharedSecret secret =
        detail::call_and_zeroize_stack([&] { return Scheme::decaps(key, ciphertext); });
    key.spend();
    return secret;
  }

  /// Returns the same keys as `count` calls of `generate`.
  [[nodiscard]] static std::vector<KeyPair> generate_batch(std::size_t count,
                                                           Rng& rng = system_rng()) {
    return generate_batch_from_seeds(draw_seeds<KeySeed>(count, rng));
  }

  /// Returns the same results as `encapsulate` on each key in order.
  [[nodiscard]] static std::vector<Encapsulation> encapsulate_batch(std::span<const PublicKey> keys,
                                                                    Rng& rng = system_rng()) {
    return encapsulate_batch_from_seeds(keys, draw_seeds<EncapsulationSeed>(keys.size(), rng));
  }

  [[nodiscard]] static std::vector<KeyPair> generate_batch_from_seeds(
      std::span<const KeySeed> seeds) {
    // A key pair holds about two polynomials, and a batch allocates as much again in temporaries.
    detail::hint_heap_usage(seeds.size() * 2 * (sizeof(KeyPair) + 2 * public_key_size));
    return detail::call_and_zeroize_stack([&] { return keygen_batch(seeds); });
  }

  /// Throws `Error` unless `keys` and `seeds` have the same size.
  [[nodiscard]] static std::vector<Encapsulation> encapsulate_batch_from_seeds(
      std::span<const PublicKey> keys, std::span<const EncapsulationSeed> seeds) {
    if (keys.size() != seeds.size()) {
      detail::throw_error({Traits::label, "batch"}, keys.size(), " keys, but ", seeds.size(),
                          " seeds");
    }
    // Beside the results, each key may be expanded now, to about twice its size.
    detail::hint_heap_usage(keys.size() * (sizeof(Encapsulation) + 2 * public_key_size));
    std::vector<Encapsulation> results(keys.size());
    detail::call_and_zeroize_stack([&] { encaps_batch(keys, seeds, results); });
    return results;
  }

 private:
  static std::vector<KeyPair> keygen_batch(std::span<const KeySeed> seeds) {
    if constexpr (requires { Scheme::keygen_batch(seeds); }) {
      return Scheme::keygen_batch(seeds);
    } else {
      std::vector<KeyPair> pairs;
      pairs.reserve(seeds.size());
      for (const KeySeed& seed : seeds) pairs.push_back(Scheme::keygen_derand(seed));
      return pairs;
    }
  }

  static void encaps_batch(std::span<const PublicKey> keys,
                           std::span<const EncapsulationSeed> seeds,
                           std::span<Encapsulation> results) {
    if constexpr (requires { Scheme::encaps_batch(keys, seeds, results); }) {
      Scheme::encaps_batch(keys, seeds, results);
    } else {
      for (std::size_t i = 0; i < keys.size(); ++i) {
        results[i] = Scheme::encaps_derand(keys[i], seeds[i]);
      }
    }
  }

  /// Fills `seed` in place, because copying it would leave its bytes in registers.
  template <class Seed>
  static void fill_seed(Rng& rng, Seed& seed) {
    if constexpr (std::same_as<Seed, EncapsulationSeed> && requires { Traits::first_draw_size; }) {
      // Only a deterministic generator can distinguish two calls from one. The system's generator
      // gets one call, because each is a system call.
      if (&rng != &system_rng()) {
        detail::randomize(rng, seed.span().first(Traits::first_draw_size));
        detail::randomize(rng, seed.span().subspan(Traits::first_draw_size));
        return;
      }
    }
    detail::randomize(rng, seed.span());
  }

  template <class Seed>
  static std::vector<Seed> draw_seeds(std::size_t count, Rng& rng) {
    std::vector<Seed> seeds(count);
    if (&rng != &system_rng()) {
      for (Seed& seed : seeds) fill_seed(rng, seed);
      return seeds;
    }
    // One request for all seeds takes fewer system calls.
    detail::ZeroizingVector<std::uint8_t> bytes(count * Seed::size);
    detail::randomize(rng, bytes);
    for (std::size_t i = 0; i < count; ++i) {
      std::copy_n(&bytes[i * Seed::size], Seed::size, seeds[i].span().data());
    }
    detail::zeroize_registers();
    return seeds;
  }
};

}  // namespace QCMDPC_ABI
}  // namespace qcmdpc
