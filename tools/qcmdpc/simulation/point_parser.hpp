#pragma once

#include <cstddef>
#include <cstdint>
#include <vector>

#include "simulation/json.hpp"

namespace tool {

/// For input. `Json` keeps the order of keys, and takes quadratic time in their number.
using ParsedJson = nlohmann::json;

/// Converts the points of one file from JSON.
class PointParser {
 public:
  /// Throws, naming the field, unless a run or a merge could have produced `json`.
  [[nodiscard]] Result parse_point(const ParsedJson& json);

 private:
  [[nodiscard]] std::vector<std::uint64_t> parse_histogram(const ParsedJson& json,
                                                           const Settings& settings);

  std::size_t histogram_bin_count_ = 0;  ///< Over all points so far.
};

}  // namespace tool
