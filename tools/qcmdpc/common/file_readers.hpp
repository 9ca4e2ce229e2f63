#pragma once

// Reads key files and the headers of encrypted files from an `Input`.

#include <algorithm>
#include <cstddef>
#include <span>
#include <string>
#include <vector>

#include "common/files.hpp"
#include "common/text.hpp"
#include "qcmdpc/encryption/framing.hpp"
#include "qcmdpc/encryption/stored_key.hpp"

namespace tool {

/// Large enough for the maximum number of recipients with the largest public keys.
inline constexpr std::size_t max_key_file_size = std::size_t{8} << 20;

/// Returns `operation()`, and puts the name of `file` before the message of any `qcmdpc::Error`.
auto with_file_context(const File& file, auto operation) try {
  return operation();
} catch (const qcmdpc::Error& error) {
  const std::string cause = error.what();
  throw_error(cause.starts_with(file.get_name()) ? cause : file.get_name() + ": " + cause);
}

/// Appends to `bytes` until it has `size` bytes. Returns false if the input ends first.
inline bool read_up_to(Input& input, qcmdpc::SecureBytes& bytes, std::size_t size) {
  const std::size_t offset = bytes.size();
  bytes.resize(size);
  bytes.resize(offset + input.read(std::span(bytes).subspan(offset)));
  return bytes.size() == size;
}

/// Whether a file that starts with `prefix` is encrypted. A comment above a key may start with the
/// magic string too, but no zero byte follows it there.
[[nodiscard]] inline bool is_encrypted(qcmdpc::ByteView prefix) {
  return qcmdpc::text_of(prefix).starts_with(std::string(qcmdpc::Header::magic) + '\0');
}

/// Consumes the header. The result's `parse` throws if the input ended inside it.
[[nodiscard]] inline qcmdpc::detail::HeaderBuffer read_header(Input& input) {
  qcmdpc::detail::HeaderBuffer header;
  header.fill(input);
  return header;
}

/// Parses all of `input` as a key file.
[[nodiscard]] inline std::vector<qcmdpc::StoredKey> read_keys(Input& input) {
  qcmdpc::SecureBytes text;
  bool has_more = read_up_to(input, text, qcmdpc::Header::prefix_size);
  if (is_encrypted(text)) throw_error("it is an encrypted file, but a key is needed");
  while (has_more && text.size() <= max_key_file_size) {
    has_more = read_up_to(input, text, std::min(8 * text.size(), max_key_file_size + 1));
  }
  if (has_more) throw_error("it is not a key file, since it is longer than 8 MiB");
  return qcmdpc::StoredKey::all_from_pem(qcmdpc::text_of(text));
}

}  // namespace tool
