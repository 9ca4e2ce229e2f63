#pragma once

// Compiles the kernels once for each target, and chooses among them at run time.

#include <algorithm>
#include <array>
#include <bit>
#include <concepts>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <new>
#include <span>
#include <type_traits>
#include <utility>

#include "qcmdpc/core/buffer.hpp"
#include "qcmdpc/core/ct.hpp"
#include "qcmdpc/core/stack.hpp"
#include "qcmdpc/simd/detection.hpp"
#include "qcmdpc/simd/ecc/field.hpp"
#include "qcmdpc/simd/gf2x/divsteps.hpp"
#include "qcmdpc/simd/hash/constants.hpp"
#include "qcmdpc/simd/hash/sponge.hpp"
#include "qcmdpc/simd/layout.hpp"
#include "qcmdpc/simd/sparse/schedules.hpp"
#include "qcmdpc/simd/target.hpp"
#include "qcmdpc/simd/vartime/folding.hpp"

#define QCMDPC_OWN_FOREACH_TARGET                                                         \
  "qcmdpc: hwy/foreach_target.h runs once per translation unit, and qcmdpc needs it for " \
  "run-time dispatch. In a unit that has its own, link qcmdpc::precompiled, or define "   \
  "QCMDPC_STATIC_DISPATCH and include qcmdpc inside `#if HWY_ONCE`"

// A KERNEL is one piece of machine code, with each INLINE function that it calls inside it. GCC
// optimises a function again in every caller that it is forced into, and needs half the time if it
// flattens only the kernel. Unoptimised, inlining would give every temporary a stack slot.
// With a sanitizer's checks in every forced copy, Clang would take minutes longer.
#if defined(__clang__) && defined(__OPTIMIZE__)
#if !__has_feature(address_sanitizer) && !__has_feature(undefined_behavior_sanitizer)
#define QCMDPC_FORCES_INLINING
#endif
#endif
#ifdef QCMDPC_FORCES_INLINING
#define QCMDPC_INLINE inline __attribute__((always_inline))
#define QCMDPC_INLINE_LAMBDA __attribute__((always_inline)) HWY_ATTR
#else
#define QCMDPC_INLINE inline
#define QCMDPC_INLINE_LAMBDA HWY_ATTR
#endif
#ifdef __clang__
#define QCMDPC_KERNEL inline __attribute__((noinline))
#else
#define QCMDPC_KERNEL inline __attribute__((noinline, noclone, flatten))
#endif

// Highway's NEON vectors have a constructor that must be inlined, and GCC cannot inline it into
// that of a `std::array`, which is compiled for the baseline. It inlines both if it is left to
// choose.
#pragma push_macro("HWY_INLINE")
#if HWY_ARCH_ARM && HWY_COMPILER_GCC_ACTUAL
#undef HWY_INLINE
#define HWY_INLINE inline
#elif defined(__clang__)
// Clang passes wide vectors in registers only if the whole unit has AVX, so a call must not reach
// the copy of a Highway function that the user's own dispatched code has left.
#undef HWY_INLINE
#define HWY_INLINE inline __attribute__((always_inline))
#endif

// In a debug build Highway would check lane indices, which are secret, with a branch.
#pragma push_macro("HWY_DASSERT")
#undef HWY_DASSERT
#define HWY_DASSERT(condition) static_cast<void>(0)

// Highway has variables of this name, which <termios.h> defines as a baud rate.
#pragma push_macro("B0")
#undef B0

#ifdef QCMDPC_STATIC_DISPATCH
#if defined(__AVX2__) && !defined(HWY_COMPILE_ONLY_SCALAR) && !defined(HWY_COMPILE_ONLY_EMU128)
static_assert(HWY_STATIC_TARGET <= HWY_AVX2 || HWY_ENABLED(HWY_AVX2) == 0,
              "qcmdpc: these flags enable AVX2, but QCMDPC_STATIC_DISPATCH would select the scalar "
              "kernels; add"
#if !defined(__AES__) || !defined(__PCLMUL__)
              " -maes -mpclmul"
#endif
#if !defined(__BMI2__) || !defined(__FMA__) || !defined(__F16C__)
              " -mbmi -mbmi2 -mfma -mf16c"
#endif
              ", or define HWY_COMPILE_ONLY_SCALAR to accept them");
#endif
static_assert((HWY_TARGET & (HWY_SVE | HWY_SVE2 | HWY_SVE_256 | HWY_SVE2_128 | HWY_RVV)) == 0,
              "qcmdpc: the kernels need vectors of a fixed size; leave QCMDPC_STATIC_DISPATCH out, "
              "or build without SVE");
