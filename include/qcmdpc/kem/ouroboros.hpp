#pragma once

#include <algorithm>
#include <array>
#include <concepts>
#include <cstddef>
#include <cstdint>
#include <span>
#include <string_view>

#include "qcmdpc/decoder/decoder.hpp"
#include "qcmdpc/decoder/rules/qcbits.hpp"
#include "qcmdpc/kem/basic_kem.hpp"
#include "qcmdpc/kem/detail/dense_secret_key.hpp"
#include "qcmdpc/kem/detail/parallel_hashes.hpp"
#include "qcmdpc/kem/detail/poly_pair.hpp"
#include "qcmdpc/kem/detail/scheme_identity.hpp"
#include "qcmdpc/kem/detail/seeded_public_key.hpp"
#include "qcmdpc/kem/detail/transcript.hpp"
#include "qcmdpc/ring/sparse_factor.hpp"

namespace qcmdpc {
inline namespace QCMDPC_ABI {

/// A code whose `t` errors are shared equally by r1 and r2, and `we`, the weight of the noise on
/// its syndrome.
template <class P>
concept OuroborosParameters = CodeParameters<P> && std::integral<decltype(P::we)>;

namespace params {

/// Ouroboros at 128 bits of quantum security (Drucker and Gueron 2017, Table 1).
///
/// Unlike the original's, the threshold follows the syndrome weight. A fixed one needs more than
/// twice the iterations.
struct Ouroboros {
  using Origin = detail::NamedSet<Ouroboros, "Ouroboros">;
  static constexpr std::string_view name = "Ouroboros-128";
  static constexpr std::size_t r = 40013, w = 294, t = 294, we = 294, iterations = 7;
};

/// The smaller set of the same table.
struct OuroborosOptimized {
  using Origin = detail::NamedSet<OuroborosOptimized, "Ouroboros">;
  static constexpr std::string_view name = "Ouroboros-optimized-128";
  static constexpr std::size_t r = 33997, w = 262, t = 262, we = 393, iterations = 7;
};

}  // namespace params

namespace detail {

template <OuroborosParameters P>
struct OuroborosTraits {
  static_assert(P::t % 2 == 0 && P::we >= 2 && P::we < P::r && P::we < 8192,
                "qcmdpc: Ouroboros needs an even t, and we from 2 to below r and 8192; choose "
                "t = w and we = w");
  using Params = CheckedKeys<P>;
  static constexpr FixedString label =
      format_label<P, "Ouroboros">(FixedString(format_code_parameters<P>(), ",we=", P::we));
  static constexpr FixedString name{label, " v1"};
  static constexpr std::size_t key_seed_size = 64;  ///< The seed of the polynomials, then sigma.
  static constexpr std::size_t encapsulation_seed_size = 32;
  static constexpr std::size_t ciphertext_size = PolyPair<P>::size;
  static constexpr std::size_t shared_secret_size = 32;
  static constexpr std::size_t binding_size = 0;  ///< Public key bytes stored in the secret key.
  static constexpr std::array<std::uint8_t, 0> xof_domain{};
};

template <OuroborosParameters P, class Decoder>
struct OuroborosScheme {
  using Traits = OuroborosTraits<P>;
  using Params = typename Traits::Params;
  using PublicKey = SeededPublicKey<Traits>;
  using SecretKey = DenseSecretKey<Traits, typename Decoder::Key>;

  static constexpr bool reusable_keys = false;

  [[nodiscard]] static KeyPair<PublicKey, SecretKey> keygen_derand(const KeySeedOf<Traits>& seed) {
    // 1. Sample the seed of a uniform h, and the sparse (x, y).
    const auto stream = expand_seed<32 + 4 * Params::w>(seed.span().template first<32>());
    const auto h_seed = stream.span().template first<32>();
    ct::declassify(h_seed);  // It is part of the public key.
    const auto x_and_y = sample_blocks<Params>(stream.span().template last<4 * Params::w>());
    // 2. s = x + h y.
    const typename Decoder::Key key(x_and_y);
    const PublicKey public_key(h_seed, expand_seed<poly_size>(h_seed), [&](const Poly<Params>& h) {
      return key.times(1, h) + x_and_y[0].to_dense();
    });
    return {public_key, SecretKey(x_and_y, key, public_key, seed.span().template last<32>())};
  }

  [[nodiscard]] static EncapsulationOf<Traits> encaps_derand(
      const PublicKey& key, const EncapsulationSeedOf<Traits>& seed) {
    // 1. Sample the error (r2, r1), and epsilon.
    const auto stream = expand_seed<4 * (2 * r_weight + epsilon_weight)>(seed.span());
    ByteReader reader(stream.span());
    const auto support = sample_support<Params::r, r_weight>(reader.template next<4 * r_weight>());
    const Blocks<Params> error{support.template to_poly<Params>(),
                               sample_dense<r_weight>(reader.template next<4 * r_weight>())};
    const auto epsilon = sample_dense<epsilon_weight>(reader.template next<4 * epsilon_weight>());
    // 2. a = r1 + h r2, and b = s r2 + e_r + epsilon.
    const SparseFactor<Params, r_weight> r2(support);
    Blocks<Params> word{r2 * key.h(), r2 * key.s()};
    word[0] += error[1];
    word[1] += hash_to_noise(error);
    word[1] += epsilon;
    EncapsulationOf<Traits> result;  // Filled in place: copies would exceed the stack limit.
    std::uint8_t* next = result.ciphertext.span().data();
    for (const auto& poly : word) next = std::copy_n(poly.bytes().data(), poly_size, next);
    ct::declassify(result.ciphertext.span());  // The ciphertext is public.
    // 3. The shared secret is a hash of epsilon and (a, b).
    result.secret =
        SharedSecretOf<Traits>(hash_transcript(epsilon, result.ciphertext).derive_secret());
    return result;
  }

  [[nodiscard]] static SharedSecretOf<Traits> decaps(const SecretKey& key,
                                                     const CiphertextOf<Traits>& ciphertext) {
    // 1. (r2, r1) = decode(b + y a).
    const auto& x_and_y = key.decoding_key();
    auto [a, residue] = PolyPair<P>::from_bytes_truncated(ciphertext.span());
    residue += x_and_y.times(1, a);
    const Blocks<Params> error = Decoder::estimate(x_and_y, residue);
    // 2. Subtract x r2 + y r1 and e_r, which leaves epsilon.
    residue += compute_syndrome(x_and_y, error);
    residue += hash_to_noise(error);
    // 3. The noisy syndrome never reaches zero, so the three weights decide validity.
    const ct::Mask is_valid = ct::Mask::equal(error[0].weight(), r_weight) &
                              ct::Mask::equal(error[1].weight(), r_weight) &
                              ct::Mask::equal(residue.weight(), epsilon_weight) &
                              PolyPair<P>::padding_is_clear(ciphertext.span());
    return SharedSecretOf<Traits>(
        hash_transcript(residue, ciphertext).derive_or_reject(is_valid, key.sigma()));
  }

 private:
  static constexpr std::size_t poly_size = Poly<Params>::byte_size;
  static constexpr std::size_t r_weight = Params::t / 2;  ///< Of r1, and of r2.
  static constexpr std::size_t epsilon_weight = P::we / 2;
  static constexpr std::size_t e_r_weight = P::we - epsilon_weight;

  template <std::size_t Size>
  static Bytes<Size> expand_seed(ByteView seed) {
    return hash<Size>(shake256(Size), seed);
  }

  template <std::size_t Weight>
  static Poly<Params> sample_dense(std::span<const std::uint8_t, 4 * Weight> stream) {
    return sample_sparse<Params, Weight>(stream).to_dense();
  }

  /// Derives e_r from (r2, r1). The sampler makes a fixed number of draws, because decapsulation
  /// runs it on secret input.
  static Poly<Params> hash_to_noise(const Blocks<Params>& error) {
    const Bytes<64> digests = hash_each_input<2>(get_encodings(error));
    return sample_dense<e_r_weight>(expand_seed<4 * e_r_weight>(digests));
  }

  static Transcript<1, 2> hash_transcript(const Poly<Params>& epsilon,
                                          const CiphertextOf<Traits>& ciphertext) {
    return {{epsilon.bytes()}, PolyPair<P>::split_encoding(ciphertext.span())};
  }
};

}  // namespace detail

/// Ouroboros (Deneuville, Gaborit and Zemor 2017), for single-use keys. The byte format is this
/// library's, and so is the equal split of `we` between e_r and epsilon.
///
/// For the public key s = x + h y, the ciphertext is a = r1 + h r2 and b = s r2 + e_r + epsilon,
/// where e_r comes from a hash of r1 and r2. Then b + y a is the syndrome of (r2, r1) for the
/// blocks (x, y), plus the noise e_r + epsilon. The secret is a hash of epsilon and the ciphertext.
template <OuroborosParameters P, class R = rules::QcBits,
          template <class> class E = ConstantTimeEngine>
struct Ouroboros : BasicKem<detail::OuroborosScheme<P, Decoder<CheckedKeys<P>, R, E>>> {
  using Params = CheckedKeys<P>;
};

using Ouroboros128 = Ouroboros<params::Ouroboros>;
using OuroborosOptimized128 = Ouroboros<params::OuroborosOptimized>;

}  // namespace QCMDPC_ABI
}  // namespace qcmdpc
