// `Cluster` on MPI.

#include "simulation/cluster.hpp"

#include <mpi.h>

#include <algorithm>
#include <cstdlib>
#include <format>
#include <iostream>
#include <numeric>

#include "common/process.hpp"
#include "common/stopwatch.hpp"
#include "common/text.hpp"
#include "simulation/mpi/affinity.hpp"

namespace tool {

namespace {

using Message = std::vector<std::uint64_t>;

// A job is {point index, first trial, end trial}, and an empty job ends the run. A reply is
// {nanoseconds, trials, failures, wrong errors, histogram size, histogram..., failing trials...}.

void send_message(const Message& message, int destination) {
  MPI_Send(message.data(), static_cast<int>(message.size()), MPI_UINT64_T, destination, 0,
           MPI_COMM_WORLD);
}

Message receive_message(int source) {
  MPI_Status status;
  int size = 0;
  MPI_Probe(source, 0, MPI_COMM_WORLD, &status);
  MPI_Get_count(&status, MPI_UINT64_T, &size);
  Message message(static_cast<std::size_t>(size));
  MPI_Recv(message.data(), size, MPI_UINT64_T, source, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
  return message;
}

/// Ends every rank, since the others would wait for this one indefinitely.
[[noreturn]] void abort_run(const std::string& cause) {
  std::cerr << "qcmdpc: " + cause + '\n';
  MPI_Abort(MPI_COMM_WORLD, 1);
  std::abort();
}

Message run_job(std::span<const Settings> points, const Message& job,
                std::size_t thread_count) try {
  const Stopwatch stopwatch;
  const analysis::Tally tally = simulate(points[job[0]], {job[1], job[2]}, thread_count);
  Message reply{static_cast<std::uint64_t>(1e9 * stopwatch.get_seconds()) + 1, tally.trials,
                tally.failures, tally.wrong_errors, tally.iterations.size()};
  for (const auto* list : {&tally.iterations, &tally.failing}) {
    std::ranges::copy(*list, std::back_inserter(reply));
  }
  return reply;
} catch (const std::exception& error) {
  abort_run(error.what());
}

analysis::Tally parse_reply(const Message& reply) {
  const auto histogram_begin = reply.begin() + 5;
  const auto histogram_end = histogram_begin + static_cast<std::ptrdiff_t>(reply[4]);
  return {reply[1], reply[2], reply[3], Message(histogram_begin, histogram_end),
          Message(histogram_end, reply.end())};
}

/// Returns rank 0's `text` on every rank.
std::string broadcast_text(std::string text) {
  int size = static_cast<int>(text.size());
  MPI_Bcast(&size, 1, MPI_INT, 0, MPI_COMM_WORLD);
  text.resize(static_cast<std::size_t>(size));
  MPI_Bcast(text.data(), size, MPI_CHAR, 0, MPI_COMM_WORLD);
  return text;
}

/// A job names a point only by its index, so every rank must have built the same points.
void check_same_options(std::vector<std::string> options, int rank) {
  options.insert(options.begin(), "version " + get_version());
  const std::vector<std::string> leader_options = split(broadcast_text(join(options, "\n")), '\n');
  if (options != leader_options) {
    const auto subtract = [](std::vector<std::string> from, const std::vector<std::string>& other) {
      std::erase_if(from, [&](const std::string& x) { return std::ranges::contains(other, x); });
      return from.empty() ? "no such option" : join(from, " ");
    };
    abort_run(std::format(
        "rank {} has {}, but rank 0 has {}; give every rank the same options, since the ranks "
        "divide the trials themselves",
        rank, subtract(options, leader_options), subtract(leader_options, options)));
  }
  MPI_Barrier(MPI_COMM_WORLD);  // Rank 0 writes nothing until every rank has passed.
}

/// Divides the usable cores among the ranks of this machine that may run on the same ones.
std::size_t get_core_share() {
  MPI_Comm machine = MPI_COMM_NULL;
  MPI_Comm group = MPI_COMM_NULL;
  int index = 0;
  int count = 0;
  MPI_Comm_split_type(MPI_COMM_WORLD, MPI_COMM_TYPE_SHARED, 0, MPI_INFO_NULL, &machine);
  MPI_Comm_split(machine, get_first_allowed_cpu(), 0, &group);
  MPI_Comm_rank(group, &index);
  MPI_Comm_size(group, &count);
  MPI_Comm_free(&group);
  MPI_Comm_free(&machine);
  const std::size_t share =
      (get_usable_core_count() + static_cast<std::size_t>(count - 1 - index)) /
      static_cast<std::size_t>(count);
  return std::max<std::size_t>(share, 1);
}

}  // namespace

Cluster::Cluster(std::span<const Settings> points, const DfrOptions& options)
    : points_(points), uses_mpi_(is_launched_by_mpi()) {
  thread_count_ = options.thread_count.value_or(get_usable_core_count());
  if (!uses_mpi_) return;
  int thread_support = 0;
  int rank_count = 0;
  MPI_Init_thread(nullptr, nullptr, MPI_THREAD_FUNNELED, &thread_support);
  MPI_Comm_rank(MPI_COMM_WORLD, &rank_);
  MPI_Comm_size(MPI_COMM_WORLD, &rank_count);
  speeds_.assign(static_cast<std::size_t>(rank_count), 1);
  check_same_options(options.shared_arguments, rank_);
  release_default_binding();
  const std::size_t core_share = get_core_share();  // A collective call, so made by every rank.
  thread_count_ = options.thread_count.value_or(core_share);
}

Cluster::~Cluster() {
  if (!uses_mpi_) return;
  for (std::size_t rank = 1; is_leader() && rank < get_rank_count(); ++rank)
    send_message({}, static_cast<int>(rank));
  MPI_Finalize();
}

analysis::Tally Cluster::run_trials(std::size_t point_index, analysis::TrialRange range) {
  if (!uses_mpi_) return simulate(points_[point_index], range, thread_count_);
  const double speed = std::accumulate(speeds_.begin(), speeds_.end(), 0.0);
  const auto size = static_cast<double>(range.size());
  for (std::size_t rank = 1; rank < get_rank_count(); ++rank) {
    const auto share =
        std::min(static_cast<std::uint64_t>(size * speeds_[rank] / speed) + 1, range.size());
    send_message({point_index, range.first, range.first + share}, static_cast<int>(rank));
    range.first += share;
  }
  analysis::Tally total;
  std::vector<double> speeds;
  bool is_measurable = false;  // A job under 20 ms gives no reliable speed.
  for (std::size_t rank = 0; rank < get_rank_count(); ++rank) {
    const Message reply =
        rank == 0 ? run_job(points_, {point_index, range.first, range.end}, thread_count_)
                  : receive_message(static_cast<int>(rank));
    speeds.push_back(static_cast<double>(reply[1]) / static_cast<double>(reply[0]));
    is_measurable = is_measurable || reply[0] > 20'000'000;
    total += parse_reply(reply);
  }
  if (is_measurable && std::ranges::min(speeds) > 0) speeds_ = speeds;
  return total;
}

void Cluster::run_worker() {
  for (Message job = receive_message(0); !job.empty(); job = receive_message(0))
    send_message(run_job(points_, job, thread_count_), 0);
}

}  // namespace tool
