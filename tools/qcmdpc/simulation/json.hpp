#pragma once

// Results as JSON, from which every other form is made. docs/failure-rates.md lists the fields.

#include <nlohmann/json.hpp>

#include "qcmdpc/analysis/statistics.hpp"
#include "simulation/results.hpp"

namespace tool {

using Json = nlohmann::ordered_json;

/// Changes whenever the same settings would sample different keys or errors.
inline constexpr const char* result_format = "qcmdpc dfr 1";

struct Statistics {
  double confidence = 0.95;
  analysis::Sided sided = analysis::Sided::two;
};

[[nodiscard]] Json make_json(const Settings& settings);
[[nodiscard]] Json make_points_json(std::span<const Result> results, Statistics statistics);

}  // namespace tool
