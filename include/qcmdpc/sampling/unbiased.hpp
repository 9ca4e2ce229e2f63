#pragma once

// Exactly uniform supports, for keys. These samplers reject some draws, and which ones is public:
// the probability of a rejection depends only on how many positions there are so far, so the
// pattern is independent of the result. It does identify a seed, so they never see one that a
// sender chose.

#include <array>
#include <concepts>
#include <cstddef>
#include <cstdint>

#include "qcmdpc/ring/support.hpp"

namespace qcmdpc {
inline namespace QCMDPC_ABI {

/// An unbounded source of uniform numbers of a few bytes each.
template <class S>
concept ByteStream = requires(S stream) {
  { stream.template next<4>() } -> std::same_as<std::uint32_t>;
};

/// The first `Weight` distinct residues mod `Range` of 24-bit draws. HQC's key sampler.
template <std::size_t Range, std::size_t Weight>
  requires(Weight <= Range && Range <= (1U << 24))
[[nodiscard]] Support<Weight> sample_distinct(ByteStream auto& stream) {
  constexpr std::uint64_t reciprocal = ct::compute_reciprocal(Range);
  Support<Weight> support;
  std::uint32_t* const list = support.positions().data();  // It fills from its end.
  for (std::uint32_t missing = Weight;;) {
    for (std::size_t i = missing; i-- > 0;) list[i] = stream.template next<3>();
    const std::uint32_t top_bits =
        simd::reduce_distinct_draws(support.padded(), Weight, Range, reciprocal);
    if (!ct::Mask::from_bit(top_bits >> 31).declassify()) return support;  // Public: no rejection.
    missing = Weight;
    for (std::size_t i = Weight; i-- > 0;) {
      if (ct::Mask::from_bit(list[i] >> 31).declassify()) continue;  // Public: a rejection.
      list[--missing] = list[i];
    }
  }
}

/// `sample_support` without its bias: each position is the residue of a 32-bit draw, which is
/// rejected if it lies in the last, partial period. The key sampler of BIKE v5.2.
template <std::size_t Range, std::size_t Weight>
  requires(Weight < Range && Range < (1U << 31))
[[nodiscard]] Support<Weight> sample_unbiased(ByteStream auto& stream) {
  static constexpr auto periods = [] {
    std::array<std::uint32_t, Weight> period_counts{};
    for (std::size_t i = 0; i < Weight; ++i) {
      period_counts[i] = static_cast<std::uint32_t>((std::uint64_t{1} << 32) / (Range - i));
    }
    return period_counts;
  }();
  Support<Weight> support;
  for (std::uint32_t i = Weight; i-- > 0;) {
    const auto range = static_cast<std::uint32_t>(Range - i);
    std::uint32_t draw = stream.template next<4>();
    // Public: a rejection.
    while (ct::Mask::less(range * periods[i] - 1, draw).declassify()) {
      draw = stream.template next<4>();
    }
    // Barrett's quotient is at most 1 too low.
    const std::uint32_t rest =
        draw - range * static_cast<std::uint32_t>((std::uint64_t{draw} * periods[i]) >> 32);
    support.positions()[i] = i + ct::Mask::less(rest, range).select(rest, rest - range);
  }
  simd::resolve_collisions(support.padded(), Weight);
  return support;
}

}  // namespace QCMDPC_ABI
}  // namespace qcmdpc
