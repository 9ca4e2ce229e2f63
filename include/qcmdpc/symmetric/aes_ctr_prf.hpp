#pragma once

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <span>

#include "qcmdpc/backend/aes.hpp"
#include "qcmdpc/backend/digests.hpp"

namespace qcmdpc {
inline namespace QCMDPC_ABI {

/// The stream AES-256(seed, 0), AES-256(seed, 1), ..., whose counter is little-endian. That is not
/// the standard CTR mode. Source: Drucker and Gueron (2017), Alg. 9 and 10.
///
/// Constant time in the seed where Botan's AES is: with AES instructions, vector permutes or its
/// bit-sliced fallback.
class AesCtrPrf {
 public:
  static constexpr std::size_t seed_size = 32;
  static constexpr std::size_t block_size = detail::Aes256::block_size;

  /// A stream of `max_blocks` blocks. Throws `Error` unless `seed` has 32 bytes.
  explicit AesCtrPrf(ByteView seed, std::uint32_t max_blocks = 0xFFFFFFFF)
      : aes_(detail::check_length<seed_size>(seed, {name, "seed"})), max_blocks_(max_blocks) {}

  /// Fills `out` with the next bytes. How the stream is cut into requests does not change it.
  ///
  /// Throws `Error`, and takes nothing from the stream, if too little of it is left. Alg. 10
  /// fails one block earlier when a request ends on a block boundary.
  void fill(std::span<std::uint8_t> out) {
    if (aes_.is_moved_from()) detail::throw_error({name, "stream"}, "it was moved from");
    const std::uint64_t left = std::uint64_t{max_blocks_ - counter_} * block_size + buffered_;
    if (out.size() > left) {
      detail::throw_error({name, "seed"}, "exhausted: ", out.size(), " bytes requested, ", left,
                          " remain");
    }
    out = drain(out);
    const std::size_t whole = out.size() / block_size * block_size;
    generate(out.first(whole));
    if (whole == out.size()) return;
    generate(buffer_.span());
    buffered_ = block_size;
    drain(out.subspan(whole));
  }

  /// The next `N` bytes.
  template <std::size_t N>
  [[nodiscard]] Bytes<N> next() {
    Bytes<N> bytes(uninitialized);
    fill(bytes.span());
    return bytes;
  }

 private:
  static constexpr const char* name = "AES-CTR-PRF";

  /// Moves buffered bytes to the front of `out`, and returns the rest of it.
  std::span<std::uint8_t> drain(std::span<std::uint8_t> out) {
    const std::size_t size = std::min({out.size(), buffered_, block_size});  // Or GCC warns.
    std::copy_n(buffer_.end() - buffered_, size, out.begin());
    buffered_ -= size;
    return out.subspan(size);
  }

  void generate(std::span<std::uint8_t> blocks) {
    if (blocks.empty()) return;
    std::array<std::uint64_t, 2> counter{counter_, 0};
    for (std::size_t i = 0; i < blocks.size(); i += block_size, ++counter[0]) {
      std::memcpy(&blocks[i], counter.data(), block_size);
    }
    counter_ = static_cast<std::uint32_t>(counter[0]);
    aes_.encrypt(blocks);
  }

  detail::Aes256 aes_;
  Bytes<block_size> buffer_;
  std::size_t buffered_ = 0;  ///< How many bytes at the end of `buffer_` are unused.
  std::uint32_t counter_ = 0;
  std::uint32_t max_blocks_;
};

}  // namespace QCMDPC_ABI
}  // namespace qcmdpc
