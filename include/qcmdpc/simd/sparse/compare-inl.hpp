// Comparisons of bit-sliced counters, for any schedule of rotations.

namespace qcmdpc::simd::QCMDPC_KERNEL_ABI::HWY_NAMESPACE {

/// One bit plane of the comparison counter >= threshold, from the least significant plane up.
///
/// The result is the carry out of counter + (not threshold) + 1, so `carry` starts as all ones.
QCMDPC_INLINE Vec compare_plane(Vec carry, Vec counter_bits, Vec inverted_threshold_bits) {
  return compute_majority(carry, inverted_threshold_bits, counter_bits);
}

template <class Schedule>
QCMDPC_KERNEL void compare_counters(ThisTarget auto tag, const Schedule& schedule, ConstWords a,
                                    std::span<const Comparison> comparisons, Words scratch) {
  auto counter = count_rotations(tag, schedule, a, scratch);
  const std::size_t planes = get_plane_count(schedule.weight);
  for (std::size_t first = 0; first * vector_bits < schedule.r; first += tile_vectors) {
    const auto counters = counter.get_planes(first);
    for (const auto& [threshold, result] : comparisons) {
      // No counter reaches 2^planes - 1.
      const std::uint32_t bounded = ct::min(threshold, (1U << planes) - 1);
      Tile<> carry;
      unroll<tile_vectors>([&](std::size_t k)
                               QCMDPC_INLINE_LAMBDA { carry[k] = hn::Not(hn::Zero(d64)); });
      for (std::size_t p = 0; p < planes; ++p) {
        const Vec addend = broadcast_mask(~bounded >> p);
        unroll<tile_vectors>([&](std::size_t k) QCMDPC_INLINE_LAMBDA {
          carry[k] = compare_plane(carry[k], counters[p][k], addend);
        });
      }
      store_tile(carry, result, first);
    }
  }
  for (const Comparison& comparison : comparisons)
    clear_striped_padding(comparison.result, schedule.r);
}

template <class Schedule>
QCMDPC_KERNEL std::uint32_t find_max_counter(ThisTarget auto tag, const Schedule& schedule,
                                             ConstWords a, Words scratch) {
  auto counter = count_rotations(tag, schedule, a, scratch);
  const std::size_t planes = get_plane_count(schedule.weight);
  decltype(counter.get_planes(0)) counters{};
  std::array<Vec, max_planes> maxima;  // The largest so far at each position of a vector.
  for (Vec& plane : maxima) plane = hn::Zero(d64);
  for (std::size_t i = 0; i * vector_bits < schedule.r; ++i) {
    const std::size_t k = i % tile_vectors;
    if (k == 0) counters = counter.get_planes(i);
    Vec larger = hn::Zero(d64);
    for (std::size_t p = 0; p < planes; ++p)
      larger = compare_plane(larger, counters[p][k], hn::Not(maxima[p]));
    larger = hn::And(larger, get_striped_mask_below(schedule.r, i));
    for (std::size_t p = 0; p < planes; ++p)
      maxima[p] = select_bits(larger, counters[p][k], maxima[p]);
  }
  std::uint32_t largest = 0;
  Vec candidates = hn::Not(hn::Zero(d64));
  for (std::size_t p = planes; p-- > 0;) {
    const Vec with_bit = hn::And(candidates, maxima[p]);
    const Word count = hn::GetLane(hn::SumOfLanes(d64, count_bits(with_bit)));
    const std::uint32_t any = ct::Mask::is_zero(count).select(0U, 1U);
    largest |= any << p;
    candidates = select_bits(broadcast_mask(any), with_bit, candidates);
  }
  return largest;
}

}  // namespace qcmdpc::simd::QCMDPC_KERNEL_ABI::HWY_NAMESPACE
