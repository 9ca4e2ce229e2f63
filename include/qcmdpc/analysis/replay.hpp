#pragma once

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>
#include <iterator>
#include <span>
#include <vector>

#include "qcmdpc/analysis/simulator.hpp"
#include "qcmdpc/analysis/trace.hpp"

namespace qcmdpc {
inline namespace QCMDPC_ABI {
namespace analysis {

/// The variable-time engine, extended to record each step that the rule performs.
class RecordingEngine : public DynamicVartimeEngine<> {
  using Base = DynamicVartimeEngine<>;

 public:
  using Base::Base;

  void receive(std::span<const std::uint32_t> error) {
    Base::receive(error);
    record_ = {};
    record_.error = to_sorted(error);
    record_.syndrome_weight = syndrome_weight();
    thresholds_ = previous_estimate_ = {};
  }

  Positions at_least(std::uint32_t threshold) {
    return Base::at_least(record_threshold(threshold));
  }
  std::array<Positions, 2> at_least(std::uint32_t first, std::uint32_t second) {
    record_threshold(first);
    return Base::at_least(first, record_threshold(second));
  }
  void keep_at_least(Positions& set, std::uint32_t threshold) {
    Base::keep_at_least(set, record_threshold(threshold));
  }

  void flip(const Positions& set) {
    run_step("flip", [&] { Base::flip(set); });
  }
  void sweep(std::uint32_t threshold) {
    run_step("sweep", [&] { Base::sweep(record_threshold(threshold)); });
  }
  void restart() {
    run_step("restart", [&] { Base::restart(); });
  }
  void flip_in_check(std::uint32_t n, std::uint32_t threshold) {
    const std::size_t previous_step_count = steps();
    Base::flip_in_check(n, threshold);
    if (steps() != previous_step_count) add_step("flip", {threshold});
  }

  [[nodiscard]] const Replay& get_record() const { return record_; }

 private:
  using ValueList = std::vector<std::uint32_t>;

  static ValueList to_sorted(std::span<const std::uint32_t> list) {
    ValueList result(list.begin(), list.end());
    std::sort(result.begin(), result.end());
    return result;
  }

  std::uint32_t record_threshold(std::uint32_t threshold) {
    return thresholds_.emplace_back(threshold);
  }

  void run_step(const char* action, auto apply) {
    const bool was_solved = syndrome_weight() == 0;
    apply();
    if (!was_solved || syndrome_weight() != 0) add_step(action, thresholds_);
    thresholds_.clear();
  }

  void add_step(const char* action, const ValueList& thresholds) {
    const ValueList current_estimate = to_sorted(estimate());
    const ValueList& error = record_.error;
    ValueList flipped;
    ValueList correct;
    std::ranges::set_symmetric_difference(previous_estimate_, current_estimate,
                                          std::back_inserter(flipped));
    std::ranges::set_intersection(error, current_estimate, std::back_inserter(correct));
    record_.steps.push_back({action, thresholds, flipped, syndrome_weight(),
                             error.size() - correct.size(),
                             current_estimate.size() - correct.size()});
    previous_estimate_ = current_estimate;
  }

  Replay record_;
  ValueList thresholds_;
  ValueList previous_estimate_;
};

/// Runs one trial again, such as one of `Tally::failing`, step by step.
template <Rule<RecordingEngine> R>
[[nodiscard]] Replay replay(const Experiment& experiment, const R& rule, std::uint64_t index) {
  Simulator<R, RecordingEngine> simulator(experiment, rule);
  const Outcome outcome = simulator.trial(index);
  Replay result = simulator.engine().get_record();
  result.key.assign(simulator.cases().key().begin(), simulator.cases().key().end());
  result.outcome = outcome;
  return result;
}

}  // namespace analysis
}  // namespace QCMDPC_ABI
}  // namespace qcmdpc
