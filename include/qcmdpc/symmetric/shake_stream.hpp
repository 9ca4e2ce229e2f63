#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <utility>

#include "qcmdpc/core/zeroizing_vector.hpp"
#include "qcmdpc/symmetric/sponges.hpp"

namespace qcmdpc {
inline namespace QCMDPC_ABI {

/// The unbounded output of SHAKE256 for a seed, for samplers that reject some of their draws.
///
/// It holds `Window` bytes at a time. A further window is
/// computed from the start: choose one that nearly always suffices.
template <std::size_t SeedSize, std::size_t Window>
  requires(Window >= 4)
class ShakeStream {
 public:
  static constexpr Fips202 function = shake256(Window);

  explicit ShakeStream(const Bytes<SeedSize>& seed)
      : ShakeStream(seed, hash<Window>(function, seed)) {}

  /// For a caller that has computed the first window beside another hash.
  ShakeStream(const Bytes<SeedSize>& seed, const Bytes<Window>& first)
      : window_(first), seed_(seed) {}

  /// The next `Size` bytes, as a little-endian number.
  template <std::size_t Size>
    requires(Size >= 1 && Size <= 4)
  [[nodiscard]] std::uint32_t next() {
    if (used_ + 4 > Window) advance_window();
    std::uint32_t word = 0;
    std::memcpy(&word, &window_[used_], 4);
    used_ += Size;
    return word & (~std::uint32_t{0} >> (32 - 8 * Size));
  }

 private:
  [[gnu::noinline]] void advance_window() {
    start_ += std::exchange(used_, 0);
    detail::ZeroizingVector<std::uint8_t> prefix(start_ + Window);
    Sponges<1>(shake256(prefix.size())).run({seed_.span()}, {prefix});
    std::copy_n(&prefix[start_], Window, window_.data());
  }

  Bytes<Window> window_;
  Bytes<SeedSize> seed_;
  std::size_t start_ = 0;  ///< Of the window in the stream.
  std::size_t used_ = 0;   ///< Of the window.
};

}  // namespace QCMDPC_ABI
}  // namespace qcmdpc
