#pragma once

// The KEMs that the program supports, type-erased.

#include <cstddef>
#include <string_view>
#include <vector>

#include "qcmdpc/encryption/stored_key.hpp"

namespace tool {

struct Scheme {
  std::string_view name;
  std::size_t public_key_size;
  std::size_t ciphertext_size;
  qcmdpc::StoredKey (*generate_private_key)();
  qcmdpc::StoredKey (*derive_public_key)(const qcmdpc::StoredKey& private_key);
  qcmdpc::Recipient (*make_recipient)(const qcmdpc::StoredKey& public_key);
  qcmdpc::Identity (*make_identity)(const qcmdpc::StoredKey& private_key);
  /// Whether only existing keys are supported, because the DFR is too high for IND-CCA security.
  bool is_legacy;
};

/// Returns the KEMs that tools/schemes/named.txt marks for the program, each followed by its
/// composite with X25519. The families are in alphabetical order, and the sets of a family in the
/// order of that file, where the default revision comes first.
[[nodiscard]] const std::vector<Scheme>& get_schemes();

}  // namespace tool
