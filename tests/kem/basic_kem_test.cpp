// `BasicKem` on a scheme that is defined outside the library.

#include "qcmdpc/kem/basic_kem.hpp"

#include "support/testing.hpp"

namespace basic_kem {

using namespace qcmdpc;

struct EchoTraits {
  static constexpr std::string_view label = "Echo", name = "Echo v1";
  static constexpr std::size_t key_seed_size = 8, encapsulation_seed_size = 8;
  static constexpr std::size_t ciphertext_size = 8, shared_secret_size = 8;
};

/// Insecure: both keys are the key seed, and the ciphertext is the shared secret.
struct EchoScheme {
  using Traits = EchoTraits;
  using PublicKey = KeySeedOf<Traits>;
  using SecretKey = KeySeedOf<Traits>;
  static constexpr bool reusable_keys = true;

  static KeyPair<PublicKey, SecretKey> keygen_derand(const KeySeedOf<Traits>& seed) {
    return {seed, seed};
  }
  static EncapsulationOf<Traits> encaps_derand(const PublicKey& /*key*/,
                                               const EncapsulationSeedOf<Traits>& seed) {
    return {CiphertextOf<Traits>(seed.to_bytes()), SharedSecretOf<Traits>(seed.to_bytes())};
  }
  static SharedSecretOf<Traits> decaps(const SecretKey& /*key*/,
                                       const CiphertextOf<Traits>& ciphertext) {
    return SharedSecretOf<Traits>(ciphertext.to_bytes());
  }
};

struct SchemeWithBatches : EchoScheme {
  static inline int batch_call_count = 0;

  static std::vector<KeyPair<PublicKey, SecretKey>> keygen_batch(
      std::span<const KeySeedOf<Traits>> seeds) {
    ++batch_call_count;
    return std::vector<KeyPair<PublicKey, SecretKey>>(seeds.size());
  }
  static void encaps_batch(std::span<const PublicKey> /*keys*/,
                           std::span<const EncapsulationSeedOf<Traits>> /*seeds*/,
                           std::span<EncapsulationOf<Traits>> /*results*/) {
    ++batch_call_count;
  }
};

struct SchemeWithWrongDecaps : EchoScheme {
  static bool decaps(const SecretKey& key, const CiphertextOf<Traits>& ciphertext);
};

TEST_CASE("BasicKem makes a KEM from three deterministic functions", "[kem]") {
  using Echo = BasicKem<EchoScheme>;
  STATIC_REQUIRE(Kem<Echo>);
  STATIC_REQUIRE(Echo::name == "Echo v1");
  STATIC_REQUIRE_FALSE(KemScheme<SchemeWithWrongDecaps>);

  const auto pairs = Echo::generate_batch(2);
  const auto results =
      Echo::encapsulate_batch(std::array{pairs[0].public_key, pairs[1].public_key});
  CHECK(results[0].secret != results[1].secret);
  CHECK(Echo::decapsulate(pairs[1].secret_key, results[1].ciphertext) == results[1].secret);
}

TEST_CASE("BasicKem calls the batch functions of a scheme that has them", "[kem]") {
  using Echo = BasicKem<SchemeWithBatches>;
  SchemeWithBatches::batch_call_count = 0;
  const auto pairs = Echo::generate_batch(3);
  CHECK(Echo::encapsulate_batch(std::array{pairs[0].public_key}).size() == 1);
  CHECK(SchemeWithBatches::batch_call_count == 2);
}

}  // namespace basic_kem
