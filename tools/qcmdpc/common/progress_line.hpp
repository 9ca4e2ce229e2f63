#pragma once

#include <unistd.h>

#include <iostream>
#include <string>

#include "common/stopwatch.hpp"

namespace tool {

/// A rate-limited progress report on standard error. On a terminal each update overwrites the last,
/// and the destructor erases the line. In a log each update is a new line.
class ProgressLine {
 public:
  /// In seconds.
  struct Timing {
    double initial_delay;
    double period;
  };

  explicit ProgressLine(Timing timing) : timing_(timing) {}
  ProgressLine(const ProgressLine&) = delete;
  ProgressLine& operator=(const ProgressLine&) = delete;
  ~ProgressLine() {
    if (is_shown_ && is_on_terminal()) std::cerr << erase_line;
  }

  [[nodiscard]] static bool is_on_terminal() { return isatty(STDERR_FILENO) != 0; }

  /// Prints `format_text()` if an update is due.
  void update(auto format_text) {
    if (!since_update_.restart_if_elapsed(is_shown_ ? timing_.period : timing_.initial_delay))
      return;
    std::cerr << (is_on_terminal() ? erase_line + format_text() : format_text() + '\n');
    is_shown_ = true;
  }

 private:
  static constexpr const char* erase_line = "\r\033[K";

  Timing timing_;
  Stopwatch since_update_;
  bool is_shown_ = false;
};

}  // namespace tool
