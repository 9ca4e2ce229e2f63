#include "common/command_line.hpp"

#include <fcntl.h>
#include <unistd.h>

#include <algorithm>
#include <cctype>
#include <deque>
#include <exception>
#include <iostream>
#include <ranges>

#include "common/descriptor.hpp"
#include "common/option_binder.hpp"
#include "common/process.hpp"
#include "common/text.hpp"

namespace tool {

namespace {

/// Occupies any closed standard descriptor, or the next file to be opened would get its number and
/// receive the messages. Reads and writes on it still fail.
void reserve_standard_descriptors() {
#ifdef O_PATH
  constexpr int flags = O_PATH;
#else
  constexpr int flags = O_RDONLY;
#endif
  for (const int descriptor : {STDIN_FILENO, STDOUT_FILENO, STDERR_FILENO}) {
    if (fcntl(descriptor, F_GETFD) < 0 && open("/", flags) < 0) throw_errno("'/'");
  }
}

/// Throws for `-i "$(cat key)"`, with or without the quotes, before any message can echo the key.
void check_no_key_text(const std::vector<std::string>& words) {
  std::string text;
  for (const char c : words | std::views::join) {
    const auto byte = static_cast<unsigned char>(c);
    if (std::isgraph(byte) != 0) text += static_cast<char>(std::toupper(byte));
  }
  if (text.contains("PRIVATEKEY-----") || text.contains("PUBLICKEY-----")) {
    throw qcmdpc::Error(
        "an argument holds the text of a key, but a path is expected; name the key file, or give - "
        "to read the key from standard input");
  }
}

/// Escapes the words after the command's name, and throws for an option with an empty value. Given
/// `--output=`, CLI11 would take the next word as the value.
std::vector<std::string> escape_words(std::vector<std::string> words) {
  bool has_command = false, is_after_separator = false;
  for (std::string& word : words) {
    if (is_after_separator || (has_command && !word.starts_with('-'))) {
      word.insert(0, 1, escape_prefix);
    } else if (word == "--") {
      is_after_separator = has_command;
    } else if (word.starts_with("--") && word.find('=') == word.size() - 1) {
      throw qcmdpc::Error(quote(word) + ": the value is empty");
    } else if (!word.starts_with('-')) {
      has_command = true;
    }
  }
  return words;
}

/// Parses `words`. Returns an exit status if no command is to run, as after `--help` or a syntax
/// error. Throws `qcmdpc::Error`, which gives status 1, if a value or a combination is invalid.
std::optional<int> parse_words(CLI::App& app, const std::vector<std::string>& words) try {
  std::vector<std::string> reversed_words = escape_words(words);
  std::ranges::reverse(reversed_words);
  app.parse(reversed_words);
  return std::nullopt;
} catch (const CLI::ValidationError& error) {
  throw_error(escape_controls(error.what()));
} catch (const CLI::RequiresError& error) {
  throw_error(error.what());
} catch (const CLI::ExcludesError& error) {
  throw_error(error.what());
} catch (const CLI::ParseError& error) {
  return app.exit(error);
}

}  // namespace

int run_program(const std::vector<Command>& commands, int argc, char** argv) try {
  reserve_standard_descriptors();
  const std::vector<std::string> words(argv + std::min(argc, 1), argv + argc);
  check_no_key_text(words);

  CLI::App app("Post-quantum cryptography on quasi-cyclic codes", "qcmdpc");
  app.set_version_flag("--version", "qcmdpc " + get_version());
  app.require_subcommand(0, 1);
  app.footer(
      "Examples:\n"
      "  qcmdpc keygen -o alice\n"
      "  qcmdpc encrypt -r alice.pub -o notes.qc notes.txt\n"
      "  qcmdpc decrypt -i alice notes.qc\n"
      "  qcmdpc encrypt --help");
  std::deque<OptionBinder> binders;  // The parser keeps pointers to them.
  for (const Command& command : commands) {
    CLI::App* const parser = app.add_subcommand(command.help.name, command.help.summary);
    parser->footer("Examples:\n" + command.help.examples);
    command.bind_options(binders.emplace_back(*parser, std::ranges::contains(words, "--")));
  }
  app.failure_message([](const CLI::App* failed_app, const CLI::Error& error) {
    std::string message = CLI::FailureMessage::simple(failed_app, error);
    std::erase(message, escape_prefix);
    return message;
  });
  if (const std::optional<int> status = parse_words(app, words)) return *status;

  for (const Command& command : commands) {
    if (!app.got_subcommand(command.help.name)) continue;
    const int status = command.run();
    if (!std::cout.flush()) throw_error("cannot write to standard output");
    return status;
  }
  std::cerr << app.help();
  return 1;
} catch (const std::exception& error) {
  const std::string_view cause = error.what();  // The library's errors start with its name.
  std::cerr << (cause.starts_with("qcmdpc") ? "" : "qcmdpc: ") << cause << '\n';
  return 1;
}

}  // namespace tool
