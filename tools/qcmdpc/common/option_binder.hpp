#pragma once

// Binds CLI11 options to the fields of a struct. Only the sources of the CMake target
// qcmdpc_command_line include this header, so that CLI11 is compiled once.

#include <CLI/CLI.hpp>
#include <cstdint>
#include <functional>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "common/numbers.hpp"

namespace tool {

/// CLI11 gives a meaning of its own to words such as `++` and `[a,b]`, which are valid file names.
/// `run_program` adds this prefix to every word that is not an option, and `OptionBinder` removes
/// it.
inline constexpr char escape_prefix = '\x01';

/// Declares the options of one subcommand. Every option rejects an empty value, and a value that is
/// another option, as in `-o $EMPTY --force`. A target is left unchanged if its option is absent.
class OptionBinder {
 public:
  struct Spec {
    std::string names;       ///< Such as "--trials", "-o,--output" or, for an operand, "file".
    std::string value_name;  ///< The placeholder for the value in the help.
    std::string help;
  };

  /// `has_separator` says whether the command line contains `--`.
  OptionBinder(CLI::App& parser, bool has_separator)
      : parser_(parser), has_separator_(has_separator) {}
  OptionBinder(const OptionBinder&) = delete;
  OptionBinder& operator=(const OptionBinder&) = delete;

  CLI::Option* add_flag(const std::string& names, const std::string& help, bool& target);

  /// Assigns `parse(text)` to `target`.
  CLI::Option* add_parsed(const Spec& spec, auto& target, auto parse) {
    return add_option(spec, [&target, parse_value = std::move(parse)](const std::string& text) {
      target = parse_value(text);
    });
  }

  /// `target` is a string or an optional one.
  CLI::Option* add_string(const Spec& spec, auto& target) {
    return add_parsed(spec, target, std::identity{});
  }

  /// An option that may repeat, or a list of operands.
  CLI::Option* add_string_list(const Spec& spec, std::vector<std::string>& target);

  /// Accepts one of `choices` in any letter case, and stores it as it is spelled there.
  CLI::Option* add_choice(const Spec& spec, std::optional<std::string>& target,
                          const std::vector<std::string>& choices);

  CLI::Option* add_uint(const Spec& spec, std::optional<std::uint64_t>& target,
                        std::uint64_t min = 0, std::uint64_t max = UINT64_MAX);
  CLI::Option* add_uint_list(const Spec& spec, std::vector<std::uint32_t>& target);

  /// `target` is a double or an optional one.
  CLI::Option* add_double(const Spec& spec, auto& target) {
    return add_parsed(spec, target, [name = spec.names](const std::string& text) {
      return parse_double_list(name, text, 1)[0];
    });
  }

  /// Calls `callback` once every option has been stored.
  void call_after_parsing(std::function<void()> callback) { parser_.callback(std::move(callback)); }

  /// After parsing: whether an operand directly follows the value of `option`, as it does when a
  /// shell expands `-r *.pub`. False if the command line contains `--`.
  [[nodiscard]] bool has_operand_after(const CLI::Option* option) const;

  /// After parsing: the options that were given, sorted, each with its value as it was typed.
  [[nodiscard]] std::vector<std::string> describe_arguments(
      const std::vector<const CLI::Option*>& ignored_options) const;

 private:
  /// The value is unescaped, passed through `transform` if there is one, and given to `store`.
  CLI::Option* add_option(const Spec& spec, std::function<void(const std::string&)> store,
                          const std::optional<CLI::Validator>& transform = std::nullopt);
  [[nodiscard]] std::string unescape_value(const CLI::Option* option, std::string value);

  CLI::App& parser_;
  bool has_separator_;
  std::vector<std::pair<const CLI::Option*, std::string>> argument_descriptions_;
};

}  // namespace tool
