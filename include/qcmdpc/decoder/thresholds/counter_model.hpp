#pragma once

#include <algorithm>
#include <cstddef>

#include "qcmdpc/decoder/code.hpp"
#include "qcmdpc/decoder/thresholds/line.hpp"

namespace qcmdpc {
inline namespace QCMDPC_ABI {

/// Thresholds for any code, from the model of Chaulet and of Sendrier and Vasseur.
///
/// A counter is Binomial(d, pi1) at an error position and Binomial(d, pi0) elsewhere. The
/// threshold theta(S) is the count from which a position is more likely to be an error than not.
class CounterModel {
 public:
  constexpr explicit CounterModel(const Code& code)
      : code_(code),
        n_(static_cast<double>(code.n0 * code.r)),
        w_(static_cast<double>(code.n0 * code.d)),
        t_(static_cast<double>(code.t)) {
    if (code.d == 0 || code.t == 0 || w_ + t_ >= n_) return;
    // rho(l), the probability that a check contains l errors, is hypergeometric.
    double rho = 1;
    for (std::size_t i = 0; i < code.t && rho > 1e-200; ++i) {
      rho *= 1 - w_ / (n_ - static_cast<double>(i));
    }
    double odd_probability = 0;
    double excess = 0;
    for (std::size_t l = 1; l <= std::min<std::size_t>(11, code.t); ++l) {
      const auto errors = static_cast<double>(l);
      rho *= (w_ - errors + 1) * (t_ - errors + 1) / (errors * (n_ - w_ - t_ + errors));
      if (l % 2 == 0) continue;
      odd_probability += rho;
      excess += (errors - 1) * rho;
    }
    mean_weight_ = static_cast<double>(
        static_cast<std::size_t>(static_cast<double>(code.r) * odd_probability));
    mean_excess_ = static_cast<double>(code.r) * excess;
    excess_per_check_ = excess / odd_probability;
  }

  /// The tangent of theta at the mean syndrome weight. BIKE v5.2's constants are these.
  [[nodiscard]] constexpr Line tangent() const {
    return fit_line(excess_per_check_ * mean_weight_, excess_per_check_ * (mean_weight_ + 1));
  }

  /// Like `tangent`, but with the excess (the errors that share checks) fixed at its mean, as in
  /// BIKE's first round.
  [[nodiscard]] constexpr Line tangent_at_mean_excess() const {
    return fit_line(mean_excess_, mean_excess_);
  }

 private:
  [[nodiscard]] constexpr Line fit_line(double excess, double next_excess) const {
    const double theta_at_mean = compute_theta(mean_weight_, excess);
    const double theta_above_mean = compute_theta(mean_weight_ + 1, next_excess);
    // Outside the model's range, as with a single error, use the constant 3 d / 4.
    if (theta_at_mean <= 0 || theta_above_mean <= 0) {
      return {0, 0.75 * static_cast<double>(code_.d)};
    }
    return {theta_above_mean - theta_at_mean,
            theta_at_mean - (theta_above_mean - theta_at_mean) * mean_weight_};
  }

  /// The threshold at syndrome weight `weight`, or 0 where the model is undefined.
  [[nodiscard]] constexpr double compute_theta(double weight, double excess) const {
    const auto d = static_cast<double>(code_.d);
    // The divisions and logarithms below need 0 < t < n and d > 0.
    if (weight <= 0 || d <= 0 || t_ <= 0 || t_ >= n_) return 0;
    const double pi1 = (weight + excess) / (d * t_);
    const double pi0 = ((w_ - 1) * weight - excess) / (d * (n_ - t_));
    if (pi0 <= 0 || pi1 <= pi0 || pi1 >= 1) return 0;
    return (numbers::log((n_ - t_) / t_) + d * numbers::log((1 - pi0) / (1 - pi1))) /
           numbers::log(pi1 * (1 - pi0) / (pi0 * (1 - pi1)));
  }

  Code code_;
  double n_, w_, t_;
  double mean_weight_ = 0, mean_excess_ = 0, excess_per_check_ = 0;
};

}  // namespace QCMDPC_ABI
}  // namespace qcmdpc
