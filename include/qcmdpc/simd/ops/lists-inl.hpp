// Operations on the 32-bit lanes of lists.

namespace qcmdpc::simd::QCMDPC_KERNEL_ABI::HWY_NAMESPACE {

/// The indices of a list's vector that starts at `first`.
QCMDPC_INLINE Vec32 get_list_indices(std::size_t first) {
  return hn::Add(hn::Iota(d32, 0), hn::Set(d32, static_cast<std::uint32_t>(first)));
}

/// `flags`, with the top bit set in the lanes where a = b. Both are below 2^31, and the other bits
/// of the result are unspecified.
QCMDPC_INLINE Vec32 flag_equal(Vec32 flags, Vec32 a, Vec32 b) {
#if QCMDPC_AVX512
  return hn::IfThenElse(hn::Eq(a, b), hn::Set(d32, ~0U), flags);
#elif QCMDPC_VECTORS
  return hn::Or(flags, hn::VecFromMask(d32, hn::Eq(a, b)));
#else
  return hn::Or(flags, hn::Set(d32, ct::opaque(hn::GetLane(a) ^ hn::GetLane(b)) - 1));
#endif
}

/// Flags whose top bit is set in the lanes of `v` that equal an entry of `list`, which has whole
/// vectors. The first entries are read last.
QCMDPC_INLINE Vec32 find_members(Vec32 v, ConstList list) {
  std::array<Vec32, 4> found{hn::Zero(d32), hn::Zero(d32), hn::Zero(d32), hn::Zero(d32)};
#if QCMDPC_VECTORS
  // Each block of the list is compared with the four rotations of every block of `v`.
  const std::array<Vec32, 4> rotations{v, hn::Shuffle0321(v), hn::Shuffle1032(v),
                                       hn::Shuffle2103(v)};
  for (std::size_t end = list.size(); end != 0; end -= 4) {
    const Vec32 block = hn::LoadDup128(d32, &list[end - 4]);
    unroll<4>([&](std::size_t k)
                  QCMDPC_INLINE_LAMBDA { found[k] = flag_equal(found[k], rotations[k], block); });
  }
  return hn::Or(hn::Or(found[0], hn::Shuffle2103(found[1])),
                hn::Or(hn::Shuffle1032(found[2]), hn::Shuffle0321(found[3])));
#else
  std::size_t end = list.size();
  for (; end >= 4; end -= 4) {
    unroll<4>([&](std::size_t k) QCMDPC_INLINE_LAMBDA {
      found[k] = flag_equal(found[k], v, hn::Set(d32, list[end - 1 - k]));
    });
  }
  for (; end != 0; --end) found[0] = flag_equal(found[0], v, hn::Set(d32, list[end - 1]));
  return hn::Or(hn::Or(found[0], found[1]), hn::Or(found[2], found[3]));
#endif
}

/// `if_true` in the lanes whose `flags` have the top bit set, and `if_false` elsewhere.
QCMDPC_INLINE Vec32 select_if_flagged(Vec32 flags, Vec32 if_true, Vec32 if_false) {
#if QCMDPC_VECTORS
  const Vec32 mask =
      hn::BitCast(d32, hn::BroadcastSignBit(hn::BitCast(Full<std::int32_t>{}, flags)));
#else
  const Vec32 mask = hn::Set(d32, ct::opaque(0 - (hn::GetLane(flags) >> 31)));
#endif
  return select_bits(mask, if_true, if_false);
}

/// `counts`, plus one in the lanes where a < b. Both are below 2^31.
QCMDPC_INLINE Vec32 increment_if_less(Vec32 counts, Vec32 a, Vec32 b) {
#if QCMDPC_VECTORS
  const Full<std::int32_t> as_signed;
  const auto less =
      hn::RebindMask(d32, hn::Lt(hn::BitCast(as_signed, a), hn::BitCast(as_signed, b)));
#if QCMDPC_AVX512
  return Vec32{_mm512_mask_add_epi32(counts.raw, less.raw, counts.raw, hn::Set(d32, 1).raw)};
#else
  return hn::Sub(counts, hn::VecFromMask(d32, less));
#endif
#else
  return hn::Add(counts, hn::ShiftRight<31>(hn::Sub(a, b)));
#endif
}

/// The upper 32 bits of each product.
QCMDPC_INLINE Vec32 multiply_high(Vec32 a, Vec32 b) {
#if HWY_TARGET <= HWY_AVX2
  const auto get_odd = [](Vec32 v) QCMDPC_INLINE_LAMBDA {
    return hn::BitCast(d32, hn::ShiftRight<32>(hn::BitCast(d64, v)));
  };
  return hn::OddEven(hn::BitCast(d32, hn::MulEven(get_odd(a), get_odd(b))),
                     get_odd(hn::BitCast(d32, hn::MulEven(a, b))));
#elif QCMDPC_VECTORS
  const Vec lower(vmull_u32(vget_low_u32(a.raw), vget_low_u32(b.raw)));
  const Vec upper(vmull_u32(vget_high_u32(a.raw), vget_high_u32(b.raw)));
  return hn::ConcatOdd(d32, hn::BitCast(d32, upper), hn::BitCast(d32, lower));
#else
  return hn::Set(d32, static_cast<std::uint32_t>(Word{hn::GetLane(a)} * hn::GetLane(b) >> 32));
#endif
}

}  // namespace qcmdpc::simd::QCMDPC_KERNEL_ABI::HWY_NAMESPACE
