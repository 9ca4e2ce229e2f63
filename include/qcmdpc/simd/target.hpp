#pragma once

// The choice of a target and its features at run time.

#include <atomic>
#include <bit>
#include <cstddef>
#include <string_view>
#include <vector>

#include "qcmdpc/simd/capabilities.hpp"
#include "qcmdpc/simd/linkage.hpp"
#ifndef QCMDPC_PRECOMPILED
#include "qcmdpc/simd/detection.hpp"
#endif

/// One cap and one set of disabled features for the whole process, whatever flags its units and
/// shared libraries were built with.
namespace qcmdpc::process {
[[gnu::visibility("default")]] inline std::atomic<Target> target_cap{Target::avx512_clmul};
[[gnu::visibility("default")]] inline std::atomic<unsigned> disabled_features{0};
}  // namespace qcmdpc::process

namespace qcmdpc::simd {
inline namespace QCMDPC_CONTRACT_ABI {

// In `get_usable_targets`, bit i is set if target i is compiled in and this processor supports it.
// `get_supported_features` is the mask of this processor's features.
#ifdef QCMDPC_PRECOMPILED
QCMDPC_EXPORT [[nodiscard]] unsigned get_usable_targets() noexcept;
QCMDPC_EXPORT [[nodiscard]] unsigned get_supported_features() noexcept;
#else
[[nodiscard]] inline unsigned get_usable_targets() noexcept { return detect_targets(); }
[[nodiscard]] inline unsigned get_supported_features() noexcept { return detect_features(); }
#endif

}  // namespace QCMDPC_CONTRACT_ABI
}  // namespace qcmdpc::simd

namespace qcmdpc {
inline namespace QCMDPC_ABI {

[[nodiscard]] constexpr std::string_view name(Target target) {
  return simd::get_capabilities(target).name;
}

[[nodiscard]] constexpr std::string_view name(Feature feature) {
  return simd::feature_names[static_cast<std::size_t>(feature)];
}

/// The target that calls use now: the fastest one that this processor supports, up to the cap, and
/// that requires no disabled feature.
[[nodiscard, gnu::noinline]] inline Target current_target() noexcept {
  const unsigned usable = simd::get_usable_targets();
  const auto cap = static_cast<unsigned>(process::target_cap.load(std::memory_order_relaxed));
  unsigned allowed = usable & ((2U << cap) - 1);
  if (const unsigned disabled = process::disabled_features.load(std::memory_order_relaxed);
      disabled != 0) {
    for (unsigned i = 0; i < simd::capabilities.size(); ++i) {
      if ((simd::capabilities[i].required_features & disabled) != 0) allowed &= ~(1U << i);
    }
  }
  // With static dispatch the only target may lie above the cap. Unoptimised, `std::bit_width` could
  // be another unit's copy, whose LZCNT gives a wrong answer on older processors.
  return static_cast<Target>(31 - __builtin_clz(allowed != 0 ? allowed : usable));
}

/// Keeps later calls, in all threads, from using a target above `cap`. Results do not change.
inline void cap_target(Target cap) { process::target_cap.store(cap, std::memory_order_relaxed); }

/// Removes the cap.
inline void uncap_target() { cap_target(Target::avx512_clmul); }

/// The targets that this processor supports, slowest first.
[[nodiscard]] inline std::vector<Target> supported_targets() {
  std::vector<Target> targets;
  for (unsigned rest = simd::get_usable_targets(); rest != 0; rest &= rest - 1) {
    targets.push_back(static_cast<Target>(std::countr_zero(rest)));
  }
  return targets;
}

/// Keeps later calls, in all threads, from using `feature`, or a target that requires it. Results
/// do not change.
inline void disable_feature(Feature feature) {
  process::disabled_features.fetch_or(simd::to_mask(feature), std::memory_order_relaxed);
}

/// Reverts `disable_feature`.
inline void enable_feature(Feature feature) {
  process::disabled_features.fetch_and(~simd::to_mask(feature), std::memory_order_relaxed);
}

/// The features that this processor supports, whether or not they are disabled.
[[nodiscard]] inline std::vector<Feature> supported_features() {
  std::vector<Feature> features;
  for (unsigned rest = simd::get_supported_features(); rest != 0; rest &= rest - 1) {
    features.push_back(static_cast<Feature>(std::countr_zero(rest)));
  }
  return features;
}

/// Whether calls use `feature` now: it is supported, not disabled, and the current target has
/// kernels for it.
[[nodiscard, gnu::noinline]] inline bool uses_feature(Feature feature) noexcept {
  const simd::Capabilities& target = simd::get_capabilities(current_target());
  const unsigned enabled =
      simd::get_supported_features() & ~process::disabled_features.load(std::memory_order_relaxed);
  return (enabled & (target.required_features | target.optional_features) &
          simd::to_mask(feature)) != 0;
}

}  // namespace QCMDPC_ABI
}  // namespace qcmdpc

namespace qcmdpc::simd {
inline namespace QCMDPC_ABI {

/// The row of `capabilities` for the current target, with what its optional features add.
[[nodiscard]] inline Capabilities get_capabilities() {
  Capabilities current = get_capabilities(current_target());
  if (current.clmul_bits == 0 && uses_feature(Feature::pclmul)) current.clmul_bits = 128;
  if (current.clmul_bits == 128 && uses_feature(Feature::vpclmul))
    current.clmul_bits = current.vector_bits;
  return current;
}

}  // namespace QCMDPC_ABI
}  // namespace qcmdpc::simd
