#pragma once

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>

#include "qcmdpc/ring/poly.hpp"

namespace qcmdpc {
inline namespace QCMDPC_ABI {

/// How to raise to the power 2^k mod x^r - 1, for odd r. That moves coefficient i to 2^k i mod r.
///
/// It takes a few squarings for small k, and otherwise one bit permutation. Where the pieces of
/// that permutation would cluster, two permutations in a row are cheaper.
class FrobeniusPlan {
 public:
  constexpr FrobeniusPlan() = default;

  constexpr FrobeniusPlan(std::size_t r, std::size_t k) : squaring_count_(k) {
    std::size_t min_cost = k * simd::get_chunk_count(r) * simd::cost::square_chunk;
    // The permutations for 2^5 to 2^7 spread their pieces evenly, whatever r is.
    for (const std::size_t first : std::array<std::size_t, 6>{k, k / 2, k / 3, 5, 6, 7}) {
      if (first == 0 || first > k) continue;
      const PlanWithCost a = find_min_cost_plan(r, first, min_cost);
      const PlanWithCost b =
          first == k ? PlanWithCost{} : find_min_cost_plan(r, k - first, min_cost);
      if (a.cost + b.cost < min_cost) {
        min_cost = a.cost + b.cost;
        squaring_count_ = 0;
        decimations_ = {a.plan, b.plan};
      }
    }
  }

  /// out = a^(2^k). `out` may be `a`, and must be `a` if k is 0.
  template <class = void>  // So that only its callers instantiate the kernels.
  void apply(std::size_t r, simd::ConstWords a, simd::Words out, simd::Words scratch) const {
    for (std::size_t i = 0; i < squaring_count_; ++i, a = out) simd::square(r, a, out, scratch);
    for (const simd::Decimation& plan : decimations_) {
      if (plan.band_count == 0) continue;
      simd::decimate(r, plan, a, out, scratch);
      a = out;
    }
  }

 private:
  struct PlanWithCost {
    simd::Decimation plan{};
    std::size_t cost = 0;
  };

  /// The cheapest tiling of the permutation, or a cost of `limit` if none is below that.
  ///
  /// Column x lands at 2^k x mod r. By the three-distance theorem, the first u + v columns leave
  /// gaps of two lengths only, where u and v are the columns that land nearest to 0 from above and
  /// from below. Euclid's algorithm lists those pairs.
  static constexpr PlanWithCost find_min_cost_plan(std::size_t r, std::size_t k,
                                                   std::size_t limit) {
    const std::size_t factor = numbers::power_mod(2, k, r);
    const std::size_t step = numbers::power_mod((r + 1) / 2, k, r);
    PlanWithCost best{{static_cast<std::uint32_t>(step), static_cast<std::uint32_t>(factor),
                       static_cast<std::uint32_t>(step * simd::band_rows % r), 0, 0},
                      limit};
    std::size_t u = 1, above = factor, v = 0, below = r;
    while ((u + v) * simd::cost::store_column < best.cost) {
      const std::size_t bands = numbers::divide_up(std::max(above, below), simd::band_rows);
      const std::size_t cost = bands * (simd::get_chunk_count(u + v) * simd::cost::transpose_tile +
                                        (u + v) * simd::cost::store_column) +
                               simd::get_chunk_count(r) * simd::cost::square_chunk;
      if (cost < best.cost) {
        best.cost = cost;
        best.plan.column_count = static_cast<std::uint32_t>(u + v);
        best.plan.band_count = static_cast<std::uint32_t>(bands);
      }
      if (bands == 1) break;
      // Go straight to the next pair that needs a third fewer bands, or at which the roles change.
      // Compilers limit the steps of constant evaluation.
      const std::size_t target_gap = simd::band_rows * std::min(2 * bands / 3, 2 + r / 4096);
      const std::size_t shorter = std::min(above, below);
      const std::size_t excess = std::max(above, below) - std::max(shorter, target_gap);
      const std::size_t times = numbers::divide_up(excess, shorter);
      if (above > below) {
        u += times * v, above -= times * below;
      } else {
        v += times * u, below -= times * above;
      }
    }
    return best;
  }

  std::size_t squaring_count_ = 0;
  std::array<simd::Decimation, 2> decimations_{};
};

/// a^(2^K), in constant time.
template <std::size_t K, RingParameters P>
  requires(Poly<P>::r % 2 == 1)
[[nodiscard]] Poly<P> frobenius(const Poly<P>& a) {
  constexpr std::size_t r = Poly<P>::r;
  static constexpr FrobeniusPlan plan(r, K);
  Poly<P> power = a;
  Scratch<simd::Word, simd::get_ring_scratch_words(r)> scratch(uninitialized);
  detail::call_and_zeroize_stack(
      [&] { plan.apply(r, power.words(), power.words(), scratch.span()); });
  return power;
}

}  // namespace QCMDPC_ABI
}  // namespace qcmdpc
