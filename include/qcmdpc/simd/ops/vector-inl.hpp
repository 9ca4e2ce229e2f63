// The operations that Highway lacks, or does not guarantee to do in constant time. Each has a
// portable form beside the intrinsic. Only the files of this directory test the target.
//
// No function from outside these files may take or return a vector by value: it is compiled for
// the baseline, which passes vectors in another way.

#undef QCMDPC_AVX512
#undef QCMDPC_NEON
#undef QCMDPC_VECTORS
#define QCMDPC_AVX512 (HWY_TARGET <= HWY_AVX3)
#define QCMDPC_NEON ((HWY_TARGET & QCMDPC_HWY_NEON_TARGETS) != 0)
#define QCMDPC_VECTORS (HWY_TARGET <= HWY_AVX2 || QCMDPC_NEON)

namespace qcmdpc::simd::QCMDPC_KERNEL_ABI::HWY_NAMESPACE {

namespace hn = hwy::HWY_NAMESPACE;

/// The tag that selects this target's kernels.
struct TargetTag {
  static constexpr Target target = to_target(HWY_TARGET);
  static constexpr std::size_t vector_bits = get_capabilities(target).vector_bits;
};

/// A kernel takes its tag as `ThisTarget auto`. That makes it a template, which is compiled only
/// where it is called.
template <class Tag>
concept ThisTarget = std::same_as<Tag, TargetTag>;

/// A whole vector of `T`. The portable target has one lane, since emulated vectors would index
/// memory with secret lane indices.
template <class T>
using Full = hn::CappedTag<T, QCMDPC_VECTORS ? chunk_bits / 8 / sizeof(T) : 1>;

inline constexpr Full<Word> d64;
inline constexpr Full<std::uint32_t> d32;
using Vec = hn::Vec<Full<Word>>;
using Vec32 = hn::Vec<Full<std::uint32_t>>;

inline constexpr std::size_t lanes = hn::MaxLanes(d64);
inline constexpr std::size_t lanes32 = hn::MaxLanes(d32);
inline constexpr std::size_t vector_bits = 64 * lanes;
static_assert(vector_bits == TargetTag::vector_bits, "qcmdpc: `capabilities` has a wrong width");
inline constexpr int lane_index_bits = std::countr_zero(lanes);

/// How many vectors the rotation kernels keep in registers: while they count, and while they
/// prime the chain of stages.
/// Unoptimised code keeps them on the stack instead, where more would only enlarge its frames.
#ifdef __OPTIMIZE__
inline constexpr std::size_t tile_vectors = QCMDPC_AVX512 || HWY_ARCH_ARM_A64 ? 5 : 3;
#else
inline constexpr std::size_t tile_vectors = 3;
#endif
inline constexpr std::size_t priming_vectors = QCMDPC_AVX512 ? 13 : 10;

/// A last tile of at most this many vectors has its own code. With narrow vectors there are so many
/// tiles that it would gain nothing.
inline constexpr std::size_t short_tile_vectors = lanes > 2 ? lanes / 4 : tile_vectors;

/// A loop invariant that is also in memory. With 16 registers it stays a memory operand in scalar
/// code and under Clang, which would otherwise spill values that change in each iteration.
template <class T>
#if QCMDPC_AVX512 || HWY_ARCH_ARM_A64 || (QCMDPC_VECTORS && !defined(__clang__))
using LoopInvariant = const T;
#else
using LoopInvariant = const T&;
#endif

template <std::size_t N>
using Constant = std::integral_constant<std::size_t, N>;

/// Calls `body(i)` for each compile-time constant i below `N`, so that arrays which it indexes
/// stay in registers. A body that takes `std::size_t` compiles faster than one that takes `auto`,
/// and under GCC faster still as an unrolled loop.
template <std::size_t N, class Body, std::size_t... Index>
QCMDPC_INLINE void unroll([[maybe_unused]] Body body,
                          std::index_sequence<Index...> /*unused*/ = {}) {
  if constexpr (HWY_COMPILER_GCC_ACTUAL != 0 && requires { &Body::operator(); }) {
#pragma GCC unroll 32
    for (std::size_t i = 0; i != N; ++i) body(i);
  } else if constexpr (sizeof...(Index) != N) {
    unroll<N>(body, std::make_index_sequence<N>{});
  } else {
    (body(Constant<Index>{}), ...);
  }
}

#if QCMDPC_AVX512
/// Any function of three bits, given by its truth table.
template <int Table, class V>
QCMDPC_INLINE V ternary_logic(V a, V b, V c) {
  if constexpr (sizeof(V) == 64) {
    return V{_mm512_ternarylogic_epi64(a.raw, b.raw, c.raw, Table)};
  } else if constexpr (sizeof(V) == 32) {
    return V{_mm256_ternarylogic_epi64(a.raw, b.raw, c.raw, Table)};
  } else {
    return V{_mm_ternarylogic_epi64(a.raw, b.raw, c.raw, Table)};
  }
}
#endif

/// Returns `v`, whose computation the compiler then does not merge into the operations that use it.
/// Merging gives ternary and masked instructions, whose throughput is lower.
///
/// A vector that a secret selection may store back unchanged needs the barrier too. Clang would
/// make that a masked store, and the secret would decide which cache lines become dirty.
template <class V>
QCMDPC_INLINE V value_barrier(V v) {
#if HWY_TARGET <= HWY_AVX2
  asm("" : "+v"(v.raw));
#endif
  return v;
}

/// Each bit of `if_true` where `mask` is set, and of `if_false` elsewhere.
template <class V>
QCMDPC_INLINE V select_bits(V mask, V if_true, V if_false) {
#if QCMDPC_AVX512
  return ternary_logic<0xD8>(if_false, if_true, mask);
#elif QCMDPC_NEON
  return hn::IfVecThenElse(mask, if_true, if_false);  // BSL, which selects bit by bit.
#else
  return hn::Xor(if_false, hn::And(mask, hn::Xor(if_true, if_false)));
#endif
}

/// The same for a mask whose lanes are all ones or all zeros.
template <class V>
QCMDPC_INLINE V select_lanes(V mask, V if_true, V if_false) {
#if HWY_TARGET == HWY_AVX2
  return hn::IfVecThenElse(mask, if_true, if_false);
#else
  return select_bits(mask, if_true, if_false);
#endif
}

/// a xor (not b and c).
template <class V>
QCMDPC_INLINE V xor_and_not(V a, V b, V c) {
#if QCMDPC_AVX512
  return ternary_logic<0xD2>(a, b, c);
#else
  return hn::Xor(a, hn::AndNot(b, c));
#endif
}

QCMDPC_INLINE Vec compute_majority(Vec a, Vec b, Vec c) {
#if QCMDPC_AVX512
  return ternary_logic<0xE8>(a, b, c);
#elif QCMDPC_NEON
  return select_bits(hn::Xor(a, b), c, a);
#else
  return hn::Or(hn::And(a, b), hn::And(hn::Xor(a, b), c));
#endif
}

/// Adds `a` and `b` to `sum`, bit by bit, and returns the carries.
QCMDPC_INLINE Vec full_add(Vec& sum, Vec a, Vec b) {
#if QCMDPC_AVX512
  // Each instruction overwrites an operand that is dead, so no copy is needed.
  sum = ternary_logic<0x96>(sum, a, b);
  return ternary_logic<0xD4>(a, b, sum);
#else
  const Vec carry = compute_majority(a, b, sum);
  sum = hn::Xor(hn::Xor(a, b), sum);
  return carry;
#endif
}

/// `if_true` in the lanes where a = b, and `if_false` elsewhere.
template <class V>
QCMDPC_INLINE V select_if_equal(V a, V b, V if_true, V if_false) {
#if QCMDPC_VECTORS
  return hn::IfThenElse(hn::Eq(a, b), if_true, if_false);
#else
  const ct::Mask equal = ct::Mask::equal(hn::GetLane(a), hn::GetLane(b));
  return hn::Set(hn::DFromV<V>{}, equal.select(hn::GetLane(if_true), hn::GetLane(if_false)));
#endif
}

/// `if_true` in the lanes where a < b, and `if_false` elsewhere. Both are below 2^31.
QCMDPC_INLINE Vec32 select_if_less(Vec32 a, Vec32 b, Vec32 if_true, Vec32 if_false) {
#if QCMDPC_VECTORS
  const Full<std::int32_t> as_signed;
  const auto less = hn::Lt(hn::BitCast(as_signed, a), hn::BitCast(as_signed, b));
  return hn::IfThenElse(hn::RebindMask(d32, less), if_true, if_false);
#else
  const ct::Mask less = ct::Mask::less(hn::GetLane(a), hn::GetLane(b));
  return hn::Set(d32, less.select(hn::GetLane(if_true), hn::GetLane(if_false)));
#endif
}

/// All ones if the lowest bit of the secret `bit` is set, else all zeros.
QCMDPC_INLINE Vec broadcast_mask(Word bit) { return hn::Set(d64, ct::opaque(0 - (bit & 1))); }

/// The number of set bits in each lane.
QCMDPC_INLINE Vec count_bits(Vec v) {
#if QCMDPC_VECTORS
  return hn::PopulationCount(v);
#else
  return hn::Set(d64, ct::count_bits(hn::GetLane(v)));
#endif
}

/// Shifts each lane left by its own count. With more than one lane a count may be 64, which gives
/// zero on each of those instruction sets.
QCMDPC_INLINE Vec shift_lanes_left(Vec v, Vec counts) { return hn::Shl(v, counts); }

/// Rotates each lane left by a constant.
template <int Count, class V>
QCMDPC_INLINE V rotate_left(V v) {
  return hn::RotateRight<(64 - Count) % 64>(v);
}

/// Rotates each lane left by its own count, taken mod 64. The counts may be secret.
class BitRotation {
 public:
  BitRotation() = default;

#if QCMDPC_AVX512
  QCMDPC_INLINE explicit BitRotation(Vec counts) : left_(counts) {}
  // The masked form keeps GCC 12 from warning about the intrinsic's own undefined operand.
  QCMDPC_INLINE Vec operator()(Vec v) const {
    return Vec{_mm512_maskz_rolv_epi64(0xFF, v.raw, left_.raw)};
  }
#else
  // Clang would use the shifts that have one count for all lanes, if it saw that the counts are
  // equal or vectorised a scalar loop. Valgrind takes a secret count there for a leak.
  QCMDPC_INLINE explicit BitRotation(Vec counts) : left_(hn::And(counts, hn::Set(d64, 63))) {
#if HWY_TARGET == HWY_AVX2
    asm("" : "+x"(left_.raw));
#endif
  }
  QCMDPC_INLINE Vec operator()(Vec v) const {
    const Vec right = hn::And(hn::Sub(hn::Zero(d64), left_), hn::Set(d64, 63));
#if !QCMDPC_VECTORS
    v = hn::Set(d64, ct::opaque(hn::GetLane(v)));
#endif
    return hn::Or(hn::Shl(v, left_), hn::Shr(v, right));
  }
#endif

