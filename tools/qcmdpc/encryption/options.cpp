// The command-line options of encrypt and decrypt.

#include "common/option_binder.hpp"
#include "encryption/commands.hpp"

namespace tool {

namespace {

void bind_encryption_options(OptionBinder& binder, EncryptionOptions& options,
                             const OptionBinder::Spec& key_spec) {
  const CLI::Option* const keys = binder.add_string_list(key_spec, options.key_paths)->required();
  binder.add_string({"-o,--output", "OUT", "Appears only on success (standard output)"},
                    options.output_path);
  binder.add_flag("-f,--force", "Replace OUT if it exists. It may be the input", options.force);
  binder.add_flag("-q,--quiet", "Show no progress", options.quiet);
  binder.add_string({"input", "IN", "The file to read (standard input)"}, options.input_path);
  binder.call_after_parsing([&binder, &options, keys] {
    options.input_follows_key_path = binder.has_operand_after(keys);
  });
}

void bind_encrypt_options(OptionBinder& binder, EncryptionOptions& options) {
  bind_encryption_options(
      binder, options,
      {"-r,--recipient", "KEY.pub", "A file of one or more public keys. May repeat"});
}

void bind_decrypt_options(OptionBinder& binder, EncryptionOptions& options) {
  bind_encryption_options(
      binder, options, {"-i,--identity", "KEY", "A file of one or more private keys. May repeat"});
}

}  // namespace

Command make_encrypt_command(Handler<EncryptionOptions> handler) {
  return {{"encrypt", "Encrypt a file or a stream to public keys",
           "  qcmdpc encrypt -r alice.pub -o notes.qc notes.txt\n"
           "  tar cz photos | qcmdpc encrypt -r alice.pub -r bob.pub > photos.tgz.qc\n"
           "  qcmdpc encrypt -r alice.pub --force -o diary diary"},
          bind_encrypt_options,
          handler};
}

Command make_decrypt_command(Handler<EncryptionOptions> handler) {
  return {{"decrypt", "Decrypt a file or a stream with a private key",
           "  qcmdpc decrypt -i alice -o notes.txt notes.qc\n"
           "  qcmdpc decrypt -i alice < photos.tgz.qc | tar xz\n"
           "A pipe gets only authenticated chunks, but has them all only if the exit status is 0."},
          bind_decrypt_options,
          handler};
}

}  // namespace tool
