#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "qcmdpc/analysis/tally.hpp"
#include "simulation/settings.hpp"

namespace tool {

/// How a point was run. None of it changes the outcome of a trial.
struct Run {
  std::uint64_t trials = 0;  ///< The requested count, over all shards.
  std::optional<std::uint64_t> max_failures = std::nullopt;
  std::size_t threads = 0;
  std::size_t ranks = 0;
  std::string target = {};
  double seconds = 0;
};

struct Result {
  Settings settings;
  std::vector<analysis::TrialRange>
      ranges;  ///< The trials in `tally`: disjoint, in ascending order.
  analysis::Tally tally;
  Run run;
};

/// The first setting in which `a` and `b` differ, as "seed: 1 and 2", or nothing.
[[nodiscard]] std::optional<std::string> find_difference(const Settings& a, const Settings& b);

}  // namespace tool
