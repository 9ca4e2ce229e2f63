#pragma once

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>
#include <span>

#include "qcmdpc/decoder/code.hpp"

namespace qcmdpc {
inline namespace QCMDPC_ABI {

/// One threshold for each iteration, fixed before decoding starts. The last one repeats.
///
/// Source: Gallager (1963), section 4.3. If a bit is wrong with probability p, the threshold is the
/// smallest count of unsatisfied checks that outweighs the received value, and it gives the next p.
class GallagerThresholds {
 public:
  /// `given`, which must outlive this object, replaces the recursion unless it is empty.
  constexpr explicit GallagerThresholds(const Code& code, std::span<const std::uint32_t> given = {})
      : given_(given) {
    const double p0 = static_cast<double>(code.t) / static_cast<double>(code.n0 * code.r);
    // The log-odds are infinite at t = 0 and t = n0 r. Every other code has p0 within these bounds.
    const double bounded_p0 = std::clamp(p0, 1e-12, 1 - 1e-12);
    const double prior = numbers::log((1 - bounded_p0) / bounded_p0);
    double p = p0;
    for (std::uint32_t& threshold : derived_) {
      // The probability that the other bits of a check hold an odd number of errors.
      const double odd_probability =
          std::clamp((1 - power(1 - 2 * p, code.n0 * code.d - 1)) / 2, 1e-9, 0.5);
      const double log_likelihood_ratio = numbers::log((1 - odd_probability) / odd_probability);
      threshold = code.majority();
      while (threshold < code.d &&
             static_cast<double>(2 * std::size_t{threshold} + 1 - code.d) * log_likelihood_ratio <
                 prior) {
        ++threshold;
      }
      p = p0 * (1 - compute_binomial_tail(code.d - 1, 1 - odd_probability, threshold)) +
          (1 - p0) * compute_binomial_tail(code.d - 1, odd_probability, threshold);
    }
  }

  [[nodiscard]] constexpr std::uint32_t operator[](std::size_t iteration) const {
    const std::span<const std::uint32_t> list = given_.empty() ? derived_ : given_;
    return list[std::min(iteration, list.size() - 1)];
  }

 private:
  static constexpr double power(double base, std::size_t exponent) {
    double result = 1;
    for (; exponent != 0; --exponent) result = result * result < 1e-200 ? 0 : result * base;
    return result;
  }

  /// Pr[Binomial(n, p) >= min_count]. Terms are relative to the largest, so that none overflows.
  static constexpr double compute_binomial_tail(std::size_t n, double p, std::size_t min_count) {
    const std::size_t mode = std::min(n, static_cast<std::size_t>(static_cast<double>(n + 1) * p));
    const auto get_term_ratio = [&](std::size_t k) {
      return static_cast<double>(n - k) * p / (static_cast<double>(k + 1) * (1 - p));
    };
    std::array<double, 2> sums{};  // Below `min_count`, and from it on.
    double term = 1;
    for (std::size_t k = mode; k <= n && term > 1e-100; term *= get_term_ratio(k++)) {
      sums[k < min_count ? 0 : 1] += term;
    }
    term = 1;
    for (std::size_t k = mode; k-- > 0 && term > 1e-100;) {
      term /= get_term_ratio(k);
      sums[k < min_count ? 0 : 1] += term;
    }
    return sums[1] / (sums[0] + sums[1]);
  }

  std::span<const std::uint32_t> given_;
  std::array<std::uint32_t, 12> derived_{};
};

}  // namespace QCMDPC_ABI
}  // namespace qcmdpc
