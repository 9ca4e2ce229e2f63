#pragma once

#include <algorithm>
#include <atomic>
#include <cstddef>
#include <cstdint>
#include <future>
#include <utility>
#include <vector>

#include "qcmdpc/analysis/cases.hpp"
#include "qcmdpc/analysis/tally.hpp"
#include "qcmdpc/decoder/engines/dynamic_vartime.hpp"
#include "qcmdpc/decoder/rule.hpp"

namespace qcmdpc {
inline namespace QCMDPC_ABI {
namespace analysis {

/// Each call of `flip` or `sweep` counts as an iteration, unless the rule says otherwise.
template <class R>
[[nodiscard]] constexpr std::size_t iterations_in([[maybe_unused]] const R& rule,
                                                  std::size_t steps) {
  if constexpr (requires { rule.iterations_in(steps); }) {
    return rule.iterations_in(steps);
  } else {
    return steps;
  }
}

/// Runs the trials of an experiment, with any rule, on one thread.
///
/// The rule sees only the engine, which holds only the key and the syndrome.
template <class R, class E = DynamicVartimeEngine<>>
  requires Rule<R, E>
class Simulator {
 public:
  /// Throws `Error` if the experiment is invalid.
  Simulator(const Experiment& experiment, const R& rule)
      : cases_(experiment),
        key_(experiment.code, cases_.key()),
        engine_(key_),
        rule_(rule),
        fixed_key_(experiment.fixed_key) {}
  Simulator(const Simulator&) = delete;
  Simulator& operator=(const Simulator&) = delete;

  /// The outcome depends only on the experiment, the rule and `index`.
  Outcome trial(std::uint64_t index) {
    cases_.draw(index);
    if (!fixed_key_) key_.assign(cases_.key());
    engine_.receive(cases_.error());
    rule_.decode(engine_);
    const std::size_t iterations = iterations_in(rule_, engine_.steps());
    if (engine_.syndrome_weight() != 0) return {Verdict::nonzero_syndrome, iterations};
    return {engine_.estimate_is(cases_.error()) ? Verdict::decoded : Verdict::wrong_error,
            iterations};
  }

  /// The key, the error and the engine state after the last trial.
  [[nodiscard]] const Cases& cases() const { return cases_; }
  [[nodiscard]] const E& engine() const { return engine_; }

 private:
  Cases cases_;
  typename E::Key key_;
  E engine_;
  R rule_;
  bool fixed_key_;
};

/// Calls `work(claim_range)` on each of `threads` threads, and adds up the tallies. `claim_range()`
/// returns the next small batch of the trials of `range`, or an empty range once all are claimed.
template <class Work>
[[nodiscard]] Tally share_trials(TrialRange range, std::size_t threads, const Work& work) {
  if (range.end < range.first) {
    detail::throw_error({"qcmdpc", "trials"}, "range.end = ", range.end,
                        " is before its start, range.first = ", range.first);
  }
  if (threads > range.size()) threads = detail::narrow_cast<std::size_t>(range.size());
  threads = std::max<std::size_t>(threads, 1);
  const std::uint64_t batch_size = std::clamp<std::uint64_t>(range.size() / (8 * threads), 1, 64);
  std::atomic<std::uint64_t> next_offset = 0;
  const auto claim_range = [&] {
    const std::uint64_t offset = std::min(next_offset.fetch_add(batch_size), range.size());
    return TrialRange{range.first + offset,
                      range.first + std::min(offset + batch_size, range.size())};
  };
  std::vector<std::future<Tally>> futures;
  while (futures.size() + 1 < threads) {
    futures.push_back(std::async(std::launch::async, [&] { return work(claim_range); }));
  }
  Tally total = work(claim_range);
  for (auto& future : futures) total += future.get();
  return total;
}

/// The totals of `range`, which are the same for any number of threads. Throws `Error` if the
/// experiment is invalid or the range is reversed.
template <Rule<DynamicVartimeEngine<>> R>
[[nodiscard]] Tally simulate(const Experiment& experiment, const R& rule, TrialRange range,
                             std::size_t threads = 1) {
  return share_trials(range, threads, [&](const auto& claim_range) {
    Simulator<R> simulator(experiment, rule);
    Tally tally;
    for (TrialRange batch = claim_range(); batch.size() != 0; batch = claim_range()) {
      for (std::uint64_t i = batch.first; i < batch.end; ++i) tally.add(i, simulator.trial(i));
    }
    return tally;
  });
}

}  // namespace analysis
}  // namespace QCMDPC_ABI
}  // namespace qcmdpc
