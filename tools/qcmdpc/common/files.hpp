#pragma once

// The input and the output of a command. Every failure throws `qcmdpc::Error` with the file's name.

#include <sys/stat.h>

#include <atomic>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <utility>

#include "common/atomic_file.hpp"
#include "common/descriptor.hpp"
#include "qcmdpc/core/zeroizing_vector.hpp"

namespace tool {

/// The path that stands for standard input or output.
inline const std::string standard_stream = "-";

class File {
 public:
  File(const File&) = delete;
  File& operator=(const File&) = delete;

  /// The quoted path, or the name of a standard stream, for messages.
  [[nodiscard]] const std::string& get_name() const { return name_; }
  [[nodiscard]] bool is_terminal() const;
  [[nodiscard]] bool is_regular() const { return S_ISREG(status_.st_mode); }
  /// Whether the path was `-` or an alias of a descriptor, such as /dev/stdin.
  [[nodiscard]] bool is_inherited() const { return is_inherited_; }
  /// Compares inodes. For an `Output`, that is the file that it writes to or will replace.
  [[nodiscard]] bool is_same_file(const File& other) const;

 protected:
  explicit File(std::string name) : name_(std::move(name)) {}
  ~File() = default;

  /// Takes the result of `open` or `dup`.
  void adopt_descriptor(int descriptor);

  Descriptor descriptor_;
  struct stat status_{};  ///< At construction. All zero for an output that does not exist yet.
  bool is_inherited_ = false;

 private:
  std::string name_;
};

class Input : public File {
 public:
  explicit Input(const std::string& path);

  /// Fills `buffer` and returns the byte count, which is smaller only at the end or after `cancel`.
  /// Calls `check_unchanged` at the end, so a truncated file is not taken for a complete one.
  [[nodiscard]] std::size_t read(std::span<std::uint8_t> buffer);
  /// With `read`, this makes an `Input` a `qcmdpc::detail::StreamSource`.
  [[nodiscard]] static std::size_t get_max_read_size() { return SIZE_MAX; }
  /// Returns up to `size` bytes from the start of a stream, which `read` then returns again.
  [[nodiscard]] std::span<const std::uint8_t> peek(std::size_t size);
  /// Makes a `read` that is blocked in another thread return.
  void cancel() { is_cancelled_ = true; }
  /// Throws if this is a regular file whose size or modification time changed since it was opened.
  void check_unchanged() const;
  /// The number of unread bytes, if this is a regular file.
  [[nodiscard]] std::optional<std::uint64_t> get_remaining_size() const;

 private:
  std::atomic<bool> is_cancelled_ = false;
  qcmdpc::detail::ZeroizingVector<std::uint8_t> peeked_;
};

/// An `AtomicFile`, or else a stream: a pipe, a device or an inherited descriptor, which receives
/// each `write` at once.
class Output : public File {
 public:
  /// Throws if the output is a stream that would feed its data back into `input`.
  Output(const std::string& path, AtomicFile::Options options, const Input& input);

  void write(std::span<const std::uint8_t> bytes);
  /// Makes the output durable and visible, unless the input has changed. This is the last step of
  /// a command: it blocks signals until exit.
  void commit();
  /// The path of the existing file that `commit` replaces, if there is one.
  [[nodiscard]] std::optional<std::string> get_replaced_path() const;

 private:
  const Input& input_;
  std::optional<AtomicFile> atomic_file_;
};

}  // namespace tool
