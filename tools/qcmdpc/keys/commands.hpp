#pragma once

// The subcommands keygen, list and inspect.

#include <string>

#include "common/command_line.hpp"

namespace tool {

inline constexpr const char* default_scheme = "HQC-3+X25519";

struct KeygenOptions {
  std::string scheme = default_scheme;
  std::string output_path;
  bool force = false;
};

struct ListOptions {};

struct InspectOptions {
  std::string path;
  bool print_public_key = false;
};

[[nodiscard]] Command make_keygen_command(Handler<KeygenOptions> handler);
[[nodiscard]] Command make_list_command(Handler<ListOptions> handler);
[[nodiscard]] Command make_inspect_command(Handler<InspectOptions> handler);

int run_keygen(const KeygenOptions& options);
int run_list(const ListOptions& options);
int run_inspect(const InspectOptions& options);

}  // namespace tool
