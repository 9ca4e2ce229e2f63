#include <format>
#include <iostream>

#include "common/progress_line.hpp"
#include "common/text.hpp"
#include "qcmdpc/analysis/campaign.hpp"
#include "simulation/checkpoint.hpp"
#include "simulation/cluster.hpp"
#include "simulation/commands.hpp"
#include "simulation/report.hpp"

namespace tool {

namespace {

/// The remaining time is for this point, at the speed and the failure rate so far.
std::string format_point_progress(const Result& result, std::uint64_t requested_trials) {
  const auto trials = static_cast<double>(result.tally.trials);
  const auto failures = static_cast<double>(result.tally.failures);
  auto expected_trials = static_cast<double>(requested_trials);
  if (result.run.max_failures && failures > 0) {
    expected_trials = std::min(expected_trials,
                               trials * static_cast<double>(*result.run.max_failures) / failures);
  }
  const double speed = trials / result.run.seconds;
  std::string text =
      std::format("{:.0f} trials, {:.0f} failures, {:.0f} a second", trials, failures, speed);
  if (const double remaining_seconds = (expected_trials - trials) / speed;
      remaining_seconds < 1e9) {
    const auto seconds = static_cast<unsigned>(remaining_seconds);
    text += std::format(", {}:{:02}:{:02} left", seconds / 3600, seconds / 60 % 60, seconds % 60);
  }
  return text;
}

analysis::TrialRange get_shard_range(std::uint64_t trials, const std::optional<Shard>& shard) {
  if (!shard) return {0, trials};
  const auto [index, count] = *shard;
  if (count == 0 || count > trials || index > count) {
    throw_error(std::format("--shard {}/{}: I/N needs N from 1 to trials = {}, and I from 0 to N",
                            index, count, trials));
  }
  return analysis::TrialRange{0, trials}.shard(index % count, count);
}

/// Continues each point to the end of `range`, or to its `max_failures`. Calls `after_batch()`
/// whenever `results` has changed.
void run_points(Cluster& cluster, std::span<Result> results, analysis::TrialRange range, bool quiet,
                auto after_batch) {
  ProgressLine progress(ProgressLine::is_on_terminal()
                            ? ProgressLine::Timing{.initial_delay = 1, .period = 1}
                            : ProgressLine::Timing{.initial_delay = 5, .period = 60});
  for (std::size_t i = 0; i < results.size(); ++i) {
    Result& result = results[i];
    const double earlier_seconds = result.run.seconds;
    const Stopwatch stopwatch;
    analysis::run_campaign(
        result.tally, range, result.run.max_failures.value_or(analysis::no_limit),
        [&](analysis::TrialRange part) { return cluster.run_trials(i, part); },
        [&](const analysis::Tally& tally) {
          result.ranges[0].end = range.first + tally.trials;
          result.run.seconds = earlier_seconds + stopwatch.get_seconds();
          after_batch();
          if (quiet) return;
          progress.update([&] {
            return std::format("point {}/{}: {}", i + 1, results.size(),
                               format_point_progress(result, range.size()));
          });
        });
  }
}

}  // namespace

int run_dfr(const DfrOptions& options) {
  const std::vector<Settings> points = make_sweep(options.sweep);
  const std::uint64_t trials = options.trials.value_or(options.max_failures ? max_trials : 100000);
  const analysis::TrialRange range = get_shard_range(trials, options.shard);
  if (options.checkpoint_period < 0) {
    throw_error(
        std::format("--checkpoint-every must be at least 0, not {}", options.checkpoint_period));
  }

  Cluster cluster(points, options);
  if (!cluster.is_leader()) {
    cluster.run_worker();
    return 0;
  }
  std::vector<Result> results;
  results.reserve(points.size());
  for (const Settings& point : points) {
    results.push_back({point,
                       {{range.first, range.first}},
                       {},
                       {trials, options.max_failures, cluster.get_thread_count(),
                        cluster.get_rank_count(), get_target_name()}});
  }
  const Report report(options.report, results);
  std::optional<Checkpoint> checkpoint;
  if (options.checkpoint_path) {
    checkpoint.emplace(*options.checkpoint_path);
    checkpoint->resume(results, range);
    checkpoint->save(results);  // An unwritable path fails before any trial runs.
  }
  Stopwatch since_saved;
  run_points(cluster, results, range, options.quiet, [&] {
    if (checkpoint && since_saved.restart_if_elapsed(options.checkpoint_period))
      checkpoint->save(results);
  });

  // Saving comes first, since printing can raise SIGPIPE. If saving fails, the report is the only
  // copy of the totals, so it is still printed.
  int status = 0;
  try {
    if (checkpoint) checkpoint->save(results);
  } catch (const qcmdpc::Error& error) {
    std::cerr << "qcmdpc: " << error.what() << '\n';
    status = 1;
  }
  checkpoint.reset();
  report.print(results);
  return status;
}

}  // namespace tool
