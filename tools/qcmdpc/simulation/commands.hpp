#pragma once

// The subcommands dfr, merge and replay.

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "common/command_line.hpp"
#include "simulation/sweep_options.hpp"

namespace tool {

/// The limit on trial counts and indices. The sum of two counts fits in 64 bits.
inline constexpr std::uint64_t max_trials = std::uint64_t{1} << 62;

struct ReportOptions {
  bool json = false;
  bool csv = false;
  bool one_sided = false;
  double confidence = 0.95;
  std::optional<double> extrapolation_bits;
};

/// The value I/N of `--shard`.
struct Shard {
  std::uint64_t index;
  std::uint64_t count;
};

struct DfrOptions {
  SweepOptions sweep;
  ReportOptions report;
  std::optional<std::uint64_t> trials, max_failures, thread_count;
  std::optional<Shard> shard;
  std::optional<std::string> checkpoint_path;
  double checkpoint_period = 30;  ///< In seconds.
  bool quiet = false;
  /// The arguments that must be equal on all MPI ranks: all except `--threads` and `--quiet`.
  std::vector<std::string> shared_arguments;
};

struct MergeOptions {
  ReportOptions report;
  std::vector<std::string> paths;
};

struct ReplayOptions {
  std::string path;
  std::optional<std::uint64_t> point_number;  ///< Counts from 1.
  std::optional<std::uint64_t> trial_index;
  bool print_positions = false;
};

[[nodiscard]] Command make_dfr_command(Handler<DfrOptions> handler);
[[nodiscard]] Command make_merge_command(Handler<MergeOptions> handler);
[[nodiscard]] Command make_replay_command(Handler<ReplayOptions> handler);

int run_dfr(const DfrOptions& options);
int run_merge(const MergeOptions& options);
int run_replay(const ReplayOptions& options);

}  // namespace tool
