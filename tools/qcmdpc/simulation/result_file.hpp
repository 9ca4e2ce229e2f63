#pragma once

#include <string>
#include <vector>

#include "simulation/results.hpp"

namespace tool {

/// Reads the output of `--json`, or a checkpoint. Throws if the file is malformed, inconsistent, or
/// over one of the limits in docs/failure-rates.md.
[[nodiscard]] std::vector<Result> load_results(const std::string& path);

}  // namespace tool
