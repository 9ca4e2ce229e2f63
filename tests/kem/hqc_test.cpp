#include "qcmdpc/kem/hqc.hpp"

#include "support/kem_contract.hpp"
#include "support/known_answers.hpp"

using namespace qcmdpc;
using namespace testing;

namespace {

/// The generator of the known-answer files before revision 5.1: SHAKE256(seed, 0).
class ShakeDrbg : public Generator {
 public:
  explicit ShakeDrbg(const ByteVector& seed)
      : stream_(hash_with_botan("SHAKE-256(38400)", seed + ByteVector{0})) {}

  void fill(std::span<std::uint8_t> out) override {
    for (std::uint8_t& byte : out) byte = stream_.at(offset_++);
  }

 private:
  ByteVector stream_;
  std::size_t offset_ = 0;
};

/// `file_digest` is the SHA-256 of the official file. `rejection_secret` is the secret of its first
/// record once the lowest bit of the ciphertext is flipped.
template <class Kem, class Drbg>
void check_known_answers(const std::string& file_digest, const std::string& rejection_secret) {
  INFO(std::string(Kem::name));
  on_each_target([&] {
    CHECK(compute_kat_digest<Kem, Drbg>(std::string(Kem::Params::name)) == file_digest);
    Drbg rng(generate_kat_seeds<Drbg>()[0]);
    const auto [pk, sk] = Kem::generate(rng);
    ByteVector ciphertext = to_vector(Kem::encapsulate(pk, rng).ciphertext.to_bytes());
    ciphertext[0] ^= 1;
    CHECK(to_hex(decaps_from_bytes<Kem>(to_vector(sk.to_bytes()), ciphertext)) == rejection_secret);
  });
}

struct CustomHqc {
  static constexpr std::size_t r = 1283, w = 7, wr = 7, k = 4, n1 = 10, copies = 1;
};

}  // namespace

TEST_CASE("HQC v5.1 gives the official known answers", "[kem][hqc]") {
  check_known_answers<Hqc1, NistDrbg>(
      "c3f6ce304a00685e3aa356ef7cd81dbb35d985a1ff7123610bed9582e3638c1e",
      "6BBE6AEF59C40EEB8A07B54B84F9A644A8A5A19687DCFC99F907033257294619");
  check_known_answers<Hqc3, NistDrbg>(
      "7dcb2b670d1e108c0d7dc0c88b466c63c121de5ac4f96fd2e868c7040065a4ff",
      "D22B0A99020F236F45F6E3AEF702F25D5FF53D592D5787864BECFE32DF7418CF");
  check_known_answers<Hqc5, NistDrbg>(
      "e5066df4ec3dbe012d60a4a66ce5e0c2f1996d11af8a8eb66333f15b51095edb",
      "21024C8C992E2959B86D87C94F978789E95A9EB5ED08D77AEDB9F6DDEB24F52D");
}

TEST_CASE("HQC v5.0s gives the official known answers", "[kem][hqc]") {
  check_known_answers<Hqc1V50s, ShakeDrbg>(
      "f4135530c7c6bab0d2a49eca78118310c06721518d8df3774cc5201e66ae9cd2",
      "F3016BAA9DB8551EA91C00B15E96AE8957C3FA9BB7C74E6AB68FABE9748A72FE");
  check_known_answers<Hqc3V50s, ShakeDrbg>(
      "edbb4725ddc4e882fea460c9d04ca6499266be3d6cacd2909c05c744fc45901b",
      "67B2E6ADA4006E7F10FD0F31E83061C15D3C1099F645138E67179056F86994FB");
  check_known_answers<Hqc5V50s, ShakeDrbg>(
      "68d45adf1528f09554c452a5cde29929f73369b1d5374835252118c55541af5a",
      "8A6DFB83966D817F45D2F77D9AF149FE502210E58FC0AE799EE6870F72483D60");
}

TEMPLATE_TEST_CASE("HQC satisfies the KEM contract", "[kem][hqc]", Hqc5, Hqc1V50s, Hqc<CustomHqc>) {
  check_kem_contract<TestType>();
}

TEMPLATE_TEST_CASE("HQC's batches equal single calls on each target", "[kem][hqc]", Hqc1V50s,
                   Hqc<CustomHqc>) {
  on_each_target([] { check_batches<TestType>(19); });
}

