// Rotations of a striped polynomial by whole exponents (Guimaraes 2019, Alg. 16): a barrel shifter
// moves each lane by its whole words, and a funnel does the rest.

namespace qcmdpc::simd::QCMDPC_KERNEL_ABI::HWY_NAMESPACE {

/// For each exponent in turn, calls `use(j, i, v)` with each vector i of rotation j.
template <class Use>
QCMDPC_INLINE void for_each_rotation(const ExponentSchedule& schedule, ConstWords a, Words scratch,
                                     Use use) {
  const std::size_t vectors = numbers::divide_up(schedule.r, vector_bits);
  Word* const doubled = scratch.data();
  Word* const shifted = doubled + 2 * vectors * lanes;
  CyclicPrefix prefix(TargetTag{}, a, schedule.r);
  for (std::size_t i = 0; i < vectors; ++i) {
    hn::Store(prefix[i], d64, doubled + i * lanes);
    hn::Store(hn::Load(d64, &a[i * lanes]), d64, doubled + (vectors + i) * lanes);
  }
  const auto stages =  // NOLINTNEXTLINE(readability-redundant-casting): GCC 12 gives no int.
      static_cast<int>(std::bit_width(((schedule.r + lanes - 2) / vector_bits) | 1));
  for (std::size_t j = 0; j < schedule.weight; ++j) {
    const Vec lane = hn::Iota(d64, 0);
    const Vec offsets = hn::Add(lane, hn::Set(d64, schedule.exponents[j]));
    const Word* from = doubled;
    for (auto stage = stages; stage-- > 0; from = shifted) {
      const LaneSelector choose(hn::ShiftRightSame(offsets, stage + 6 + lane_index_bits));
      const std::size_t distance = lanes << stage;
      // The later stages and the funnel reach `distance` below the upper copy, and no bit of the
      // result comes from below the lower one.
      const std::size_t lowest = vectors * lanes - distance;
      std::size_t i = 2 * vectors * lanes;
      const std::size_t end = std::max(lowest, distance);
#pragma GCC unroll 4
      for (; i > end; i -= lanes) {
        const Vec chosen =
            choose(hn::Load(d64, from + i - lanes - distance), hn::Load(d64, from + i - lanes));
        hn::Store(chosen, d64, shifted + i - lanes);
      }
      for (; i > lowest; i -= lanes)
        hn::Store(hn::Load(d64, from + i - lanes), d64, shifted + i - lanes);
    }
    const FunnelShifter finish(offsets, hn::Sub(hn::Add(lane, lane), offsets), 1);
    for (std::size_t i = 0; i < vectors; ++i) {
      const Word* const high = shifted + (vectors + i) * lanes;
      use(j, i, finish(hn::Load(d64, high), hn::Load(d64, high - lanes)));
    }
  }
}

QCMDPC_KERNEL void add_rotations(ThisTarget auto /*tag*/, const ExponentSchedule& schedule,
                                 ConstWords a, Words sum, Words scratch) {
  for_each_rotation(schedule, a, scratch,
                    [sum](std::size_t /*j*/, std::size_t i, Vec v) QCMDPC_INLINE_LAMBDA {
                      hn::Store(hn::Xor(v, hn::Load(d64, &sum[i * lanes])), d64, &sum[i * lanes]);
                    });
  clear_striped_padding(sum, schedule.r);
}

/// The planes of all tiles.
struct StoredCounters {
  const Tile<>* tiles;
  std::size_t depth;

  [[nodiscard]] const Tile<>* get_planes(std::size_t first) const {
    return tiles + first / tile_vectors * depth;
  }
};

/// Ripples rotation j through the planes that j + 1 needs (Guimaraes 2019, Alg. 11).
QCMDPC_KERNEL StoredCounters count_rotations(ThisTarget auto /*tag*/,
                                             const ExponentSchedule& schedule, ConstWords a,
                                             Words scratch) {
  const std::size_t depth = get_plane_count(schedule.weight);
  const Words storage = scratch.subspan(get_barrel_scratch_words(schedule.r));
  wipe(storage);
  auto* const tiles = reinterpret_cast<Tile<>*>(storage.data());
  for_each_rotation(schedule, a, scratch,
                    [=](std::size_t j, std::size_t i, Vec carry) QCMDPC_INLINE_LAMBDA {
                      Tile<>* plane = tiles + i / tile_vectors * depth;
                      for (std::size_t count = j + 1; count != 0; count /= 2, ++plane) {
                        const Vec bit = (*plane)[i % tile_vectors];
                        (*plane)[i % tile_vectors] = hn::Xor(bit, carry);
                        carry = hn::And(bit, carry);
                      }
                    });
  return {tiles, depth};
}

}  // namespace qcmdpc::simd::QCMDPC_KERNEL_ABI::HWY_NAMESPACE