 private:
  Vec left_;
};

/// Fills each lane from the lane that `sources` names, taken mod `lanes`. They may be secret.
class LaneShuffle {
 public:
  LaneShuffle() = default;

#if QCMDPC_VECTORS
  QCMDPC_INLINE explicit LaneShuffle(Vec sources)
      : indices_(hn::IndicesFromVec(d64, hn::And(sources, hn::Set(d64, lanes - 1)))) {}
  QCMDPC_INLINE Vec operator()(Vec v) const { return hn::TableLookupLanes(v, indices_); }

 private:
  decltype(hn::IndicesFromVec(d64, Vec{})) indices_;
#else
  explicit LaneShuffle(Vec /*sources*/) {}
  Vec operator()(Vec v) const { return v; }
#endif
};

/// Takes each lane from `if_true` if the lowest bit of its secret flag is set, and else from
/// `if_false`.
class LaneSelector {
 public:
  LaneSelector() = default;

#if QCMDPC_AVX512
  QCMDPC_INLINE explicit LaneSelector(Vec flags) : mask_(hn::TestBit(flags, hn::Set(d64, 1))) {}
  QCMDPC_INLINE Vec operator()(Vec if_true, Vec if_false) const {
    return hn::IfThenElse(mask_, if_true, if_false);
  }

