#pragma once

// The subcommands encrypt and decrypt.

#include <optional>
#include <string>
#include <vector>

#include "common/command_line.hpp"

namespace tool {

struct EncryptionOptions {
  std::vector<std::string> key_paths;  ///< The values of `--recipient` or `--identity`.
  std::optional<std::string> input_path;
  std::optional<std::string> output_path;
  bool force = false;
  bool quiet = false;
  /// Whether the input operand directly follows a key path, as in `-r *.pub`.
  bool input_follows_key_path = false;
};

[[nodiscard]] Command make_encrypt_command(Handler<EncryptionOptions> handler);
[[nodiscard]] Command make_decrypt_command(Handler<EncryptionOptions> handler);

int run_encrypt(const EncryptionOptions& options);
int run_decrypt(const EncryptionOptions& options);

}  // namespace tool