// NOLINTNEXTLINE(misc-redundant-expression): they differ inside a foreach_target.h.
static_assert(HWY_TARGET == HWY_STATIC_TARGET, QCMDPC_OWN_FOREACH_TARGET);
#include "qcmdpc/simd/kernels-inl.hpp"
#elif defined(HIGHWAY_HWY_FOREACH_TARGET_H_)
static_assert(false, QCMDPC_OWN_FOREACH_TARGET);
#else
// Each target but this unit's baseline gets a namespace of its own, or the linker could give its
// copies of Highway's functions to other units. Those of a lower target have the baseline's
// instructions, and those of a higher one may pass vectors in another way.
#if HWY_STATIC_TARGET < HWY_EMU128
#define N_SCALAR QCMDPC_PASTE(N_SCALAR_, QCMDPC_ABI)
#endif
#if HWY_STATIC_TARGET != HWY_AVX2
#define N_AVX2 QCMDPC_PASTE(N_AVX2_, QCMDPC_ABI)
#endif
#if HWY_STATIC_TARGET != HWY_AVX3
#define N_AVX3 QCMDPC_PASTE(N_AVX3_, QCMDPC_ABI)
#endif
#if HWY_STATIC_TARGET != HWY_AVX3_DL
#define N_AVX3_DL QCMDPC_PASTE(N_AVX3_DL_, QCMDPC_ABI)
#endif

// Only our own targets are parsed, and Highway's settings are left as the user had them.
// clang-format off
#pragma push_macro("HWY_TARGETS")
#undef HWY_TARGETS
#define HWY_TARGETS (QCMDPC_HWY_TARGETS | HWY_STATIC_TARGET)
#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "qcmdpc/simd/kernels-inl.hpp"
#include <hwy/foreach_target.h>
#include "qcmdpc/simd/kernels-inl.hpp"
#undef HWY_TARGET_INCLUDE
#pragma pop_macro("HWY_TARGETS")
// clang-format on

// A later foreach_target.h does nothing, so report why the functions to export are missing.
#undef HWY_EXPORT
#define HWY_EXPORT(function) static_assert(false, QCMDPC_OWN_FOREACH_TARGET)
#endif
#pragma pop_macro("B0")
#pragma pop_macro("HWY_DASSERT")
#pragma pop_macro("HWY_INLINE")

namespace qcmdpc::simd {
inline namespace QCMDPC_CONTRACT_ABI {

/// Zeroizes the stack just below the caller, where a kernel may have spilled registers.
/// tools/check-memory compares these depths with the real frames.
inline void zeroize_spills([[maybe_unused]] Target target) {
#ifdef __OPTIMIZE__
  detail::zeroize_stack_below(sizeof(void*) == 4 && target == Target::portable ? 2048 : 4096);
#else
  detail::zeroize_stack_below(target >= Target::avx512 ? 18 * 1024 : 16 * 1024);
#endif
}

/// Whether optimised code for a kernel may spill registers to the stack. A plain loop does not.
enum class Spills : bool { none, possible };

/// Whether a kernel uses an instruction that `avx512_clmul` adds to `avx512`: wide carry-less
/// multiplication, a funnel shift or a population count. If not, those targets share one copy of
/// the kernel, which saves compile time. GFNI does not count, since kernels select it at run time.
enum class Extensions : bool { unused, used };

/// Not inlined, so that whatever `run` spills lies below the caller's frame, where it is zeroized.
template <Extensions E, class Run>
[[gnu::noinline]] void run_on_target([[maybe_unused]] Target target, Run& run) {
#ifdef QCMDPC_STATIC_DISPATCH
  run(QCMDPC_KERNEL_ABI::HWY_NAMESPACE::TargetTag{});
#else
#if QCMDPC_HWY_TARGETS & HWY_AVX3_DL
  if constexpr (E == Extensions::used) {
    if (target == Target::avx512_clmul) return run(QCMDPC_KERNEL_ABI::N_AVX3_DL::TargetTag{});
  }
#endif
#if QCMDPC_HWY_TARGETS & HWY_AVX3
  if (target >= Target::avx512) return run(QCMDPC_KERNEL_ABI::N_AVX3::TargetTag{});
#endif
#if QCMDPC_HWY_TARGETS & HWY_AVX2
  if (target == Target::avx2) return run(QCMDPC_KERNEL_ABI::N_AVX2::TargetTag{});
#endif
#if QCMDPC_HWY_TARGETS & HWY_NEON
  if (target == Target::neon) return run(QCMDPC_KERNEL_ABI::N_NEON::TargetTag{});
#endif
  run(QCMDPC_KERNEL_ABI::N_SCALAR::TargetTag{});
#endif
}

/// Calls `run(tag)`, where `tag` is the `TargetTag` of `target`, which this processor must support.
///
/// Every kernel takes the tag first, so argument-dependent lookup finds that target's copy:
/// `dispatch([&](auto tag) { square(tag, r, a, out, scratch); })`.
template <Extensions E = Extensions::used, Spills S = Spills::possible, class Run>
void dispatch(Target target, Run run) {
  const detail::DitScope dit_scope;
  run_on_target<E>(target, run);
#ifdef __OPTIMIZE__
  if constexpr (S == Spills::none) return;
#endif
  zeroize_spills(target);
}

template <Extensions E = Extensions::used, Spills S = Spills::possible, class Run>
void dispatch(Run run) {
  dispatch<E, S>(current_target(), run);
}

/// Calls `run()`, scalar code that all targets share, and zeroizes its frame as `dispatch` does.
template <class Run>
void run_scalar(Run run) {
  const detail::DitScope dit_scope;
  [&]() __attribute__((noinline)) { run(); }();
  zeroize_spills(Target::portable);
}

}  // namespace QCMDPC_CONTRACT_ABI
}  // namespace qcmdpc::simd

#undef N_SCALAR
#undef N_AVX2
#undef N_AVX3
#undef N_AVX3_DL
