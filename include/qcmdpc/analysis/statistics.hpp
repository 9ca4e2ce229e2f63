#pragma once

// The only header that needs Boost.Math, so qcmdpc.hpp does not include it.

#include <algorithm>
#include <array>
#include <boost/math/special_functions/beta.hpp>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <cstdio>
#include <optional>
#include <vector>

#include "qcmdpc/core/error.hpp"

namespace qcmdpc {
inline namespace QCMDPC_ABI {
namespace analysis {

enum class Sided : std::uint8_t {
  two,    ///< Two-sided: each tail has probability (1 - confidence) / 2.
  upper,  ///< The lower bound is 0.
};

struct Interval {
  double lower = 0;
  double upper = 1;
};

/// The exact interval of Clopper and Pearson for a decoding failure rate (DFR). Zero failures give
/// an upper bound.
///
/// It also holds, conservatively, for a run that stopped at a set number of failures.
[[nodiscard]] inline Interval clopper_pearson(std::uint64_t failures, std::uint64_t trials,
                                              double confidence = 0.95, Sided sided = Sided::two) {
  if (failures > trials) {
    detail::throw_error({"qcmdpc", "interval"}, "more failures than trials: failures = ", failures,
                        ", trials = ", trials);
  }
  if (std::isnan(confidence) || confidence <= 0 || confidence >= 1) {
    std::array<char, 32> text{};
    std::snprintf(text.data(), text.size(), "%g", confidence);
    detail::throw_error({"qcmdpc", "interval"}, "confidence = ", text.data(),
                        " must lie between 0 and 1, such as 0.95");
  }
  const double tail_probability = (1 - confidence) / (sided == Sided::two ? 2 : 1);
  const auto failure_count = static_cast<double>(failures);
  const auto success_count = static_cast<double>(trials - failures);
  Interval interval;
  if (failures > 0 && sided == Sided::two) {
    interval.lower = boost::math::ibeta_inv(failure_count, success_count + 1, tail_probability);
  }
  if (failures < trials) {
    interval.upper = boost::math::ibetac_inv(failure_count + 1, success_count, tail_probability);
  }
  return interval;
}

struct Measurement {
  std::size_t r = 0;
  std::uint64_t failures = 0;
  std::uint64_t trials = 0;
};

/// An estimate of the r that reaches a target DFR, not a measurement. It is too optimistic if the
/// curve has an error floor.
struct Extrapolation {
  std::size_t from_r = 0, to_r = 0;  ///< The two points that the line goes through.
  double slope = 0;                  ///< Of the log2 of the rate, against r.
  double r = 0;                      ///< Where the line reaches the target.
  /// The largest r at which a line within both intervals reaches the target, so at least `r`.
  /// Empty if the intervals overlap.
  std::optional<double> cautious_r = std::nullopt;
};

/// Above this rate the curve flattens towards 1, and its slope does not predict lower rates.
inline constexpr double max_extrapolation_rate = 0.5;

/// Extrapolates the line through the two largest r that have failures, to the DFR 2^`log2_target`.
///
/// Returns nothing if there are no two such points, or if the rate does not fall between them.
/// Throws `Error` if the first rate exceeds `max_extrapolation_rate`, or if the line reaches the
/// target at no positive r.
[[nodiscard]] inline std::optional<Extrapolation> extrapolate(std::vector<Measurement> points,
                                                              double log2_target,
                                                              double confidence = 0.95) {
  constexpr detail::ErrorContext context{"qcmdpc", "extrapolation"};
  std::erase_if(points, [](const Measurement& point) { return point.failures == 0; });
  std::ranges::sort(points, {}, &Measurement::r);
  if (points.size() < 2) return std::nullopt;
  const Measurement a = points[points.size() - 2];
  const Measurement b = points.back();
  const auto rate = [](Measurement m) {
    return static_cast<double>(m.failures) / static_cast<double>(m.trials);
  };
  if (a.r == b.r || rate(b) >= rate(a)) return std::nullopt;
  if (rate(a) > max_extrapolation_rate) {
    detail::throw_error(context, a.failures, " of ", a.trials, " trials failed at r = ", a.r,
                        ", but the line needs two rates of at most 1/2; measure at larger r");
  }
  const auto slope = [&](double from, double to) {
    return std::log2(to / from) / static_cast<double>(b.r - a.r);
  };
  const auto solve_for_r = [&](double from, double to) {
    return static_cast<double>(b.r) + (log2_target - std::log2(to)) / slope(from, to);
  };
  Extrapolation line{a.r, b.r, slope(rate(a), rate(b)), solve_for_r(rate(a), rate(b))};
  if (!std::isfinite(line.r) || line.r <= 0) {
    detail::throw_error(context, "the line through r = ", a.r, " and ", b.r,
                        " reaches the target at no positive, finite r");
  }
  const Interval from = clopper_pearson(a.failures, a.trials, confidence);
  const Interval to = clopper_pearson(b.failures, b.trials, confidence);
  if (to.upper < from.lower) {
    // The maximum is at a corner: for a target below, between or above the two rates, in order.
    line.cautious_r =
        std::max({solve_for_r(from.lower, to.upper), solve_for_r(from.upper, to.upper),
                  solve_for_r(from.upper, to.lower)});
  }
  return line;
}

}  // namespace analysis
}  // namespace QCMDPC_ABI
}  // namespace qcmdpc
