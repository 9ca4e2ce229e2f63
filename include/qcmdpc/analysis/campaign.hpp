#pragma once

#include <algorithm>
#include <chrono>
#include <cstdint>
#include <limits>

#include "qcmdpc/analysis/tally.hpp"

namespace qcmdpc {
inline namespace QCMDPC_ABI {
namespace analysis {

inline constexpr std::uint64_t no_limit = std::numeric_limits<std::uint64_t>::max();

/// Continues `total`, which holds the first trials of `range`, to the end of the range or to
/// exactly the trial that is failure number `max_failures`.
///
/// `run(batch)` returns the tally of some trials, as `simulate` does. It is called for about half a
/// second's work at a time, and `report(total)` is called after each batch. `total` always covers a
/// prefix of the range, so a run that is resumed from it ends with the same totals.
template <class Run, class Report>
void run_campaign(Tally& total, TrialRange range, std::uint64_t max_failures, Run run,
                  Report report) {
  using Clock = std::chrono::steady_clock;
  std::uint64_t batch_size = 16;
  std::uint64_t end = range.end;  // An exclusive upper bound on the trial indices.
  while (range.first + total.trials < end && total.failures < max_failures) {
    const std::uint64_t first = range.first + total.trials;
    const std::uint64_t max_batch_size = end == range.end ? end - first : (end - first + 1) / 2;
    const TrialRange batch{first, first + std::min(batch_size, max_batch_size)};
    const auto start = Clock::now();
    const Tally tally = run(batch);
    const auto elapsed = Clock::now() - start;
    if (tally.failures >= max_failures - total.failures && batch.size() > 1) {
      end = batch.end;  // The last failure is in this batch: bisect it.
      batch_size = batch.size() / 2;
      continue;
    }
    total += tally;
    report(total);
    if (elapsed < std::chrono::milliseconds(350)) batch_size = 2 * batch.size();
  }
}

}  // namespace analysis
}  // namespace QCMDPC_ABI
}  // namespace qcmdpc
