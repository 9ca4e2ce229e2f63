#include "keys/commands.hpp"

#include <format>
#include <iostream>

#include "common/file_readers.hpp"
#include "keys/key_pair_writer.hpp"
#include "keys/schemes.hpp"
#include "qcmdpc/encryption/framing.hpp"
#include "simulation/decoders.hpp"

namespace tool {

namespace {

using qcmdpc::StoredKey;

/// The first 20 bytes of the SHA-256 digest of a public key, in hexadecimal.
std::string format_fingerprint(const StoredKey& key) {
  const qcmdpc::Bytes<32> digest = qcmdpc::detail::sha256({key.bytes()});
  std::vector<std::string> groups;
  for (std::size_t i = 0; i < 20; i += 2)
    groups.push_back(std::format("{:02x}{:02x}", digest[i], digest[i + 1]));
  return join(groups, " ");
}

void describe_encrypted_file(Input& input) {
  const qcmdpc::detail::HeaderBuffer header_buffer = read_header(input);
  const qcmdpc::Header header = header_buffer.parse();
  std::cout << "Encrypted file, format version " << qcmdpc::Header::version << '\n'
            << "Header: " << header.size() << " bytes\n";
  for (const auto& stanza : header.stanzas()) std::cout << "Recipient: " << stanza.scheme << '\n';
  if (const auto size = input.get_remaining_size()) {
    const auto plaintext_size = qcmdpc::detail::get_plaintext_size(*size);
    if (!plaintext_size) {
      throw_error(
          std::format("it is truncated or extended: no message has a payload of {} bytes", *size));
    }
    std::cout << "Contents: " << *plaintext_size << " bytes\n";
  }
  std::cout << "Only decrypt can tell whether this is true and the file is whole.\n";
}

void describe_key(const StoredKey& key, bool as_public_key) {
  const Scheme& scheme = get_key_scheme(key);
  const bool is_private = key.kind() == StoredKey::Kind::private_key;
  const StoredKey public_key = is_private ? scheme.derive_public_key(key) : key;
  std::ignore = scheme.make_recipient(public_key);  // It throws if the key is malformed.
  if (as_public_key) {
    std::cout << qcmdpc::text_of(public_key.to_pem());
    return;
  }
  std::cout << (is_private ? "Private" : "Public") << " key, format version " << StoredKey::version
            << "\nScheme: " << scheme.name << "\nFingerprint: " << format_fingerprint(public_key)
            << '\n';
}

}  // namespace

int run_keygen(const KeygenOptions& options) {
  const Scheme& scheme = find_keygen_scheme(options.scheme);
  const std::string& path = options.output_path;
  const StoredKey private_key = scheme.generate_private_key();
  write_key_pair(path, private_key, scheme.derive_public_key(private_key), options.force);
  std::cerr << scheme.name << ": wrote the private key " << quote(path) << " and the public key "
            << quote(path + ".pub") << '\n';
  return 0;
}

int run_list(const ListOptions& /*options*/) {
  std::cout << std::format("{:<20} {:>10} {:>10}\n", "Scheme", "Public key", "Ciphertext");
  for (const Scheme& scheme : get_schemes()) {
    if (scheme.is_legacy || scheme.name.contains('+')) continue;
    std::cout << std::format("{:<20} {:10} {:10}\n", scheme.name, scheme.public_key_size,
                             scheme.ciphertext_size);
  }
  std::cout << "\nSizes are in bytes. Any name may end in +X25519, which adds 32 to both.\n"
            << "Existing keys of the LEDA-*-64 sets work too, but keygen does not make new ones.\n"
            << "Default: " << find_keygen_scheme(default_scheme).name << '\n'
            << "SIMD target: " << get_target_name() << '\n';
  return 0;
}

int run_inspect(const InspectOptions& options) {
  Input input(options.path);
  with_file_context(input, [&] {
    if (!options.print_public_key && is_encrypted(input.peek(qcmdpc::Header::prefix_size))) {
      describe_encrypted_file(input);
      return;
    }
    for (const StoredKey& key : read_keys(input)) describe_key(key, options.print_public_key);
  });
  return 0;
}

}  // namespace tool
