#pragma once

// Batch versions of the algorithms in kem/bike.hpp. They give the same bytes as single calls.

#include <algorithm>
#include <array>
#include <cstddef>
#include <span>
#include <vector>

#include "qcmdpc/inversion/invert.hpp"
#include "qcmdpc/kem/detail/bike_hashes.hpp"
#include "qcmdpc/kem/detail/mdpc_sizes.hpp"
#include "qcmdpc/kem/detail/parallel_hashes.hpp"
#include "qcmdpc/kem/kem.hpp"
#include "qcmdpc/sampling/fixed_weight.hpp"

namespace qcmdpc {
inline namespace QCMDPC_ABI {
namespace detail {

/// Large enough to amortise the inversion, and small enough for the keys to stay in cache.
inline constexpr std::size_t keys_per_inversion = 128;

/// Appends the key pairs of `seeds` to `pairs`, with one inversion for all of them.
template <class Keygen, class Inv>
void append_key_pairs(std::span<const typename Keygen::KeySeed> seeds,
                      std::vector<typename Keygen::KeyPair>& pairs) {
  using KeyStream = typename Keygen::KeyStream;
  std::vector<typename Keygen::SampledKey> keys;
  std::vector<Poly<typename Keygen::Params>> first_blocks;
  keys.reserve(seeds.size());
  first_blocks.reserve(seeds.size());
  for_each_group(seeds.size(), [&](std::size_t first, std::size_t count) {
    const auto get_seed = [&](std::size_t i) {
      return seeds[first + i].span().template first<32>();
    };
    std::vector<KeyStream> streams(count);
    hash_group(
        shake256(KeyStream::size()), count, [&](std::size_t i) { return streams[i].span(); },
        get_seed);
    for (std::size_t i = 0; i < count; ++i) {
      Bytes<32> block_seed = concatenate(get_seed(i));
      keys.push_back(Keygen::sample_filtered_key(block_seed, streams[i]));
      first_blocks.push_back(keys.back().h[0].to_dense());
    }
  });
  // The batch inversion fails if any block has no inverse. Each key is then generated separately.
  const auto inverses = invert_batch<Inv>(first_blocks);
  for (std::size_t i = 0; i < seeds.size(); ++i) {
    pairs.push_back(inverses ? Keygen::make_key_pair(keys[i], (*inverses)[i], seeds[i])
                             : Keygen::keygen_derand(seeds[i]));
  }
}

/// Returns `Keygen::keygen_derand` of each seed, with one inversion per `keys_per_inversion` keys.
template <class Keygen, class Inv>
[[nodiscard]] std::vector<typename Keygen::KeyPair> keygen_with_batch_inversion(
    std::span<const typename Keygen::KeySeed> seeds) {
  std::vector<typename Keygen::KeyPair> pairs;
  pairs.reserve(seeds.size());
  for (std::size_t first = 0; first < seeds.size(); first += keys_per_inversion) {
    const std::size_t count = std::min(keys_per_inversion, seeds.size() - first);
    append_key_pairs<Keygen, Inv>(seeds.subspan(first, count), pairs);
  }
  return pairs;
}

/// BIKE's encapsulation to at most `hash_lane_count` keys, with each hash computed for all of them
/// in parallel.
template <class Traits, class PublicKey>
void encaps_group(std::span<const PublicKey> keys,
                  std::span<const EncapsulationSeedOf<Traits>> seeds,
                  std::span<EncapsulationOf<Traits>> results) {
  using P = typename Traits::Params;
  constexpr std::size_t poly_size = Poly<P>::byte_size;
  constexpr std::size_t error_size = blocks_of<P> * poly_size;
  constexpr std::size_t stream_size = 4 * P::t;

  std::array<Bytes<stream_size>, hash_lane_count> streams;
  Bytes<hash_lane_count * error_size> errors(uninitialized);
  Inputs<hash_lane_count> m, binding, e, c0, c1;
  Outputs<hash_lane_count> stream_outputs, l, k;
  for (std::size_t i = 0; i < keys.size(); ++i) {
    m[i] = seeds[i].span();
    binding[i] = keys[i].binding();
    stream_outputs[i] = streams[i].span();
    e[i] = errors.span().subspan(i * error_size, error_size);
    c0[i] = results[i].ciphertext.span().first(poly_size);
    c1[i] = l[i] = results[i].ciphertext.span().last(MdpcSizes::message);
    k[i] = results[i].secret.span();
  }

  Sponges<hash_lane_count> h(shake256(stream_size));
  h.absorb(m);
  h.run(binding, stream_outputs);
  for (std::size_t i = 0; i < keys.size(); ++i) {
    const Blocks<P> error = sample_error<P>(streams[i]);
    for (std::size_t block = 0; block < error.size(); ++block) {
      std::copy_n(error[block].bytes().data(), poly_size,
                  &errors[i * error_size + block * poly_size]);
    }
    std::copy_n(keys[i].encrypt(error).bytes().data(), poly_size,
                results[i].ciphertext.span().data());
  }

  BikeHashes<hash_lane_count> hashes;
  hashes.compute_l_and_start_k(e, l, m, c0);
  for (std::size_t i = 0; i < keys.size(); ++i) {
    xor_into(l[i].template first<MdpcSizes::message>(), seeds[i].span());
    ct::declassify(results[i].ciphertext.span());  // The ciphertext is public.
  }
  hashes.finish_k(c1, k);
}

/// Writes `Scheme::encaps_derand` of each key and seed to `results`.
template <class Scheme, class Traits = typename Scheme::Traits>
void encaps_with_parallel_hashes(std::span<const typename Scheme::PublicKey> keys,
                                 std::span<const EncapsulationSeedOf<Traits>> seeds,
                                 std::span<EncapsulationOf<Traits>> results) {
  for_each_group(keys.size(), [&](std::size_t first, std::size_t count) {
    if (count == 1) {  // The single-key path permutes fewer lanes.
      results[first] = Scheme::encaps_derand(keys[first], seeds[first]);
    } else {
      encaps_group<Traits>(keys.subspan(first, count), seeds.subspan(first, count),
                           results.subspan(first, count));
    }
  });
}

}  // namespace detail
}  // namespace QCMDPC_ABI
}  // namespace qcmdpc
