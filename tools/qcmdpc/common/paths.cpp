#include "common/paths.hpp"

#include <sys/stat.h>
#include <unistd.h>

#include <cerrno>
#include <charconv>
#include <filesystem>
#include <format>
#include <system_error>
#include <vector>

#include "common/descriptor.hpp"
#include "common/text.hpp"

namespace tool {

namespace {

/// Returns `path` and the target of each symbolic link from there on.
std::vector<std::filesystem::path> follow_links(const std::string& path) {
  constexpr std::size_t max_link_count = 40;  // As in Linux.
  if (path.empty()) throw qcmdpc::Error("the path is empty");
  std::vector<std::filesystem::path> chain;
  std::filesystem::path next = path;
  while (chain.size() <= max_link_count) {
    std::error_code error;
    auto directory = std::filesystem::canonical(next.parent_path() / ".", error);
    // A relative path is usable even if an ancestor of the working directory is not searchable.
    if (error) directory = next.parent_path() / ".";
    chain.push_back(directory / next.filename());
    next = directory / std::filesystem::read_symlink(chain.back(), error);
    if (error) return chain;
  }
  errno = ELOOP;
  throw_errno(quote(path));
}

}  // namespace

// The kernel's fs.protected_* settings are optional, and apply neither to links that a program
// resolves itself nor to an `open` without O_CREAT. Only root creates character devices.
std::string resolve_output_path(const std::string& path) {
  const auto chain = follow_links(path);
  for (const auto& entry : chain) {
    struct stat file{}, directory{};
    if (lstat(entry.c_str(), &file) == 0 && !S_ISCHR(file.st_mode) && file.st_uid != geteuid() &&
        file.st_uid != 0 && stat(entry.parent_path().c_str(), &directory) == 0 &&
        (directory.st_mode & S_ISVTX) != 0) {
      throw qcmdpc::Error(std::format(
          "{} belongs to another user (uid {}) and is in a sticky directory; choose another path",
          quote(entry.string()), file.st_uid));
    }
  }
  return chain.back();
}

std::optional<int> find_aliased_descriptor(const std::string& path) {
  for (const auto& entry : follow_links(path)) {
    for (const char* const directory : {"/dev/fd", "/proc/self/fd", "/proc/thread-self/fd"}) {
      std::error_code error;
      if (!std::filesystem::equivalent(entry.parent_path(), directory, error)) continue;
      const std::string name = entry.filename();
      int descriptor = -1;
      if (std::from_chars(name.data(), name.data() + name.size(), descriptor).ec == std::errc{} &&
          name == std::to_string(descriptor)) {
        return descriptor;
      }
    }
  }
  return std::nullopt;
}

}  // namespace tool
