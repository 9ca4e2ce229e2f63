#pragma once

// Zeroizes the registers that a function may overwrite. A secret that stays in one reaches the
// stack when a signal arrives, or when the dynamic linker next resolves a symbol lazily.

#include "qcmdpc/core/abi.hpp"

namespace qcmdpc {
inline namespace QCMDPC_ABI {
namespace detail {

#if defined(__x86_64__)

#define QCMDPC_LOW_VECTOR_REGISTERS                                                        \
  "xmm0", "xmm1", "xmm2", "xmm3", "xmm4", "xmm5", "xmm6", "xmm7", "xmm8", "xmm9", "xmm10", \
      "xmm11", "xmm12", "xmm13", "xmm14", "xmm15"

[[gnu::noinline, gnu::target("avx512f,avx512vl")]] inline void zeroize_avx512_registers() {
  asm volatile(
      ".irp n, 16, 17, 18, 19, 20, 21, 22, 23, 24, 25, 26, 27, 28, 29, 30, 31\n\t"
      "vpxord {%%|}xmm\\n, {%%|}xmm\\n, {%%|}xmm\\n\n\t"
      ".endr\n\t"
      ".irp n, 0, 1, 2, 3, 4, 5, 6, 7\n\t"
      "kxorw {%%|}k\\n, {%%|}k\\n, {%%|}k\\n\n\t"
      ".endr"
      :
      :
      : "xmm16", "xmm17", "xmm18", "xmm19", "xmm20", "xmm21", "xmm22", "xmm23", "xmm24", "xmm25",
        "xmm26", "xmm27", "xmm28", "xmm29", "xmm30", "xmm31", "k0", "k1", "k2", "k3", "k4", "k5",
        "k6", "k7");
}

/// The processor decides which registers exist, and not the target: `memcpy` and Botan use the
/// widest ones too.
[[gnu::noinline, gnu::zero_call_used_regs("all-gpr")]] inline void zeroize_registers() {
  if (__builtin_cpu_supports("avx512vl")) zeroize_avx512_registers();
  if (__builtin_cpu_supports("avx")) {  // NOLINT(bugprone-branch-clone): the instructions differ.
    asm volatile("vzeroall" : : : QCMDPC_LOW_VECTOR_REGISTERS);
  } else {
    asm volatile(
        ".irp n, 0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15\n\t"
        "pxor {%%|}xmm\\n, {%%|}xmm\\n\n\t"
        ".endr"
        :
        :
        : QCMDPC_LOW_VECTOR_REGISTERS);
  }
}

#undef QCMDPC_LOW_VECTOR_REGISTERS

#elif defined(__aarch64__)

[[gnu::noinline, gnu::zero_call_used_regs("all")]] inline void zeroize_registers() {
  asm volatile("");  // Keeps the call.
}

#else

inline void zeroize_registers() {}

#endif

}  // namespace detail
}  // namespace QCMDPC_ABI
}  // namespace qcmdpc
