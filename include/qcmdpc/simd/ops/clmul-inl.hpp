// Limbs of 128 bits and their carry-less products, by instruction where there is one.
//
// Highway's `CLMulLower` and `CLMulUpper` are not used. Without the instruction they silently
// become an emulation whose carries overflow on dense operands, in every release up to 1.4.0.
//
// `Limbs<Count>` holds `Count` limbs that belong to separate polynomials.

namespace qcmdpc::simd::QCMDPC_KERNEL_ABI::HWY_NAMESPACE {

#if QCMDPC_VECTORS && QCMDPC_NATIVE_CLMUL

template <std::size_t Count>
struct Limbs {
  using Narrow = Limbs<1>;
  static constexpr std::size_t words = 2 * Count;
  static constexpr bool is_emulated = false;
  static constexpr hn::FixedTag<Word, words> d{};
  hn::Vec<hn::FixedTag<Word, words>> v;

  QCMDPC_INLINE static Limbs zero() { return {hn::Zero(d)}; }
  QCMDPC_INLINE static Limbs broadcast(Word both) { return {hn::Set(d, both)}; }
  QCMDPC_INLINE static Limbs load(const Word* from, std::size_t i) {
    return {hn::Load(d, from + i * words)};
  }
  QCMDPC_INLINE void store(Word* to, std::size_t i) const { hn::Store(v, d, to + i * words); }
  /// The lower and the upper half of the limbs, at separate addresses.
  QCMDPC_INLINE static Limbs load_halves(const Word* lower, const Word* upper) {
    const hn::Half<hn::FixedTag<Word, words>> half;
    return {hn::Combine(d, hn::Load(half, upper), hn::Load(half, lower))};
  }
  QCMDPC_INLINE void store_halves(Word* lower, Word* upper) const {
    const hn::Half<hn::FixedTag<Word, words>> half;
    hn::Store(hn::LowerHalf(half, v), half, lower);
    hn::Store(hn::UpperHalf(half, v), half, upper);
  }
  QCMDPC_INLINE Limbs operator^(Limbs b) const { return {hn::Xor(v, b.v)}; }
  QCMDPC_INLINE static Limbs sum(Limbs a, Limbs b, Limbs c) { return {hn::Xor3(a.v, b.v, c.v)}; }

  /// The sum of the two words of each limb, in the lower one.
  QCMDPC_INLINE Limbs xor_halves() const { return {hn::Xor(v, hn::ShiftRightBytes<8>(d, v))}; }
  /// The first half of the words as the lower ones, and the second half as the upper ones.
  QCMDPC_INLINE Limbs interleave_halves() const {
    if constexpr (Count == 1) {
      return *this;
    } else {
      const auto lane = hn::Iota(d, 0);
      const auto half = hn::ShiftLeft<std::countr_zero(Count)>(hn::And(lane, hn::Set(d, 1)));
      return {LaneShuffle(hn::Add(hn::ShiftRight<1>(lane), half))(v)};
    }
  }
  /// The upper word of `low`, then the lower word of `high`.
  QCMDPC_INLINE static Limbs align_right_64(Limbs low, Limbs high) {
    return {hn::CombineShiftRightBytes<8>(d, high.v, low.v)};
  }
  /// The product of the lower words, or of the upper ones.
  template <bool Upper>
  QCMDPC_INLINE static Limbs clmul(Limbs a, Limbs b) {
#if HWY_ARCH_X86
    if constexpr (Count == 1) {
      a.v.raw = _mm_clmulepi64_si128(a.v.raw, b.v.raw, Upper ? 0x11 : 0x00);
    } else if constexpr (Count == 2) {
      // The AVX2 kernels are not compiled for this instruction, so its intrinsic is not available.
      asm("vpclmulqdq {%3, %2, %1, %0|%0, %1, %2, %3}"
          : "=x"(a.v.raw)
          : "x"(a.v.raw), "x"(b.v.raw), "i"(Upper ? 0x11 : 0x00));
    } else {
      a.v.raw = _mm512_clmulepi64_epi128(a.v.raw, b.v.raw, Upper ? 0x11 : 0x00);
    }
#else
    // The intrinsics need `+aes`, which Highway 1.0 cannot enable for single functions under Clang.
    if constexpr (Upper) {
      asm(".arch_extension aes\n\tpmull2 %0.1q, %1.2d, %2.2d"
          : "=w"(a.v.raw)
          : "w"(a.v.raw), "w"(b.v.raw));
    } else {
      asm(".arch_extension aes\n\tpmull %0.1q, %1.1d, %2.1d"
          : "=w"(a.v.raw)
          : "w"(a.v.raw), "w"(b.v.raw));
    }
#endif
    return a;
  }
};

#else

/// A carry-less product from integer ones. Every fourth bit of each factor is kept, so that the
/// carries stay in the three bits between, if `a` has at most 60 bits in a row. It takes constant
/// time where multiplication does.
template <class Wide, std::unsigned_integral Narrow>
QCMDPC_INLINE Wide multiply_spaced_bits(Narrow a, Narrow b) {
  constexpr Narrow fourth = ~Narrow{0} / 15;
  Wide product = 0;
  unroll<4>([&](std::size_t k) QCMDPC_INLINE_LAMBDA {
    Wide terms = 0;
    unroll<4>([&](std::size_t i) QCMDPC_INLINE_LAMBDA {
      terms ^= Wide{a & (fourth << i)} * (b & (fourth << ((k + 4 - i) % 4)));
    });
    product |= terms & (~Wide{0} / 15 << k);
  });
  return product;
}

template <std::size_t Count>
struct Limbs {
  using Narrow = Limbs;
  static constexpr std::size_t words = 2;
  static constexpr bool is_emulated = true;
  Word lower, upper;

