#pragma once

// Reference models of the steps that docs/schemes.md specifies: unoptimised, and on Botan's hashes.

#include <algorithm>
#include <string>
#include <vector>

#include "support/kem_contract.hpp"
#include "support/model.hpp"

namespace model {

using testing::ByteVector;
using testing::operator+;

inline ByteVector copy_range(const ByteVector& bytes, std::size_t offset, std::size_t size) {
  return testing::to_vector(std::span(bytes).subspan(offset, size));
}

inline Bits decode(const ByteVector& bytes, std::size_t r) {
  Bits bits(r);
  for (std::size_t i = 0; i < r; ++i) bits[i] = (bytes[i / 8] >> (i % 8)) & 1;
  return bits;
}

inline Bits add(Bits a, const Bits& b) {
  add_rotated(a, b, 0);
  return a;
}

inline Bits multiply(const Bits& a, const Bits& b) { return multiply_sparse(to_positions(a), b); }

inline ByteVector hash_sha3(int bits, const ByteVector& message) {
  return copy_range(testing::hash_with_botan("SHA-3(" + std::to_string(bits) + ")", message), 0,
                    32);
}

/// G(1, G(part), G(part), ...).
inline ByteVector hash_transcript(const std::vector<Bits>& parts) {
  ByteVector input{1};
  for (const Bits& bits : parts) input = input + hash_sha3(256, encode(bits));
  return hash_sha3(256, input);
}

/// SHAKE256 of a seed, and the samplers that read it.
class ShakeSampler {
 public:
  explicit ShakeSampler(const ByteVector& seed)
      : bytes_(testing::hash_with_botan("SHAKE-256(16384)", seed)) {}

  ByteVector read(std::size_t size) { return copy_range(bytes_, (offset_ += size) - size, size); }
  Bits sample_uniform(std::size_t r) { return decode(read((r + 7) / 8), r); }

  /// BIKE's sampler.
  Bits sample_sparse(std::size_t range, std::size_t weight) {
    Bits bits(range);
    for (std::size_t i = weight; i-- > 0;) {
      const Bits word_bits = sample_uniform(32);
      std::uint64_t word = 0;
      for (const std::uint32_t bit : to_positions(word_bits)) word |= std::uint64_t{1} << bit;
      const std::size_t position = i + ((word * (range - i)) >> 32);
      bits[bits[position] != 0 ? i : position] = 1;
    }
    return bits;
  }

  template <class P>
  std::vector<Bits> sample_key() {
    std::vector<Bits> blocks(qcmdpc::blocks_of<P>);
    for (Bits& block : blocks) block = sample_sparse(P::r, qcmdpc::block_weight_of<P>);
    return blocks;
  }

  template <class P>
  std::vector<Bits> sample_error(std::size_t weight = P::t) {
    const Bits error_bits = sample_sparse(qcmdpc::blocks_of<P> * P::r, weight);
    std::vector<Bits> blocks;
    for (std::size_t i = 0; i < error_bits.size(); i += P::r) {
      blocks.push_back(copy_range(error_bits, i, P::r));
    }
    return blocks;
  }

 private:
  ByteVector bytes_;
  std::size_t offset_ = 0;
};

inline ByteVector encode(const std::vector<Bits>& blocks) {
  ByteVector bytes;
  for (const Bits& block : blocks) bytes = bytes + encode(block);
  return bytes;
}

/// The seeds and the serialized outputs of one keygen and encaps by the library.
template <qcmdpc::Kem Kem>
struct ExchangeBytes {
  explicit ExchangeBytes(testing::SeededRng& rng)
      : key_seed(rng.next_bytes(32)), sigma(rng.next_bytes(32)), seed(rng.next_bytes(32)) {
    const auto keys = Kem::generate_from_seed(Kem::KeySeed::from_bytes(key_seed + sigma));
    const auto encapsulation =
        Kem::encapsulate_from_seed(keys.public_key, Kem::EncapsulationSeed::from_bytes(seed));
    pk = testing::to_vector(keys.public_key.to_bytes());
    sk = testing::to_vector(keys.secret_key.to_bytes());
    ct = testing::to_vector(encapsulation.ciphertext.to_bytes());
    secret = testing::to_vector(encapsulation.secret.to_bytes());
  }

  ByteVector key_seed, sigma, seed, pk, sk, ct, secret;
};

}  // namespace model
