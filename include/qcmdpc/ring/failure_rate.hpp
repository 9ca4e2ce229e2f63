#pragma once

// The probability that a uniform support needs more dummy steps than `hw_pa`. The counts are those
// of the schedule in rotations.hpp; Guimaraes (2019), eq. 4.5, counts slightly different gaps.
//
// The logarithms are the compiler's built-in functions, because <cmath> takes longer to parse than
// any header of this library.

#include <algorithm>
#include <cstddef>
#include <vector>

#include "qcmdpc/ring/rotations.hpp"

namespace qcmdpc {
inline namespace QCMDPC_ABI {

namespace detail {

[[nodiscard]] inline long double log2_binomial(std::size_t n, std::size_t k) {
  long double sum = 0;
  for (std::size_t i = 1; i <= std::min(k, n - k); ++i) {
    sum += __builtin_log2l(static_cast<long double>(n + 1 - i) / static_cast<long double>(i));
  }
  return sum;
}

/// Adds to `probabilities[f]` the number of lists of `gap_count` values x >= 0 that sum to at most
/// `max_sum` and have f = sum of x / `step`, divided by 2^`log2_total`.
///
/// The quotients can be distributed in C(f + `gap_count` - 1, f) ways. The remainders are counted
/// by their sum, one gap at a time, with a common factor taken out.
inline void add_dummy_step_probabilities(std::size_t gap_count, std::size_t max_sum,
                                         std::size_t step, long double log2_total,
                                         std::vector<long double>& probabilities) {
  std::vector<long double> cumulative_counts(max_sum + 1, 1);
  long double log2_factor = -log2_total;
  for (std::size_t gap = 0; gap < gap_count; ++gap) {
    for (std::size_t n = max_sum; n >= step; --n) {
      cumulative_counts[n] -= cumulative_counts[n - step];
    }
    for (std::size_t n = 1; n <= max_sum; ++n) cumulative_counts[n] += cumulative_counts[n - 1];
    const long double largest = cumulative_counts[max_sum];
    for (long double& count : cumulative_counts) count /= largest;
    log2_factor += __builtin_log2l(largest);
  }
  for (std::size_t f = 0; f * step <= max_sum && (f == 0 || gap_count > 0); ++f) {
    if (f > 0) {
      log2_factor += __builtin_log2l(static_cast<long double>(f + gap_count - 1) /
                                     static_cast<long double>(f));
    }
    probabilities[f] +=
        __builtin_exp2l(log2_factor + __builtin_log2l(cumulative_counts[max_sum - f * step]));
  }
}

/// Entry h is log2 of the probability that more than h dummy steps are needed. The last is minus
/// infinity.
[[nodiscard]] inline std::vector<double> compute_log2_overflow_probabilities(std::size_t r,
                                                                             std::size_t weight,
                                                                             std::size_t m_max) {
  if (weight < 1 || weight > r || weight > param_limits::max_error_weight || r > max_r ||
      m_max < 2) {
    throw_error({"qcmdpc", "failure rate"}, "r = ", r, ", weight = ", weight, ", m_max = ", m_max,
                "; expected 1 <= weight <= r <= ", max_r,
                ", weight <= ", param_limits::max_error_weight, " and m_max >= 2");
  }
  std::vector<long double> probabilities(never_failing_hw_pa(r, weight, m_max) + 1);
  const long double log2_support_count = log2_binomial(r, weight);
  add_dummy_step_probabilities(weight - 1, r - weight, m_max - 1, log2_support_count,
                               probabilities);  // With the exponent 0.
  if (weight < r) {
    add_dummy_step_probabilities(weight, r - weight - 1, m_max - 1, log2_support_count,
                                 probabilities);
  }
  std::vector<double> tails(probabilities.size());
  long double tail = 0;
  for (std::size_t h = probabilities.size(); h-- > 0; tail += probabilities[h]) {
    tails[h] = static_cast<double>(__builtin_log2l(std::min(tail, 1.0L)));
  }
  return tails;
}

}  // namespace detail

/// log2 of the probability that a uniform support overflows `hw_pa`; minus infinity if none does.
///
/// An exact count, evaluated in floating point. It takes time r times `weight`.
[[nodiscard]] inline double log2_arithmetic_failure_rate(std::size_t r, std::size_t weight,
                                                         std::size_t m_max, std::size_t hw_pa) {
  const std::vector<double> tails = detail::compute_log2_overflow_probabilities(r, weight, m_max);
  return tails[std::min(hw_pa, tails.size() - 1)];
}

/// The least `hw_pa` whose arithmetic failure rate is at most 2^`log2_rate`.
[[nodiscard]] inline std::size_t least_hw_pa(std::size_t r, std::size_t weight, std::size_t m_max,
                                             double log2_rate = -128) {
  const std::vector<double> tails = detail::compute_log2_overflow_probabilities(r, weight, m_max);
  std::size_t hw_pa = tails.size() - 1;
  while (hw_pa > 0 && tails[hw_pa - 1] <= log2_rate) --hw_pa;
  return hw_pa;
}

}  // namespace QCMDPC_ABI
}  // namespace qcmdpc
