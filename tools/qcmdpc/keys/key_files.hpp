#pragma once

// Loads the key files that options name, and recognizes key files among other files.

#include <string>
#include <vector>

#include "common/files.hpp"
#include "qcmdpc/encryption/stored_key.hpp"

namespace tool {

struct LoadedKeys {
  std::vector<qcmdpc::StoredKey> stored;
  std::vector<qcmdpc::Recipient> recipients;  ///< One for each stored public key.
  std::vector<qcmdpc::Identity> identities;   ///< One for each stored private key.
};

/// Returns the keys of `kind` in the files at `paths`. Throws `qcmdpc::Error`
/// if a key file is also `input`'s stream or `output`, or if a recipient would be left out.
[[nodiscard]] LoadedKeys load_keys(const std::vector<std::string>& paths,
                                   qcmdpc::StoredKey::Kind kind, const Input& input,
                                   const Output& output);

/// Returns the intact keys of `kind` in the file at `path`, whatever else it holds. There are none
/// unless it is a readable, regular text file, so an archive of keys has none.
[[nodiscard]] std::vector<qcmdpc::StoredKey> scan_for_keys(const std::string& path,
                                                           qcmdpc::StoredKey::Kind kind);

/// Whether `keys` includes the public key that belongs to `private_key`.
[[nodiscard]] bool contains_public_key_of(const std::vector<qcmdpc::StoredKey>& keys,
                                          const qcmdpc::StoredKey& private_key);

}  // namespace tool
