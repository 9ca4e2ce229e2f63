#pragma once

#include <string>

#include "qcmdpc/encryption/stored_key.hpp"

namespace tool {

/// Writes `private_key` to `path` and `public_key` to `path`.pub, durably. This is the last step of
/// a command: it blocks signals until exit.
///
/// At every instant, `path`.pub is absent or belongs to the private key at `path`, so even SIGKILL
/// or a power failure leaves no public key without its private key. After an I/O error the previous
/// files are restored, and `qcmdpc::Error` is thrown.
void write_key_pair(const std::string& path, const qcmdpc::StoredKey& private_key,
                    const qcmdpc::StoredKey& public_key, bool replace);

}  // namespace tool
