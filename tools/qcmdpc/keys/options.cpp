// The command-line options of keygen, list and inspect.

#include "common/option_binder.hpp"
#include "keys/commands.hpp"

namespace tool {

namespace {

void bind_keygen_options(OptionBinder& binder, KeygenOptions& options) {
  binder.add_string(
      {"-s,--scheme", "SCHEME", "One that qcmdpc list shows (" + options.scheme + ")"},
      options.scheme);
  const OptionBinder::Spec output{"-o,--output", "KEY",
                                  "Gets the private key, and KEY.pub the public key"};
  binder.add_string(output, options.output_path)->required();
  binder.add_flag("-f,--force", "Replace them if they exist", options.force);
}

void bind_list_options(OptionBinder& /*binder*/, ListOptions& /*options*/) {}

void bind_inspect_options(OptionBinder& binder, InspectOptions& options) {
  binder.add_flag("--public", "Print the public key of a key file instead",
                  options.print_public_key);
  binder.add_string({"file", "FILE", "Or - for standard input"}, options.path)->required();
}

}  // namespace

Command make_keygen_command(Handler<KeygenOptions> handler) {
  return {{"keygen", "Make a private key and its public key",
           "  qcmdpc keygen -o alice\n"
           "  qcmdpc keygen -s bike-l3+x25519 -o bob\n"
           "  qcmdpc keygen -s bike-l1-v5.2 -o carol"},
          bind_keygen_options,
          handler};
}

Command make_list_command(Handler<ListOptions> handler) {
  return {{"list", "Show the schemes, their sizes and the SIMD target in use", "  qcmdpc list"},
          bind_list_options,
          handler};
}

Command make_inspect_command(Handler<InspectOptions> handler) {
  return {{"inspect", "Say what a key or an encrypted file is",
           "  qcmdpc inspect notes.qc\n"
           "  qcmdpc inspect --public alice > alice.pub"},
          bind_inspect_options,
          handler};
}

}  // namespace tool
