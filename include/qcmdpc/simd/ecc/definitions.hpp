#pragma once

// The definitions of this directory's functions of the contract, which kernels.hpp documents.

#include "qcmdpc/simd/dispatch.hpp"

namespace qcmdpc::simd {
inline namespace QCMDPC_CONTRACT_ABI {

QCMDPC_DEFINE void add_reed_muller(std::size_t copies, unsigned index_mask,
                                   std::span<const std::uint8_t> symbols, Words words) noexcept {
  dispatch<Extensions::unused>(
      [&](auto tag) { add_reed_muller(tag, copies, index_mask, symbols, words); });
}

QCMDPC_DEFINE void decode_reed_muller(std::size_t copies, unsigned index_mask, ConstWords words,
                                      std::span<std::uint8_t> symbols,
                                      std::span<std::uint16_t> scratch) noexcept {
  dispatch<Extensions::unused>(
      [&](auto tag) { decode_reed_muller(tag, copies, index_mask, words, symbols, scratch); });
}

QCMDPC_DEFINE void combine_rows(std::size_t column_count, std::span<const std::uint8_t> scalars,
                                std::size_t step, ConstWords rows, Words out) noexcept {
  dispatch<Extensions::unused>([&](auto tag) {
    combine_rows(tag, uses_feature(Feature::gfni), column_count, scalars, step, rows, out);
  });
}

QCMDPC_DEFINE void solve_key_equation(std::size_t t, Words delta, Words theta) noexcept {
  dispatch<Extensions::unused>(
      [&](auto tag) { solve_key_equation(tag, uses_feature(Feature::gfni), t, delta, theta); });
}

QCMDPC_DEFINE void compute_error_values(std::size_t count, ConstWords even, ConstWords odd,
                                        Words values) noexcept {
  dispatch<Extensions::unused>(
      [&](auto tag) { compute_error_values(tag, count, even, odd, values); });
}

}  // namespace QCMDPC_CONTRACT_ABI
}  // namespace qcmdpc::simd
