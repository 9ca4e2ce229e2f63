#pragma once

// Which of Highway's targets are compiled, and which of those this processor supports.

// Highway 1.0.3 rejects -march=native on the newest processors unless this target is requested.
#if defined(__VPCLMULQDQ__) && !defined(HWY_WANT_AVX3_DL)
#define HWY_WANT_AVX3_DL
#endif
#include <hwy/targets.h>

#if HWY_ARCH_ARM_A64 && defined(__linux__)
#include <sys/auxv.h>
#endif

#include <bit>
#include <cstdint>

#include "qcmdpc/simd/capabilities.hpp"
#include "qcmdpc/simd/linkage.hpp"

/// The Highway targets that the kernels are compiled for. Under run-time dispatch a unit's own
/// Highway settings do not change them, since all units share one copy of each function.
#ifdef QCMDPC_STATIC_DISPATCH
#define QCMDPC_HWY_TARGETS HWY_STATIC_TARGET
#elif HWY_ARCH_X86
#define QCMDPC_HWY_TARGETS \
  (HWY_SCALAR | ((HWY_AVX2 | HWY_AVX3 | HWY_AVX3_DL) & ~(HWY_BROKEN_TARGETS)))
#elif HWY_ARCH_ARM_A64 && HWY_HAVE_RUNTIME_DISPATCH
#define QCMDPC_HWY_TARGETS (HWY_SCALAR | (HWY_NEON & ~(HWY_BROKEN_TARGETS)))
#else
#define QCMDPC_HWY_TARGETS (HWY_SCALAR | (HWY_BASELINE_NEON & HWY_NEON))
#endif

// Highway 1.0 has one NEON target, and later versions have several.
#ifdef HWY_ALL_NEON
#define QCMDPC_HWY_NEON_TARGETS HWY_ALL_NEON
#else
#define QCMDPC_HWY_NEON_TARGETS HWY_NEON
#endif

namespace qcmdpc::simd {
inline namespace QCMDPC_CONTRACT_ABI {

/// The target whose kernels come from compiling for one of Highway's.
[[nodiscard]] constexpr Target to_target(std::int64_t highway_target) {
  if (highway_target <= HWY_AVX3_DL) return Target::avx512_clmul;
  if (highway_target == HWY_AVX3) return Target::avx512;
  if (highway_target == HWY_AVX2) return Target::avx2;
  return (highway_target & QCMDPC_HWY_NEON_TARGETS) != 0 ? Target::neon : Target::portable;
}

/// The Highway targets that this processor supports.
///
/// The compiler's runtime or the operating system is queried, so that the linker can omit Highway's
/// library. Loading version 1.0 of it calibrates a timer, which takes milliseconds.
[[nodiscard]] inline std::int64_t get_processor_targets() {
#if HWY_ARCH_X86
  __builtin_cpu_init();
#define QCMDPC_HAS(feature) __builtin_cpu_supports(#feature)
  const bool avx2 = QCMDPC_HAS(avx2) && QCMDPC_HAS(bmi) && QCMDPC_HAS(bmi2) && QCMDPC_HAS(fma) &&
                    QCMDPC_HAS(pclmul) && QCMDPC_HAS(aes);
  const bool avx512 = avx2 && QCMDPC_HAS(avx512f) && QCMDPC_HAS(avx512vl) && QCMDPC_HAS(avx512cd) &&
                      QCMDPC_HAS(avx512dq) && QCMDPC_HAS(avx512bw);
  const bool clmul = avx512 && QCMDPC_HAS(vpclmulqdq) && QCMDPC_HAS(gfni) &&
                     QCMDPC_HAS(avx512vbmi) && QCMDPC_HAS(avx512vbmi2) && QCMDPC_HAS(avx512vnni) &&
                     QCMDPC_HAS(avx512bitalg) && QCMDPC_HAS(avx512vpopcntdq);
#undef QCMDPC_HAS
  return HWY_SCALAR | (avx2 ? HWY_AVX2 : 0) | (avx512 ? HWY_AVX3 : 0) | (clmul ? HWY_AVX3_DL : 0);
#elif HWY_ARCH_ARM_A64 && QCMDPC_NATIVE_CLMUL && !defined(__ARM_FEATURE_AES)
  return HWY_SCALAR | ((getauxval(AT_HWCAP) & HWCAP_PMULL) != 0 ? HWY_NEON : 0);
#else
  return QCMDPC_HWY_TARGETS;  // The kernels use only what the flags guarantee.
#endif
}

/// Bit i is set if target i is compiled in and this processor supports it.
[[nodiscard]] inline unsigned detect_targets() {
  constexpr std::int64_t compiled = QCMDPC_HWY_TARGETS;
  if constexpr (std::has_single_bit(std::uint64_t{compiled})) {
    return 1U << static_cast<unsigned>(to_target(compiled));
  } else {
    static const unsigned usable = [] {
      unsigned bits = 0;
      for (auto rest = compiled & get_processor_targets(); rest != 0; rest &= rest - 1) {
        bits |= 1U << static_cast<unsigned>(to_target(rest & -rest));
      }
      return bits;
    }();
    return usable;
  }
}

/// The features that this processor supports, as a mask.
[[nodiscard]] inline unsigned query_features() {
  const auto mask_if = [](bool is_supported, Feature feature) {
    return is_supported ? to_mask(feature) : 0;
  };
#if HWY_ARCH_X86
  __builtin_cpu_init();
  const bool pclmul =
      HWY_ARCH_X86_64 != 0 && QCMDPC_NATIVE_CLMUL != 0 && __builtin_cpu_supports("pclmul");
  return mask_if(pclmul, Feature::pclmul) |
         mask_if(__builtin_cpu_supports("bmi") && __builtin_cpu_supports("bmi2"), Feature::bmi) |
         mask_if(pclmul && __builtin_cpu_supports("vpclmulqdq"), Feature::vpclmul) |
         mask_if(__builtin_cpu_supports("gfni"), Feature::gfni);
#elif HWY_ARCH_ARM_A64 && defined(__linux__)
  return mask_if((getauxval(AT_HWCAP) & HWCAP_SHA3) != 0, Feature::sha3);
#elif defined(__ARM_FEATURE_SHA3)
  return mask_if(true, Feature::sha3);
#else
  return mask_if(false, Feature::sha3);
#endif
}

[[nodiscard]] inline unsigned detect_features() {
#if HWY_ARCH_X86 || HWY_ARCH_ARM_A64
  static const unsigned features = query_features();
  return features;
#else
  return query_features();  // A constant, which needs no guard variable on a microcontroller.
#endif
}

}  // namespace QCMDPC_CONTRACT_ABI
}  // namespace qcmdpc::simd
