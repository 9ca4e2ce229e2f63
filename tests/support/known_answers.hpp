#pragma once

// NIST's known-answer test (KAT) files, regenerated through the public API.

#include <numeric>
#include <string>

#include "support/testing.hpp"

namespace testing {

/// The seeds of the 100 records.
template <class Drbg = NistDrbg>
std::vector<ByteVector> generate_kat_seeds() {
  ByteVector entropy(48);
  std::iota(entropy.begin(), entropy.end(), 0);
  Drbg seed_drbg(entropy);
  std::vector<ByteVector> seeds(100);
  for (ByteVector& seed : seeds) seed = seed_drbg.next_bytes(48);
  return seeds;
}

/// The SHA-256 of the whole file. Each record is also decapsulated, from its bytes.
template <class Kem, class Drbg = NistDrbg>
std::string compute_kat_digest(const std::string& title) {
  std::string text = "# " + title + "\n\n";
  int count = 0;
  for (const ByteVector& seed : generate_kat_seeds<Drbg>()) {
    Drbg rng(seed);
    const auto [pk, sk] = Kem::generate(rng);
    const auto [ct, ss] = Kem::encapsulate(Kem::PublicKey::from_bytes(pk.to_bytes()), rng);
    REQUIRE(Kem::decapsulate(Kem::SecretKey::from_bytes(sk.to_bytes()), ct) == ss);
    text += "count = " + std::to_string(count++) + "\nseed = " + to_hex(seed) +
            "\npk = " + to_hex(pk.to_bytes()) + "\nsk = " + to_hex(sk.to_bytes()) +
            "\nct = " + to_hex(ct.to_bytes()) + "\nss = " + to_hex(ss.to_bytes()) + "\n\n";
  }
  return compute_sha256_hex(text);
}

}  // namespace testing
