#pragma once

#include <algorithm>
#include <chrono>
#include <utility>
#include <vector>

namespace bench {

/// Times each call separately. The median is insensitive to an interrupt or to a cold first call.
class Stopwatch {
 public:
  /// Returns `operation()`.
  auto operator()(const auto& operation) {
    const ScopedSample sample{samples_};
    return operation();
  }

  /// In microseconds, after at least one call.
  [[nodiscard]] double median() {
    std::ranges::sort(samples_);
    return samples_[samples_.size() / 2].count();
  }

 private:
  using Clock = std::chrono::steady_clock;
  using Samples = std::vector<std::chrono::duration<double, std::micro>>;

  struct ScopedSample {
    ~ScopedSample() { samples.emplace_back(Clock::now() - start); }

    Samples& samples;
    Clock::time_point start = Clock::now();
  };

  Samples samples_;
};

/// Returns the median times of `first()` and `second()`, in microseconds. The calls alternate, so
/// that a drift in the processor's speed affects both equally.
std::pair<double, double> time_interleaved(const auto& first, const auto& second) {
  Stopwatch first_stopwatch, second_stopwatch;
  for (int round = 0; round < 21; ++round) {
    first_stopwatch(first);
    second_stopwatch(second);
  }
  return {first_stopwatch.median(), second_stopwatch.median()};
}

/// Prevents the optimiser from removing the computation of `value`.
void do_not_optimize(const auto& value) { asm volatile("" : : "r"(&value) : "memory"); }

}  // namespace bench
