#include "qcmdpc/kem/bike.hpp"

#include "support/allocations.hpp"
#include "support/kem_contract.hpp"
#include "support/known_answers.hpp"

using namespace qcmdpc;
using namespace testing;

namespace {

template <class Kem>
struct FirstKatRecord {
  NistDrbg rng{generate_kat_seeds()[0]};
  typename Kem::KeyPair keys = Kem::generate(rng);
  typename Kem::Encapsulation encapsulation = Kem::encapsulate(keys.public_key, rng);

  std::string decaps_modified(std::size_t byte, std::uint8_t mask) const {
    auto ciphertext = encapsulation.ciphertext;
    ciphertext.span()[byte] ^= mask;
    return to_hex(Kem::decapsulate(keys.secret_key, ciphertext).to_bytes());
  }

  /// The syndrome of the weight-`T` error that is sampled from a seed of 32 zero bytes.
  template <std::size_t T>
  auto compute_syndrome() const {
    using P = typename Kem::Params;
    const auto stream = hash<4 * T>(shake256(4 * T), Bytes<32>());
    return multiply_by_h0(
        keys.public_key.encrypt(sample_support<2 * P::r, T>(stream).template to_blocks<P>()));
  }

  auto multiply_by_h0(const Poly<typename Kem::Params>& a) const {
    return keys.secret_key.blocks()[0] * a;
  }
};

/// Records each step as "syndrome weight/threshold/flip count".
template <class P>
struct TracingEngine : ConstantTimeEngine<P> {
  using Base = ConstantTimeEngine<P>;
  using Base::Base;

  auto at_least(std::uint32_t threshold, auto... lower) {
    trace += std::to_string(this->syndrome_weight()) + "/" + std::to_string(threshold) + "/";
    return Base::at_least(threshold, lower...);
  }
  void flip(const typename Base::Positions& set) {
    const auto before = this->error();
    Base::flip(set);
    const auto after = this->error();
    trace +=
        std::to_string((before[0] + after[0]).weight() + (before[1] + after[1]).weight()) + " ";
  }

  std::string trace;
};

template <class Kem, std::size_t T>
void check_failing_decode(std::uint32_t syndrome_weight, std::uint32_t weight,
                          const std::string& digest) {
  using P = typename Kem::Params;
  const FirstKatRecord<Kem> record;
  on_each_target([&] {
    ConstantTimeEngine<P> engine(record.keys.secret_key.decoding_key(),
                                 record.template compute_syndrome<T>());
    rule_for<rules::Bgf, P>().decode(engine);
    const auto error = engine.error();
    CHECK(engine.syndrome_weight() == syndrome_weight);
    CHECK(error[0].weight() + error[1].weight() == weight);
    CHECK(to_hex(hash_with_botan("SHA-256", to_bytes(error))).substr(0, 16) == digest);
  });
}

}  // namespace

TEMPLATE_TEST_CASE("BIKE satisfies the KEM contract", "[kem][bike]", BikeL1, BikeL3, BikeL5) {
  check_kem_contract<TestType>();
  check_allocations<TestType>();
}

// The digests are those of the files that awslabs/bike-kem publishes.
TEST_CASE("BIKE regenerates the official known-answer files", "[kem][bike][vectors]") {
  on_each_target([] {
    const std::string level_1 = "b87120db2b3d9a5e03633d92e2a3e59a7a9ea51ff71342a85d4be02a5e057f93";
    CHECK(compute_kat_digest<BikeL1>("BIKE") == level_1);
    CHECK(compute_kat_digest<Bike<params::Bike<1>, rules::Bgf>>("BIKE") == level_1);
    CHECK(compute_kat_digest<BikeL3>("BIKE") ==
          "5595ca0cf2d56125ea22ad2ce2c90e72dddb4c32af63f2ba6887b75a47a71028");
    CHECK(compute_kat_digest<BikeL5>("BIKE") ==
          "8c3a6e9fae8134c8ffed9d5c06f6dbe24ee16d3b28f467dc907a251d0d13b386");
  });
}