 private:
  hn::Mask<Full<Word>> mask_;
#elif HWY_TARGET == HWY_AVX2
  // Without the barrier, Clang recomputes the mask from `flags` inside loops.
  QCMDPC_INLINE explicit LaneSelector(Vec flags) : mask_(value_barrier(hn::ShiftLeft<63>(flags))) {}
  QCMDPC_INLINE Vec operator()(Vec if_true, Vec if_false) const {
#ifdef __clang__
    return Vec{_mm256_castpd_si256(_mm256_blendv_pd(_mm256_castsi256_pd(if_false.raw),
                                                    _mm256_castsi256_pd(if_true.raw),
                                                    _mm256_castsi256_pd(mask_.raw)))};
#else
    // Given the intrinsic, GCC first widens the sign bits with a comparison of its own.
    Vec chosen;
    asm("vblendvpd {%3, %2, %1, %0|%0, %1, %2, %3}"
        : "=x"(chosen.raw)
        : "x"(if_false.raw), "x"(if_true.raw), "x"(mask_.raw));
    return chosen;
#endif
  }

 private:
  Vec mask_;
#else
  QCMDPC_INLINE explicit LaneSelector(Vec flags)
      : mask_(hn::Sub(hn::Set(d64, ct::opaque(Word{0})),
                      hn::And(flags, hn::Set(d64, ct::opaque(Word{1}))))) {}
  QCMDPC_INLINE Vec operator()(Vec if_true, Vec if_false) const {
#if QCMDPC_NEON && HWY_ARCH_ARM_A64 && defined(__clang__)
    // Given the intrinsic, Clang moves the complement of the mask out of a loop, and then needs
    // three instructions inside it.
    asm("bit %0.16b, %1.16b, %2.16b" : "+w"(if_false.raw) : "w"(if_true.raw), "w"(mask_.raw));
    return if_false;
#else
    return select_bits(mask_, if_true, if_false);
#endif
  }

