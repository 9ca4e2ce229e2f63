#include <algorithm>
#include <format>
#include <iostream>
#include <ranges>

#include "common/text.hpp"
#include "simulation/report.hpp"
#include "simulation/result_file.hpp"

namespace tool {

namespace {

void add_result(Result& sum, const Result& part, const std::string& path) {
  if (const auto difference = find_difference(sum.settings, part.settings)) {
    throw_error(path + " has other settings than the first file: " + *difference);
  }
  std::vector<analysis::TrialRange> ranges = std::exchange(sum.ranges, {});
  ranges.insert(ranges.end(), part.ranges.begin(), part.ranges.end());
  std::ranges::sort(ranges, {}, &analysis::TrialRange::first);
  for (const analysis::TrialRange range : ranges) {
    if (range.size() == 0) continue;
    if (sum.ranges.empty() || sum.ranges.back().end < range.first) {
      sum.ranges.push_back(range);
    } else if (sum.ranges.back().end == range.first) {
      sum.ranges.back().end = range.end;
    } else {
      throw_error(path + " overlaps an earlier file: both hold trial " +
                  std::to_string(range.first));
    }
  }
  sum.tally += part.tally;
  sum.run.trials = std::max(sum.run.trials, part.run.trials);
  sum.run.seconds += part.run.seconds;
}

/// Describes the trials that the run asked for and `result` lacks. Empty if there are none.
std::string describe_missing_trials(const Result& result) {
  std::vector<std::string> gaps;
  std::uint64_t next = 0;
  const auto add_gap_before = [&](std::uint64_t end) {
    if (next < end) gaps.push_back(std::format("[{}, {})", next, end));
  };
  for (const analysis::TrialRange range : result.ranges) {
    if (range.size() == 0) continue;
    add_gap_before(range.first);
    next = range.end;
  }
  const std::optional<std::uint64_t> max_failures = result.run.max_failures;
  if (!max_failures) {
    add_gap_before(result.run.trials);
  } else if (result.tally.failures < *max_failures && next < result.run.trials) {
    gaps.push_back(std::format("from {} until failure {}", next, *max_failures));
  }
  return join(gaps);
}

/// One line on standard error for each sequence of points that lack the same trials.
void print_missing_trials(std::span<const Result> results) {
  std::size_t last = 0;
  for (const auto group : results | std::views::chunk_by([](const Result& a, const Result& b) {
                            return describe_missing_trials(a) == describe_missing_trials(b);
                          })) {
    const std::size_t first = last + 1;
    last += group.size();
    const std::string missing = describe_missing_trials(group.front());
    if (missing.empty()) continue;
    std::cerr << std::format("qcmdpc: {}: missing trials {}\n",
                             first == last ? std::format("point {}", first)
                                           : std::format("points {} to {}", first, last),
                             missing);
  }
}

}  // namespace

int run_merge(const MergeOptions& options) {
  const std::span paths(options.paths);
  std::vector<Result> sums = load_results(paths[0]);
  for (const std::string& path : paths.subspan(1)) {
    const std::vector<Result> parts = load_results(path);
    if (parts.size() != sums.size()) {
      throw_error(std::format("{} has {} points, but the first file has {}", quote(path),
                              parts.size(), sums.size()));
    }
    for (std::size_t i = 0; i < sums.size(); ++i) add_result(sums[i], parts[i], quote(path));
  }
  const Report report(options.report, sums);
  print_missing_trials(sums);
  report.print(sums);
  return 0;
}

}  // namespace tool
