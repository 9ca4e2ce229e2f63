#pragma once

#include <algorithm>
#include <concepts>
#include <cstddef>
#include <optional>
#include <span>
#include <vector>

#include "qcmdpc/decoder/decoder.hpp"
#include "qcmdpc/decoder/rules/bike_flip.hpp"
#include "qcmdpc/inversion/invert.hpp"
#include "qcmdpc/kem/basic_kem.hpp"
#include "qcmdpc/kem/detail/bike_batch.hpp"
#include "qcmdpc/kem/detail/bike_hashes.hpp"
#include "qcmdpc/kem/detail/mdpc_keys.hpp"
#include "qcmdpc/kem/detail/scheme_identity.hpp"
#include "qcmdpc/kem/params/bike.hpp"
#include "qcmdpc/sampling/fixed_weight.hpp"

namespace qcmdpc {
inline namespace QCMDPC_ABI {

namespace detail {

/// Samples the secret blocks as specification v5.1 does.
template <CodeParameters P>
struct BikeKeySampler {
  using Stream = Bytes<4 * P::w + 32>;

  /// `stream` is the start of SHAKE256(`seed`). The 32 bytes after those that the blocks consume
  /// replace `seed`, for the next attempt.
  [[nodiscard]] static SparseBlocks<P> sample_key(Bytes<32>& seed, const Stream& stream) {
    seed = concatenate(stream.span().template last<32>());
    return sample_blocks<P>(stream.span().template first<4 * P::w>());
  }
};

template <CodeParameters P>
struct BikeTraits {
  using Params = CheckedKeys<P>;
  using KeySampler = BikeKeySampler<Params>;
  template <class DecodingKey, bool Reusable>
  using SecretKey = MdpcSecretKey<BikeTraits, DecodingKey, Reusable>;

  static constexpr FixedString label = format_label<P, "BIKE">(format_code_parameters<P>());
  static constexpr FixedString name{label, " v5.1"};
  static constexpr std::size_t key_seed_size = MdpcSizes::key_seed;
  static constexpr std::size_t encapsulation_seed_size = MdpcSizes::message;
  static constexpr std::size_t ciphertext_size = mdpc_sizes<Params>.bike_ciphertext;
  static constexpr std::size_t shared_secret_size = 32;
  /// The number of leading bytes of the public key that H hashes after m.
  static constexpr std::size_t binding_size = 0;
  /// Whether key generation rejects weak keys, with the decoding key's `acceptable()`.
  static constexpr bool filters_keys = false;
  /// Whether decapsulation also requires the decoder to report success.
  static constexpr bool checks_syndrome = false;
};

/// BIKE's KeyGen. QcBits, LEDAcrypt and the trapdoors use it with their own `Traits`.
template <class Traits, class DecodingKey, class Inv, bool Reusable>
  requires Inverter<Inv, typename Traits::Params>
struct BikeKeygen {
  using Params = typename Traits::Params;
  using PublicKey = MdpcPublicKey<Traits>;
  using SecretKey = typename Traits::template SecretKey<DecodingKey, Reusable>;
  using KeyPair = qcmdpc::KeyPair<PublicKey, SecretKey>;
  using KeySeed = KeySeedOf<Traits>;
  using KeyStream = typename Traits::KeySampler::Stream;

  static_assert(!FilteredKey<DecodingKey> || Traits::filters_keys || DeclaresName<Params>,
                "qcmdpc: this engine filters keys, so a seed gives another key than in the scheme "
                "of the same name; use Leda, or declare a `name` in the parameter struct");

  static constexpr int max_attempts = 1000;

  /// The sparse blocks (h0, h1), and the same blocks in the decoder's representation.
  struct SampledKey {
    SparseBlocks<Params> h;
    DecodingKey decoding_key{h};
  };

  /// The first attempt always succeeds if r is a prime with 2 as a primitive root.
  [[nodiscard]] static KeyPair keygen_derand(const KeySeed& seed) {
    Bytes<32> block_seed = concatenate(seed.span().template first<32>());
    for (int attempt = 0; attempt < max_attempts; ++attempt) {
      // 1. Sample the sparse (h0, h1).
      const SampledKey key = sample_filtered_key(block_seed, expand_seed(block_seed));
      // 2. The public key is h = h1 / h0. The secret key is (h0, h1, sigma).
      if (const auto h0_inverse = invert_exactly(key.h[0].to_dense())) {
        return make_key_pair(key, *h0_inverse, seed);
      }
    }
    throw_error({Traits::label, "key generation"}, "h0 had no inverse in ", max_attempts,
                " attempts for r = ", Params::r, ", w = ", Params::w, "; choose another r or w");
  }

  [[nodiscard]] static KeyStream expand_seed(const Bytes<32>& block_seed) {
    return hash<KeyStream::size()>(shake256(KeyStream::size()), block_seed);
  }

  /// Samples a key from `stream`, which is `expand_seed(block_seed)`, and advances `block_seed`.
  ///
  /// If `DecodingKey` has a filter, repeats until a key passes. A rejected key is freed before the
  /// next one is sampled, so that at most one is in memory.
  [[nodiscard]] static SampledKey sample_filtered_key(Bytes<32>& block_seed,
                                                      const KeyStream& stream) {
    using Sampler = typename Traits::KeySampler;
    if constexpr (FilteredKey<DecodingKey>) {
      for (int attempt = 0; attempt < max_attempts; ++attempt) {
        SampledKey key{
            Sampler::sample_key(block_seed, attempt == 0 ? stream : expand_seed(block_seed))};
        // The result may be public, because a rejected key is never used.
        if (key.decoding_key.acceptable().declassify()) return key;
      }
      throw_error({Traits::label, "key generation"}, "no key passed the filter in ", max_attempts,
                  " attempts; choose a lower tau");
    } else {
      return {Sampler::sample_key(block_seed, stream)};
    }
  }

  /// `Inv` may fail on an invertible block, as the shortened inverters do. Resampling would then
  /// make the key depend on the inverter, so the exact inverter confirms each failure.
  [[nodiscard]] static std::optional<Poly<Params>> invert_exactly(const Poly<Params>& block) {
    std::optional<Poly<Params>> inverse = Inv::invert(block);
    if constexpr (!std::same_as<Inv, DefaultInverter>) {
      if (!inverse) inverse = DefaultInverter::invert(block);
    }
    return inverse;
  }

  [[nodiscard]] static KeyPair make_key_pair(const SampledKey& key, const Poly<Params>& h0_inverse,
                                             const KeySeed& seed) {
    const PublicKey h(key.decoding_key, h0_inverse);
    const auto sigma = seed.span().template last<MdpcSizes::sigma>();
    return {h, SecretKey(key.h, key.decoding_key, h, sigma)};
  }

  [[nodiscard]] static std::vector<KeyPair> keygen_batch(std::span<const KeySeed> seeds) {
    return keygen_with_batch_inversion<BikeKeygen, Inv>(seeds);
  }
};

/// BIKE's H: samples an error of weight t from SHAKE256 of the concatenated `parts`.
template <CodeParameters P>
[[nodiscard]] Blocks<P> hash_to_error(const std::convertible_to<ByteView> auto&... parts) {
  return sample_error<P>(hash<4 * P::t>(shake256(4 * P::t), parts...));
}

/// BIKE's Encaps and Decaps: the Fujisaki-Okamoto transform of the Niederreiter trapdoor, with
/// implicit rejection. The hashes L and K are SHA3-384 truncated to 32 bytes.
template <class SchemeTraits, class Decoder, class Inv, bool Reusable>
struct BikeScheme : BikeKeygen<SchemeTraits, typename Decoder::Key, Inv, Reusable> {
  using Traits = SchemeTraits;
  using Params = typename Traits::Params;
  using typename BikeScheme::BikeKeygen::PublicKey;
  using typename BikeScheme::BikeKeygen::SecretKey;

  static constexpr bool reusable_keys = Reusable;
  static constexpr std::size_t c0_size = Poly<Params>::byte_size;
  static constexpr std::size_t c1_size = MdpcSizes::message;

  [[nodiscard]] static EncapsulationOf<Traits> encaps_derand(const PublicKey& key,
                                                             const EncapsulationSeedOf<Traits>& m) {
    EncapsulationOf<Traits> result;
    const auto c0 = result.ciphertext.span().template first<c0_size>();
    const auto c1 = result.ciphertext.span().template last<c1_size>();

    // 1. (e0, e1) = H(m).
    const Blocks<Params> e = hash_to_error<Params>(m.span(), key.binding());
    // 2. c0 = e0 + e1 h.
    std::copy_n(key.encrypt(e).bytes().data(), c0_size, c0.data());
    // 3. c1 = m xor L(e0, e1).
    BikeHashes<1> hashes;
    hashes.compute_l_and_start_k({to_bytes(e)}, {c1}, {m.span()}, {c0});
    xor_into(c1, m.span());
    ct::declassify(result.ciphertext.span());  // The ciphertext is public.
    // 4. The shared secret is K(m, c0, c1).
    hashes.finish_k({c1}, {result.secret.span()});
    return result;
  }

  /// A ciphertext with a padding bit set is rejected, and K hashes it unmodified.
  [[nodiscard]] static SharedSecretOf<Traits> decaps(const SecretKey& key,
                                                     const CiphertextOf<Traits>& ciphertext) {
    const auto c0 = ciphertext.span().template first<c0_size>();
    const ct::Mask is_padding_clear = Poly<Params>::padding_is_clear(c0);

    // 1. e' = decode(c0 h0).
    const Poly<Params> syndrome =
        key.decoding_key().times(0, Poly<Params>::from_bytes_truncated(c0));
    if constexpr (Traits::checks_syndrome) {
      const auto [e, success] = Decoder::decode(key.decoding_key(), syndrome);
      return derive_or_reject(key, ciphertext, e, is_padding_clear & success);
    } else {
      return derive_or_reject(key, ciphertext, Decoder::estimate(key.decoding_key(), syndrome),
                              is_padding_clear);
    }
  }

  /// The rest of Decaps. Not inlined, so that its buffers and the decoder's are never on the stack
  /// at the same time.
  [[nodiscard, gnu::noinline]] static SharedSecretOf<Traits> derive_or_reject(
      const SecretKey& key, const CiphertextOf<Traits>& ciphertext, const Blocks<Params>& e,
      ct::Mask passed_checks) {
    // 2. m' = c1 xor L(e').
    Bytes<32> m = hash<32>(sha3(384), to_bytes(e));
    xor_into(m.span(), ciphertext.span().template last<c1_size>());
    // 3. The shared secret is K(m', c) if e' = H(m'), and otherwise K(sigma, c).
    const ct::Mask is_valid = passed_checks & equal(hash_to_error<Params>(m, key.binding()), e);
    (~is_valid).copy(key.sigma(), m.span());
    return SharedSecretOf<Traits>(hash<32>(sha3(384), m, ciphertext.span()));
  }

  static void encaps_batch(std::span<const PublicKey> keys,
                           std::span<const EncapsulationSeedOf<Traits>> seeds,
                           std::span<EncapsulationOf<Traits>> results) {
    encaps_with_parallel_hashes<BikeScheme>(keys, seeds, results);
  }
};

/// BIKE's designers extrapolated the decoding failure rates of only these two rules.
template <class P, class R>
inline constexpr bool bike_allows_key_reuse =
    allows_key_reuse<P, "BIKE", std::same_as<R, rules::BikeFlip> || std::same_as<R, rules::Bgf>>;

}  // namespace detail

/// BIKE, with the encodings of specification v5.1.
///
/// The decoding rule `R`, the inverter `Inv` and the engine `E` do not change the format. A named
/// set has reusable keys only with `rules::BikeFlip` or `rules::Bgf`.
template <CodeParameters P, class R = rules::BikeFlip, class Inv = DefaultInverter,
          template <class> class E = ConstantTimeEngine>
struct Bike : BasicKem<detail::BikeScheme<detail::BikeTraits<P>, Decoder<CheckedKeys<P>, R, E>, Inv,
                                          detail::bike_allows_key_reuse<P, R>>> {
  using Params = CheckedKeys<P>;
};

using BikeL1 = Bike<params::Bike<1>>;
using BikeL3 = Bike<params::Bike<3>>;
using BikeL5 = Bike<params::Bike<5>>;

}  // namespace QCMDPC_ABI
}  // namespace qcmdpc
