// Bit-sliced counters: the sum, over the integers, of the rotations of a striped polynomial.

namespace qcmdpc::simd::QCMDPC_KERNEL_ABI::HWY_NAMESPACE {

/// The counters of a tile. Plane p holds bit p of each.
struct Counters {
  std::array<Tile<>, max_planes> planes;
  std::array<Tile<>, 4> fours;  ///< Carries that wait to be added to plane 2.
};
static_assert(sizeof(Counters) <= 8 * counter_scratch_words,
              "qcmdpc: Counters is larger than counter_scratch_words");

/// Counts the rotations of `Size` vectors of `a` from index `first`, in `depth` planes.
///
/// Carry-save adders reduce four rotations to one carry in registers, and four of those to one
/// that ripples through the upper planes. As in Guimaraes (2019), Alg. 11, it skips the planes that
/// the sum cannot have reached yet.
template <std::size_t Size, std::size_t MaxShift>
QCMDPC_KERNEL void count_tile(std::span<RotationStage<MaxShift>> chain, ConstWords a,
                              std::size_t first, std::size_t depth, Counters& counters) {
  auto& planes = counters.planes;
  auto& fours = counters.fours;
  Tile<Size> moved = load_tile<Size>(a, first);
  Tile<Size> ones, twos, carry;
  unroll<Size>([&](std::size_t k) QCMDPC_INLINE_LAMBDA {
    ones[k] = twos[k] = planes[2][k] = planes[3][k] = hn::Zero(d64);
  });
  for (std::size_t j = 0, used_planes = 4; j < chain.size();) {
    for (Tile<>& row : fours) {
      if (j == chain.size()) {
        unroll<Size>([&](std::size_t k) QCMDPC_INLINE_LAMBDA { row[k] = hn::Zero(d64); });
        continue;
      }
      rotate_twice(&chain[j], moved, [&](std::size_t k, Vec x, Vec y) QCMDPC_INLINE_LAMBDA {
        carry[k] = full_add(ones[k], x, y);
      });
      rotate_twice(&chain[j + 2], moved, [&](std::size_t k, Vec x, Vec y) QCMDPC_INLINE_LAMBDA {
        row[k] = full_add(twos[k], carry[k], full_add(ones[k], x, y));
      });
      j += steps_per_group;
    }
    unroll<Size>([&](std::size_t k) QCMDPC_INLINE_LAMBDA {
      Vec sum = planes[2][k];
      const Vec low = full_add(sum, fours[0][k], fours[1][k]);
      const Vec high = full_add(sum, fours[2][k], fours[3][k]);
      planes[2][k] = sum;
      carry[k] = full_add(planes[3][k], low, high);
    });
    for (std::size_t p = 4; p < used_planes; ++p) {
      unroll<Size>([&](std::size_t k) QCMDPC_INLINE_LAMBDA {
        const Vec bit = planes[p][k];
        planes[p][k] = hn::Xor(bit, carry[k]);
        carry[k] = hn::And(bit, carry[k]);
      });
    }
    if (used_planes < depth && j >> used_planes != 0) {
      unroll<Size>([&](std::size_t k) QCMDPC_INLINE_LAMBDA { planes[used_planes][k] = carry[k]; });
      ++used_planes;
    }
  }
  unroll<Size>([&](std::size_t k) QCMDPC_INLINE_LAMBDA {
    planes[0][k] = ones[k];
    planes[1][k] = twos[k];
  });
}

/// Counts the rotations of the striped `a` by `gaps`, one tile at a time.
template <std::size_t MaxShift>
class GapCounter {
 public:
  QCMDPC_INLINE GapCounter(const GapSchedule<MaxShift>& gaps, ConstWords a, Words scratch)
      : chain_(prime_chain(gaps, a, scratch.subspan(counter_scratch_words))),
        a_(a),
        r_(gaps.r),
        depth_(get_plane_count(gaps.weight)),
        counters_(new (scratch.data()) Counters) {}

  /// The planes of the tile that starts at vector `first`. Tiles are taken in ascending order.
  QCMDPC_INLINE const Tile<>* get_planes(std::size_t first) {
    if ((first + short_tile_vectors) * vector_bits >= r_) {
      count_tile<short_tile_vectors>(chain_, a_, first, depth_, *counters_);
    } else {
      count_tile<tile_vectors>(chain_, a_, first, depth_, *counters_);
    }
    return counters_->planes.data();
  }

 private:
  std::span<RotationStage<MaxShift>> chain_;
  ConstWords a_;
  std::size_t r_, depth_;
  Counters* counters_;
};

template <std::size_t MaxShift>
QCMDPC_INLINE GapCounter<MaxShift> count_rotations(ThisTarget auto /*tag*/,
                                                   const GapSchedule<MaxShift>& gaps, ConstWords a,
                                                   Words scratch) {
  return {gaps, a, scratch};
}

}  // namespace qcmdpc::simd::QCMDPC_KERNEL_ABI::HWY_NAMESPACE
