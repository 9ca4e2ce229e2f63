#pragma once

// Batch versions of the algorithms in kem/hqc.hpp, with the same numbers for the steps. They
// compute each hash for a group of keys in parallel, and give the same bytes as single calls.

#include <algorithm>
#include <array>
#include <cstddef>
#include <span>
#include <vector>

#include "qcmdpc/kem/detail/parallel_hashes.hpp"
#include "qcmdpc/kem/kem.hpp"

namespace qcmdpc {
inline namespace QCMDPC_ABI {
namespace detail {

template <class Scheme>
class HqcBatch {
  using Traits = typename Scheme::Traits;
  using PublicKey = typename Scheme::PublicKey;
  using KeyPair = typename Scheme::KeyPair;
  using KeySeed = KeySeedOf<Traits>;
  using Seed = EncapsulationSeedOf<Traits>;
  using Result = EncapsulationOf<Traits>;

 public:
  [[nodiscard]] static std::vector<KeyPair> keygen(std::span<const KeySeed> seeds) {
    std::vector<KeyPair> pairs;
    pairs.reserve(seeds.size());
    std::vector<KeygenHashes> hashes(std::min(hash_lane_count, seeds.size()));
    for_each_group(seeds.size(), [&](std::size_t first, std::size_t count) {
      keygen_group(seeds.subspan(first, count), hashes, pairs);
    });
    return pairs;
  }

  static void encaps(std::span<const PublicKey> keys, std::span<const Seed> seeds,
                     std::span<Result> results) {
    PublicKey::expand_batch(keys);
    std::vector<EncapsHashes> hashes(std::min(hash_lane_count, keys.size()));
    for_each_group(keys.size(), [&](std::size_t first, std::size_t count) {
      encaps_group(keys.subspan(first, count), seeds.subspan(first, count), hashes,
                   results.subspan(first, count));
    });
  }

 private:
  static constexpr std::size_t k = Scheme::Params::k;

  struct KeygenHashes {
    Bytes<32 + k> pke_and_sigma;
    Bytes<64> dk_and_ek;
    typename Scheme::PolyBytes h{uninitialized};
    typename Scheme::KeyStreamPrefix prefix;
  };

  struct EncapsHashes {
    Bytes<32> key_digest;
    Bytes<64> k_and_theta;
    typename Scheme::Coins coins;
  };

  /// Converts to the result of `make()`, which `emplace_back` then constructs without a copy.
  template <class Make>
  struct DeferredKeyPair {
    Make make;
    operator KeyPair() const { return make(); }  // NOLINT(google-explicit-constructor)
  };

  static ByteView get_xof_domain(std::size_t /*i*/) { return Traits::xof_domain; }

  static void keygen_group(std::span<const KeySeed> seeds, std::span<KeygenHashes> hashes,
                           std::vector<KeyPair>& pairs) {
    const std::size_t count = seeds.size();
    const auto seed_dk = [&](std::size_t i) {
      return hashes[i].dk_and_ek.span().template first<32>();
    };
    const auto seed_ek = [&](std::size_t i) {
      return hashes[i].dk_and_ek.span().template last<32>();
    };
    // 1. (seed_pke, sigma) = XOF(seed_kem).
    hash_group(
        shake256(32 + k), count, [&](std::size_t i) { return hashes[i].pke_and_sigma.span(); },
        [&](std::size_t i) { return seeds[i].span(); },
        get_domain<Traits::Revision::key_domain(k)>);
    // 2. (seed_dk, seed_ek) = I(seed_pke).
    hash_group(
        sha3(512), count, [&](std::size_t i) { return hashes[i].dk_and_ek.span(); },
        [&](std::size_t i) { return hashes[i].pke_and_sigma.span().first(32); }, get_domain<2>);
    for (std::size_t i = 0; i < count; ++i) ct::declassify(seed_ek(i));  // Part of the public key.
    // 3. Expand XOF(seed_ek) and XOF(seed_dk).
    hash_group(
        shake256(Scheme::PolyBytes::size()), count,
        [&](std::size_t i) { return hashes[i].h.span(); }, seed_ek, get_xof_domain);
    hash_group(
        shake256(Scheme::KeyStreamPrefix::size()), count,
        [&](std::size_t i) { return hashes[i].prefix.span(); }, seed_dk, get_xof_domain);

    for (std::size_t i = 0; i < count; ++i) {
      const auto make_secret_key = [&] {
        const auto sigma = hashes[i].pke_and_sigma.span().template last<k>();
        return Scheme::sample_secret_key(
            {.kem = seeds[i].span(), .dk = seed_dk(i), .ek = seed_ek(i), .sigma = sigma},
            hashes[i].h, hashes[i].prefix);
      };
      const auto make_pair = [&] { return Scheme::make_key_pair(make_secret_key); };
      pairs.emplace_back(DeferredKeyPair<decltype(make_pair)>{make_pair});
    }
  }

  static void encaps_group(std::span<const PublicKey> keys, std::span<const Seed> seeds,
                           std::span<EncapsHashes> hashes, std::span<Result> results) {
    const std::size_t count = keys.size();
    // 1. (K, theta) = G(H(ek), m, salt).
    for (std::size_t i = 0; i < count; ++i) hashes[i].key_digest = keys[i].digest();
    hash_group(
        sha3(512), count, [&](std::size_t i) { return hashes[i].k_and_theta.span(); },
        [&](std::size_t i) { return hashes[i].key_digest.span(); },
        [&](std::size_t i) { return seeds[i].span(); }, get_domain<0>);
    hash_group(
        shake256(Scheme::Coins::size()), count,
        [&](std::size_t i) { return hashes[i].coins.span(); },
        [&](std::size_t i) { return hashes[i].k_and_theta.span().last(32); }, get_xof_domain);

    for (std::size_t i = 0; i < count; ++i) {
      std::copy_n(hashes[i].k_and_theta.data(), 32, results[i].secret.span().data());
      Scheme::write_ciphertext(keys[i], seeds[i], hashes[i].coins, results[i].ciphertext);
    }
  }
};

}  // namespace detail
}  // namespace QCMDPC_ABI
}  // namespace qcmdpc