 private:
  Vec mask_;
#endif
};

/// Shifts each lane of `high` left by (position / lanes) mod 64, filling from `low`, and then
/// shuffles the lanes. Gives zero instead if `keep` is 0. Positions, sources and `keep` are secret.
class FunnelShifter {
 public:
  FunnelShifter() = default;

#if QCMDPC_AVX512
  // Both instructions read only the low bits of their controls, so one vector holds the two.
  QCMDPC_INLINE FunnelShifter(Vec positions, Vec sources, Word keep)
      : controls_(select_bits(hn::Set(d64, 7), sources, positions)),
        keep_(static_cast<__mmask8>(ct::opaque(0 - keep))) {}
  QCMDPC_INLINE Vec operator()(Vec high, Vec low) const {
    const Vec counts = hn::ShiftRight<3>(controls_);
#if HWY_TARGET <= HWY_AVX3_DL
    const Vec shifted{_mm512_shldv_epi64(high.raw, low.raw, counts.raw)};
#else
    const Vec left = hn::And(counts, hn::Set(d64, 63));
    const Vec shifted = hn::Or(hn::Shl(high, left), hn::Shr(low, hn::Sub(hn::Set(d64, 64), left)));
#endif
    return Vec{_mm512_maskz_permutexvar_epi64(keep_, controls_.raw, shifted.raw)};
  }

