#pragma once

// Looks up schemes by name.

#include <string>

#include "keys/scheme_table.hpp"

namespace tool {

/// The scheme that a user names, in any letter case, with any punctuation, and with or without the
/// revision of each part. Throws `qcmdpc::Error` if there is none, or if it is a legacy scheme.
[[nodiscard]] const Scheme& find_keygen_scheme(const std::string& name);

/// Throws `qcmdpc::Error` if the program lacks the scheme of `key`, or that revision.
[[nodiscard]] const Scheme& get_key_scheme(const qcmdpc::StoredKey& key);

}  // namespace tool
