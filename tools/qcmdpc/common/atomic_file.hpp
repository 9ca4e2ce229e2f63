#pragma once

// Atomic, durable creation or replacement of a regular file.

#include <sys/stat.h>

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>

#include "common/descriptor.hpp"

namespace tool {

/// A file that appears at its path on `commit`, complete and on stable storage. Until then the path
/// is untouched, and destruction or a termination signal discards the data.
///
///     AtomicFile file(path, {.replace = true});
///     file.write(text);
///     file.commit();
///
/// Symbolic links are followed, even dangling ones, and stay in place. The data is staged in an
/// `O_TMPFILE` file or, without those, under a random name `.qcmdpc-*`, which SIGKILL or a power
/// failure can leave behind. Every failure throws `qcmdpc::Error` with the path and the cause.
class AtomicFile {
 public:
  struct Options {
    /// Whether an existing file may be replaced.
    bool replace = false;
    /// A secret file belongs to the caller and has no group or other permissions. Any other file
    /// keeps the mode of the one that it replaces and, where permitted, its owner and group.
    bool is_secret = false;
  };

  AtomicFile(const std::string& path, Options options);
  AtomicFile(const AtomicFile&) = delete;
  AtomicFile& operator=(const AtomicFile&) = delete;
  ~AtomicFile();

  void write(std::span<const std::uint8_t> bytes);
  void write(std::string_view text);

  /// Flushes the data to storage. This is the slow part of `commit`, which calls it if needed.
  void sync();

  /// Moves the file to its path and syncs the directory. Call it once. If only that last sync
  /// fails, a new file is removed again, but a replacement stays: see `is_committed`.
  void commit();

  /// Durably removes whichever file is at the target path, if there is one.
  void remove_target();

  /// Whether `commit` has left the new contents at the path, even if it then threw.
  [[nodiscard]] bool is_committed() const { return is_committed_; }
  /// Whether a file was at the target path on construction.
  [[nodiscard]] bool is_replacement() const { return replaced_status_.has_value(); }
  /// The path that `commit` writes, with symbolic links resolved.
  [[nodiscard]] const std::string& get_target_path() const { return target_path_; }

 private:
  [[nodiscard]] mode_t get_mode() const;
  [[nodiscard]] bool open_anonymous_file();
  void open_temporary_file();
  void copy_permissions() const;
  void link_anonymous_file();
  void rename_temporary_file();
  void remove_temporary_file();
  [[nodiscard]] bool sync_directory() const;

  std::string name_;  ///< The quoted path, for messages.
  Options options_;
  std::string target_path_;
  std::string directory_;
  std::string temporary_path_;  ///< Empty while the file has no temporary name.
  std::optional<struct stat> replaced_status_;
  Descriptor descriptor_;
  bool is_synced_ = false;
  bool is_committed_ = false;
};

/// Throws the error for an existing file, given its quoted path.
[[noreturn]] void throw_file_exists(const std::string& name);

}  // namespace tool
