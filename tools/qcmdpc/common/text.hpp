#pragma once

// String utilities, mostly for error messages.

#include <string>
#include <vector>

namespace tool {

/// Throws `qcmdpc::Error`.
[[noreturn]] void throw_error(const std::string& cause);

[[nodiscard]] std::vector<std::string> split(const std::string& text, char separator);
[[nodiscard]] std::string join(const std::vector<std::string>& parts,
                               const std::string& separator = ", ");

/// Replaces each C0 or C1 control character, in UTF-8 or as a single byte, by its code, as in \x1B.
[[nodiscard]] std::string escape_controls(const std::string& text);

/// Prepares user input for a message: escapes its control characters, and adds single quotes.
[[nodiscard]] std::string quote(const std::string& text);

}  // namespace tool
