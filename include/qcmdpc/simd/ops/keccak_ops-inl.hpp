// The operations of a Keccak round, on one word and on vectors of words. `VectorKeccakOps`
// documents the members that all structs have.

namespace qcmdpc::simd::QCMDPC_KERNEL_ABI::HWY_NAMESPACE {

/// For a `V` that has the same word of one state in each lane.
template <class V>
struct VectorKeccakOps {
  using Value = V;
  /// Whether a state needs more registers than there are.
  static constexpr bool spills_state = !QCMDPC_AVX512 && !HWY_ARCH_ARM_A64;

  QCMDPC_INLINE static V xor_constant(V a, Word b) { return a ^ hn::Set(hn::DFromV<V>{}, b); }
  QCMDPC_INLINE static V xor3(V a, V b, V c) { return hn::Xor3(a, b, c); }
  /// a xor (b rotated left by 1).
  QCMDPC_INLINE static V rotate_and_xor(V a, V b) { return value_barrier(a ^ rotate<1>(b)); }
  /// (a xor b) rotated left by `Count`.
  template <int Count>
  QCMDPC_INLINE static V xor_and_rotate(V a, V b) {
    return rotate<Count>(a ^ b);
  }
  /// a xor (not b and c).
  QCMDPC_INLINE static V chi(V a, V b, V c) { return xor_and_not(a, b, c); }

 private:
  template <int Count>
  QCMDPC_INLINE static V rotate(V v) {
    if constexpr (!QCMDPC_AVX512 && Count == 1) {  // More ports can add than shift.
      return hn::Add(v, v) | hn::ShiftRight<63>(v);
    } else if constexpr (!QCMDPC_AVX512 && Count % 8 == 0 && Count != 0) {
      constexpr Word indices = std::rotl(Word{0x0706050403020100}, Count);
      alignas(16) static constexpr std::array<Word, 2> table{indices, indices + 0x0808080808080808};
      return hn::TableLookupBytes(v, hn::LoadDup128(hn::DFromV<V>{}, table.data()));
    } else {
#if HWY_TARGET & QCMDPC_HWY_NEON_TARGETS
      if constexpr (Count != 0) return V(vsriq_n_u64(vshlq_n_u64(v.raw, Count), v.raw, 64 - Count));
#endif
      return rotate_left<Count>(v);
    }
  }
};

#if HWY_ARCH_ARM_A64 && QCMDPC_VECTORS

/// For `Feature::sha3`.
///
/// The intrinsics need `+sha3`, which Highway's target does not have. Binutils 2.40 accepts the
/// mnemonics only from Armv8.2, even after `.arch_extension sha3`, so they are encoded here.
struct Sha3KeccakOps : VectorKeccakOps<Vec> {
  QCMDPC_INLINE static Vec xor3(Vec a, Vec b, Vec c) { return execute<eor3>(a, b, c); }
  QCMDPC_INLINE static Vec rotate_and_xor(Vec a, Vec b) { return execute<rax1>(a, b, b); }
  template <int Count>
  QCMDPC_INLINE static Vec xor_and_rotate(Vec a, Vec b) {
    return Count == 0 ? a ^ b : execute<xar | ((64 - Count) % 64 << 10)>(a, b, b);
  }
  // Arm's own cores run these instructions on one pipeline only, which the three above fill. BIC
  // and EOR run on the others, so a round is faster there without BCAX.
#ifdef __APPLE__
  QCMDPC_INLINE static Vec chi(Vec a, Vec b, Vec c) { return execute<bcax>(a, c, b); }
#endif

 private:
  static constexpr Word eor3 = 0xCE000000, bcax = 0xCE200000, rax1 = 0xCE608C00, xar = 0xCE800000;