TEST_CASE("BIKE's decoders take the known steps", "[kem][bike][decoder]") {
  using P = params::Bike<1>;
  const FirstKatRecord<BikeL1> record;
  const auto trace_decoding = [&](const auto& rule, const Poly<P>& syndrome) {
    TracingEngine<P> engine(record.keys.secret_key.decoding_key(), syndrome);
    rule.decode(engine);
    return engine.trace;
  };
  const auto bgf = rule_for<rules::Bgf, P>();
  const auto valid_syndrome = record.multiply_by_h0(
      Poly<P>::from_bytes(record.encapsulation.ciphertext.span().first(1541)));
  on_each_target([&] {
    CHECK(trace_decoding(bgf, valid_syndrome) ==
          "4804/47/21 4281/37/0 4281/37/43 3306/36/72 0/36/0 0/36/0 0/36/0 ");
    CHECK(trace_decoding(bgf, record.compute_syndrome<107>()) ==
          "4475/44/89 1374/37/2 1270/37/15 351/36/5 0/36/0 0/36/0 0/36/0 ");
    CHECK(trace_decoding(bgf, record.compute_syndrome<155>()) ==
          "5199/49/7 5004/37/0 5004/37/22 4572/45/25 4023/41/73 1800/36/32 0/36/0 ");
    CHECK(trace_decoding(bgf, record.compute_syndrome<165>()) ==
          "5217/49/4 5109/37/0 5109/37/23 4670/46/3 4595/45/8 4439/44/12 4227/43/22 ");
    CHECK(trace_decoding(rule_for<rules::BikeFlip, P>(), valid_syndrome) ==
          "4804/45/49 3649/43/74 717/41/11 0/39/0 0/39/0 0/39/0 0/39/0 ");
  });
}

TEST_CASE("BGF fails with the same estimate as liboqs", "[kem][bike][decoder]") {
  check_failing_decode<BikeL1, 165>(3801, 72, "2C02A9F3E1EB2C33");
  check_failing_decode<BikeL3, 230>(9369, 37, "1306806F88A9DAA6");
  check_failing_decode<BikeL5, 310>(4471, 273, "DE82D13B88749BF7");
}

TEST_CASE("a modified BIKE ciphertext gives the known rejection secret", "[kem][bike]") {
  on_each_target([] {
    CHECK(FirstKatRecord<BikeL1>().decaps_modified(1572, 0x01) ==
          "5099762A67337B0CB51A66C56EE7C3A601566258F6E470B174EA7E7E841CBEE0");
    CHECK(FirstKatRecord<BikeL3>().decaps_modified(3114, 0x01) ==
          "90BBF03CC89BC609C47A2B32CF1ECB99624410B67FFCFEEF4774422BB75A5C8F");
    CHECK(FirstKatRecord<BikeL5>().decaps_modified(5153, 0x01) ==
          "A0ADA55D223B20760F42C5310D162D1D3651C0E78BF1573A67331C8AFD1882DB");
    CHECK(FirstKatRecord<BikeL1>().decaps_modified(1540, 0x80) ==
          "5642526BA075E935FED494260C3AB88090BE1908A5AFF581C3AFE18393B54CDF");
  });
}

TEST_CASE("a BIKE error of the wrong weight is rejected, though it decodes", "[kem][bike]") {
  using P = BikeL1::Params;
  const FirstKatRecord<BikeL1> record;
  const auto sha3_384 = [](const ByteVector& bytes) {
    return to_vector(ByteView(hash_with_botan("SHA-3(384)", bytes)).first(32));
  };
  const ByteVector m(32, 7);
  const ByteVector key = to_vector(record.keys.secret_key.to_bytes());
  const auto valid_error = sample_error<P>(hash<4 * P::t>(shake256(4 * P::t), m));
  std::size_t word_index = 0;
  while (valid_error[0].words()[word_index] == 0) ++word_index;
  const std::uint64_t word = valid_error[0].words()[word_index];
  // The error as it is, with one bit fewer, and with one bit more.
  for (const std::uint64_t modified : {word, word & (word - 1), word | (word + 1)}) {
    auto error = valid_error;
    error[0].words()[word_index] = modified;
    ByteVector c1 = sha3_384(to_vector(to_bytes(error)));
    for (std::size_t i = 0; i < c1.size(); ++i) c1[i] ^= m[i];
    const ByteVector ct = to_vector(record.keys.public_key.encrypt(error).bytes()) + c1;
    const ByteVector hash_prefix = modified == word ? m : to_vector(record.keys.secret_key.sigma());
    on_each_target(
        [&] { CHECK(decaps_from_bytes<BikeL1>(key, ct) == sha3_384(hash_prefix + ct)); });
  }
}

