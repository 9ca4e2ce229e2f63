#pragma once

// The library's rules, chosen by name.

#include <cstddef>
#include <cstdint>

#include "qcmdpc/analysis/tally.hpp"
#include "qcmdpc/analysis/trace.hpp"
#include "simulation/settings.hpp"

namespace tool {

[[nodiscard]] analysis::Tally simulate(const Settings& settings, analysis::TrialRange range,
                                       std::size_t threads);

[[nodiscard]] analysis::Replay replay(const Settings& settings, std::uint64_t index);

/// An upper bound on the iterations that one trial can count.
[[nodiscard]] std::uint64_t get_max_iterations(const Settings& settings);

/// The name of the SIMD target in use.
[[nodiscard]] std::string get_target_name();

}  // namespace tool
