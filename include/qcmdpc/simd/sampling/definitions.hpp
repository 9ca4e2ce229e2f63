#pragma once

// The definitions of this directory's functions of the contract, which kernels.hpp documents.

#include "qcmdpc/simd/dispatch.hpp"

namespace qcmdpc::simd {
inline namespace QCMDPC_CONTRACT_ABI {

QCMDPC_DEFINE void resolve_collisions(List list, std::size_t count) noexcept {
  dispatch<Extensions::unused>([&](auto tag) { resolve_collisions(tag, list, count); });
}

QCMDPC_DEFINE void sample_positions(std::span<const std::uint8_t> stream, std::size_t range,
                                    bool reversed, List support) noexcept {
  dispatch<Extensions::unused>(
      [&](auto tag) { sample_positions(tag, stream, range, reversed, support); });
}

QCMDPC_DEFINE std::uint32_t reduce_distinct_draws(List list, std::uint32_t count,
                                                  std::uint32_t range,
                                                  std::uint64_t reciprocal) noexcept {
  std::uint32_t top_bits = 0;
  dispatch<Extensions::unused>(
      [&](auto tag) { top_bits = reduce_distinct_draws(tag, list, count, range, reciprocal); });
  return top_bits;
}

QCMDPC_DEFINE std::uint32_t append_distinct(ConstList draws, std::uint32_t range,
                                            std::uint32_t weight, List list,
                                            std::uint32_t count) noexcept {
  std::uint32_t result = 0;
  dispatch<Extensions::unused>(
      [&](auto tag) { result = append_distinct(tag, draws, range, weight, list, count); });
  return result;
}

}  // namespace QCMDPC_CONTRACT_ABI
}  // namespace qcmdpc::simd
