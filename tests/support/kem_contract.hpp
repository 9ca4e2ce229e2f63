#pragma once

// The KEM contract: the checks that every KEM must pass.

#include <set>
#include <type_traits>

#include "qcmdpc/kem/kem.hpp"
#include "support/testing.hpp"

namespace testing {

/// Parses `secret_key` and `ciphertext`, and decapsulates. The key is parsed on every call, because
/// a single-use key is consumed by decaps.
template <qcmdpc::Kem Kem>
ByteVector decaps_from_bytes(const ByteVector& secret_key, const ByteVector& ciphertext) {
  return to_vector(Kem::decapsulate(Kem::SecretKey::from_bytes(secret_key),
                                    Kem::Ciphertext::from_bytes(ciphertext))
                       .to_bytes());
}

/// Runs `count` seeded rounds of keygen, encaps and decaps through the byte encodings, and returns
/// a digest of all outputs, including the rejection secrets of modified ciphertexts.
template <qcmdpc::Kem Kem>
std::string compute_exchange_digest(int count) {
  SeededRng rng;
  std::string transcript;
  for (int i = 0; i < count; ++i) {
    const auto [pk, sk] = Kem::generate(rng);
    const auto [ct, secret] = Kem::encapsulate(Kem::PublicKey::from_bytes(pk.to_bytes()), rng);
    const ByteVector key = to_vector(sk.to_bytes());
    ByteVector ciphertext = to_vector(ct.to_bytes());
    REQUIRE(decaps_from_bytes<Kem>(key, ciphertext) == to_vector(secret.to_bytes()));
    ciphertext[rng.next_below(ciphertext.size())] ^= 4;
    transcript += to_hex(pk.to_bytes()) + to_hex(key) + to_hex(ciphertext) +
                  to_hex(secret.to_bytes()) + to_hex(decaps_from_bytes<Kem>(key, ciphertext));
  }
  return compute_sha256_hex(transcript);
}

template <class T>
void check_encoding(const T& value, std::size_t size) {
  ByteVector bytes = to_vector(value.to_bytes());
  REQUIRE(bytes.size() == size);
  CHECK(to_vector(T::from_bytes(bytes).to_bytes()) == bytes);
  for (const std::size_t wrong_size : {size + 1, size - 1, std::size_t{0}}) {
    bytes.resize(wrong_size);
    CHECK_THROWS_AS(T::from_bytes(bytes), qcmdpc::Error);
    CHECK_THROWS_WITH(T::from_bytes(bytes),
                      contains_substring(std::to_string(wrong_size) + " bytes, expected " +
                                         std::to_string(size)));
  }
}

/// Each modified ciphertext must decapsulate without an error, to a deterministic secret that
/// differs from all others. IND-CCA security relies on this implicit rejection.
template <qcmdpc::Kem Kem>
void check_implicit_rejection(const ByteVector& key, const ByteVector& valid_ciphertext) {
  std::set<ByteVector> secrets{decaps_from_bytes<Kem>(key, valid_ciphertext)};
  std::set<ByteVector> modified_ciphertexts{ByteVector(valid_ciphertext.size()),
                                            ByteVector(valid_ciphertext.size(), 0xFF)};
  for (const std::size_t byte :
       {std::size_t{0}, valid_ciphertext.size() / 2,
        std::max<std::size_t>(valid_ciphertext.size(), 33) - 33, valid_ciphertext.size() - 1}) {
    for (const int bit : {0x01, 0x80}) {
      ByteVector modified = valid_ciphertext;
      modified[byte] ^= static_cast<std::uint8_t>(bit);
      modified_ciphertexts.insert(modified);
    }
  }
  for (const ByteVector& ciphertext : modified_ciphertexts) {
    const ByteVector secret = decaps_from_bytes<Kem>(key, ciphertext);
    CHECK(secret == decaps_from_bytes<Kem>(key, ciphertext));
    CHECK(secrets.insert(secret).second);
  }
}

template <qcmdpc::Kem Kem>
void check_batches(std::size_t count) {
  SeededRng single_rng;
  SeededRng batch_rng;
  const auto key_pairs = Kem::generate_batch(count, batch_rng);
  REQUIRE(key_pairs.size() == count);
  std::vector<typename Kem::PublicKey> keys;
  for (const auto& [pk, sk] : key_pairs) {
    const auto single = Kem::generate(single_rng);
    REQUIRE(to_hex(pk.to_bytes()) == to_hex(single.public_key.to_bytes()));
    REQUIRE(to_hex(sk.to_bytes()) == to_hex(single.secret_key.to_bytes()));
    keys.push_back(Kem::PublicKey::from_bytes(pk.to_bytes()));
  }
  if (count != 0) {
    // A repeated key, and a generated one, which may have cached more than the parsed keys have.
    keys.push_back(keys.back());
    keys.push_back(key_pairs.front().public_key);
  }
  const auto results = Kem::encapsulate_batch(keys, batch_rng);
  REQUIRE(results.size() == keys.size());
  for (std::size_t i = 0; i < keys.size(); ++i) {
    const auto single =
        Kem::encapsulate(Kem::PublicKey::from_bytes(keys[i].to_bytes()), single_rng);
    REQUIRE(results[i].ciphertext == single.ciphertext);
    REQUIRE(results[i].secret == single.secret);
  }
}

template <qcmdpc::Kem Kem>
void check_key_reuse() {
  auto [pk, sk] = Kem::generate();
  const auto [ct, secret] = Kem::encapsulate(pk);
  STATIC_REQUIRE(std::is_copy_constructible_v<typename Kem::SecretKey> == Kem::reusable_keys);
  // NOLINTBEGIN(bugprone-use-after-move, performance-move-const-arg)
  auto moved = std::move(sk);
  CHECK(Kem::decapsulate(std::move(moved), ct) == secret);
  if constexpr (Kem::reusable_keys) {
    CHECK(Kem::decapsulate(moved, ct) == secret);
  } else {
    CHECK_THROWS_WITH(Kem::decapsulate(std::move(moved), ct), contains_substring("already used"));
    CHECK_THROWS_WITH(Kem::decapsulate(std::move(sk), ct), contains_substring("already used"));
    CHECK_THROWS_AS(moved.to_bytes(), qcmdpc::Error);
  }
  // NOLINTEND(bugprone-use-after-move, performance-move-const-arg)
}

template <qcmdpc::Kem Kem>
void check_kem_contract() {
  INFO(std::string(Kem::name));
  const std::string digest = compute_exchange_digest<Kem>(3);
  on_each_target([&] { CHECK(compute_exchange_digest<Kem>(3) == digest); });

  SeededRng rng;
  const auto [pk, sk] = Kem::generate(rng);
  const auto [ct, secret] = Kem::encapsulate(pk, rng);
  check_encoding(pk, Kem::public_key_size);
  check_encoding(sk, Kem::secret_key_size);
  check_encoding(ct, Kem::ciphertext_size);
  check_encoding(secret, Kem::shared_secret_size);
  check_implicit_rejection<Kem>(to_vector(sk.to_bytes()), to_vector(ct.to_bytes()));
  check_key_reuse<Kem>();
  for (const std::size_t count : {0U, 1U, 2U, 9U}) check_batches<Kem>(count);
}

}  // namespace testing