 protected:  // So that the members which follow may use the padding at the end.
  Vec controls_;
  __mmask8 keep_;
#elif QCMDPC_VECTORS
  // AVX2 and NEON give zero for a count from 64 to 128, and for a negative one.
  QCMDPC_INLINE FunnelShifter(Vec positions, Vec sources, Word keep)
      : left_(select_bits(broadcast_mask(keep),
                          hn::And(hn::ShiftRight<lane_index_bits>(positions), hn::Set(d64, 63)),
                          hn::Set(d64, 128))),
        shuffle_(sources) {}
  QCMDPC_INLINE Vec operator()(Vec high, Vec low) const {
    return shuffle_(hn::Or(hn::Shl(high, left_), hn::Shr(low, hn::Sub(hn::Set(d64, 64), left_))));
  }

 private:
  Vec left_;
  LaneShuffle shuffle_;
#else
  FunnelShifter(Vec positions, Vec /*sources*/, Word keep)
      : left_(hn::GetLane(positions) % 64), keep_(ct::opaque(0 - keep)) {}
  Vec operator()(Vec high, Vec low) const {
    return hn::Set(
        d64, keep_ & ((hn::GetLane(high) << left_) | (hn::GetLane(low) >> 1 >> (63 - left_))));
  }

 private:
  Word left_, keep_;
#endif
};

/// Takes one vector from bit `offset` of two consecutive striped vectors, or zero if `keep` is 0.
/// `offset` is below `vector_bits`. It and `keep` are secret.
class BitExtractor {
 public:
  BitExtractor() = default;

#if QCMDPC_VECTORS
  // Every instruction set gives zero for a count from 64 to 128, and for 64 minus 128.
  QCMDPC_INLINE BitExtractor(Word offset, Word keep)
      : right_(select_bits(broadcast_mask(keep),
                           hn::ShiftRight<lane_index_bits>(
                               hn::Sub(hn::Set(d64, offset + lanes - 1), hn::Iota(d64, 0))),
                           hn::Set(d64, 128))),
        left_(hn::Sub(hn::Set(d64, 64), right_)),
        shuffle_(hn::Add(hn::Iota(d64, 0), hn::Set(d64, offset))) {}
  QCMDPC_INLINE Vec operator()(Vec low, Vec high) const {
    return shuffle_(hn::Or(hn::Shr(low, right_), hn::Shl(high, left_)));
  }

 private:
  Vec right_, left_;
  LaneShuffle shuffle_;
#else
  // One rotation needs one count register, and the masks apply `keep` at no cost.
  BitExtractor(Word offset, Word keep)
      : offset_(offset),
        low_mask_(ct::opaque(0 - keep) & (~Word{0} << offset)),
        high_mask_(ct::opaque(0 - keep) ^ low_mask_) {}
  Vec operator()(Vec low, Vec high) const {
    const Word bits = ct::opaque((hn::GetLane(low) & low_mask_) | (hn::GetLane(high) & high_mask_));
    return hn::Set(d64, (bits >> offset_) | (bits << ((0 - offset_) % 64)));
  }

 private:
  Word offset_, low_mask_, high_mask_;
#endif
};

/// Fills each lane from the lane of `table` that the secret `sources` names, mod `lanes32`.
QCMDPC_INLINE Vec32 lookup_lanes(Vec32 table, [[maybe_unused]] Vec32 sources) {
#if QCMDPC_VECTORS
  return hn::TableLookupLanes(table,
                              hn::IndicesFromVec(d32, hn::And(sources, hn::Set(d32, lanes32 - 1))));
#else
  return table;
#endif
}

}  // namespace qcmdpc::simd::QCMDPC_KERNEL_ABI::HWY_NAMESPACE