TEST_CASE("a malformed BIKE key is rejected with the cause", "[kem][bike]") {
  const FirstKatRecord<BikeL1> record;
  ByteVector pk = to_vector(record.keys.public_key.to_bytes());
  pk.back() |= 0x08;
  CHECK_THROWS_WITH(BikeL1::PublicKey::from_bytes(pk),
                    contains_substring("BIKE-L1 public key: a padding bit"));
  pk.pop_back();
  CHECK_THROWS_WITH(BikeL1::PublicKey::from_bytes(pk),
                    "BIKE-L1 public key: 1540 bytes, expected 1541");

  const ByteVector sk = to_vector(record.keys.secret_key.to_bytes());
  const auto parse_modified = [&](std::size_t byte, std::uint8_t mask) {
    ByteVector modified = sk;
    modified[byte] ^= mask;
    return BikeL1::SecretKey::from_bytes(modified);
  };
  for (const std::size_t list_offset : {0U, 284U}) {
    CHECK_THROWS_WITH(parse_modified(list_offset + 3, 0x80),
                      contains_substring("secret key: a position is out of range"));
    CHECK_THROWS_WITH(parse_modified(list_offset, 0x01),
                      contains_substring("does not match its position list"));
    ByteVector repeated = sk;
    std::copy_n(&sk[list_offset + 280], 4, &repeated[list_offset]);
    CHECK_THROWS_WITH(BikeL1::SecretKey::from_bytes(repeated),
                      contains_substring("a position is repeated"));
  }
  for (const std::size_t block_offset : {568U, 2109U, 3650U}) {
    CHECK_THROWS_WITH(parse_modified(block_offset + 100, 0x10),
                      contains_substring("does not match"));
    CHECK_THROWS_WITH(parse_modified(block_offset + 1540, 0x80),
                      contains_substring("secret key: a padding bit"));
  }

  // Any sigma is valid, and only rejection depends on it.
  const auto other_sigma = parse_modified(5222, 0x01);
  CHECK(BikeL1::decapsulate(other_sigma, record.encapsulation.ciphertext) ==
        record.encapsulation.secret);
  CHECK(BikeL1::decapsulate(other_sigma, {}) != BikeL1::decapsulate(record.keys.secret_key, {}));
}

TEST_CASE("a BIKE key is loaded from its seed", "[kem][bike]") {
  const auto seed = BikeL1::KeySeed::from_bytes(NistDrbg(generate_kat_seeds()[0]).next_bytes(64));
  CHECK(BikeL1::generate_from_seed(seed).secret_key.to_bytes() ==
        FirstKatRecord<BikeL1>().keys.secret_key.to_bytes());
}

TEST_CASE("BIKE batches of any size equal single calls", "[kem][bike]") {
  on_each_target([] { check_batches<BikeL1>(17); });
  check_batches<BikeL1>(257);
  const std::vector keys{BikeL1::generate().public_key};
  CHECK_THROWS_WITH(BikeL1::encapsulate_batch_from_seeds(keys, {}),
                    contains_substring("1 keys, but 0 seeds"));
}

#ifdef QCMDPC_HAVE_LIBOQS
#include "support/liboqs.hpp"

TEMPLATE_TEST_CASE("exchange with liboqs", "[kem][bike][liboqs]", BikeL1, BikeL3, BikeL5) {
  using Kem = TestType;
  const Liboqs liboqs(Kem::Params::name);
  SeededRng rng;
  on_each_target([&] {
    for (int i = 0; i < 10; ++i) {
      // liboqs generates the keys in even rounds, and qcmdpc in odd rounds. Each parses the
      // other's.
      auto [pk, sk] = liboqs.generate();
      if (i % 2 != 0) {
        const auto our_keys = Kem::generate();
        pk = to_vector(our_keys.public_key.to_bytes());
        sk = to_vector(our_keys.secret_key.to_bytes());
      }
      const auto [liboqs_ciphertext, liboqs_secret] = liboqs.encapsulate(pk);
      REQUIRE(decaps_from_bytes<Kem>(sk, liboqs_ciphertext) == liboqs_secret);

      const auto [ciphertext, secret] = Kem::encapsulate(Kem::PublicKey::from_bytes(pk));
      ByteVector ct = to_vector(ciphertext.to_bytes());
      REQUIRE(liboqs.decapsulate(sk, ct) == to_vector(secret.to_bytes()));

      ct[i < 4 ? ct.size() - 1 - rng.next_below(33) : rng.next_below(ct.size())] ^= 0x80;
      REQUIRE(liboqs.decapsulate(sk, ct) == decaps_from_bytes<Kem>(sk, ct));
      REQUIRE(decaps_from_bytes<Kem>(sk, ct) != to_vector(secret.to_bytes()));
    }
  });
}
#endif
