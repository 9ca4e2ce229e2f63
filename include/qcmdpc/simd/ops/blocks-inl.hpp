// Operations on bytes and 16-bit lanes. A *block* is 128 bits of a vector, which is as far as a
// byte shuffle reaches. The portable target has neither blocks nor shuffles.

namespace qcmdpc::simd::QCMDPC_KERNEL_ABI::HWY_NAMESPACE {

inline constexpr Full<std::uint8_t> d8;
inline constexpr Full<std::uint16_t> d16;
using Vec8 = hn::Vec<Full<std::uint8_t>>;
using Vec16 = hn::Vec<Full<std::uint16_t>>;

inline constexpr std::size_t lanes8 = hn::MaxLanes(d8);
inline constexpr std::size_t lanes16 = hn::MaxLanes(d16);
inline constexpr std::size_t block_bytes = 16;
inline constexpr std::size_t block_count = lanes8 / block_bytes;
inline constexpr bool has_byte_shuffle = block_count != 0;

/// The contents of one block.
struct alignas(block_bytes) Block : std::array<std::uint8_t, block_bytes> {};

/// The block whose byte i is `get_byte(i)`.
consteval Block make_block(auto get_byte) {
  Block block{};
  for (unsigned i = 0; i < block_bytes; ++i) block[i] = static_cast<std::uint8_t>(get_byte(i));
  return block;
}

/// Copies the aligned block at `bytes` to every block of a vector.
QCMDPC_INLINE Vec8 broadcast_block(const std::uint8_t* bytes) { return hn::LoadDup128(d8, bytes); }

/// Replaces each byte of `indices` by that byte of the same block of `table`, or by zero if it is
/// 128 or more. An index from 16 to 127 must be a result of `clamp_indices`. Both operands may be
/// secret.
template <class V>
QCMDPC_INLINE V lookup_bytes(V table, V indices) {
  return hn::TableLookupBytesOr0(table, indices);
}

/// The same in a constant table.
template <class V>
QCMDPC_INLINE V lookup_bytes(const Block& table, V indices) {
  return lookup_bytes(broadcast_block(table.data()), indices);
}

/// Converts any bytes to indices for which `lookup_bytes` gives zero from 16 up.
QCMDPC_INLINE Vec8 clamp_indices(Vec8 indices) {
#if HWY_TARGET <= HWY_AVX2
  return hn::SaturatedAdd(indices, hn::Set(d8, 128 - block_bytes));  // Bits 4 to 6 are ignored.
#else
  return indices;
#endif
}

/// The index of each byte in its block.
QCMDPC_INLINE Vec8 get_byte_indices() {
  static constexpr Block indices = make_block([](unsigned i) { return i; });
  return broadcast_block(indices.data());
}

/// Bytes 1 and up of `low`, then byte 0 of `high`.
QCMDPC_INLINE Vec align_right_8(Vec low, Vec high) {
#if QCMDPC_AVX512
  // The masked form keeps GCC 12 from warning about the intrinsic's own undefined operand.
  const Vec next_blocks{_mm512_maskz_alignr_epi64(0xFF, high.raw, low.raw, 2)};
  return hn::CombineShiftRightBytes<1>(d64, next_blocks, low);
#elif HWY_TARGET == HWY_AVX2
  return hn::CombineShiftRightBytes<1>(d64, hn::ConcatLowerUpper(d64, high, low), low);
#elif QCMDPC_VECTORS
  return hn::CombineShiftRightBytes<1>(d64, high, low);
#else
  return hn::Or(hn::ShiftRight<8>(low), hn::ShiftLeft<56>(high));
#endif
}

/// Copies byte 0 to all bytes.
QCMDPC_INLINE Vec broadcast_first_byte(Vec v) {
#if QCMDPC_AVX512
  return Vec{_mm512_maskz_broadcastb_epi8(~__mmask64{0}, hn::LowerHalf(hn::LowerHalf(v)).raw)};
#elif HWY_TARGET == HWY_AVX2
  return Vec{_mm256_broadcastb_epi8(hn::LowerHalf(v).raw)};
#elif QCMDPC_VECTORS
  return hn::BitCast(d64, hn::Set(d8, hn::GetLane(hn::BitCast(d8, v))));
#else
  return hn::Set(d64, (hn::GetLane(v) & 0xFF) * 0x0101010101010101);
#endif
}

/// Copies byte i of `packed` to all bytes of lane i.
QCMDPC_INLINE Vec expand_bytes(Word packed) {
#if QCMDPC_VECTORS
  return hn::BitCast(
      d64, lookup_bytes(hn::BitCast(d8, hn::Set(d64, packed)), hn::ShiftRight<3>(hn::Iota(d8, 0))));
#else
  return broadcast_first_byte(hn::Set(d64, packed));
#endif
}

/// The absolute value of each lane, in two's complement.
QCMDPC_INLINE Vec16 compute_magnitudes(Vec16 v) {
#if QCMDPC_VECTORS
  return hn::BitCast(d16, hn::Abs(hn::BitCast(Full<std::int16_t>{}, v)));
#else
  const unsigned sign = ct::opaque(0U - (hn::GetLane(v) >> 15U));
  return hn::Set(d16, static_cast<std::uint16_t>((hn::GetLane(v) ^ sign) - sign));
#endif
}

/// The larger of each pair of lanes.
QCMDPC_INLINE Vec16 max_lanes(Vec16 a, Vec16 b) {
#if QCMDPC_VECTORS
  return hn::Max(a, b);
#else
  return hn::Set(d16, static_cast<std::uint16_t>(ct::max(hn::GetLane(a), hn::GetLane(b))));
#endif
}

#if QCMDPC_VECTORS
/// The vector whose block j is at `blocks[8 j] + offset`, which need not be aligned.
template <class D>
QCMDPC_INLINE hn::Vec<D> gather_blocks(D d, const Word* const* blocks, std::size_t offset) {
  if constexpr (hn::MaxLanes(D{}) == 2) {
    return hn::LoadU(d, *blocks + offset);
  } else {
    const hn::Half<D> half;
    return hn::Combine(d, gather_blocks(half, blocks + 2 * hn::MaxLanes(D{}), offset),
                       gather_blocks(half, blocks, offset));
  }
}
#endif

/// Lane j of result i is 16-bit unit i of the two words at `rows[j] + offset`.
QCMDPC_INLINE void load_transposed(const std::array<const Word*, lanes16>& rows, std::size_t offset,
                                   std::array<Vec16, 8>& result) {
#if QCMDPC_VECTORS
  unroll<8>([&](std::size_t i) QCMDPC_INLINE_LAMBDA {
    result[i] = hn::BitCast(d16, gather_blocks(d64, &rows[i], offset));
  });
  unroll<3>([&](std::size_t /*stage*/) QCMDPC_INLINE_LAMBDA {
    std::array<Vec16, 8> next;
    unroll<4>([&](std::size_t i) QCMDPC_INLINE_LAMBDA {
      next[2 * i] = hn::InterleaveLower(d16, result[i], result[i + 4]);
      next[2 * i + 1] = hn::InterleaveUpper(d16, result[i], result[i + 4]);
    });
    unroll<8>([&](std::size_t i) QCMDPC_INLINE_LAMBDA { result[i] = next[i]; });
  });
#else
  unroll<8>([&](std::size_t i) QCMDPC_INLINE_LAMBDA {
    result[i] = hn::Set(d16, static_cast<std::uint16_t>(rows[0][offset + i / 4] >> (i % 4 * 16)));
  });
#endif
}

}  // namespace qcmdpc::simd::QCMDPC_KERNEL_ABI::HWY_NAMESPACE
