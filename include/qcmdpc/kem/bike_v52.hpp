#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>

#include "qcmdpc/kem/bike.hpp"
#include "qcmdpc/kem/detail/dense_secret_key.hpp"
#include "qcmdpc/sampling/unbiased.hpp"
#include "qcmdpc/symmetric/shake_stream.hpp"

namespace qcmdpc {
inline namespace QCMDPC_ABI {

namespace detail {

/// Samples the secret blocks by rejection sampling, which has no bias.
template <CodeParameters P>
struct BikeV52KeySampler {
  using Stream = Bytes<4 * P::w + 48>;  ///< Enough for three rejections without a second squeeze.

  /// `prefix` is the start of SHAKE256(`seed`). The 32 bytes after those that the blocks consume
  /// replace `seed`, for the next attempt.
  [[nodiscard]] static SparseBlocks<P> sample_key(Bytes<32>& seed, const Stream& prefix) {
    ShakeStream stream(seed, prefix);
    const auto h = make_array<blocks_of<P>>([&](std::size_t /*block*/) {
      return SparsePoly<P>(sample_unbiased<P::r, block_weight_of<P>>(stream));
    });
    for (std::uint8_t& byte : seed) byte = static_cast<std::uint8_t>(stream.template next<1>());
    return h;
  }
};

/// `BikeTraits` documents the members.
template <CodeParameters P>
struct BikeV52Traits {
  using Params = CheckedKeys<P>;
  using KeySampler = BikeV52KeySampler<Params>;
  template <class DecodingKey, bool Reusable>
  using SecretKey = DenseSecretKey<BikeV52Traits, DecodingKey, Reusable>;

  static constexpr FixedString label = BikeTraits<P>::label;
  static constexpr FixedString name{label, " v5.2"};
  static constexpr std::size_t key_seed_size = MdpcSizes::key_seed;
  static constexpr std::size_t encapsulation_seed_size = MdpcSizes::message;
  static constexpr std::size_t ciphertext_size = mdpc_sizes<Params>.bike_ciphertext;
  static constexpr std::size_t shared_secret_size = 32;
  static constexpr std::size_t binding_size = std::min<std::size_t>(32, Poly<Params>::byte_size);
  static constexpr bool filters_keys = false;
  static constexpr bool checks_syndrome = false;
};

}  // namespace detail

/// BIKE v5.2: the error depends on the first 32 bytes of the public key, and keys are sampled
/// without bias. The secret key is h0, h1, those 32 bytes and sigma. The algorithms are in
/// kem/bike.hpp.
///
/// It does not interoperate with v5.1: the sizes agree, but the two sides get different secrets. No
/// official test vectors were found for it.
template <CodeParameters P, class R = rules::BikeFlip, class Inv = DefaultInverter,
          template <class> class E = ConstantTimeEngine>
struct BikeV52
    : BasicKem<detail::BikeScheme<detail::BikeV52Traits<P>, Decoder<CheckedKeys<P>, R, E>, Inv,
                                  detail::bike_allows_key_reuse<P, R>>> {
  using Params = CheckedKeys<P>;
};

using BikeL1V52 = BikeV52<params::Bike<1>>;
using BikeL3V52 = BikeV52<params::Bike<3>>;
using BikeL5V52 = BikeV52<params::Bike<5>>;

}  // namespace QCMDPC_ABI
}  // namespace qcmdpc
