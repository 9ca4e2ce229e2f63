#pragma once

#include <cstddef>
#include <cstdint>
#include <span>

#include "qcmdpc/core/bytes.hpp"
#include "qcmdpc/simd/kernels.hpp"

namespace qcmdpc {
inline namespace QCMDPC_ABI {

/// HQC's inner code on `Length` bytes: each becomes a word of RM(1,7), repeated `Copies` times.
///
/// Bit j of the word of b is b_7 + <b, j xor `IndexMask`>. Both directions take constant time.
template <std::size_t Length, std::size_t Copies, std::uint8_t IndexMask = 0>
  requires(Copies >= 1 && Copies < 16 && IndexMask < 128)
class ReedMuller {
 public:
  static constexpr std::size_t words = 2 * Copies * Length;

  /// Adds the codeword of `symbols` to `sum`.
  static void add_codeword(const Bytes<Length>& symbols, std::span<simd::Word, words> sum) {
    simd::add_reed_muller(Copies, IndexMask, symbols.span(), sum);
  }

  /// The most likely symbols. Each is correct if it has fewer than 32 `Copies` bit errors.
  [[nodiscard]] static Bytes<Length> decode(std::span<const simd::Word, words> received) {
    return detail::call_and_zeroize_stack([&] {
      Bytes<Length> symbols(uninitialized);
      Scratch<std::uint16_t, simd::get_reed_muller_scratch_size(Copies)> scratch(uninitialized);
      simd::decode_reed_muller(Copies, IndexMask, received, symbols.span(), scratch.span());
      return symbols;
    });
  }
};

}  // namespace QCMDPC_ABI
}  // namespace qcmdpc
