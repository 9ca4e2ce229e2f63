#include "keys/key_files.hpp"

#include <unistd.h>

#include <algorithm>
#include <filesystem>
#include <format>
#include <optional>
#include <string_view>

#include "common/file_readers.hpp"
#include "keys/schemes.hpp"

namespace tool {

namespace {

using qcmdpc::StoredKey;

/// Returns up to 8 MiB of the file, or nothing if it is binary. UTF-16 is reduced to its ASCII.
qcmdpc::SecureBytes read_text_prefix(const std::string& path) {
  Input file(path);
  qcmdpc::SecureBytes text;
  const bool has_more = read_up_to(file, text, 4096);
  const std::string_view start = qcmdpc::text_of(text);
  if (start.contains('\0') && !start.starts_with("\xFF\xFE") && !start.starts_with("\xFE\xFF")) {
    return {};
  }
  if (has_more) {
    const auto size =
        std::min<std::uint64_t>(file.get_remaining_size().value_or(0), max_key_file_size);
    read_up_to(file, text, text.size() + static_cast<std::size_t>(size));
  }
  std::erase(text, 0);
  return text;
}

/// The keys that `-i` or `-r` would read from the file, unless they would reject it.
std::optional<std::vector<StoredKey>> try_load_keys(const std::string& path) try {
  Input file(path);
  if (file.get_remaining_size() > max_key_file_size) return std::nullopt;
  return read_keys(file);
} catch (const qcmdpc::Error&) {
  return std::nullopt;
}

/// Throws if `key` is malformed or not of `kind`.
void add_key(LoadedKeys& keys, const StoredKey& key, StoredKey::Kind kind) {
  if (keys.stored.size() == qcmdpc::Header::max_recipients) {
    throw qcmdpc::Error(
        std::format("more than {} keys in all, which is the limit", keys.stored.size()));
  }
  if (kind == StoredKey::Kind::public_key) {
    keys.recipients.push_back(get_key_scheme(key).make_recipient(key));
  } else {
    keys.identities.push_back(get_key_scheme(key).make_identity(key));
  }
  keys.stored.push_back(key);
}

}  // namespace

LoadedKeys load_keys(const std::vector<std::string>& paths, StoredKey::Kind kind,
                     const Input& input, const Output& output) {
  LoadedKeys keys;
  for (const std::string& path : paths) {
    Input file(path);
    // A regular file that is opened by its name has a file offset of its own.
    if (file.is_same_file(input) && (!file.is_regular() || file.is_inherited())) {
      throw qcmdpc::Error(file.get_name() + " cannot hold both a key and the data");
    }
    if (file.is_regular() && file.is_same_file(output)) {
      throw qcmdpc::Error(file.get_name() + ": the output would replace this key");
    }
    with_file_context(file, [&] {
      const auto file_keys = read_keys(file);
      const bool has_kind = std::ranges::contains(file_keys, kind, &StoredKey::kind);
      for (std::size_t index = 0; index < file_keys.size(); ++index) {
        const StoredKey& key = file_keys[index];
        if (key.kind() == kind || !has_kind) {
          add_key(keys, key, kind);
        } else if (kind == StoredKey::Kind::public_key && !contains_public_key_of(file_keys, key)) {
          throw qcmdpc::Error(std::format(
              "key {} is a private key whose public key is not in the file, so it would not be a "
              "recipient; qcmdpc inspect --public prints the public keys",
              index + 1));
        }
      }
    });
  }
  return keys;
}

std::vector<StoredKey> scan_for_keys(const std::string& path, StoredKey::Kind kind) {
  std::error_code error;
  if (!std::filesystem::is_regular_file(path, error) || access(path.c_str(), R_OK) != 0) return {};
  if (auto keys = try_load_keys(path)) {
    std::erase_if(*keys, [&](const StoredKey& key) { return key.kind() != kind; });
    return *keys;
  }
  // The file does not load, but a key in it can be restored.
  const qcmdpc::SecureBytes bytes = read_text_prefix(path);
  const std::string label =
      kind == StoredKey::Kind::private_key ? "QCMDPC PRIVATE KEY-----" : "QCMDPC PUBLIC KEY-----";
  const std::string begin_line = "-----BEGIN " + label, end_line = "-----END " + label;
  std::vector<StoredKey> keys;
  std::string_view text = qcmdpc::text_of(bytes);
  for (std::size_t end = 0; (end = text.find(end_line)) != std::string_view::npos;) {
    const std::string_view block = text.substr(0, end + end_line.size());
    text.remove_prefix(block.size());
    const std::size_t begin = block.rfind(begin_line);
    if (begin == std::string_view::npos) continue;
    try {
      keys.push_back(StoredKey::from_pem(block.substr(begin)));
    } catch (const qcmdpc::Error&) {
      continue;  // It only looks like a key, as an example in a manual does.
    }
  }
  return keys;
}

bool contains_public_key_of(const std::vector<StoredKey>& keys, const StoredKey& private_key) {
  const StoredKey expected = get_key_scheme(private_key).derive_public_key(private_key);
  return std::ranges::any_of(keys, [&](const StoredKey& key) {
    return key.kind() == expected.kind() && key.is_of(expected.scheme()) &&
           std::ranges::equal(key.bytes(), expected.bytes());
  });
}

}  // namespace tool
