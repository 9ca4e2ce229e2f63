#pragma once

// Arm's data-independent timing mode (FEAT_DIT, from Armv8.4). Only while PSTATE.DIT is set does
// the architecture guarantee that an instruction's time is independent of its operands.

#if defined(__aarch64__) && defined(__linux__)
#include <sys/auxv.h>
#endif

#include <cstdint>

#include "qcmdpc/core/abi.hpp"

namespace qcmdpc {
inline namespace QCMDPC_ABI {
namespace detail {

#if defined(__aarch64__) && defined(__linux__)

/// Sets the calling thread's DIT bit if the processor has one, and restores it on destruction. An
/// inner scope only reads the bit, since a write may stall the pipeline.
///
/// The instructions are given by their encodings, because assemblers reject the name `dit` unless
/// the whole unit is compiled for Armv8.4.
class DitScope {
 public:
  DitScope() : must_clear_(set_if_clear()) {}
  DitScope(const DitScope&) = delete;
  DitScope& operator=(const DitScope&) = delete;
  ~DitScope() {
    if (must_clear_) asm volatile(".inst 0xd503405f" : : : "memory");  // msr dit, #0
  }

 private:
  /// Returns whether it changed the bit.
  [[gnu::noinline]] static bool set_if_clear() noexcept {
    constexpr unsigned long hwcap_dit = 1UL << 24;  // Older C libraries lack HWCAP_DIT.
    static const bool is_supported = (getauxval(AT_HWCAP) & hwcap_dit) != 0;
    if (!is_supported) return false;
    std::uint64_t state = 0;
    asm volatile("mrs %0, s3_3_c4_c2_5" : "=r"(state));  // mrs state, dit
    if (state != 0) return false;
    asm volatile(".inst 0xd503415f" : : : "memory");  // msr dit, #1
    return true;
  }

  bool must_clear_;
};

#else

class [[maybe_unused]] DitScope {};

#endif

}  // namespace detail
}  // namespace QCMDPC_ABI
}  // namespace qcmdpc
