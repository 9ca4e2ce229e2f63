#pragma once

// The sponge construction (FIPS 202, section 4) on one of several interleaved Keccak states.

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <span>

#include "qcmdpc/simd/layout.hpp"

namespace qcmdpc::simd {
inline namespace QCMDPC_ABI {

/// Does the pending work of one sponge, up to each permutation, which the caller applies.
class SpongeLane {
 public:
  SpongeLane() = default;

  /// Word i of the state is state[i stride].
  SpongeLane(Sponge& sponge, Word* state, std::size_t stride)
      : sponge_(&sponge), state_(state), stride_(stride) {}

  /// Absorbs or squeezes at most one block. Returns whether the state must be permuted now.
  [[nodiscard]] bool advance() {
    if (squeezing_) return squeeze_block();
    Sponge& sponge = *sponge_;
    const std::size_t size = std::min(sponge.input.size(), sponge.rate - sponge.offset);
    absorb_bytes(sponge.input.first(size));
    sponge.input = sponge.input.subspan(size);
    if (sponge.offset != sponge.rate) {
      if (sponge.output.empty()) return false;
      xor_byte(sponge.offset, sponge.suffix);
      xor_byte(sponge.rate - 1, 0x80);
      squeezing_ = true;
    }
    sponge.offset = 0;
    return true;
  }

 private:
  void xor_byte(std::size_t offset, std::uint8_t byte) {
    state_[offset / 8 * stride_] ^= Word{byte} << (8 * (offset % 8));
  }

  void absorb_bytes(std::span<const std::uint8_t> bytes) {
    std::size_t offset = sponge_->offset;
    const std::size_t end = offset + bytes.size();
    const std::uint8_t* next = bytes.data();
    for (; offset < end && offset % 8 != 0; ++offset) xor_byte(offset, *next++);
    const std::size_t stride = stride_;
    const std::size_t word_count = (end - offset) / 8;
    Word* const words = state_ + offset / 8 * stride;
#pragma GCC unroll 4
    for (std::size_t i = 0; i < word_count; ++i, next += 8) {
      Word value = 0;
      std::memcpy(&value, next, 8);
      words[i * stride] ^= value;
    }
    for (offset += 8 * word_count; offset < end; ++offset) xor_byte(offset, *next++);
    sponge_->offset = end;
  }

  /// Writes at most one block of the output. Returns whether more remains, and otherwise resets the
  /// state.
  bool squeeze_block() {
    const std::span<std::uint8_t> output = sponge_->output;
    const std::size_t size = std::min(output.size(), sponge_->rate);
    Word* const state = state_;
    const std::size_t stride = stride_;
    std::size_t i = 0;
#pragma GCC unroll 4
    for (; i < size / 8; ++i) std::memcpy(&output[8 * i], &state[i * stride], 8);
    if (size % 8 != 0) std::memcpy(&output[8 * i], &state[i * stride], size % 8);
    sponge_->output = output.subspan(size);
    squeezing_ = size < output.size();
    if (squeezing_) return true;
#pragma GCC unroll 5
    for (i = 0; i < keccak_words; ++i) state[i * stride] = 0;
    return false;
  }

  Sponge* sponge_ = nullptr;
  Word* state_ = nullptr;
  std::size_t stride_ = 0;
  bool squeezing_ = false;
};

}  // namespace QCMDPC_ABI
}  // namespace qcmdpc::simd
