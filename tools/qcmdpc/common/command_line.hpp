#pragma once

// Subcommands and their dispatch. This header does not include CLI11.

#include <functional>
#include <memory>
#include <string>
#include <utility>
#include <vector>

namespace tool {

class OptionBinder;

/// Runs a subcommand with its parsed options, and returns the exit status.
template <class Options>
using Handler = int (*)(const Options&);

struct Command {
  struct Help {
    std::string name;
    std::string summary;
    std::string examples;
  };

  /// `bind` declares the command-line options, each of which sets a field of `Options`.
  template <class Options>
  Command(Help command_help, void (*bind)(OptionBinder&, Options&), Handler<Options> handler)
      : help(std::move(command_help)) {
    const auto options = std::make_shared<Options>();
    bind_options = [bind, options](OptionBinder& binder) { bind(binder, *options); };
    run = [handler, options] { return handler(*options); };
  }

  Help help;
  std::function<void(OptionBinder&)> bind_options;
  std::function<int()> run;
};

/// Parses the command line, runs the command that it names, and returns the exit status.
int run_program(const std::vector<Command>& commands, int argc, char** argv);

}  // namespace tool
