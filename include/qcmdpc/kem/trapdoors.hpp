#pragma once

#include <array>
#include <cstddef>
#include <string_view>

#include "qcmdpc/decoder/decoder.hpp"
#include "qcmdpc/decoder/rules/bike_flip.hpp"
#include "qcmdpc/kem/bike.hpp"

namespace qcmdpc {
inline namespace QCMDPC_ABI {

namespace detail {

/// The members of `BikeTraits` that key generation uses.
template <CodeParameters P>
struct TrapdoorTraits {
  using Params = CheckedKeys<P>;
  using KeySampler = BikeKeySampler<Params>;
  template <class DecodingKey, bool Reusable>
  using SecretKey = MdpcSecretKey<TrapdoorTraits, DecodingKey, Reusable>;

  static constexpr std::string_view label = name_of<P>("QC-MDPC trapdoor");
  static constexpr std::size_t key_seed_size = MdpcSizes::key_seed;
  static constexpr std::size_t binding_size = 0;
  static constexpr bool filters_keys = false;
};

/// The key generation of both trapdoors. The keys have the encoding of BIKE v5.1.
template <CodeParameters P, class DecodingKey, class Inv>
class TrapdoorKeys {
  using Keygen = BikeKeygen<TrapdoorTraits<P>, DecodingKey, Inv, ReusableKeys<P>>;

 public:
  using Params = CheckedKeys<P>;
  using PublicKey = typename Keygen::PublicKey;
  using SecretKey = typename Keygen::SecretKey;
  using KeyPair = typename Keygen::KeyPair;
  using KeySeed = typename Keygen::KeySeed;

  [[nodiscard]] static KeyPair generate(Rng& rng = system_rng()) {
    return generate_from_seed(draw<KeySeed>(rng));
  }
  [[nodiscard]] static KeyPair generate_from_seed(const KeySeed& seed) {
    return call_and_zeroize_stack([&] { return Keygen::keygen_derand(seed); });
  }
};

}  // namespace detail

/// One-way functions for building schemes. **They are not encryption**: they are malleable, and
/// an attacker who learns which chosen inputs fail to invert can recover the secret key.
namespace hazmat {

/// Niederreiter's function maps an error e of weight t to e_0 + e_1 h_1 / h_0 + ...
template <CodeParameters P, class R = rules::BikeFlip, class Inv = DefaultInverter,
          template <class> class E = ConstantTimeEngine>
class NiederreiterTrapdoor : public detail::TrapdoorKeys<P, typename E<CheckedKeys<P>>::Key, Inv> {
  using Keys = typename NiederreiterTrapdoor::TrapdoorKeys;

 public:
  using typename Keys::Params;
  using Preimage = typename Decoder<Params, R, E>::Result;

  [[nodiscard]] static Poly<Params> evaluate(const typename Keys::PublicKey& key,
                                             const Blocks<Params>& error) {
    return detail::call_and_zeroize_stack([&] { return key.encrypt(error); });
  }

  /// Constant time. The error is unspecified unless `success` is set. `success` must stay secret.
  [[nodiscard]] static Preimage invert(const typename Keys::SecretKey& key,
                                       const Poly<Params>& image) {
    const auto& h = key.decoding_key();
    return detail::call_and_zeroize_stack(
        [&] { return Decoder<Params, R, E>::decode(h, h.times(0, image)); });
  }
};

/// McEliece's function maps a message m and an error e of weight t to the codeword of m, plus e.
///
/// The code is systematic: all blocks but the first are m itself, with only e to hide it.
template <CodeParameters P, class R = rules::BikeFlip, class Inv = DefaultInverter,
          template <class> class E = ConstantTimeEngine>
class McElieceTrapdoor : public detail::TrapdoorKeys<P, typename E<CheckedKeys<P>>::Key, Inv> {
  using Keys = typename McElieceTrapdoor::TrapdoorKeys;
  static constexpr std::size_t n0 = blocks_of<CheckedKeys<P>>;

 public:
  using typename Keys::Params;
  using Message = std::array<Poly<Params>, n0 - 1>;

  struct Preimage {
    Message message;
    Blocks<Params> error;
    ct::Mask success;
  };

  [[nodiscard]] static Blocks<Params> evaluate(const typename Keys::PublicKey& key,
                                               const Message& message,
                                               const Blocks<Params>& error) {
    return detail::call_and_zeroize_stack([&] {
      Blocks<Params> word = error;
      for (std::size_t i = 1; i < n0; ++i) {
        word[0] += message[i - 1] * key.quotients()[i - 1];
        word[i] += message[i - 1];
      }
      return word;
    });
  }

  /// Constant time. The message and error are unspecified unless `success` is set. `success` must
  /// stay secret.
  [[nodiscard]] static Preimage invert(const typename Keys::SecretKey& key,
                                       const Blocks<Params>& image) {
    const auto& h = key.decoding_key();
    return detail::call_and_zeroize_stack([&] {
      const auto decoded = Decoder<Params, R, E>::decode(h, detail::compute_syndrome(h, image));
      const auto block = [&](std::size_t i) { return image[i + 1] + decoded.error[i + 1]; };
      return Preimage{detail::make_array<n0 - 1>(block), decoded.error, decoded.success};
    });
  }
};

}  // namespace hazmat
}  // namespace QCMDPC_ABI
}  // namespace qcmdpc
