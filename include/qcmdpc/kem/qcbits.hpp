#pragma once

#include <cstddef>

#include "qcmdpc/decoder/rules/qcbits.hpp"
#include "qcmdpc/kem/bike.hpp"
#include "qcmdpc/kem/detail/transcript.hpp"
#include "qcmdpc/kem/params/qcbits.hpp"

namespace qcmdpc {
inline namespace QCMDPC_ABI {

namespace detail {

/// `BikeTraits` documents the members.
template <CodeParameters P>
struct QcBitsTraits {
  using Params = CheckedKeys<P>;
  using KeySampler = BikeKeySampler<Params>;
  template <class DecodingKey, bool Reusable>
  using SecretKey = MdpcSecretKey<QcBitsTraits, DecodingKey, Reusable>;

  static constexpr FixedString label = format_label<P, "QcBits">(format_code_parameters<P>());
  static constexpr FixedString name{label, " v1"};
  static constexpr std::size_t key_seed_size = MdpcSizes::key_seed;
  static constexpr std::size_t encapsulation_seed_size = MdpcSizes::message;
  static constexpr std::size_t ciphertext_size = mdpc_sizes<Params>.qcbits_ciphertext;
  static constexpr std::size_t shared_secret_size = 32;
  static constexpr std::size_t binding_size = 0;
  static constexpr bool filters_keys = false;
};

/// Key generation is BIKE's.
template <CodeParameters P, class Decoder, class Inv>
struct QcBitsScheme : BikeKeygen<QcBitsTraits<P>, typename Decoder::Key, Inv, /*Reusable=*/false> {
  using Traits = QcBitsTraits<P>;
  using Params = typename Traits::Params;
  using typename QcBitsScheme::BikeKeygen::PublicKey;
  using typename QcBitsScheme::BikeKeygen::SecretKey;

  static constexpr bool reusable_keys = false;

  [[nodiscard]] static EncapsulationOf<Traits> encaps_derand(
      const PublicKey& key, const EncapsulationSeedOf<Traits>& seed) {
    // 1. Sample the error (e0, e1).
    const Blocks<Params> e = hash_to_error<Params>(seed.span());
    // 2. c = e0 + e1 h.
    CiphertextOf<Traits> c(key.encrypt(e).to_bytes());
    ct::declassify(c.span());  // The ciphertext is public.
    // 3. The shared secret is a hash of e and c.
    return {c, SharedSecretOf<Traits>(hash_transcript(e, c).derive_secret())};
  }

  [[nodiscard]] static SharedSecretOf<Traits> decaps(const SecretKey& key,
                                                     const CiphertextOf<Traits>& c) {
    // 1. e = decode(c h0).
    const Poly<Params> syndrome =
        key.decoding_key().times(0, Poly<Params>::from_bytes_truncated(c.span()));
    const auto [e, success] = Decoder::decode(key.decoding_key(), syndrome);
    // 2. The shared secret is a hash of e and c, or of sigma and c if c is invalid.
    const ct::Mask is_valid = success & Poly<Params>::padding_is_clear(c.span());
    return SharedSecretOf<Traits>(hash_transcript(e, c).derive_or_reject(is_valid, key.sigma()));
  }

 private:
  static Transcript<blocks_of<Params>, 1> hash_transcript(const Blocks<Params>& e,
                                                          const CiphertextOf<Traits>& c) {
    return {get_encodings(e), {c.span()}};
  }
};

}  // namespace detail

/// QcBits (Chou 2016; Guimaraes 2019, Alg. 2 to 4) as a KEM. The byte format is this library's.
///
/// The ciphertext is c = e0 + e1 h. With G = SHA3-256, the secret is G(1, G(e0), G(e1), G(c)), and
/// after a failed decoding G(0, sigma, zeros, G(c)). The inner hashes run in parallel. Unlike in
/// Alg. 3, the t errors need not be split equally between the blocks.
///
/// Keys are single-use for every `P`. There is no Fujisaki-Okamoto transform, so a sender can
/// choose errors that fail often, whatever the average failure rate.
template <CodeParameters P, class R = rules::QcBits, class Inv = DefaultInverter,
          template <class> class E = ConstantTimeEngine>
struct QcBits : BasicKem<detail::QcBitsScheme<P, Decoder<CheckedKeys<P>, R, E>, Inv>> {
  using Params = CheckedKeys<P>;
};

using QcBits64 = QcBits<params::QcBits<64>>;
using QcBits96 = QcBits<params::QcBits<96>>;
using QcBits128 = QcBits<params::QcBits<128>>;
using QcBitsStudy80 = QcBits<params::QcBitsStudy80>;

}  // namespace QCMDPC_ABI
}  // namespace qcmdpc
