#pragma once

#include <cstddef>
#include <span>
#include <vector>

#include "simulation/commands.hpp"
#include "simulation/decoders.hpp"

namespace tool {

/// The processes of one run: this one alone, or the ranks that `mpirun` started.
///
/// Every rank builds the same points from the same arguments. Rank 0 is the leader: it alone reads
/// and writes files, and distributes trials in proportion to the measured speed of each rank.
///
/// qcmdpc links local_cluster.cpp, and qcmdpc-mpi links mpi/cluster.cpp.
class Cluster {
 public:
  /// `points` is `make_sweep(options.sweep)`. Without `--threads`, the ranks of a machine divide
  /// its cores. Aborts the run if the ranks differ in `options.shared_arguments`.
  Cluster(std::span<const Settings> points, const DfrOptions& options);
  Cluster(const Cluster&) = delete;
  Cluster& operator=(const Cluster&) = delete;
  ~Cluster();

  [[nodiscard]] bool is_leader() const { return rank_ == 0; }
  [[nodiscard]] std::size_t get_rank_count() const { return speeds_.size(); }
  [[nodiscard]] std::size_t get_thread_count() const { return thread_count_; }

  /// On the leader: runs `range` at one point, on all ranks.
  [[nodiscard]] analysis::Tally run_trials(std::size_t point_index, analysis::TrialRange range);

  /// On the other ranks: runs jobs until the leader has finished.
  void run_worker();

 private:
  std::span<const Settings> points_;
  std::size_t thread_count_ = 0;
  std::vector<double> speeds_{1};  ///< The relative speed of each rank.
  int rank_ = 0;
  bool uses_mpi_ = false;
};

}  // namespace tool
