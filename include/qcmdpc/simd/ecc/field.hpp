#pragma once

#include "qcmdpc/core/abi.hpp"

namespace qcmdpc {
inline namespace QCMDPC_ABI {

/// GF(256), as the bits of its modulus and a generator of its group. Its arithmetic here makes
/// tables at compile time, and is not for secrets.
struct ByteField {
  unsigned modulus;
  unsigned alpha;

  [[nodiscard]] constexpr unsigned product(unsigned a, unsigned b) const {
    unsigned sum = 0;
    for (; b != 0; b /= 2, a = (a << 1) ^ (a >> 7) * modulus) sum ^= b % 2 * a;
    return sum;
  }
};

}  // namespace QCMDPC_ABI
}  // namespace qcmdpc

namespace qcmdpc::simd {
inline namespace QCMDPC_ABI {

/// The field that the kernels compute in, which is that of AES and of GFNI.
inline constexpr ByteField kernel_field{.modulus = 0x11B, .alpha = 3};

}  // namespace QCMDPC_ABI
}  // namespace qcmdpc::simd
