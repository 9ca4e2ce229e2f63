#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <string_view>
#include <utility>

#include "qcmdpc/decoder/decoder.hpp"
#include "qcmdpc/decoder/rules/black_gray.hpp"
#include "qcmdpc/kem/basic_kem.hpp"
#include "qcmdpc/kem/detail/dense_secret_key.hpp"
#include "qcmdpc/kem/detail/parallel_hashes.hpp"
#include "qcmdpc/kem/detail/poly_pair.hpp"
#include "qcmdpc/kem/detail/scheme_identity.hpp"
#include "qcmdpc/kem/detail/transcript.hpp"

namespace qcmdpc {
inline namespace QCMDPC_ABI {

namespace params {

/// CAKE at 128 bits of quantum security (Drucker and Gueron 2017, Table 1).
struct Cake {
  using Origin = detail::NamedSet<Cake, "CAKE">;
  static constexpr std::string_view name = "CAKE-128";
  static constexpr std::size_t r = 32771, w = 274, t = 264, iterations = 4;
};

}  // namespace params

/// (g h1, g h0), encoded consecutively.
template <class Traits>
class CakePublicKey {
  using P = typename Traits::Params;

 public:
  static constexpr std::size_t size = 2 * Poly<P>::byte_size;

  explicit CakePublicKey(const Blocks<P>& generator) : generator_(generator) {}

  /// Throws `Error` if the length is wrong or a padding bit is set.
  [[nodiscard]] static CakePublicKey from_bytes(ByteView bytes) {
    return CakePublicKey(detail::parse_polys<P, 2>(bytes, {Traits::label, "public key"}));
  }

  [[nodiscard]] Bytes<size> to_bytes() const { return qcmdpc::to_bytes(generator_); }
  [[nodiscard]] const Blocks<P>& generator() const { return generator_; }

  [[nodiscard]] friend bool operator==(const CakePublicKey&, const CakePublicKey&) = default;

 private:
  Blocks<P> generator_;
};

namespace detail {

template <CodeParameters P>
struct CakeTraits {
  using Params = CheckedKeys<P>;
  static constexpr FixedString label = format_label<P, "CAKE">(format_code_parameters<P>());
  static constexpr FixedString name{label, " v1"};
  static constexpr std::size_t key_seed_size = 64;  ///< The seed of the polynomials, then sigma.
  static constexpr std::size_t encapsulation_seed_size = 32;
  static constexpr std::size_t ciphertext_size = PolyPair<P>::size;
  static constexpr std::size_t shared_secret_size = 32;
  static constexpr std::size_t binding_size = 0;  ///< Public key bytes stored in the secret key.
};

template <CodeParameters P, class Decoder>
struct CakeScheme {
  using Traits = CakeTraits<P>;
  using Params = typename Traits::Params;
  using PublicKey = CakePublicKey<Traits>;
  using SecretKey = DenseSecretKey<Traits, typename Decoder::Key>;

  static constexpr bool reusable_keys = false;

  [[nodiscard]] static KeyPair<PublicKey, SecretKey> keygen_derand(const KeySeedOf<Traits>& seed) {
    // 1. Sample a uniform g of odd weight, and the sparse (h0, h1).
    auto [stream, g] = expand_seed<4 * Params::w>(seed.span().template first<32>());
    g.words()[0] ^= ~g.weight() & 1;
    const SparseBlocks<Params> h = sample_blocks<Params>(stream);
    // 2. The public key is (g h1, g h0).
    const typename Decoder::Key key(h);
    Blocks<Params> generator{key.times(1, g), key.times(0, g)};
    for (Poly<Params>& poly : generator) ct::declassify(poly.words());  // The public key.
    const PublicKey public_key(generator);
    return {public_key, SecretKey(h, key, public_key, seed.span().template last<32>())};
  }

  [[nodiscard]] static EncapsulationOf<Traits> encaps_derand(
      const PublicKey& key, const EncapsulationSeedOf<Traits>& seed) {
    // 1. Sample a uniform m and the error (e0, e1).
    const auto [stream, m] = expand_seed<4 * Params::t>(seed.span());
    const Blocks<Params> e = sample_error<Params>(stream);
    // 2. c = (m g h1 + e0, m g h0 + e1).
    Blocks<Params> word{m * key.generator()[0], m * key.generator()[1]};
    for (std::size_t i = 0; i < word.size(); ++i) word[i] += e[i];
    CiphertextOf<Traits> c(to_bytes(word));
    ct::declassify(c.span());  // The ciphertext is public.
    // 3. The shared secret is a hash of e and c.
    return {c, SharedSecretOf<Traits>(hash_transcript(e, c).derive_secret())};
  }

  [[nodiscard]] static SharedSecretOf<Traits> decaps(const SecretKey& key,
                                                     const CiphertextOf<Traits>& c) {
    // 1. e = decode(c0 h0 + c1 h1).
    const auto& h = key.decoding_key();
    const auto [e, success] =
        Decoder::decode(h, compute_syndrome(h, PolyPair<P>::from_bytes_truncated(c.span())));
    // 2. The shared secret is a hash of e and c, or of sigma and c if c is invalid.
    const ct::Mask is_valid = success & PolyPair<P>::padding_is_clear(c.span());
    return SharedSecretOf<Traits>(hash_transcript(e, c).derive_or_reject(is_valid, key.sigma()));
  }

 private:
  /// `Size` bytes for a sampler from SHAKE256(seed, 0), and a polynomial from SHAKE256(seed, 1).
  template <std::size_t Size>
  static std::pair<Bytes<Size>, Poly<Params>> expand_seed(std::span<const std::uint8_t, 32> seed) {
    Bytes<Size> stream(uninitialized);
    Bytes<Poly<Params>::byte_size> uniform(uninitialized);
    expand_two_seeds(concatenate(seed, domain<0>), stream.span(), concatenate(seed, domain<1>),
                     uniform.span());
    return {stream, Poly<Params>::from_bytes_truncated(uniform)};
  }

  static Transcript<2, 2> hash_transcript(const Blocks<Params>& e, const CiphertextOf<Traits>& c) {
    return {get_encodings(e), PolyPair<P>::split_encoding(c.span())};
  }
};

}  // namespace detail

/// CAKE (Barreto et al. 2017), for single-use keys. The byte format is this library's.
///
/// A uniform polynomial g hides the secret blocks, so key generation needs no inversion.
template <CodeParameters P, class R = rules::BlackGray,
          template <class> class E = ConstantTimeEngine>
struct Cake : BasicKem<detail::CakeScheme<P, Decoder<CheckedKeys<P>, R, E>>> {
  using Params = CheckedKeys<P>;
};

using Cake128 = Cake<params::Cake>;

}  // namespace QCMDPC_ABI
}  // namespace qcmdpc
