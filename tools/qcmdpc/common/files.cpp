#include "common/files.hpp"

#include <fcntl.h>
#include <poll.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <csignal>
#include <format>

#include "common/paths.hpp"
#include "common/signals.hpp"
#include "common/text.hpp"

namespace tool {

namespace {

bool is_same_inode(const struct stat& a, const struct stat& b) {
  return a.st_mode != 0 && a.st_dev == b.st_dev && a.st_ino == b.st_ino;
}

std::pair<time_t, long> get_modification_time(const struct stat& status) {
#ifdef __APPLE__
  return {status.st_mtimespec.tv_sec, status.st_mtimespec.tv_nsec};
#else
  return {status.st_mtim.tv_sec, status.st_mtim.tv_nsec};
#endif
}

}  // namespace

bool File::is_terminal() const { return isatty(descriptor_.get()) != 0; }

bool File::is_same_file(const File& other) const { return is_same_inode(status_, other.status_); }

void File::adopt_descriptor(int descriptor) {
  descriptor_ = Descriptor(descriptor);
  if (descriptor < 0 || fstat(descriptor, &status_) != 0) throw_errno(name_);
#ifdef F_SETPIPE_SZ
  // A capacity of several chunks lets both ends of a pipe run concurrently. A failure is harmless.
  if (S_ISFIFO(status_.st_mode)) fcntl(descriptor, F_SETPIPE_SZ, 1 << 20);
#endif
}

Input::Input(const std::string& path)
    : File(path == standard_stream ? "standard input" : quote(path)) {
  const auto inherited = path == standard_stream ? STDIN_FILENO : find_aliased_descriptor(path);
  is_inherited_ = inherited.has_value();
  adopt_descriptor(inherited ? dup(*inherited) : open(path.c_str(), O_RDONLY | O_NOCTTY));
}

std::span<const std::uint8_t> Input::peek(std::size_t size) {
  decltype(peeked_) bytes(size);
  bytes.resize(read(bytes));
  peeked_ = std::move(bytes);
  return peeked_;
}

std::size_t Input::read(std::span<std::uint8_t> buffer) {
  std::size_t size = std::min(buffer.size(), peeked_.size());
  std::copy_n(peeked_.begin(), size, buffer.begin());
  peeked_.erase(peeked_.begin(), peeked_.begin() + static_cast<std::ptrdiff_t>(size));
  while (size < buffer.size() && !is_cancelled_) {
    if (!is_regular() && !descriptor_.wait_for(POLLIN)) continue;
    const ssize_t count = ::read(descriptor_.get(), &buffer[size], buffer.size() - size);
    if (count == 0) {
      check_unchanged();
      break;
    }
    if (count < 0 && errno != EINTR && errno != EAGAIN) throw_errno(get_name());
    if (count > 0) size += static_cast<std::size_t>(count);
  }
  return size;
}

// The byte count cannot be compared with `st_size`, which is arbitrary in /proc and /sys.
void Input::check_unchanged() const {
  if (!is_regular()) return;
  struct stat current{};
  if (fstat(descriptor_.get(), &current) != 0) throw_errno(get_name());
  if (current.st_size != status_.st_size ||
      get_modification_time(current) != get_modification_time(status_)) {
    throw qcmdpc::Error(std::format("{} changed while it was read: it had {} bytes, and now has {}",
                                    get_name(), status_.st_size, current.st_size));
  }
}

std::optional<std::uint64_t> Input::get_remaining_size() const {
  const off_t position = is_regular() ? lseek(descriptor_.get(), 0, SEEK_CUR) : -1;
  if (position < 0 || position > status_.st_size) return std::nullopt;
  return status_.st_size - position;
}

Output::Output(const std::string& path, AtomicFile::Options options, const Input& input)
    : File(path == standard_stream ? "standard output" : quote(path)), input_(input) {
  const auto inherited = path == standard_stream ? STDOUT_FILENO : find_aliased_descriptor(path);
  is_inherited_ = inherited.has_value();
  if (!inherited && (stat(path.c_str(), &status_) != 0 || is_regular())) {
    atomic_file_.emplace(path, options);
    return;
  }
  if (!inherited) {
    std::ignore = resolve_output_path(path);  // It throws for a FIFO that another user created.
    if (S_ISBLK(status_.st_mode) && !options.replace) throw_file_exists(get_name());
  }
  std::signal(SIGXFSZ, SIG_IGN);  // RLIMIT_FSIZE then causes EFBIG, not termination.
  adopt_descriptor(inherited ? dup(*inherited) : open(path.c_str(), O_WRONLY | O_NOCTTY));
  // A terminal or a socket has two independent directions.
  if (is_same_file(input) && !S_ISCHR(status_.st_mode) && !S_ISSOCK(status_.st_mode)) {
    throw qcmdpc::Error(input.get_name() + " is also the output stream" +
                        (is_regular() ? "; to work in place, give -o FILE and --force" : ""));
  }
}

void Output::write(std::span<const std::uint8_t> bytes) {
  if (atomic_file_) {
    atomic_file_->write(bytes);
  } else if (!descriptor_.write_all(bytes)) {
    throw_errno(get_name());
  }
}

void Output::commit() {
  if (!atomic_file_) {
    if (!descriptor_.sync()) throw_errno(get_name());
    block_signals_until_exit();
    return;
  }
  // The sync can take long: signals stay enabled during it, and the input is checked after it.
  atomic_file_->sync();
  block_signals_until_exit();
  input_.check_unchanged();
  struct stat current{};
  if (is_same_file(input_) && stat(atomic_file_->get_target_path().c_str(), &current) == 0 &&
      !is_same_inode(status_, current)) {
    throw qcmdpc::Error(get_name() + " was replaced by another file while it was read");
  }
  atomic_file_->commit();
}

std::optional<std::string> Output::get_replaced_path() const {
  if (!atomic_file_ || !atomic_file_->is_replacement()) return std::nullopt;
  return atomic_file_->get_target_path();
}

}  // namespace tool
