#pragma once

// The subcommand params.

#include <cstdint>
#include <optional>
#include <string>

#include "common/command_line.hpp"
#include "simulation/sweep_options.hpp"

namespace tool {

struct ParamsOptions {
  SweepOptions code;
  std::optional<std::uint64_t> m_max, hw_pa;
  std::string struct_name = "Custom";
  bool study = false;
  bool print_only_struct = false;
};

[[nodiscard]] Command make_params_command(Handler<ParamsOptions> handler);

int run_params(const ParamsOptions& options);

}  // namespace tool
