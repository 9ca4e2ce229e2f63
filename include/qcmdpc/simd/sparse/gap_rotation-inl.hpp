// Rotations of a striped polynomial by the gaps of a sorted support (Guimaraes 2019, Alg. 18).
//
// Shifting a striped polynomial shifts each lane, as a stream of bits, and then shuffles the lanes.
// Only the moves by whole multiples of `MaxShift` are chained from one gap to the next, at one
// selection each. The remaining shift, and the shuffle, are applied to each output. A tile
// of vectors goes through the whole chain in registers, so no rotation is ever stored.

namespace qcmdpc::simd::QCMDPC_KERNEL_ABI::HWY_NAMESPACE {

/// Consecutive vectors, which share each load of a stage's constants.
template <std::size_t Size = tile_vectors>
using Tile = std::array<Vec, Size>;

/// One stage of a chain. It outputs the rotation that it receives, and advances it by a secret gap
/// below `MaxShift` for the next stage. It takes tiles in ascending order.
template <std::size_t MaxShift>
class RotationStage {
 public:
  /// Receives the rotation that takes the first position of each lane to `offsets`, and is a dummy
  /// step unless `is_real` is 1. Adds `gap` to `offsets`.
  QCMDPC_INLINE RotationStage(Vec& offsets, Word is_real, std::uint32_t gap) {
    const Vec lane = hn::Iota(d64, 0);
    shifter_ = FunnelShifter(offsets, hn::Sub(hn::Add(lane, lane), offsets), is_real);
    unroll<levels>([&](auto i) QCMDPC_INLINE_LAMBDA {
      barrel_[i] = LaneSelector(hn::ShiftRight<6 + lane_index_bits + i>(offsets));
    });
    const Vec before = offsets;
    offsets = hn::Add(offsets, hn::Set(d64, gap));
    barrel_[levels] =
        LaneSelector(hn::ShiftRight<std::countr_zero(MaxShift)>(hn::Xor(before, offsets)));
    for (Vec& v : last_) v = hn::Zero(d64);
  }

  /// Calls `use(k, v)` with vector k of this stage's rotation.
  template <std::size_t Size, class Use>
  QCMDPC_INLINE void output(const Tile<Size>& tile, Use use) const {
    Tile<depth + Size> all = prepend_last(tile);
    unroll<levels>([&](auto i) QCMDPC_INLINE_LAMBDA {
      constexpr std::size_t level = levels - 1 - i;
      delay<level, depth - (1U << level)>(all);
    });
    unroll<Size>([&](std::size_t k) QCMDPC_INLINE_LAMBDA {
      use(k, shifter_(all[depth + k], all[depth + k - 1]));
    });
  }

  /// Turns the tile into the next stage's.
  template <std::size_t Size>
  QCMDPC_INLINE void advance(Tile<Size>& tile) {
    Tile<depth + Size> all = prepend_last(tile);
    unroll<depth>([&](std::size_t k) QCMDPC_INLINE_LAMBDA { last_[k] = all[Size + k]; });
    delay<levels, depth>(all);
    unroll<Size>([&](std::size_t k) QCMDPC_INLINE_LAMBDA { tile[k] = all[depth + k]; });
  }

 private:
  static constexpr std::size_t depth = MaxShift / vector_bits;
  static constexpr std::size_t levels = std::countr_zero(depth);

  template <std::size_t Size>
  QCMDPC_INLINE Tile<depth + Size> prepend_last(const Tile<Size>& tile) const {
    Tile<depth + Size> all;
    unroll<depth>([&](std::size_t k) QCMDPC_INLINE_LAMBDA { all[k] = last_[k]; });
    unroll<Size>([&](std::size_t k) QCMDPC_INLINE_LAMBDA { all[depth + k] = tile[k]; });
    return all;
  }

  /// From vector `First` on, takes the chosen lanes from 2^Level vectors earlier.
  template <std::size_t Level, std::size_t First, std::size_t Size>
  QCMDPC_INLINE void delay(Tile<Size>& all) const {
    const LaneSelector choose = barrel_[Level];
    unroll<Size - First>([&](std::size_t i) QCMDPC_INLINE_LAMBDA {
      const std::size_t k = Size - 1 - i;  // Downwards, so that each is replaced in place.
      all[k] = choose(all[k - (1U << Level)], all[k]);
    });
  }

