#pragma once

#include <cstddef>
#include <cstdint>
#include <span>

#include "qcmdpc/ring/sparse_product.hpp"

namespace qcmdpc {
inline namespace QCMDPC_ABI {

/// The most dummy steps that a support of `weight` positions below `r` can need.
[[nodiscard]] constexpr std::size_t never_failing_hw_pa(std::size_t r, std::size_t weight,
                                                        std::size_t m_max) {
  return (r - weight) / (m_max - 1);
}

/// The `m_max` with the cheapest exact product. Doubling it halves the dummy steps, but adds one
/// more selection to every step.
[[nodiscard]] constexpr std::size_t fastest_m_max(std::size_t r, std::size_t weight) {
  std::size_t m_max = simd::chunk_bits;
  const auto steps = [&](std::size_t m) { return weight + never_failing_hw_pa(r, weight, m); };
  for (std::size_t cost = 5; m_max < 4096 && steps(2 * m_max) * (cost + 2) < steps(m_max) * cost;
       cost += 2) {
    m_max *= 2;
  }
  return m_max;
}

/// Every step rotates by less than this.
template <class P, std::size_t Weight>
inline constexpr std::size_t m_max_of = fastest_m_max(P::r, Weight);
template <class P, std::size_t Weight>
  requires requires { P::m_max; }
inline constexpr std::size_t m_max_of<P, Weight> = P::m_max;

/// The number of dummy steps. A code's own `hw_pa` is for its key blocks, not for other weights.
template <class P, std::size_t Weight>
inline constexpr std::size_t hw_pa_of = never_failing_hw_pa(P::r, Weight, m_max_of<P, Weight>);
template <class P, std::size_t Weight>
  requires requires { P::hw_pa; } && (!requires { P::w; } || Weight == block_weight_of<P>)
inline constexpr std::size_t hw_pa_of<P, Weight> = P::hw_pa;

/// A sparse polynomial, prepared for products: the gaps between its sorted exponents.
///
/// Rotating by gaps instead of by exponents bounds each rotation by `m_max`. Longer gaps are
/// bridged by `hw_pa` dummy steps, whose results are masked off, so the work is the same for
/// every support. Source: Guimaraes (2019), Alg. 18 and 19. Unlike there, the dummy steps are
/// placed by a prefix sum, and the default `hw_pa` covers the worst case.
template <RingParameters P, std::size_t Weight = block_weight_of<P>>
class Rotations {
 public:
  static constexpr std::size_t r = Poly<P>::r;
  static constexpr std::size_t m_max = m_max_of<CheckedRing<P>, Weight>;
  static constexpr std::size_t hw_pa = hw_pa_of<CheckedRing<P>, Weight>;
  static constexpr std::size_t max_shift = simd::get_max_shift(m_max);
  static constexpr std::size_t step_count =
      numbers::round_up(Weight + hw_pa + 1, simd::steps_per_group);

  static constexpr std::size_t product_words =
      step_count * simd::get_stage_scratch_words(max_shift);
  static constexpr std::size_t counting_words = product_words + simd::counter_scratch_words;

  /// From exponents in ascending order. Throws `Error` if they need more than `hw_pa` dummy steps.
  explicit Rotations(const Support<Weight>& sorted) : steps_(uninitialized) {
    constexpr std::uint32_t max_gap = m_max - 1;
    constexpr std::uint64_t reciprocal = ct::compute_reciprocal(max_gap);
    constexpr std::size_t safe_hw_pa = never_failing_hw_pa(r, Weight, m_max);
    Buffer<std::uint32_t, 2 * Weight> scratch(uninitialized);
    [[maybe_unused]] const std::uint32_t dummy_step_count = simd::make_gap_schedule(
        sorted.positions(), 1, max_gap, reciprocal, hw_pa, steps_.span(), scratch.span());
    if constexpr (hw_pa < safe_hw_pa) {
      // Public: such a support is never used.
      if (ct::Mask::less(hw_pa, dummy_step_count).declassify()) {
        detail::throw_error(
            {"qcmdpc", "sparse product"}, "this support needs more than hw_pa = ", hw_pa,
            " dummy steps; leave hw_pa out to get ", safe_hw_pa, ", which never fails");
      }
    }
  }

  [[nodiscard]] simd::GapSchedule<max_shift> get_schedule() const {
    return {r, Weight, steps_.span().first(step_count)};
  }

 private:
  Buffer<simd::Step, simd::get_padded_length(step_count)> steps_;
};

}  // namespace QCMDPC_ABI
}  // namespace qcmdpc
