#include "common/atomic_file.hpp"

#include <fcntl.h>
#include <unistd.h>
#ifdef O_TMPFILE
#include <sys/sendfile.h>
#endif

#include <cerrno>
#include <csignal>
#include <cstdio>
#include <cstring>
#include <filesystem>
#include <format>
#include <random>
#include <utility>

#include "common/paths.hpp"
#include "common/signals.hpp"
#include "common/text.hpp"
#include "qcmdpc/core/error.hpp"

namespace tool {

namespace {

std::string make_temporary_path(const std::string& directory) {
  std::random_device random;
  return std::format("{}/.qcmdpc-{:08x}{:08x}", directory, random(), random());
}

/// Like `rename`, but fails with EEXIST if `to` exists.
bool rename_exclusively(const char* from, const char* to) {
#ifdef RENAME_NOREPLACE
  if (renameat2(AT_FDCWD, from, AT_FDCWD, to, RENAME_NOREPLACE) == 0) return true;
  if (errno == EEXIST) return false;
#endif
  if (link(from, to) == 0) {  // NFS has hard links, but no RENAME_NOREPLACE.
    unlink(from);
    return true;
  }
  // Many FUSE file systems have neither. There, an empty file reserves the name.
  if (!Descriptor(open(to, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0600)).is_open()) return false;
  if (rename(from, to) == 0) return true;
  const int cause = errno;
  unlink(to);
  errno = cause;
  return false;
}

}  // namespace

AtomicFile::AtomicFile(const std::string& path, Options options)
    : name_(quote(path)), options_(options), target_path_(resolve_output_path(path)) {
  std::signal(SIGXFSZ, SIG_IGN);  // RLIMIT_FSIZE then causes EFBIG, not termination.
  directory_ = std::filesystem::path(target_path_).parent_path();
  struct stat status{};
  if (stat(path.c_str(), &status) == 0) {
    if (!S_ISREG(status.st_mode)) throw qcmdpc::Error(name_ + " is not a regular file");
    replaced_status_ = status;
  } else if (errno != ENOENT) {
    throw_errno(name_);
  }
  if (!options.replace && lstat(path.c_str(), &status) == 0) throw_file_exists(name_);
  if (!open_anonymous_file()) open_temporary_file();
}

AtomicFile::~AtomicFile() { remove_temporary_file(); }

void AtomicFile::write(std::span<const std::uint8_t> bytes) {
  is_synced_ = false;
  if (!descriptor_.write_all(bytes)) throw_errno(name_);
}

void AtomicFile::write(std::string_view text) {
  write({reinterpret_cast<const std::uint8_t*>(text.data()), text.size()});
}

void AtomicFile::sync() {
  if (is_synced_) return;
  copy_permissions();
  if (!descriptor_.sync()) throw_errno(name_);
  is_synced_ = true;
}

void AtomicFile::commit() {
  sync();
  const SignalBlocker blocker;
  const bool was_anonymous = temporary_path_.empty();
  if (was_anonymous) link_anonymous_file();
  if (!temporary_path_.empty()) rename_temporary_file();
  is_committed_ = true;

  // Linking changed the link count, which is in the inode and not in the directory.
  if ((!was_anonymous || descriptor_.sync()) && sync_directory()) return;
  const std::string cause = std::strerror(errno);
  if (!is_replacement() && unlink(target_path_.c_str()) == 0) {
    is_committed_ = false;
    throw qcmdpc::Error(name_ + ": " + cause);
  }
  throw qcmdpc::Error(name_ + " was written, but could not be synced to storage: " + cause);
}

void AtomicFile::remove_target() {
  if (unlink(target_path_.c_str()) != 0 && errno != ENOENT) throw_errno(name_);
  is_committed_ = false;
  if (!sync_directory()) throw_errno(name_);
}

mode_t AtomicFile::get_mode() const {
  const mode_t mode = replaced_status_ ? replaced_status_->st_mode : 0666;
  return mode & (options_.is_secret ? 0700 : 0777);
}

bool AtomicFile::open_anonymous_file() {
#ifdef O_TMPFILE
  if (access("/proc/self/fd", X_OK) == 0) {  // `link_anonymous_file` needs it.
    descriptor_ = Descriptor(open(directory_.c_str(), O_TMPFILE | O_RDWR | O_CLOEXEC, get_mode()));
  }
#endif
  return descriptor_.is_open();
}

void AtomicFile::open_temporary_file() {
  const SignalBlocker blocker;
  std::string path = make_temporary_path(directory_);
  descriptor_ = Descriptor(open(path.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, get_mode()));
  if (!descriptor_.is_open()) throw_errno(name_);
  temporary_path_ = std::move(path);
  register_temporary_file(temporary_path_.c_str());
}

void AtomicFile::copy_permissions() const {
  if (!replaced_status_) return;
  const int descriptor = descriptor_.get();
  mode_t mode = get_mode();
  if (!options_.is_secret &&
      fchown(descriptor, replaced_status_->st_uid, replaced_status_->st_gid) != 0 &&
      fchown(descriptor, static_cast<uid_t>(-1), replaced_status_->st_gid) != 0) {
    mode &= 0707 | ((mode & 0007) << 3);  // A different group gets no more than other users had.
  }
  // This restores the bits that the umask cleared. FAT and some FUSE file systems have no modes.
  if (fchmod(descriptor, mode) != 0 && errno != EPERM && errno != ENOTSUP && errno != ENOSYS) {
    throw_errno(name_);
  }
}

// Afterwards the data is either at `target_path_` or at `temporary_path_`.
void AtomicFile::link_anonymous_file() {
#ifdef O_TMPFILE
  const std::string source = std::format("/proc/self/fd/{}", descriptor_.get());
  const auto link_to = [&](const std::string& path) {
    return linkat(AT_FDCWD, source.c_str(), AT_FDCWD, path.c_str(), AT_SYMLINK_FOLLOW) == 0;
  };
  if (link_to(target_path_)) return;
  if (std::string path = make_temporary_path(directory_); link_to(path)) {
    temporary_path_ = std::move(path);
    return;
  }
  // The file system has O_TMPFILE but no hard links, so the data has to be copied.
  const Descriptor anonymous_file = std::move(descriptor_);
  open_temporary_file();
  off_t offset = 0;
  while (const ssize_t size = sendfile(descriptor_.get(), anonymous_file.get(), &offset, 1 << 30)) {
    if (size < 0) throw_errno(name_);
  }
  is_synced_ = false;
  sync();
#endif
}

void AtomicFile::rename_temporary_file() {
  const char* const from = temporary_path_.c_str();
  const char* const to = target_path_.c_str();
  if (options_.replace ? rename(from, to) != 0 : !rename_exclusively(from, to)) {
    const int cause = errno;
    remove_temporary_file();
    if (cause == EEXIST && !options_.replace) throw_file_exists(name_);
    errno = cause;
    throw_errno(name_);
  }
  unregister_temporary_file(from);
  temporary_path_.clear();
}

void AtomicFile::remove_temporary_file() {
  if (temporary_path_.empty()) return;
  unlink(temporary_path_.c_str());
  unregister_temporary_file(temporary_path_.c_str());
  temporary_path_.clear();
}

bool AtomicFile::sync_directory() const {
  const Descriptor directory(open(directory_.c_str(), O_RDONLY | O_DIRECTORY | O_CLOEXEC));
#ifdef __linux__
  // A directory without read permission cannot be opened, so its whole file system is synced.
  if (!directory.is_open() && errno == EACCES) return syncfs(descriptor_.get()) == 0;
#endif
  return directory.is_open() && directory.sync();
}

void throw_file_exists(const std::string& name) {
  throw qcmdpc::Error(name + " exists; --force replaces it");
}

}  // namespace tool
