// The command-line options of params.

#include "common/option_binder.hpp"
#include "params/commands.hpp"
#include "qcmdpc/core/params.hpp"

namespace tool {

namespace {

void bind_params_options(OptionBinder& binder, ParamsOptions& options) {
  bind_code_options(binder, options.code);
  binder.add_uint({"--m-max", "N", "The limit of one rotation (the fastest)"}, options.m_max, 64,
                  4096);
  binder.add_uint({"--hw-pa", "N", "Dummy steps of a product (the least that never fails)"},
                  options.hw_pa, 0, qcmdpc::max_r / 63);
  binder.add_string({"--name", "NAME", "Of the struct, in PascalCase (Custom)"},
                    options.struct_name);
  binder.add_flag("--study", "Admit a set that is not fit for cryptography", options.study);
  binder.add_flag("--struct", "Print only the struct", options.print_only_struct);
}

}  // namespace

Command make_params_command(Handler<ParamsOptions> handler) {
  return {{"params", "Check a parameter set, derive the rest, and print its struct",
           "  qcmdpc params --r 11779 --w 142 --t 134\n"
           "  qcmdpc params --r 11779 --w 142 --t 134 --name Mine --struct > mine.hpp"},
          bind_params_options,
          handler};
}

}  // namespace tool
