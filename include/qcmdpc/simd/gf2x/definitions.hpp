#pragma once

// The definitions of this directory's functions of the contract, which kernels.hpp documents.

#include "qcmdpc/simd/dispatch.hpp"

namespace qcmdpc::simd {
inline namespace QCMDPC_CONTRACT_ABI {

QCMDPC_DEFINE void add(Words sum, ConstWords addend) noexcept {
  dispatch<Extensions::unused, Spills::none>([&](auto tag) { add(tag, sum, addend); });
}

QCMDPC_DEFINE void intersect(Words bits, ConstWords mask) noexcept {
  dispatch<Extensions::unused>([&](auto tag) { intersect(tag, bits, mask); });
}

QCMDPC_DEFINE std::uint32_t compute_weight(ConstWords bits) noexcept {
  std::uint32_t result = 0;
  dispatch<Extensions::used, Spills::none>([&](auto tag) { result = compute_weight(tag, bits); });
  return result;
}

QCMDPC_DEFINE Word compute_difference(ConstWords a, ConstWords b) noexcept {
  Word result = 0;
  dispatch<Extensions::used, Spills::none>(
      [&](auto tag) { result = compute_difference(tag, a, b); });
  return result;
}

template <std::size_t R>
std::size_t multiply(std::size_t r, ConstWords a, ConstWords b, Words out, Words scratch) noexcept {
  std::size_t used_words = 0;
  dispatch([&](auto tag) { used_words = multiply<R, 1>(tag, r, {{{a, b, out}}}, scratch); });
  return used_words;
}

template <std::size_t R>
std::size_t multiply_pair(std::size_t r, const std::array<Product, 2>& products,
                          Words scratch) noexcept {
  std::size_t used_words = 0;
  dispatch([&](auto tag) { used_words = multiply<R, 2>(tag, r, products, scratch); });
  return used_words;
}

QCMDPC_DEFINE void conjugate(std::size_t r, ConstWords a, Words out, Words scratch) noexcept {
  dispatch<Extensions::unused>([&](auto tag) { conjugate(tag, r, a, out, scratch); });
}

template <std::size_t R>
void multiply_symmetric(std::size_t r, ConstWords a, ConstWords b, Words out,
                        Words scratch) noexcept {
  dispatch([&](auto tag) { multiply_symmetric<R>(tag, r, a, b, out, scratch); });
}

QCMDPC_DEFINE void square(std::size_t r, ConstWords a, Words out, Words scratch) noexcept {
  dispatch([&](auto tag) { square(tag, r, a, out, scratch); });
}

QCMDPC_DEFINE void decimate(std::size_t r, const Decimation& plan, ConstWords in, Words out,
                            Words scratch) noexcept {
  dispatch<Extensions::unused>([&](auto tag) { decimate(tag, r, plan, in, out, scratch); });
}

QCMDPC_DEFINE void run_wu_passes(WuState& state, std::size_t pass_count, std::size_t window,
                                 std::size_t begin, std::size_t end) noexcept {
  dispatch<Extensions::unused>(
      [&](auto tag) { run_wu_passes(tag, state, pass_count, window, begin, end); });
}

QCMDPC_DEFINE void jump_divsteps(Word& negated_delta, Words f, Words g, RequiredOutputs required,
                                 Words matrix, Words scratch) noexcept {
  dispatch([&](auto tag) { jump_divsteps(tag, negated_delta, f, g, required, matrix, scratch); });
}

QCMDPC_DEFINE void add_matrix_product_entry(Words later, Words earlier, std::size_t row,
                                            std::size_t column, Words sum, Words scratch) noexcept {
  dispatch(
      [&](auto tag) { add_matrix_product_entry(tag, later, earlier, row, column, sum, scratch); });
}

}  // namespace QCMDPC_CONTRACT_ABI
}  // namespace qcmdpc::simd
