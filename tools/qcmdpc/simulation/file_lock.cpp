#include "simulation/file_lock.hpp"

#include <fcntl.h>
#include <sys/file.h>
#include <sys/stat.h>

#include <filesystem>

#include "common/signals.hpp"
#include "common/text.hpp"

namespace tool {

namespace {

std::string make_lock_path(const std::filesystem::path& path) {
  constexpr std::size_t max_name_length = 242;  // With the affixes this is NAME_MAX.
  return path.parent_path() /
         ("." + path.filename().string().substr(0, max_name_length) + ".qcmdpc-lock");
}

/// NFS needs write access for an exclusive lock. Another user's lock file may allow only reading.
Descriptor open_lock_file(const std::string& path) {
  constexpr int flags = O_CREAT | O_NOFOLLOW | O_NONBLOCK | O_CLOEXEC;
  Descriptor descriptor(open(path.c_str(), flags | O_RDWR, 0666));
  if (!descriptor.is_open() && errno == EACCES) {
    descriptor = Descriptor(open(path.c_str(), flags | O_RDONLY, 0666));
  }
  if (!descriptor.is_open()) throw_errno(quote(path));
  return descriptor;
}

}  // namespace

FileLock::FileLock(const std::string& path) : lock_path_(make_lock_path(path)) {
  // The previous holder can unlink the file between `open` and `flock`; the loop then starts again.
  for (int attempt = 0; attempt < 8; ++attempt) {
    descriptor_ = open_lock_file(lock_path_);
    if (flock(descriptor_.get(), LOCK_EX | LOCK_NB) != 0) {
      if (errno == EWOULDBLOCK) break;
      if (errno != ENOSYS && errno != ENOTSUP && errno != ENOLCK) throw_errno(quote(lock_path_));
    }
    struct stat locked{}, named{};
    if (fstat(descriptor_.get(), &locked) == 0 && lstat(lock_path_.c_str(), &named) == 0 &&
        locked.st_dev == named.st_dev && locked.st_ino == named.st_ino) {
      should_unlink_ = S_ISREG(locked.st_mode) && locked.st_size == 0;
      if (should_unlink_) register_temporary_file(lock_path_.c_str());
      return;
    }
  }
  throw_error(quote(path) + " is locked by another run");
}

FileLock::~FileLock() {
  if (!should_unlink_) return;
  unregister_temporary_file(lock_path_.c_str());
  unlink(lock_path_.c_str());
}

}  // namespace tool
