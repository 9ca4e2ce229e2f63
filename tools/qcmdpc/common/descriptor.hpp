#pragma once

// An owned POSIX file descriptor.

#include <poll.h>
#include <unistd.h>

#include <cerrno>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <span>
#include <string>
#include <utility>

#include "qcmdpc/core/error.hpp"

namespace tool {

static_assert(sizeof(off_t) >= 8,
              "qcmdpc: files of 2 GiB need a 64-bit off_t; compile with -D_FILE_OFFSET_BITS=64");

/// Throws `qcmdpc::Error` with the message "`name`: description of errno".
[[noreturn]] inline void throw_errno(const std::string& name) {
  const char* const cause = std::strerror(errno);
  throw qcmdpc::Error(name + ": " + cause);
}

/// Operations that can fail return false and set `errno`.
class Descriptor {
 public:
  /// Takes the result of `open` or `dup`, which is negative after a failure.
  explicit Descriptor(int value = -1) : value_(value) {}
  Descriptor(Descriptor&& other) noexcept : value_(std::exchange(other.value_, -1)) {}
  Descriptor& operator=(Descriptor&& other) noexcept {
    std::swap(value_, other.value_);
    return *this;
  }
  /// Preserves `errno`.
  ~Descriptor() {
    const int cause = errno;
    if (is_open()) close(value_);
    errno = cause;
  }

  [[nodiscard]] int get() const { return value_; }
  [[nodiscard]] bool is_open() const { return value_ >= 0; }

  /// Returns whether the `poll` event occurs within 100 ms.
  [[nodiscard]] bool wait_for(short event) const {
    pollfd request{value_, event, 0};
    return poll(&request, 1, 100) > 0;
  }

  [[nodiscard]] bool write_all(std::span<const std::uint8_t> bytes) const {
    while (!bytes.empty()) {
      const ssize_t size = ::write(value_, bytes.data(), bytes.size());
      if (size >= 0) {
        bytes = bytes.subspan(static_cast<std::size_t>(size));
      } else if (errno == EAGAIN) {
        static_cast<void>(wait_for(POLLOUT));
      } else if (errno != EINTR) {
        return false;
      }
    }
    return true;
  }

  /// Flushes to stable storage. Succeeds for a file that does not support `fsync`, such as a pipe.
  [[nodiscard]] bool sync() const {
    while (fsync(value_) != 0 && errno != EINVAL && errno != ENOTSUP && errno != ENOSYS) {
      if (errno != EINTR) return false;
    }
    // A network file system may report a write error only when a descriptor is closed.
    const int copy = dup(value_);
    return copy >= 0 && close(copy) == 0;
  }

 private:
  int value_;
};

}  // namespace tool
