#pragma once

// The definitions of this directory's functions of the contract, which kernels.hpp documents.

#include "qcmdpc/simd/dispatch.hpp"

namespace qcmdpc::simd {
inline namespace QCMDPC_CONTRACT_ABI {

QCMDPC_DEFINE void unroll_vartime(std::size_t r, ConstWords folded, Words unrolled) noexcept {
  dispatch<Extensions::unused>([&](auto tag) { unroll_vartime(tag, r, folded, unrolled); });
}

QCMDPC_DEFINE std::uint32_t add_windows_vartime(ConstWords unrolled, ConstList offsets,
                                                ConstWords valid, Words sum) noexcept {
  std::uint32_t result = 0;
  dispatch([&](auto tag) { result = add_windows_vartime(tag, unrolled, offsets, valid, sum); });
  return result;
}

template <bool Fakes>
void compare_counters_vartime(const WindowCounters& counters, ConstList thresholds,
                              const std::array<Words, 2>& results) noexcept {
  dispatch<Extensions::unused>([&](auto tag) {
    if (counters.max_value < 255)
      return compare_windows<8, Fakes>(tag, counters, thresholds, results);
    compare_windows<max_planes, Fakes>(tag, counters, thresholds, results);
  });
}

template <bool Fakes>
std::uint32_t find_max_counter_vartime(const WindowCounters& counters,
                                       std::uint32_t lower_bound) noexcept {
  std::uint32_t result = 0;
  dispatch<Extensions::unused>([&](auto tag) {
    result = counters.max_value < 255
                 ? find_max_window_sum<8, Fakes>(tag, counters, lower_bound)
                 : find_max_window_sum<max_planes, Fakes>(tag, counters, lower_bound);
  });
  return result;
}

QCMDPC_DEFINE std::size_t list_set_bits_vartime(ConstWords bits, std::size_t& next_word,
                                                List indices) noexcept {
  std::size_t result = 0;
  dispatch<Extensions::unused>(
      [&](auto tag) { result = list_set_bits_vartime(tag, bits, next_word, indices); });
  return result;
}

}  // namespace QCMDPC_CONTRACT_ABI
}  // namespace qcmdpc::simd
