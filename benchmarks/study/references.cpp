// Botan's X25519, RSA-OAEP and ML-KEM, called directly, from bytes to bytes like the rest of the
// study. ML-KEM needs Botan 3.

#include <botan/pk_algs.h>
#include <botan/pubkey.h>
#include <botan/version.h>

#include <cstdint>
#include <string>
#include <vector>

#include "study/exchanges.hpp"

namespace {

using Ciphertext = std::vector<std::uint8_t>;
using Secret = Botan::secure_vector<std::uint8_t>;
using qcmdpc::system_rng;

struct X25519 {
  static constexpr const char* algorithm = "Curve25519";

  static std::pair<Ciphertext, Secret> encapsulate(const Botan::Public_Key& key) {
    const auto ephemeral = Botan::create_private_key(algorithm, system_rng());
    return {ephemeral->public_key_bits(), decapsulate(*ephemeral, key.public_key_bits())};
  }
  static Secret decapsulate(const Botan::Private_Key& key, const Ciphertext& point) {
    return Botan::PK_Key_Agreement(key, system_rng(), "Raw").derive_key(0, point).bits_of();
  }
};

struct Rsa {
  static constexpr const char* algorithm = "RSA";
  static constexpr const char* padding = "OAEP(SHA-256)";

  static std::pair<Ciphertext, Secret> encapsulate(const Botan::Public_Key& key) {
    const Secret secret = system_rng().random_vec(32);
    return {Botan::PK_Encryptor_EME(key, system_rng(), padding).encrypt(secret, system_rng()),
            secret};
  }
  static Secret decapsulate(const Botan::Private_Key& key, const Ciphertext& ciphertext) {
    return Botan::PK_Decryptor_EME(key, system_rng(), padding).decrypt(ciphertext);
  }
};

#ifdef BOTAN_HAS_ML_KEM
struct MlKem {
  static constexpr const char* algorithm = "ML-KEM";

  static std::pair<Ciphertext, Secret> encapsulate(const Botan::Public_Key& key) {
    const auto encapsulation = Botan::PK_KEM_Encryptor(key, "Raw").encrypt(system_rng());
    return {encapsulation.encapsulated_shared_key(), encapsulation.shared_key()};
  }
  static Secret decapsulate(const Botan::Private_Key& key, const Ciphertext& ciphertext) {
    return Botan::PK_KEM_Decryptor(key, system_rng(), "Raw").decrypt(ciphertext);
  }
};
#endif

template <class Scheme>
void add_reference(const std::string& name, const std::string& parameters, int iterations) {
  const auto generate = [=] {
    return Botan::create_private_key(Scheme::algorithm, system_rng(), parameters);
  };
  const auto body = [=](benchmark::State& state) {
    const auto sample_key = generate();
    const auto algorithm_id = sample_key->algorithm_identifier();
    const bench::Sizes sizes{sample_key->public_key_bits().size(),
                             sample_key->private_key_bits().size(),
                             Scheme::encapsulate(*sample_key).first.size()};
    bench::make_exchange_benchmark(sizes, [&](bench::Stopwatches& stopwatches) {
      const auto keys = stopwatches.generate([&] {
        const auto key = generate();
        return std::pair{key->public_key_bits(), key->private_key_bits()};
      });
      const auto encapsulation = stopwatches.encapsulate(
          [&] { return Scheme::encapsulate(*Botan::load_public_key(algorithm_id, keys.first)); });
      return encapsulation.second == stopwatches.decapsulate([&] {
        return Scheme::decapsulate(*Botan::load_private_key(algorithm_id, keys.second),
                                   encapsulation.first);
      });
    })(state);
  };
  bench::add_for_current_target(
      "study/reference/" + name + "/Botan " + Botan::short_version_string(), body, iterations);
}

const bench::Suite suite([] {
  add_reference<X25519>("X25519", "", bench::default_exchange_count);
  add_reference<Rsa>("RSA-2048", "2048", bench::rsa_exchange_count);
  add_reference<Rsa>("RSA-3072", "3072", bench::rsa_exchange_count);
#ifdef BOTAN_HAS_ML_KEM
  for (const char* name : {"ML-KEM-512", "ML-KEM-768", "ML-KEM-1024"}) {
    add_reference<MlKem>(name, name, bench::default_exchange_count);
  }
#endif
});

}  // namespace
