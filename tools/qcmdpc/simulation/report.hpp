#pragma once

#include <span>

#include "simulation/commands.hpp"
#include "simulation/results.hpp"

namespace tool {

/// Prints results as a table, CSV or JSON, with confidence intervals and extrapolations.
class Report {
 public:
  /// Throws if the options are invalid, or do not apply to `points`.
  Report(const ReportOptions& options, std::span<const Result> points);

  /// Throws if a curve cannot be extrapolated, but only after printing all measurements.
  void print(std::span<const Result> results) const;

 private:
  ReportOptions options_;
};

}  // namespace tool
