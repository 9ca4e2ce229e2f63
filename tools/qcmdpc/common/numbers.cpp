#include "common/numbers.hpp"

#include <charconv>
#include <cmath>
#include <format>

#include "common/text.hpp"

namespace tool {

namespace {

template <class T>
bool try_parse_number(const std::string& text, T& value) {
  const char* const end = text.data() + text.size();
  const auto [parsed_end, error] = std::from_chars(text.data(), end, value);
  return error == std::errc{} && parsed_end == end;
}

}  // namespace

// The decimal point is moved in the text, since a double would round numbers above 2^53.
std::uint64_t parse_uint(const std::string& name, const std::string& text) {
  const std::size_t e = text.find_first_of("eE");
  const std::vector<std::string> digits = split(text.substr(0, e), '.');
  const std::string fraction = digits.size() > 1 ? digits[1] : "";
  std::uint8_t exponent = 0;
  std::uint64_t value = 0;
  if (digits.size() > 2 || digits[0].empty() ||
      (e != std::string::npos &&
       !try_parse_number(text.substr(text[e + 1] == '+' ? e + 2 : e + 1), exponent)) ||
      fraction.size() > exponent ||
      !try_parse_number(digits[0] + fraction + std::string(exponent - fraction.size(), '0'),
                        value)) {
    throw_error(std::format("{}: {} is not an unsigned integer below 2^64, such as 1000000 or 1e6",
                            name, quote(text)));
  }
  return value;
}

std::vector<std::uint32_t> parse_uint_list(const std::string& name, const std::string& text) {
  std::vector<std::uint32_t> values;
  for (const std::string& item : split(text, ',')) {
    const std::vector<std::string> parts = split(item, ':');
    const std::uint64_t first = parse_uint(name, parts[0]);
    const std::uint64_t last = parts.size() > 1 ? parse_uint(name, parts[1]) : first;
    const std::uint64_t step = parts.size() > 2 ? parse_uint(name, parts[2]) : 1;
    if (parts.size() > 3 || last < first || step == 0) {
      throw_error(
          std::format("{}: {} is not an ascending range FIRST:LAST:STEP", name, quote(item)));
    }
    if (last > UINT32_MAX) throw_error(std::format("{} must be below 2^32, not {}", name, last));
    const std::uint64_t count = (last - first) / step + 1;
    if (values.size() + count > max_list_size) {
      throw_error(std::format("{}: over {} values", name, max_list_size));
    }
    for (std::uint64_t i = 0; i < count; ++i) {
      values.push_back(static_cast<std::uint32_t>(first + i * step));
    }
  }
  return values;
}

std::vector<double> parse_double_list(const std::string& name, const std::string& text,
                                      std::size_t count) {
  std::vector<double> values;
  for (const std::string& item : split(text, ',')) {
    if (!try_parse_number(item, values.emplace_back()) || !std::isfinite(values.back())) {
      throw_error(std::format("{}: {} is not a number", name, quote(item)));
    }
  }
  if (values.size() != count) {
    throw_error(std::format("{}: expected {} numbers, not {}", name, count, values.size()));
  }
  return values;
}

}  // namespace tool
