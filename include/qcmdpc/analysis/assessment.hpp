#pragma once

// Checks and attack cost estimates for a parameter set, which need no simulation.

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <limits>
#include <string>
#include <vector>

#include "qcmdpc/core/error.hpp"
#include "qcmdpc/decoder/code.hpp"

namespace qcmdpc {
inline namespace QCMDPC_ABI {
namespace analysis {

/// Returns one message for each limit that a parameter struct with the values of `code` violates,
/// and for which the KEMs would not compile. `study` is the struct's member of that name.
[[nodiscard]] inline std::vector<std::string> objections(const Code& code, bool study = false) {
  using namespace detail::param_limits;
  using detail::format_decimal;
  std::vector<std::string> messages;
  const auto require = [&](bool condition, const char* name, std::size_t value,
                           const auto&... requirement) {
    if (condition) return;
    std::string& message = messages.emplace_back(name);
    message.append(" = ").append(format_decimal(value)).append(" must be ");
    (message.append(requirement), ...);
  };
  require(is_valid_r(code.r), "r", code.r, "between ", format_decimal(min_r), " and ",
          format_decimal(max_r));
  require(is_valid_block_count(code.n0), "n0", code.n0, "between ", format_decimal(min_block_count),
          " and ", format_decimal(max_block_count));
  require(is_block_weight_in_range(code.d, code.r), "w / n0", code.d, "below r and below ",
          format_decimal(max_block_weight + 1));
  require(is_invertible_weight(code.d), "w / n0", code.d,
          "odd, since a block of even weight has no inverse");
  require(is_valid_error_weight(code.t, code.r), "t", code.t, "at least 1, below r and below ",
          format_decimal(max_error_weight + 1));
  require(is_valid_iteration_count(code.iterations), "iterations", code.iterations,
          "between 1 and ", format_decimal(max_iterations));
  require(is_valid_r_for_keys(code.r, study), "r", code.r,
          "a prime modulo which 2 has order r - 1, since other factors of x^r - 1 open attacks");
  return messages;
}

/// Returns the block lengths nearest to `r` that are valid for keys, in ascending order: up to
/// `count_per_side` below `r`, and as many above.
[[nodiscard]] inline std::vector<std::size_t> nearby_r(std::size_t r,
                                                       std::size_t count_per_side = 3) {
  std::vector<std::size_t> block_lengths;
  for (std::size_t x = std::min(r, max_r + 1);
       x-- > min_r && block_lengths.size() < count_per_side;) {
    if (numbers::two_is_primitive(x)) block_lengths.insert(block_lengths.begin(), x);
  }
  const std::size_t total_count = block_lengths.size() + count_per_side;
  for (std::size_t x = std::max(r + 1, min_r); x <= max_r && block_lengths.size() < total_count;
       ++x) {
    if (numbers::two_is_primitive(x)) block_lengths.push_back(x);
  }
  return block_lengths;
}

/// Estimates, in log2, of the classical cost of information-set decoding. They ignore the cost of
/// memory and the later refinements of Dumer's algorithm, and are no security claim.
struct IsdCost {
  double exponent = 0;        ///< The leading term, by which BIKE's designers chose w and t.
  double bit_operations = 0;  ///< Of Dumer's algorithm (1991), with its best parameters.
};

/// The cost of finding a word of `weight` in a code of length `n` and dimension `k`, divided by
/// 2^`discount`.
[[nodiscard]] inline IsdCost isd_cost(double n, double k, double weight, double discount) {
  const auto log2_choose = [](double a, double b) {
    return (std::lgamma(a + 1) - std::lgamma(b + 1) - std::lgamma(a - b + 1)) / std::log(2.0);
  };
  double min_cost = std::numeric_limits<double>::infinity();
  // 2 p errors lie in k + l columns, half on each side, and the two sides are matched on l rows.
  for (int p = 0; p <= 16 && 2 * p <= weight; ++p) {
    for (int l = 0; l <= 256 && weight - 2 * p <= n - k - l; ++l) {
      if (p > (k + l) / 2) continue;
      const double log2_list_size = log2_choose((k + l) / 2, p);
      const double log2_rounds =
          log2_choose(n, weight) - 2 * log2_list_size - log2_choose(n - k - l, weight - 2 * p);
      const double elimination = (n - k) * (n - k) * n / std::log2(n);  // With the Four Russians.
      const double matching =
          (2 * std::exp2(log2_list_size) + std::exp2(2 * log2_list_size - l)) * (n - k);
      min_cost = std::min(
          min_cost, std::max(log2_rounds - discount, 0.0) + std::log2(elimination + matching));
    }
  }
  return {std::max(weight * std::log2(n / (n - k)) - discount, 0.0), min_cost};
}

/// The cost of recovering an error. Decoding any one of the r rotations of the syndrome is enough,
/// which saves a factor of sqrt(r) (Sendrier 2011).
[[nodiscard]] inline IsdCost message_attack(const Code& code) {
  const auto r = static_cast<double>(code.r);
  const auto n = static_cast<double>(code.n0 * code.r);
  return isd_cost(n, n - r, static_cast<double>(code.t), std::log2(r) / 2);
}

/// The cost of recovering a key, by finding any of r sparse rows, either in the whole dual code or
/// in two of its blocks.
[[nodiscard]] inline IsdCost key_attack(const Code& code) {
  const auto r = static_cast<double>(code.r);
  const auto get_cost_for_blocks = [&](std::size_t blocks) {
    return isd_cost(static_cast<double>(blocks) * r, r, static_cast<double>(blocks * code.d),
                    std::log2(r));
  };
  const IsdCost all_blocks = get_cost_for_blocks(code.n0);
  const IsdCost two_blocks = get_cost_for_blocks(2);
  return {std::min(all_blocks.exponent, two_blocks.exponent),
          std::min(all_blocks.bit_operations, two_blocks.bit_operations)};
}

}  // namespace analysis
}  // namespace QCMDPC_ABI
}  // namespace qcmdpc
