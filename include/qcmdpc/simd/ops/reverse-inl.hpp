// Bit reversal of a vector.

namespace qcmdpc::simd::QCMDPC_KERNEL_ABI::HWY_NAMESPACE {

/// Exchanges bit i and bit `vector_bits` - 1 - i, for all i.
template <class V>
QCMDPC_INLINE V reverse_bits(V v) {
#if QCMDPC_VECTORS
  const auto make_table = [](Word low, Word high) QCMDPC_INLINE_LAMBDA {
    alignas(16) const std::array<Word, 2> table{low, high};
    return hn::LoadDup128(d64, table.data());
  };
  const V reversed_nibbles = make_table(0x0E060A020C040800, 0x0F070B030D050901);
  const V nibble_mask = hn::Set(d64, 0x0F0F0F0F0F0F0F0F);
  const V low = hn::TableLookupBytes(reversed_nibbles, hn::And(v, nibble_mask));
  const V high = hn::TableLookupBytes(reversed_nibbles, hn::And(hn::ShiftRight<4>(v), nibble_mask));
  const V words = hn::TableLookupBytes(hn::Or(hn::ShiftLeft<4>(low), high),
                                       make_table(0x0001020304050607, 0x08090A0B0C0D0E0F));
  return hn::Reverse(d64, words);
#else
  Word word = __builtin_bswap64(hn::GetLane(v));
  word = (word >> 4 & 0x0F0F0F0F0F0F0F0F) | (word & 0x0F0F0F0F0F0F0F0F) << 4;
  word = (word >> 2 & 0x3333333333333333) | (word & 0x3333333333333333) << 2;
  return hn::Set(d64, (word >> 1 & 0x5555555555555555) | (word & 0x5555555555555555) << 1);
#endif
}

}  // namespace qcmdpc::simd::QCMDPC_KERNEL_ABI::HWY_NAMESPACE
