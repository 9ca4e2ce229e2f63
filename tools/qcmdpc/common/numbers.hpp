#pragma once

// Strict number parsers. Each consumes all of `text`, or throws a `qcmdpc::Error` that starts with
// `name`. CLI11's conversions would accept "0x10", "010" as octal, "nan" and "inf", but not "1e6".

#include <cstddef>
#include <cstdint>
#include <string>
#include <vector>

namespace tool {

inline constexpr std::size_t max_list_size = 100000;

/// Accepts decimal and scientific notation, such as 1000000 or 1e6.
[[nodiscard]] std::uint64_t parse_uint(const std::string& name, const std::string& text);

/// Accepts a comma-separated list of integers below 2^32 and ranges FIRST:LAST[:STEP].
[[nodiscard]] std::vector<std::uint32_t> parse_uint_list(const std::string& name,
                                                         const std::string& text);

/// Accepts a comma-separated list of exactly `count` finite numbers.
[[nodiscard]] std::vector<double> parse_double_list(const std::string& name,
                                                    const std::string& text, std::size_t count);

}  // namespace tool
