#pragma once

#include <span>
#include <string>

#include "simulation/file_lock.hpp"
#include "simulation/results.hpp"

namespace tool {

/// The file of `--checkpoint`, locked for the lifetime of this object. Meanwhile SIGPIPE is
/// ignored, so that the run survives the reader of its progress lines.
class Checkpoint {
 public:
  /// Follows symbolic links. Throws if `path` is not a regular file or is locked by another run.
  explicit Checkpoint(const std::string& path);
  Checkpoint(const Checkpoint&) = delete;
  Checkpoint& operator=(const Checkpoint&) = delete;
  ~Checkpoint();

  /// Loads the totals into `results`, if the file exists. Throws unless it holds an earlier state
  /// of this run over `range`.
  void resume(std::span<Result> results, analysis::TrialRange range) const;

  /// Replaces the file atomically and durably.
  void save(std::span<const Result> results) const;

 private:
  std::string path_;  ///< Absolute, with symbolic links resolved.
  FileLock lock_;
  void (*previous_sigpipe_handler_)(int);
};

}  // namespace tool
