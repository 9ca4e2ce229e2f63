#pragma once

#include <string_view>

namespace testing {

template <class...>
struct List {};

/// Calls `body.operator()<T>()` for each type of the list.
template <class... T, class Body>
void for_each(List<T...> /*list*/, [[maybe_unused]] Body body) {
  (body.template operator()<T>(), ...);
}

/// For use in `decltype` only: `list` with the types `More` appended.
template <class... More, class... T>
List<T..., More...> append_types(List<T...> list);

/// The name of `T`, as the compiler prints it.
template <class T>
std::string_view get_type_name() {
  std::string_view text = __PRETTY_FUNCTION__;
  text.remove_prefix(text.find("T = ") + 4);
  return text.substr(0, text.find_first_of(";]"));
}

}  // namespace testing
