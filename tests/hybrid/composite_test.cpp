#include "qcmdpc/hybrid/composite.hpp"

#include "hybrid/bytes.hpp"
#include "qcmdpc/hybrid/rsa.hpp"
#include "qcmdpc/hybrid/x25519.hpp"
#include "support/kem_contract.hpp"
#include "support/subjects.hpp"

using namespace qcmdpc;
using namespace testing;

namespace {

/// The five u-coordinates of low order, and then p and p + 1, which are non-canonical encodings of
/// the first two.
const std::array<std::string, 7> low_order_points{
    std::string(64, '0'),
    "01" + std::string(62, '0'),
    "EC" + std::string(60, 'F') + "7F",
    "E0EB7A7C3B41B8AE1656E3FAF19FC46ADA098DEB9C32B1FD866205165F49B800",
    "5F9C95BCA3508C24B1D0B1559C83EF5B04445CC4581C8E86D8224EDDD09F1157",
    "ED" + std::string(60, 'F') + "7F",
    "EE" + std::string(60, 'F') + "7F"};

}  // namespace

TEST_CASE("composites and X25519 satisfy the KEM contract", "[hybrid][composite]") {
  check_kem_contract<X25519>();
  check_kem_contract<Composite<QcBits<Small>, X25519>>();
  check_kem_contract<Composite<X25519, Composite<X25519, X25519>>>();
}

TEST_CASE("a composite names both parts, and is reusable only if both are", "[hybrid][composite]") {
  using Pair = Composite<X25519, X25519>;
  STATIC_REQUIRE(Composite<BikeL3, X25519>::name == "BIKE-L3 v5.1 + X25519 v1");
  STATIC_REQUIRE(Composite<Hqc1, RsaVartime<3072>>::name == "HQC-1 v5.1 + RSA-3072 v1");
  STATIC_REQUIRE(Composite<Pair, X25519>::name != Composite<X25519, Pair>::name);
  STATIC_REQUIRE(Composite<BikeL3, X25519>::reusable_keys);
  STATIC_REQUIRE_FALSE(Composite<QcBits<Small>, X25519>::reusable_keys);
  STATIC_REQUIRE_FALSE(Composite<X25519, QcBits<Small>>::reusable_keys);
}

TEST_CASE("a composite's secret is the hash of both names, keys, secrets and ciphertexts",
          "[hybrid][composite]") {
  using A = QcBits<Small>;
  using K = Composite<A, X25519>;
  SeededRng composite_rng, component_rng;
  const auto keys = K::generate(composite_rng);
  const auto encapsulation = K::encapsulate(keys.public_key, composite_rng);
  const auto a = A::generate(component_rng).public_key;
  const auto b = X25519::generate(component_rng).public_key;
  const auto encapsulation_a = A::encapsulate(a, component_rng);
  const auto encapsulation_b = X25519::encapsulate(b, component_rng);

  const ByteVector public_key = serialize(a) + serialize(b);
  const ByteVector ciphertext =
      serialize(encapsulation_a.ciphertext) + serialize(encapsulation_b.ciphertext);
  const ByteVector binding =
      hash_with_botan("SHA-3(256)", text_to_bytes("qcmdpc composite 1 keys") +
                                        text_to_bytes(K::name) + ByteVector(1) + public_key);
  CHECK(serialize(keys.public_key) == public_key);
  CHECK(serialize(encapsulation.ciphertext) == ciphertext);
  CHECK(serialize(encapsulation.secret) ==
        hash_with_botan("SHA-3(256)", text_to_bytes("qcmdpc composite 1 secret") + binding +
                                          serialize(encapsulation_a.secret) +
                                          serialize(encapsulation_b.secret) + ciphertext));

  ByteVector corrupted = serialize(keys.secret_key);
  corrupted.back() ^= 1;
  CHECK_THROWS_WITH(K::SecretKey::from_bytes(corrupted),
                    contains_substring("do not match the digest"));
}

