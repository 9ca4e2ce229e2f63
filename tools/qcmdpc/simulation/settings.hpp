#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "qcmdpc/analysis/experiment.hpp"
#include "qcmdpc/decoder/thresholds/line.hpp"
#include "simulation/sweep_options.hpp"

namespace tool {

namespace analysis = qcmdpc::analysis;

/// A rule and its tuning. Absent values are derived from the code.
struct Tuning {
  std::string decoder;
  std::optional<qcmdpc::Line> line = std::nullopt;
  std::vector<std::uint32_t> fixed = {};
  std::optional<std::uint32_t> delta = std::nullopt;
  std::optional<std::uint32_t> alpha = std::nullopt;
};

/// One point of a sweep: everything that the outcome of a trial depends on, besides its index.
struct Settings {
  analysis::Experiment experiment;
  Tuning tuning;
};

/// The limit on the points of a sweep, and so of a result file.
inline constexpr std::size_t max_points = 100000;

/// Returns one point for each combination of the values in `options`, with r changing fastest.
/// Throws if a point is invalid, or tunes a constant that its decoder does not have.
[[nodiscard]] std::vector<Settings> make_sweep(const SweepOptions& options);

}  // namespace tool
