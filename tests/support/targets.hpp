#pragma once

// Selects the SIMD targets that a check runs on. Every other target is reported as skipped.

#include <algorithm>
#include <iostream>
#include <set>
#include <stdexcept>
#include <string>
#include <string_view>
#include <vector>

#include "qcmdpc/simd/target.hpp"

namespace testing {

/// The targets that exist for this architecture, whether or not this build and processor run them.
inline std::vector<qcmdpc::Target> list_architecture_targets() {
  using enum qcmdpc::Target;
#if defined(__x86_64__)
  return {portable, avx2, avx512, avx512_clmul};
#elif defined(__aarch64__) || defined(__arm__)
  return {portable, neon};
#else
  return {portable};
#endif
}

inline bool is_supported(qcmdpc::Target target) {
  return std::ranges::count(qcmdpc::supported_targets(), target) != 0;
}

inline std::string format_skipped(qcmdpc::Target target) {
  return "Skipped: the target " + std::string(name(target)) +
         ", which this build or processor lacks\n";
}

/// Returns the targets in `names`, or all supported targets if `names` is empty. Throws if a named
/// target is unsupported, and prints a "Skipped" line for each unsupported target that it
/// considers.
inline std::vector<qcmdpc::Target> select_targets(const std::set<std::string_view>& names = {}) {
  std::vector<qcmdpc::Target> targets;
  for (const qcmdpc::Target target : list_architecture_targets()) {
    if (!names.empty() && !names.contains(name(target))) continue;
    if (is_supported(target)) {
      targets.push_back(target);
    } else {
      std::cout << format_skipped(target);
    }
  }
  if (targets.size() < names.size()) {
    throw std::runtime_error(std::to_string(names.size() - targets.size()) + " of " +
                             std::to_string(names.size()) +
                             " target names are not supported by this build and processor");
  }
  return targets;
}

/// A target, with the optional features that this processor has for it or without any.
struct Configuration {
  qcmdpc::Target target;
  bool has_optional_features = true;

  /// Such as "avx2", or "avx2_base" without the optional features.
  [[nodiscard]] std::string get_name() const {
    return std::string(name(target)) + (has_optional_features ? "" : "_base");
  }

  /// Makes later calls use this configuration.
  void apply() const {
    qcmdpc::cap_target(target);
    const unsigned optional = qcmdpc::simd::get_capabilities(target).optional_features;
    qcmdpc::process::disabled_features = has_optional_features ? 0 : optional;
  }
};

inline void reset_configuration() { Configuration{qcmdpc::Target::avx512_clmul}.apply(); }

/// Each of `targets`, preceded by its base form if this processor has an optional feature for it.
inline std::vector<Configuration> list_configurations(
    const std::vector<qcmdpc::Target>& targets = qcmdpc::supported_targets()) {
  std::vector<Configuration> configurations;
  for (const qcmdpc::Target target : targets) {
    const unsigned optional = qcmdpc::simd::get_capabilities(target).optional_features;
    if ((optional & qcmdpc::simd::get_supported_features()) != 0)
      configurations.push_back({target, false});
    configurations.push_back({target});
  }
  return configurations;
}

}  // namespace testing
