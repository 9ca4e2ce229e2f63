#pragma once

#include <chrono>

namespace tool {

class Stopwatch {
 public:
  [[nodiscard]] double get_seconds() const {
    return std::chrono::duration<double>(Clock::now() - start_).count();
  }

  /// Restarts, and returns true, if at least `period` seconds have elapsed.
  bool restart_if_elapsed(double period) {
    if (get_seconds() < period) return false;
    start_ = Clock::now();
    return true;
  }

 private:
  using Clock = std::chrono::steady_clock;
  Clock::time_point start_ = Clock::now();
};

}  // namespace tool
