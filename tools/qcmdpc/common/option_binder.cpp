#include "common/option_binder.hpp"

#include <algorithm>
#include <functional>

#include "common/text.hpp"

namespace tool {

CLI::Option* OptionBinder::add_flag(const std::string& names, const std::string& help,
                                    bool& target) {
  const auto store = [this, &target, name = split(names, ',').back()] {
    target = true;
    argument_descriptions_.emplace_back(parser_.get_option(name), name);
  };
  return parser_.add_flag_callback(names, store, help);
}

CLI::Option* OptionBinder::add_string_list(const Spec& spec, std::vector<std::string>& target) {
  CLI::Option* const option =
      add_option(spec, [&target](const std::string& text) { target.push_back(text); });
  // Each occurrence of a named option takes one value: in "-r KEY IN", IN is an operand.
  return option->expected(1, -1)->allow_extra_args(option->get_positional());
}

CLI::Option* OptionBinder::add_choice(const Spec& spec, std::optional<std::string>& target,
                                      const std::vector<std::string>& choices) {
  return add_option(
      spec, [&target](const std::string& text) { target = text; },
      CLI::IsMember(choices, CLI::ignore_case).description(""));
}

CLI::Option* OptionBinder::add_uint(const Spec& spec, std::optional<std::uint64_t>& target,
                                    std::uint64_t min, std::uint64_t max) {
  // `CLI::Range` does not read scientific notation.
  const auto convert_to_decimal = [name = spec.names](std::string& text) {
    text = std::to_string(parse_uint(name, text));
    return std::string();
  };
  return add_option(
             spec, [&target](const std::string& text) { target = std::stoull(text); },
             CLI::Validator(convert_to_decimal, ""))
      ->check(CLI::Range(min, max).description(""));
}

CLI::Option* OptionBinder::add_uint_list(const Spec& spec, std::vector<std::uint32_t>& target) {
  return add_parsed(spec, target, [name = spec.names](const std::string& text) {
    return parse_uint_list(name, text);
  });
}

bool OptionBinder::has_operand_after(const CLI::Option* option) const {
  const auto is_option_then_operand = [&](const CLI::Option* first, const CLI::Option* second) {
    return first == option && second->get_positional();
  };
  const std::vector<CLI::Option*>& order = parser_.parse_order();
  return !has_separator_ &&
         std::ranges::adjacent_find(order, is_option_then_operand) != order.end();
}

std::vector<std::string> OptionBinder::describe_arguments(
    const std::vector<const CLI::Option*>& ignored_options) const {
  std::vector<std::string> descriptions;
  for (const auto& [option, description] : argument_descriptions_) {
    if (!std::ranges::contains(ignored_options, option)) descriptions.push_back(description);
  }
  std::ranges::sort(descriptions);
  return descriptions;
}

CLI::Option* OptionBinder::add_option(const Spec& spec,
                                      std::function<void(const std::string&)> store,
                                      const std::optional<CLI::Validator>& transform) {
  const CLI::callback_t store_all = [store_one = std::move(store)](const CLI::results_t& values) {
    for (const std::string& value : values) store_one(value);
    return true;
  };
  CLI::Option* const option = parser_.add_option(spec.names, store_all, spec.help, false);
  option->type_name(spec.value_name);
  if (transform) option->transform(*transform);
  // CLI11 runs the transform that was added last first.
  return option->transform(
      [this, option](std::string value) { return unescape_value(option, std::move(value)); });
}

std::string OptionBinder::unescape_value(const CLI::Option* option, std::string value) {
  const std::string name = option->get_name();
  if (value.starts_with(escape_prefix)) {
    value.erase(0, 1);
  } else if (value == "--" || (value.starts_with('-') &&
                               parser_.get_option_no_throw(split(value, '=')[0]) != nullptr)) {
    throw_error(name + " needs a value, but is followed by " + quote(value));
  }
  if (value.empty()) throw_error(name + ": the value is empty");
  argument_descriptions_.emplace_back(option, name + " " + quote(value));
  return value;
}

}  // namespace tool
