#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <vector>

#include "qcmdpc/core/abi.hpp"

namespace qcmdpc {
inline namespace QCMDPC_ABI {
namespace analysis {

/// The trials with indices in [`first`, `end`).
struct TrialRange {
  std::uint64_t first = 0;
  std::uint64_t end = 0;

  [[nodiscard]] constexpr std::uint64_t size() const { return end - first; }

  /// Shard `i`, counted from 0, of `n` shards whose sizes differ by at most 1.
  [[nodiscard]] constexpr TrialRange shard(std::uint64_t i, std::uint64_t n) const {
    const auto get_shard_start = [&](std::uint64_t k) {
      return first + size() / n * k + std::min(k, size() % n);
    };
    return {get_shard_start(i), get_shard_start(i + 1)};
  }

  friend bool operator==(const TrialRange&, const TrialRange&) = default;
};

enum class Verdict : std::uint8_t {
  decoded,
  nonzero_syndrome,  ///< The syndrome is not zero.
  wrong_error,       ///< The syndrome is zero, but for another error.
};

struct Outcome {
  Verdict verdict = Verdict::decoded;
  std::size_t iterations = 0;  ///< Until the syndrome was zero.
};

/// The totals of some trials. They do not depend on the order in which those were added.
struct Tally {
  /// The maximum size of `failing`, which bounds the memory use.
  static constexpr std::size_t kept = 1000;

  std::uint64_t trials = 0;
  std::uint64_t failures = 0;      ///< Includes `wrong_errors`.
  std::uint64_t wrong_errors = 0;  ///< The failures with a zero syndrome.
  /// Entry i counts the trials decoded in i iterations.
  std::vector<std::uint64_t> iterations = {};
  /// The lowest failing indices, in ascending order.
  std::vector<std::uint64_t> failing = {};

  void add(std::uint64_t index, Outcome outcome) {
    ++trials;
    if (outcome.verdict == Verdict::decoded) {
      if (iterations.size() <= outcome.iterations) iterations.resize(outcome.iterations + 1);
      ++iterations[outcome.iterations];
    } else {
      ++failures;
      wrong_errors += outcome.verdict == Verdict::wrong_error ? 1 : 0;
      record_failing_index(index);
    }
  }

  Tally& operator+=(const Tally& other) {
    trials += other.trials;
    failures += other.failures;
    wrong_errors += other.wrong_errors;
    iterations.resize(std::max(iterations.size(), other.iterations.size()));
    for (std::size_t i = 0; i < other.iterations.size(); ++i) iterations[i] += other.iterations[i];
    for (const std::uint64_t index : other.failing) record_failing_index(index);
    return *this;
  }

  /// The mean iteration count of the decoded trials, or 0 if there are none.
  [[nodiscard]] double mean_iterations() const {
    double sum = 0;
    for (std::size_t i = 0; i < iterations.size(); ++i) {
      sum += static_cast<double>(i * iterations[i]);
    }
    return trials == failures ? 0 : sum / static_cast<double>(trials - failures);
  }

  friend bool operator==(const Tally&, const Tally&) = default;

 private:
  void record_failing_index(std::uint64_t index) {
    failing.insert(std::upper_bound(failing.begin(), failing.end(), index), index);
    if (failing.size() > kept) failing.pop_back();
  }
};

}  // namespace analysis
}  // namespace QCMDPC_ABI
}  // namespace qcmdpc