  Tile<depth> last_;  ///< The end of the previous tile.
  [[no_unique_address]] FunnelShifter shifter_;
  std::array<LaneSelector, levels + 1> barrel_;  ///< The last level advances to the next stage.
};

/// The vectors of `bits` from index `first`. Those outside it are copies of its last vector.
template <std::size_t Size = tile_vectors>
QCMDPC_INLINE Tile<Size> load_tile(ConstWords bits, std::size_t first) {
  Tile<Size> tile;
  unroll<Size>([&](std::size_t k) QCMDPC_INLINE_LAMBDA {
    const std::size_t i = (first + k) * lanes;
    tile[k] = hn::Load(d64, bits.data() + (i < bits.size() ? i : bits.size() - lanes));
  });
  return tile;
}

/// Stores the vectors that lie inside `bits`.
QCMDPC_INLINE void store_tile(const Tile<>& tile, Words bits, std::size_t first) {
  unroll<tile_vectors>([&](std::size_t k) QCMDPC_INLINE_LAMBDA {
    if ((first + k) * lanes < bits.size()) hn::Store(tile[k], d64, &bits[(first + k) * lanes]);
  });
}

/// The bits that cyclically precede position 0: the polynomial, shifted so that position r - 1 is
/// the last of its last vector.
template <ThisTarget Tag>
class CyclicPrefix {
 public:
  QCMDPC_INLINE CyclicPrefix(Tag /*tag*/, ConstWords a, std::size_t r)
      : CyclicPrefix(a, r, hn::Iota(d64, 0)) {}

  /// Vectors are taken in ascending order. For `i` outside the polynomial, the result is
  /// unspecified.
  QCMDPC_INLINE Vec operator[](std::size_t i) {
    Tile<1> moved = load_tile<1>(a_, i);
    Vec result;
    start_.advance(moved);
    end_.output(moved, [&](auto /*k*/, Vec v) QCMDPC_INLINE_LAMBDA { result = v; });
    end_.advance(moved);
    return result;
  }

 private:
  QCMDPC_INLINE CyclicPrefix(ConstWords a, std::size_t r, Vec offsets)
      : start_(offsets, 0, static_cast<std::uint32_t>((0 - r) % vector_bits)),
        end_(offsets, 1, 0),
        a_(a) {}

  RotationStage<Tag::vector_bits> start_, end_;
  ConstWords a_;
};

/// Builds the chain in `scratch`, and feeds it the cyclic prefix, which is the whole
/// polynomial. The gaps sum to less than `r` as far as the last real step.
template <std::size_t MaxShift>
QCMDPC_KERNEL std::span<RotationStage<MaxShift>> prime_chain(const GapSchedule<MaxShift>& schedule,
                                                             ConstWords a, Words scratch) {
  static_assert(sizeof(RotationStage<MaxShift>) <= 8 * get_stage_scratch_words(MaxShift),
                "qcmdpc: a RotationStage is larger than get_stage_scratch_words");
  const std::span chain(reinterpret_cast<RotationStage<MaxShift>*>(scratch.data()),
                        schedule.steps.size());
  Vec offsets = hn::Iota(d64, 0);
  Word is_real = 0;
  for (std::size_t j = 0; j < chain.size(); ++j) {
    new (&chain[j]) RotationStage<MaxShift>(offsets, is_real, schedule.steps[j] & ~real_step_flag);
    is_real = schedule.steps[j] >> 31;
  }

  const std::size_t vectors = numbers::divide_up(schedule.r, vector_bits);
  CyclicPrefix prefix(TargetTag{}, a, schedule.r);
  constexpr std::size_t size = priming_vectors;
  for (std::size_t k = vectors - numbers::round_up(vectors, size); k != vectors; k += size) {
    Tile<size> tile;
    unroll<size>([&](std::size_t i) QCMDPC_INLINE_LAMBDA { tile[i] = prefix[k + i]; });
    // These vectors are too far below position 0 to reach it through the last stages.
    const std::size_t skipped_stage_count = (vectors - k - size) / (MaxShift / vector_bits);
    for (auto& stage : chain.first(chain.size() - std::min(skipped_stage_count, chain.size())))
      stage.advance(tile);
  }
  return chain;
}

/// Takes `moved` through two stages, and calls `use(k, x, y)` with vector k of their rotations.
template <std::size_t MaxShift, std::size_t Size, class Use>
QCMDPC_INLINE void rotate_twice(RotationStage<MaxShift>* stages, Tile<Size>& moved, Use use) {
  Tile<Size> first;
  stages[0].output(moved, [&](std::size_t k, Vec x) QCMDPC_INLINE_LAMBDA { first[k] = x; });
  stages[0].advance(moved);
  stages[1].output(moved, [&](std::size_t k, Vec y) QCMDPC_INLINE_LAMBDA { use(k, first[k], y); });
  stages[1].advance(moved);
}

template <std::size_t MaxShift>
QCMDPC_KERNEL void add_rotations(ThisTarget auto /*tag*/, const GapSchedule<MaxShift>& schedule,
                                 ConstWords a, Words sum, Words scratch) {
  const auto chain = prime_chain(schedule, a, scratch);
  for (std::size_t first = 0; first * vector_bits < schedule.r; first += tile_vectors) {
    Tile<> moved = load_tile(a, first);
    Tile<> total = load_tile(sum, first);
    for (std::size_t j = 0; j < chain.size(); j += 2) {
      rotate_twice(&chain[j], moved, [&](std::size_t k, Vec x, Vec y) QCMDPC_INLINE_LAMBDA {
        total[k] = hn::Xor3(total[k], x, y);
      });
    }
    store_tile(total, sum, first);
  }
  clear_striped_padding(sum, schedule.r);
}

}  // namespace qcmdpc::simd::QCMDPC_KERNEL_ABI::HWY_NAMESPACE
