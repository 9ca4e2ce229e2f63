#pragma once

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>
#include <tuple>

#include "qcmdpc/ring/rotations.hpp"

namespace qcmdpc {
inline namespace QCMDPC_ABI {
namespace detail {

/// Whether `AdaptiveRotations` may replace `Rotations`: the set does not ask for the latter by
/// declaring one of its parameters, and a polynomial is longer than any vector.
template <class P>
concept AllowsAdaptiveRotations =
    P::r > simd::chunk_bits && !requires { P::m_max; } && !requires { P::hw_pa; };

/// The arguments of `make_gap_schedule` for one target. `step_count` covers every support.
struct SchedulePlan {
  std::size_t unit;
  std::uint32_t max_gap;
  std::uint64_t reciprocal;
  std::size_t step_count;
};

/// Indexed by `Target`. `m_max` and `gap_step_count` are those of `Rotations`.
[[nodiscard]] consteval auto plan_schedules(std::size_t r, std::size_t weight, std::uint32_t m_max,
                                            std::size_t gap_step_count) {
  std::array<SchedulePlan, simd::capabilities.size()> plans{};
  for (std::size_t i = 0; i < plans.size(); ++i) {
    const auto target = static_cast<Target>(i);
    if (simd::prefers_windows(target)) {
      // The worst case is a single gap from the first vector to the last.
      const std::size_t unit = simd::get_capabilities(target).vector_bits;
      const std::uint32_t max_gap = simd::get_max_window_gap(target);
      const std::size_t dummy_step_count = ((r - 1) / unit - 1) / max_gap;
      plans[i] = {unit, max_gap, ct::compute_reciprocal(max_gap),
                  numbers::round_up(weight + dummy_step_count + 1, 2)};
    } else {
      plans[i] = {1, m_max - 1, ct::compute_reciprocal(m_max - 1), gap_step_count};
    }
  }
  return plans;
}

/// A block of a key, prepared for the rotation kernel that is faster on one target: the sliding
/// window, or the chain of `Rotations`. Its schedule is valid on that target only.
template <RingParameters P>
  requires AllowsAdaptiveRotations<P>
class AdaptiveRotations {
  using Gaps = Rotations<P>;
  static constexpr std::size_t weight = block_weight_of<P>;

 public:
  static constexpr std::size_t r = Poly<P>::r;
  static constexpr std::size_t product_words =
      std::max(Gaps::product_words, simd::get_window_words(r));
  static constexpr std::size_t counting_words =
      std::max(Gaps::counting_words, simd::get_window_counting_words(r, weight));

  /// From exponents in ascending order.
  AdaptiveRotations(const Support<weight>& sorted, Target target) : steps_(uninitialized) {
    const SchedulePlan& plan = plans[static_cast<std::size_t>(target)];
    step_count_ = plan.step_count;
    // The product with x^e is the window that starts at -e.
    const Support<weight> starts = simd::prefers_windows(target) ? sorted.transposed(r) : sorted;
    Buffer<std::uint32_t, 2 * weight> scratch(uninitialized);
    std::ignore = simd::make_gap_schedule(
        starts.positions(), plan.unit, plan.max_gap, plan.reciprocal, step_count_ - weight,
        steps_.span().first(simd::get_padded_length(step_count_)), scratch.span());
  }

  [[nodiscard]] simd::AdaptiveSchedule<Gaps::max_shift> get_schedule() const {
    return {r, weight, steps_.span().first(step_count_)};
  }

 private:
  static constexpr auto plans = plan_schedules(r, weight, Gaps::m_max, Gaps::step_count);

  Buffer<simd::Step,
         simd::get_padded_length(std::ranges::max(plans, {}, &SchedulePlan::step_count).step_count)>
      steps_;
  std::size_t step_count_;
};

}  // namespace detail
}  // namespace QCMDPC_ABI
}  // namespace qcmdpc