  static Limbs zero() { return {0, 0}; }
  static Limbs broadcast(Word both) { return {both, both}; }
  static Limbs load(const Word* from, std::size_t i) { return {from[2 * i], from[2 * i + 1]}; }
  void store(Word* to, std::size_t i) const {
    to[2 * i] = lower;
    to[2 * i + 1] = upper;
  }
  Limbs operator^(Limbs b) const { return {lower ^ b.lower, upper ^ b.upper}; }
  static Limbs sum(Limbs a, Limbs b, Limbs c) { return a ^ b ^ c; }
  [[nodiscard]] Limbs xor_halves() const { return {lower ^ upper, 0}; }
  [[nodiscard]] Limbs interleave_halves() const { return *this; }
  static Limbs align_right_64(Limbs low, Limbs high) { return {low.upper, high.lower}; }

  template <bool Upper>
  static Limbs clmul(Limbs a, Limbs b) {
    return Upper ? multiply_words(a.upper, b.upper) : multiply_words(a.lower, b.lower);
  }

  QCMDPC_KERNEL static Limbs multiply_words(Word a, Word b) {
#if HWY_ARCH_X86_64  // Small Arm cores finish a 64-bit multiplication early.
    __extension__ using Wide = unsigned __int128;
    Wide product = multiply_spaced_bits<Wide>(a & ~Word{15}, b);
    unroll<4>([&](std::size_t k)
                  QCMDPC_INLINE_LAMBDA { product ^= Wide{a & 15} * (b & (~Word{0} / 15 << k)); });
    return {static_cast<Word>(product), static_cast<Word>(product >> 64)};
#else
    const auto halves = [](Word x, Word y) QCMDPC_INLINE_LAMBDA {
      return multiply_spaced_bits<Word>(static_cast<std::uint32_t>(x),
                                        static_cast<std::uint32_t>(y));
    };
    const Word low = halves(a, b);
    const Word high = halves(a >> 32, b >> 32);
    const Word middle = halves(a ^ (a >> 32), b ^ (b >> 32)) ^ low ^ high;
    return {low ^ (middle << 32), high ^ (middle >> 32)};
#endif
  }
};

#endif

#if !QCMDPC_VECTORS && HWY_ARCH_X86_64 && QCMDPC_NATIVE_CLMUL
/// A limb in an SSE2 register, for processors that have PCLMULQDQ but not AVX2. Highway's portable
/// target has no such type.
struct SseLimb {
  using Narrow = SseLimb;
  using Raw [[gnu::vector_size(16), gnu::may_alias]] = Word;
  static constexpr std::size_t words = 2;
  static constexpr bool is_emulated = false;
  Raw v;

  static SseLimb zero() { return {Raw{}}; }
  static SseLimb load(const Word* from, std::size_t i) {
    return {reinterpret_cast<const Raw*>(from)[i]};
  }
  void store(Word* to, std::size_t i) const { reinterpret_cast<Raw*>(to)[i] = v; }
  SseLimb operator^(SseLimb b) const { return {v ^ b.v}; }
  static SseLimb sum(SseLimb a, SseLimb b, SseLimb c) { return a ^ b ^ c; }
  [[nodiscard]] SseLimb xor_halves() const { return *this ^ align_right_64(*this, *this); }
  [[nodiscard]] SseLimb interleave_halves() const { return *this; }
  static SseLimb align_right_64(SseLimb low, SseLimb high) {
    return {__builtin_shufflevector(low.v, high.v, 1, 2)};
  }

  template <bool Upper>
  static SseLimb clmul(SseLimb a, SseLimb b) {
    asm("pclmulqdq {%2, %1, %0|%0, %1, %2}" : "+x"(a.v) : "x"(b.v), "i"(Upper ? 0x11 : 0x00));
    return a;
  }
};
#endif

/// Calls `run(std::type_identity<L>{})`, where `L` is the fastest type of limbs that the current
/// features allow.
QCMDPC_INLINE void call_with_fastest_limbs(auto run) {
#if QCMDPC_NATIVE_CLMUL && HWY_TARGET <= HWY_AVX3_DL
  run(std::type_identity<Limbs<4>>{});
#else
#if QCMDPC_NATIVE_CLMUL && HWY_TARGET == HWY_AVX2
  if (uses_feature(Feature::vpclmul)) return run(std::type_identity<Limbs<2>>{});
#elif !QCMDPC_VECTORS && HWY_ARCH_X86_64 && QCMDPC_NATIVE_CLMUL
  if (uses_feature(Feature::pclmul)) return run(std::type_identity<SseLimb>{});
#endif
  run(std::type_identity<Limbs<1>>{});
#endif
}

}  // namespace qcmdpc::simd::QCMDPC_KERNEL_ABI::HWY_NAMESPACE
