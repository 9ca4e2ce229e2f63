#pragma once

// What a path refers to once its symbolic links are followed.

#include <optional>
#include <string>

namespace tool {

/// Returns the path that writing to `path` creates or replaces. The file need not exist.
///
/// Throws `qcmdpc::Error` if the file or a link that leads to it is another user's entry in a
/// sticky directory such as /tmp, where anyone could have created it.
[[nodiscard]] std::string resolve_output_path(const std::string& path);

/// Returns the descriptor that `path` is an alias of, such as 1 for /dev/stdout or 3 for /dev/fd/3.
[[nodiscard]] std::optional<int> find_aliased_descriptor(const std::string& path);

}  // namespace tool
