#pragma once

#include <cstddef>

#include "qcmdpc/core/numbers.hpp"

namespace qcmdpc {
inline namespace QCMDPC_ABI {
namespace detail {

/// Whether Itoh and Tsujii's algorithm works on symmetric polynomials modulo x^r - 1.
///
/// If 2 is a primitive root of r, then 2^((r - 1) / 2) = -1 mod r. So the norm a(x) a(1/x) lies in
/// the subfield of half the degree, whose products are cheaper unless r is small.
[[nodiscard]] constexpr bool inverts_in_subfield(std::size_t r) {
  return r >= 4096 && numbers::two_is_primitive(r);
}

/// The number that the addition chain of Itoh and Tsujii's algorithm ends at, for odd r.
[[nodiscard]] constexpr std::size_t get_chain_target(std::size_t r) {
  return numbers::order_of_two(r) / (inverts_in_subfield(r) ? 2 : 1) - 1;
}

}  // namespace detail
}  // namespace QCMDPC_ABI
}  // namespace qcmdpc
