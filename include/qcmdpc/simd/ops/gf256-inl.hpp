// Arithmetic in `kernel_field`, GF(256) modulo x^8 + x^4 + x^3 + x + 1, on each byte of a vector.
//
// A *multiplier* computes sums of products by secret scalars, in three steps:
//   prepare(v)                   returns the factor for the scalar that is in all bytes of v
//   add_product(sum, factor, v)  adds its products with v to an unreduced sum of `parts` vectors
//   reduce(sum)                  returns the elements of that sum

namespace qcmdpc::simd::QCMDPC_KERNEL_ABI::HWY_NAMESPACE {

QCMDPC_INLINE Vec broadcast_byte(std::uint8_t byte) {
#if QCMDPC_VECTORS
  return hn::BitCast(d64, hn::Set(d8, byte));
#else
  return hn::Set(d64, byte * Word{0x0101010101010101});
#endif
}

/// All ones in the bytes that have the public `bit` set.
QCMDPC_INLINE Vec broadcast_bit(Vec v, std::size_t bit) {
#if QCMDPC_VECTORS
  const Vec8 mask = hn::Set(d8, static_cast<std::uint8_t>(1 << bit));
  return hn::BitCast(d64, hn::VecFromMask(d8, hn::TestBit(hn::BitCast(d8, v), mask)));
#else
  const Word bits = ct::opaque(hn::GetLane(v) >> bit & 0x0101010101010101);
  return hn::Set(d64, (bits << 8) - bits);
#endif
}

/// terms[0] + terms[1] x + ... + terms[7] x^7.
QCMDPC_INLINE Vec evaluate_horner(const std::array<Vec, 8>& terms) {
  Vec sum = terms[7];
  unroll<7>([&](std::size_t i) QCMDPC_INLINE_LAMBDA {
    sum = hn::Xor3(hn::And(hn::Add(sum, sum), broadcast_byte(0xFE)), terms[6 - i],
                   hn::And(broadcast_bit(sum, 7), broadcast_byte(kernel_field.modulus & 0xFF)));
  });
  return sum;
}

/// a b, byte by byte.
QCMDPC_INLINE Vec multiply_bytes(Vec a, Vec b) {
  std::array<Vec, 8> terms;
  unroll<8>([&](std::size_t i)
                QCMDPC_INLINE_LAMBDA { terms[i] = hn::And(a, broadcast_bit(b, i)); });
  return evaluate_horner(terms);
}

/// A sum of products, which starts as zero.
template <class Multiplier>
class ProductSum {
 public:
  QCMDPC_INLINE ProductSum() {
    unroll<Multiplier::parts>([&](std::size_t i)
                                  QCMDPC_INLINE_LAMBDA { parts_[i] = hn::Zero(d64); });
  }
  QCMDPC_INLINE void add(Vec factor, Vec v) { Multiplier::add_product(parts_, factor, v); }
  QCMDPC_INLINE Vec reduce() const { return Multiplier::reduce(parts_); }

 private:
  std::array<Vec, Multiplier::parts> parts_;
};

#if QCMDPC_VECTORS

QCMDPC_INLINE Vec8 get_low_nibbles(Vec v) { return hn::And(hn::BitCast(d8, v), hn::Set(d8, 15)); }
QCMDPC_INLINE Vec8 get_high_nibbles(Vec v) { return hn::ShiftRight<4>(hn::BitCast(d8, v)); }

/// Entry n is n x^`Power`.
template <unsigned Power>
inline constexpr Block nibble_multiples = make_block([](unsigned n) {
  for (unsigned i = 0; i < Power; ++i) n = kernel_field.product(n, 2);
  return n;
});

/// a + b x^`Power`.
template <unsigned Power>
QCMDPC_INLINE Vec add_shifted(Vec a, Vec b) {
  return hn::Xor3(a, hn::BitCast(d64, lookup_bytes(nibble_multiples<Power>, get_low_nibbles(b))),
                  hn::BitCast(d64, lookup_bytes(nibble_multiples<Power + 4>, get_high_nibbles(b))));
}

/// The inverse of each byte, and zero for zero. Every row of the table is read.
QCMDPC_INLINE Vec invert_bytes(Vec v) {
  alignas(block_bytes) static constexpr auto inverses = [] {
    std::array<std::uint8_t, 256> table{};
    constexpr unsigned inverse_alpha = 0xF6;
    static_assert(kernel_field.product(kernel_field.alpha, inverse_alpha) == 1);
    for (unsigned a = 1, b = 1; table[a] == 0; a = kernel_field.product(a, kernel_field.alpha)) {
      table[a] = static_cast<std::uint8_t>(b);
      b = kernel_field.product(b, inverse_alpha);
    }
    return table;
  }();
  Vec8 indices = hn::BitCast(d8, v), result = hn::Zero(d8);
  for (std::size_t row = 0; row < inverses.size(); row += block_bytes) {
    result = hn::Or(result, lookup_bytes(broadcast_block(&inverses[row]), clamp_indices(indices)));
    indices = hn::Sub(indices, hn::Set(d8, block_bytes));
  }
  return hn::BitCast(d64, result);
}

#else

/// The inverse of each byte, and zero for zero: the power 2 + 4 + ... + 128.
QCMDPC_INLINE Vec invert_bytes(Vec v) {
  Vec result = broadcast_byte(1);
  for (int i = 0; i < 7; ++i) {
    v = multiply_bytes(v, v);
    result = multiply_bytes(result, v);
  }
  return result;
}

#endif

#if HWY_TARGET <= HWY_AVX2

/// The factor is a table of the scalar's products with all nibbles.
struct NibbleMultiplier {
  static constexpr std::size_t parts = 2;  ///< The products with the low and the high nibbles.