  /// The instruction `Opcode` on the registers Vn, Vm and Va. Only EOR3 and BCAX read Va.
  template <Word Opcode>
  QCMDPC_INLINE static Vec execute(Vec n, Vec m, Vec a) {
    constexpr int a_weight = Opcode == eor3 || Opcode == bcax ? 1 << 10 : 0;
    asm(".irp i, 0,1,2,3,4,5,6,7,8,9,10,11,12,13,14,15,16,17,18,19,20,21,22,23,24,25,26,27,28,29,"
        "30,31\n\t"
        ".set .Lqcmdpc_v\\i, \\i\n\t"
        ".endr\n\t"
        ".inst %4 + .Lqcmdpc_%0 + (.Lqcmdpc_%1 << 5) + (.Lqcmdpc_%2 << 16) + .Lqcmdpc_%3 * %5"
        : "=w"(n.raw)
        : "w"(n.raw), "w"(m.raw), "w"(a.raw), "n"(Opcode), "n"(a_weight));
    return n;
  }
};

#endif

/// Calls `run(ops)` with the fastest operations on `V` that the enabled features allow.
template <class V, class Run>
QCMDPC_INLINE void call_with_keccak_ops(Run run) {
#if HWY_ARCH_ARM_A64 && QCMDPC_VECTORS
  if (uses_feature(Feature::sha3)) return run(Sha3KeccakOps{});
#endif
  run(VectorKeccakOps<V>{});
}

/// Unoptimised, `std::rotl` could be another unit's copy, with instructions of BMI2.
QCMDPC_INLINE Word rotate_word_left(Word word, int count) {
  return (word << (count & 63)) | (word >> (-count & 63));
}

#if !HWY_ARCH_ARM_A64

/// For one state in general-purpose registers.
struct ScalarKeccakOps {
  using Value = Word;
  static constexpr bool spills_state = true;

  /// Converts the word with index `i` of a state.
  QCMDPC_INLINE static Word from_word(Word word, std::size_t /*i*/) { return word; }
  QCMDPC_INLINE static Word to_word(Word a) { return a; }

  QCMDPC_INLINE static Word xor_constant(Word a, Word b) { return a ^ b; }
  QCMDPC_INLINE static Word xor3(Word a, Word b, Word c) { return a ^ b ^ c; }
  QCMDPC_INLINE static Word rotate_and_xor(Word a, Word b) {
    return ct::opaque(a ^ rotate_word_left(b, 1));
  }
  template <int Count>
  QCMDPC_INLINE static Word xor_and_rotate(Word a, Word b) {
    return rotate_word_left(a ^ b, Count);
  }
  QCMDPC_INLINE static Word chi(Word a, Word b, Word c) { return a ^ (~b & c); }
};

#else

/// AArch64 rotates an operand of a logical instruction at no cost. So a rotation is only recorded,
/// and the next operation on that word applies it. After inlining, all counts are constants.
struct ScalarKeccakOps {
  /// The word `bits`, rotated left by `rotation`.
  struct Value {
    Word bits;
    int rotation;

    QCMDPC_INLINE Value operator^(Value b) const {
      return {rotate_word_left(bits, rotation - b.rotation) ^ b.bits, b.rotation};
    }
  };
  static constexpr bool spills_state = false;

  /// The result has the `rotation` that every round leaves in the word with index `i`.
  QCMDPC_INLINE static Value from_word(Word word, std::size_t i) {
    const int rotation = keccak_rho[keccak_pi[i]];
    return {rotate_word_left(word, -rotation), rotation};
  }
  QCMDPC_INLINE static Word to_word(Value a) { return rotate_word_left(a.bits, a.rotation); }

  QCMDPC_INLINE static Value xor_constant(Value a, Word b) { return a ^ Value{b, 0}; }
  QCMDPC_INLINE static Value xor3(Value a, Value b, Value c) { return a ^ b ^ c; }
  QCMDPC_INLINE static Value rotate_and_xor(Value a, Value b) {
    return {ct::opaque(to_word(Value{b.bits, b.rotation + 1} ^ a)), 0};
  }
  template <int Count>
  QCMDPC_INLINE static Value xor_and_rotate(Value a, Value b) {
    return {to_word(a ^ b), Count};
  }
  QCMDPC_INLINE static Value chi(Value a, Value b, Value c) {
    return Value{clear_rotated_bits(c.bits, b.bits, b.rotation - c.rotation), c.rotation} ^ a;
  }

 private:
  /// `word` and not (`mask` rotated left by `count`).
  QCMDPC_INLINE static Word clear_rotated_bits(Word word, Word mask, int count) {
#if HWY_COMPILER_GCC_ACTUAL && defined(__OPTIMIZE__)  // GCC 12 merges only some counts into BIC.
    if (__builtin_constant_p(count)) {
      asm("bic %0, %1, %2, ror %3" : "=r"(word) : "r"(word), "r"(mask), "n"(-count & 63));
      return word;
    }
#endif
    return word & ~rotate_word_left(mask, count);
  }
};

#endif

}  // namespace qcmdpc::simd::QCMDPC_KERNEL_ABI::HWY_NAMESPACE
