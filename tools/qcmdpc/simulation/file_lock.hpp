#pragma once

#include <string>

#include "common/descriptor.hpp"

namespace tool {

/// An exclusive advisory lock on a path, which the kernel releases however the process ends.
///
/// Replacing a file changes its inode, so the lock is held on the empty file `.NAME.qcmdpc-lock`
/// beside it. A file system without `flock` provides no exclusion.
class FileLock {
 public:
  /// `path` is absolute, with symbolic links resolved. Throws if another process holds the lock.
  explicit FileLock(const std::string& path);
  FileLock(const FileLock&) = delete;
  FileLock& operator=(const FileLock&) = delete;
  ~FileLock();

 private:
  std::string lock_path_;
  Descriptor descriptor_;
  bool should_unlink_ = false;
};

}  // namespace tool