  QCMDPC_INLINE static Vec prepare(Vec scalar) {
    // An integer product by a power of two has no carries. The sum of two gives the scalar times
    // 0, 1, 2, 3, 0, 4, 8 and 12, in 11 bits each.
    alignas(block_bytes) static constexpr std::array<std::uint16_t, 16> powers{
        0, 1, 2, 1, 0, 4, 8, 4, 0, 0, 0, 2, 0, 0, 0, 8};
    static constexpr Block low_terms = make_block([](unsigned n) { return n % 4 * 2; });
    static constexpr Block high_terms = make_block([](unsigned n) { return n / 4 * 2 + 8; });
    const Vec16 s = hn::ShiftRight<8>(hn::BitCast(d16, scalar));
    const Vec16 wide = hn::Xor(hn::Mul(s, value_barrier(hn::LoadDup128(d16, &powers[0]))),
                               hn::Mul(s, value_barrier(hn::LoadDup128(d16, &powers[8]))));
    const Vec8 terms =
        hn::Xor(hn::BitCast(d8, wide),
                lookup_bytes(nibble_multiples<8>, hn::BitCast(d8, hn::ShiftRight<8>(wide))));
    return hn::BitCast(d64, hn::Xor(lookup_bytes(terms, broadcast_block(low_terms.data())),
                                    lookup_bytes(terms, broadcast_block(high_terms.data()))));
  }

  QCMDPC_INLINE static void add_product(std::array<Vec, parts>& sum, Vec factor, Vec v) {
    const Vec8 table = hn::BitCast(d8, factor);
    sum[0] = hn::Xor(sum[0], hn::BitCast(d64, lookup_bytes(table, get_low_nibbles(v))));
    sum[1] = hn::Xor(sum[1], hn::BitCast(d64, lookup_bytes(table, get_high_nibbles(v))));
  }

  QCMDPC_INLINE static Vec reduce(const std::array<Vec, parts>& sum) {
    return add_shifted<4>(sum[0], sum[1]);
  }
};

struct GfniMultiplier {
  static constexpr std::size_t parts = 1;

  QCMDPC_INLINE static Vec prepare(Vec scalar) { return scalar; }

  QCMDPC_INLINE static void add_product(std::array<Vec, parts>& sum, Vec factor, Vec v) {
    // The intrinsic needs a function that is compiled for GFNI.
    Vec product;
    asm("vgf2p8mulb {%2, %1, %0|%0, %1, %2}" : "=v"(product.raw) : "v"(factor.raw), "v"(v.raw));
    sum[0] = hn::Xor(sum[0], product);
  }

  QCMDPC_INLINE static Vec reduce(const std::array<Vec, parts>& sum) { return sum[0]; }
};

#elif QCMDPC_VECTORS

/// NEON's carry-less products of bytes, which need no extension.
struct PmullMultiplier {
  static constexpr std::size_t parts = 2;  ///< The 15-bit products of each half of the vector.

  QCMDPC_INLINE static Vec prepare(Vec scalar) { return scalar; }

  QCMDPC_INLINE static void add_product(std::array<Vec, parts>& sum, Vec factor, Vec v) {
    const poly8x16_t a = vreinterpretq_p8_u64(factor.raw), b = vreinterpretq_p8_u64(v.raw);
    sum[0] = hn::Xor(sum[0], Vec(vreinterpretq_u64_p16(vmull_p8(vget_low_p8(a), vget_low_p8(b)))));
    sum[1] =
        hn::Xor(sum[1], Vec(vreinterpretq_u64_p16(vmull_p8(vget_high_p8(a), vget_high_p8(b)))));
  }

  QCMDPC_INLINE static Vec reduce(const std::array<Vec, parts>& sum) {
    const Vec8 lower = hn::BitCast(d8, sum[0]), upper = hn::BitCast(d8, sum[1]);
    return add_shifted<8>(hn::BitCast(d64, hn::ConcatEven(d8, upper, lower)),
                          hn::BitCast(d64, hn::ConcatOdd(d8, upper, lower)));
  }
};

#else

/// Multiplies bit by bit, with only shifts and logic.
struct SerialMultiplier {
  static constexpr std::size_t parts = 8;  ///< Part i is the coefficient of x^i.

  QCMDPC_INLINE static Vec prepare(Vec scalar) { return scalar; }

  QCMDPC_INLINE static void add_product(std::array<Vec, parts>& sum, Vec factor, Vec v) {
    unroll<parts>([&](std::size_t i) QCMDPC_INLINE_LAMBDA {
      sum[i] = hn::Xor(sum[i], hn::And(v, broadcast_mask(hn::GetLane(factor) >> i)));
    });
  }

  QCMDPC_INLINE static Vec reduce(const std::array<Vec, parts>& sum) {
    return evaluate_horner(sum);
  }
};

#endif

/// Calls `body` with the fastest multiplier. `use_gfni` is `uses_feature(Feature::gfni)`.
template <class Body>
QCMDPC_INLINE void call_with_multiplier([[maybe_unused]] bool use_gfni, Body body) {
#if HWY_TARGET <= HWY_AVX2
  use_gfni ? body(GfniMultiplier{}) : body(NibbleMultiplier{});
#elif QCMDPC_VECTORS
  body(PmullMultiplier{});
#else
  body(SerialMultiplier{});
#endif
}

}  // namespace qcmdpc::simd::QCMDPC_KERNEL_ABI::HWY_NAMESPACE
