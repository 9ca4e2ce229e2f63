#pragma once

#include <cstddef>

#include "qcmdpc/core/numbers.hpp"
#include "qcmdpc/core/params.hpp"

namespace qcmdpc {
inline namespace QCMDPC_ABI {
namespace detail {

/// The encoded sizes, in bytes, of the keys and ciphertexts on BIKE's trapdoor. It takes run-time
/// values, so that a program can report the sizes of a set without instantiating it.
struct MdpcSizes {
  static constexpr std::size_t sigma = 32;             ///< The secret for implicit rejection.
  static constexpr std::size_t message = 32;           ///< BIKE's m, which is also the size of c1.
  static constexpr std::size_t key_seed = 32 + sigma;  ///< The seed of the blocks, then sigma.

  /// For `n0` blocks of length `r` and weight `d`.
  constexpr MdpcSizes(std::size_t r, std::size_t n0, std::size_t d)
      : poly(numbers::divide_up(r, 8)),
        position_list(4 * d),
        public_key((n0 - 1) * poly),
        secret_key(n0 * (position_list + poly) + public_key + sigma),
        bike_ciphertext(poly + message),
        qcbits_ciphertext(poly) {}

  std::size_t poly;           ///< One dense block.
  std::size_t position_list;  ///< One sparse block, as 32-bit positions.
  std::size_t public_key;
  std::size_t secret_key;  ///< Of `MdpcSecretKey`.
  std::size_t bike_ciphertext;
  std::size_t qcbits_ciphertext;
};

template <CodeParameters P>
inline constexpr MdpcSizes mdpc_sizes{P::r, blocks_of<P>, block_weight_of<P>};

}  // namespace detail
}  // namespace QCMDPC_ABI
}  // namespace qcmdpc
