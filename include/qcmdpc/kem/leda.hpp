#pragma once

#include <cstddef>

#include "qcmdpc/decoder/engines/leda.hpp"
#include "qcmdpc/kem/bike.hpp"
#include "qcmdpc/kem/detail/dense_secret_key.hpp"
#include "qcmdpc/kem/params/leda.hpp"
#include "qcmdpc/kem/qcbits.hpp"

namespace qcmdpc {
inline namespace QCMDPC_ABI {

namespace detail {

/// `BikeTraits` documents the members.
template <LedaParameters P>
struct LedaTraits {
  using Params = CheckedKeys<P>;
  using KeySampler = BikeKeySampler<Params>;
  template <class DecodingKey, bool Reusable>
  using SecretKey = DenseSecretKey<LedaTraits, DecodingKey, Reusable>;

  static constexpr FixedString label =
      format_label<P, "LEDA">(FixedString(format_code_parameters<P>(), ",tau=", P::tau));
  static constexpr FixedString name{label, " v1"};
  static constexpr std::size_t key_seed_size = MdpcSizes::key_seed;
  static constexpr std::size_t encapsulation_seed_size = MdpcSizes::message;
  static constexpr std::size_t ciphertext_size = mdpc_sizes<Params>.bike_ciphertext;
  static constexpr std::size_t shared_secret_size = 32;
  static constexpr std::size_t binding_size = 0;
  static constexpr bool filters_keys = true;
  static constexpr bool checks_syndrome = true;
};

}  // namespace detail

/// A KEM with the parameters, key filter and decoder of LEDAcrypt 3.0 for long-term keys, such as
/// `Leda<params::Leda<1, 2>>`.
///
/// The byte format is this library's, not LEDAcrypt's. The algorithms are those of kem/bike.hpp,
/// which has the same steps as LEDAcrypt's transform but uses BIKE's hashes, has a 32-byte seed in
/// every category, and inverts the first block instead of the last.
template <LedaParameters P, class Inv = DefaultInverter>
struct Leda
    : BasicKem<detail::BikeScheme<detail::LedaTraits<detail::CheckedLeda<P>>, LedaDecoder<P>, Inv,
                                  detail::allows_key_reuse<P, "LEDA">>> {
  using Params = CheckedKeys<detail::CheckedLeda<P>>;
};

/// A KEM with the parameters and decoder of LEDAcrypt 3.0 for single-use keys, such as
/// `LedaEphemeral<params::LedaEphemeral<1, 2>>`. The byte format is that of `QcBits`.
template <CodeParameters P, class R = rules::Staircase, class Inv = DefaultInverter,
          template <class> class E = ConstantTimeEngine>
using LedaEphemeral = QcBits<P, R, Inv, E>;

}  // namespace QCMDPC_ABI
}  // namespace qcmdpc