TEST_CASE("an HQC batch takes repeated keys, with or without a cached digest", "[kem][hqc]") {
  using Kem = Hqc<CustomHqc>;
  const auto pairs = Kem::generate_batch(12);  // The system's generator fills all seeds at once.
  std::set<ByteVector> encodings;
  for (const auto& pair : pairs) encodings.insert(to_vector(pair.public_key.to_bytes()));
  CHECK(encodings.size() == pairs.size());

  std::vector<Kem::PublicKey> keys;
  for (std::size_t i = 0; i < 30; ++i) {
    const Kem::PublicKey& key = pairs[i % pairs.size()].public_key;
    keys.push_back(i % 5 == 0 ? Kem::PublicKey::from_bytes(key.to_bytes()) : key);
  }
  const auto results = Kem::encapsulate_batch(keys);
  std::set<ByteVector> salts;
  for (std::size_t i = 0; i < keys.size(); ++i) {
    const ByteVector secret_key = to_vector(pairs[i % pairs.size()].secret_key.to_bytes());
    CHECK(decaps_from_bytes<Kem>(secret_key, to_vector(results[i].ciphertext.span())) ==
          to_vector(results[i].secret.span()));
    salts.insert(to_vector(results[i].ciphertext.span().last(16)));
  }
  CHECK(salts.size() == keys.size());
}

TEMPLATE_TEST_CASE("a change to u, v or the salt gives HQC's rejection secret", "[kem][hqc]", Hqc1,
                   Hqc1V50s) {
  SeededRng rng;
  const auto keys = TestType::generate(rng);
  const ByteVector key = to_vector(keys.secret_key.to_bytes());
  const ByteVector hash_prefix =
      hash_with_botan("SHA-3(256)", to_vector(keys.public_key.to_bytes()) + ByteVector{1}) +
      to_vector(keys.secret_key.sigma());
  const auto valid_ciphertext = TestType::encapsulate(keys.public_key, rng).ciphertext;
  const std::size_t v_offset = Poly<typename TestType::Params>::byte_size;
  const std::size_t salt_offset = TestType::ciphertext_size - 16;
  for (const std::size_t byte :
       {std::size_t{0}, v_offset - 1, v_offset, salt_offset - 1, salt_offset, salt_offset + 15}) {
    ByteVector ciphertext = to_vector(valid_ciphertext.span());
    ciphertext[byte] ^= 1;
    on_each_target([&] {
      CHECK(decaps_from_bytes<TestType>(key, ciphertext) ==
            hash_with_botan("SHA-3(256)", hash_prefix + ciphertext + ByteVector{3}));
    });
  }
}

TEST_CASE("HQC rejects malformed keys, and implicitly rejects a padding bit in u", "[kem][hqc]") {
  using Kem = Hqc1V50s;
  STATIC_REQUIRE(Kem::name == "HQC-1 v5.0s");
  STATIC_REQUIRE(Hqc1::name == "HQC-1 v5.1");
  SeededRng rng;
  const auto [pk, sk] = Kem::generate(rng);
  const ByteVector key = to_vector(sk.to_bytes());
  ByteVector bytes = to_vector(pk.to_bytes());
  CHECK(Kem::PublicKey::from_bytes(bytes) == pk);
  const ByteVector digest = hash_with_botan("SHA-3(256)", bytes + ByteVector{1});
  bytes.back() |= 0x20;
  CHECK_THROWS_WITH(Kem::PublicKey::from_bytes(bytes),
                    contains_substring("HQC-1 public key: a padding bit"));

  for (const std::size_t i : {0U, 32U, 2241U, 2273U, 2320U}) {  // One byte of each part.
    bytes = key;
    bytes[i] ^= 1;
    CHECK_THROWS_WITH(Kem::SecretKey::from_bytes(bytes),
                      contains_substring("bytes do not match the seed"));
  }

  ByteVector ciphertext = to_vector(Kem::encapsulate(pk, rng).ciphertext.to_bytes());
  ciphertext[2208] |= 0x20;
  CHECK(decaps_from_bytes<Kem>(key, ciphertext) ==
        hash_with_botan("SHA-3(256)", digest + to_vector(sk.sigma()) + ciphertext + ByteVector{3}));
}
