// `Cluster` without MPI: this process is the only rank.

#include <cstdlib>

#include "common/process.hpp"
#include "common/text.hpp"
#include "simulation/cluster.hpp"

namespace tool {

Cluster::Cluster(std::span<const Settings> points, const DfrOptions& options)
    : points_(points),
      thread_count_(options.thread_count.value_or(get_usable_core_count())),
      uses_mpi_(is_launched_by_mpi()) {
  if (uses_mpi_ && std::getenv("OMPI_COMM_WORLD_SIZE") != nullptr) {
    throw_error(
        "this build has no MPI, so every rank would run the same trials; use --shard instead");
  }
}

Cluster::~Cluster() = default;

analysis::Tally Cluster::run_trials(std::size_t point_index, analysis::TrialRange range) {
  return simulate(points_[point_index], range, thread_count_);
}

void Cluster::run_worker() {}

}  // namespace tool
