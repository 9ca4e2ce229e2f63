#include "encryption/commands.hpp"

#include "common/file_readers.hpp"
#include "encryption/chunk_pipeline.hpp"
#include "keys/key_files.hpp"

namespace tool {

namespace {

using Direction = qcmdpc::hazmat::ChunkCipher::Direction;
using Kind = qcmdpc::StoredKey::Kind;

std::string get_input_path(const EncryptionOptions& options) {
  return options.input_path.value_or(standard_stream);
}

Output open_output(const EncryptionOptions& options, const Input& input, bool is_secret) {
  return {options.output_path.value_or(standard_stream),
          {.replace = options.force, .is_secret = is_secret},
          input};
}

/// Throws for `-r alice.pub bob.pub`, which would encrypt the second key in place of the data.
void check_input_is_not_a_recipient(const EncryptionOptions& options, Input& input) {
  const std::string path = get_input_path(options);
  if (!options.input_follows_key_path || path == standard_stream) return;
  const auto holds_public_key = [&] {
    if (input.is_regular()) return !scan_for_keys(path, Kind::public_key).empty();
    // A pipe, as from <(cat bob.pub), cannot be opened again. An archive has NUL bytes.
    const std::string_view start = qcmdpc::text_of(input.peek(4096));
    return start.contains("BEGIN QCMDPC PUBLIC KEY") && !start.contains('\0');
  };
  if (path.ends_with(".pub") || holds_public_key()) {
    throw qcmdpc::Error(input.get_name() +
                        " looks like a public key, but is given as the input; put -r before each "
                        "recipient, or put -- before it to encrypt this file");
  }
}

/// Throws if committing `output` would lose a private key. Encrypting a key file in place does not,
/// unless that key is itself one of the `recipients`.
void check_no_private_key_is_lost(const Input& input, const Output& output,
                                  const std::vector<qcmdpc::StoredKey>& recipients) {
  const auto path = output.get_replaced_path();
  if (!path) return;
  for (const qcmdpc::StoredKey& key : scan_for_keys(*path, Kind::private_key)) {
    if (!output.is_same_file(input) || contains_public_key_of(recipients, key)) {
      throw qcmdpc::Error(output.get_name() +
                          " holds a private key, and the output would replace this key; choose "
                          "another output, or remove the file first");
    }
  }
}

}  // namespace

int run_encrypt(const EncryptionOptions& options) {
  Input input(get_input_path(options));
  Output output = open_output(options, input, /*is_secret=*/false);
  const auto keys = load_keys(options.key_paths, Kind::public_key, input, output);
  check_input_is_not_a_recipient(options, input);
  check_no_private_key_is_lost(input, output, keys.stored);
  if (output.is_terminal()) {
    throw_error(
        "encrypted data is binary, and would garble the terminal; give -o FILE, or use a pipe");
  }
  const auto header = qcmdpc::Header::seal(keys.recipients, {}, qcmdpc::system_rng());
  output.write(header.bytes);
  process_chunks(input, output, header.key, Direction::encrypt, options.quiet);
  output.commit();
  return 0;
}

int run_decrypt(const EncryptionOptions& options) {
  Input input(get_input_path(options));
  Output output = open_output(options, input, /*is_secret=*/true);
  const auto keys = load_keys(options.key_paths, Kind::private_key, input, output);
  check_no_private_key_is_lost(input, output, {});
  if (input.is_terminal())
    throw_error("encrypted data cannot be read from a terminal; name a file, or use a pipe");
  const auto payload_key = with_file_context(
      input, [&] { return read_header(input).parse().open(keys.identities, {}); });
  process_chunks(input, output, payload_key, Direction::decrypt, options.quiet);
  output.commit();
  return 0;
}

}  // namespace tool