TEST_CASE("X25519 hashes the shared point of RFC 7748", "[hybrid][x25519]") {
  const auto alice_secret =
      from_hex("77076d0a7318a57d3c16c17251b26645df4c2f87ebc0992ab177fba51db92c2a");
  const auto bob_secret =
      from_hex("5dab087e624a8a4b79e17f8b83800ee66f3bb1292618b6fd1c2f8b27ff88e0eb");
  const auto alice_public =
      from_hex("8520f0098930a754748b7ddcb43ef75a0dbf3a0d26381af4eba4a98eaa9b4e6a");
  const auto bob_public =
      from_hex("de9edb7d7b7dc1b4d35b61c2ece435373f8343c85b78674dadfc7e146f882b4f");
  const auto shared = from_hex("4a5d9d5ba4ce2de1728e3bf480350f25e07e21c947d19e3376f09b3c1e161742");
  const auto keys = X25519::generate_from_seed(X25519::KeySeed::from_bytes(alice_secret));
  const auto encapsulation = X25519::encapsulate_from_seed(
      keys.public_key, X25519::EncapsulationSeed::from_bytes(bob_secret));
  CHECK(serialize(keys.public_key) == alice_public);
  CHECK(serialize(encapsulation.ciphertext) == bob_public);
  CHECK(serialize(encapsulation.secret) ==
        hash_with_botan("SHA-3(256)",
                        text_to_bytes("X25519 v1\1") + shared + bob_public + alice_public));
}

TEST_CASE("a low-order point is an invalid public key, and is implicitly rejected as a ciphertext",
          "[hybrid][x25519]") {
  SeededRng rng;
  const auto keys = X25519::generate(rng);
  for (std::size_t i = 0; i < low_order_points.size(); ++i) {
    const ByteVector point = from_hex(low_order_points[i]);
    CHECK_THROWS_WITH(X25519::PublicKey::from_bytes(point),
                      contains_substring(i < 5 ? "low order" : "not below"));
    CHECK(decaps_from_bytes<X25519>(serialize(keys.secret_key), point) ==
          hash_with_botan("SHA-3(256)", text_to_bytes("X25519 v1") + ByteVector(1) +
                                            serialize(keys.secret_key) + point +
                                            serialize(keys.public_key)));
  }
  ByteVector top_bit = serialize(keys.public_key);
  top_bit.back() ^= 0x80;
  CHECK_THROWS_WITH(X25519::PublicKey::from_bytes(top_bit), contains_substring("not below"));
}

// The whole contract would generate about fifty RSA keys, so this runs its checks on one key.
TEST_CASE("RSA satisfies the KEM contract, alone and in a composite", "[hybrid][rsa]") {
  using R = RsaVartime<2048>;
  using K = Composite<X25519, R>;
  SeededRng rng;
  const auto [pk, sk] = K::generate(rng);
  const auto [ct, secret] = K::encapsulate(K::PublicKey::from_bytes(pk.to_bytes()), rng);
  CHECK(K::decapsulate(sk, ct) == secret);
  CHECK(compute_sha256_hex(
            to_hex(serialize(pk) + serialize(sk) + serialize(ct) + serialize(secret))) ==
        "cc40d2c1bc63e25b452290517e2cd843ec8e2853d07976807886660ba0b38c66");
  check_encoding(pk, K::public_key_size);
  check_encoding(sk, K::secret_key_size);
  check_implicit_rejection<K>(serialize(sk), serialize(ct));

  const ByteVector key = to_vector(sk.to_bytes().span().subspan(32, R::secret_key_size));
  const ByteVector modulus = serialize(pk.second());
  const ByteVector sigma(key.end() - 32, key.end());
  for (const ByteVector& invalid_ciphertext :
       {ByteVector(256), ByteVector(256, 1), modulus, ByteVector(256, 0xFF)}) {
    CHECK(decaps_from_bytes<R>(key, invalid_ciphertext) ==
          hash_with_botan("SHA-3(256)", text_to_bytes("RSA-2048 v1") + sigma + invalid_ciphertext));
  }
  for (const std::size_t byte : {0U, 60U, 127U, 255U}) {
    ByteVector corrupted = key;
    corrupted[byte] ^= byte == 0 ? 0x40 : 1;
    CHECK_THROWS_WITH(R::SecretKey::from_bytes(corrupted),
                      contains_substring("p and q must be distinct primes"));
  }
  CHECK_THROWS_WITH(R::PublicKey::from_bytes(ByteVector(256, 0xFE)),
                    contains_substring("odd number"));
  CHECK_THROWS_WITH(R::PublicKey::from_bytes(ByteVector(256, 0x7F)),
                    contains_substring("2048 bits"));
}
