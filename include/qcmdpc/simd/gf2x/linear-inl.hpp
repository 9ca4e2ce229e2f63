// Kernels that are linear in the length of a polynomial.

namespace qcmdpc::simd::QCMDPC_KERNEL_ABI::HWY_NAMESPACE {

/// One vector of the bits of `words`, from the public position `first`. Reads one word further.
QCMDPC_INLINE Vec load_window(const Word* words, std::size_t first) {
  const Word* from = words + first / 64;
  const int shift = static_cast<int>(first % 64);
  const Vec high = hn::LoadU(d64, from + 1);
  return hn::Or(hn::ShiftRightSame(hn::LoadU(d64, from), shift),
                hn::ShiftLeftSame(hn::Add(high, high), 63 - shift));
}

/// Clears bit `r` and all above it, up to the end of its chunk.
QCMDPC_INLINE void clear_padding(std::size_t r, Word* words) {
  const std::size_t last = (r - 1) / 64;
  words[last] &= ~Word{0} >> (63 - (r - 1) % 64);
  for (std::size_t i = last + 1; i % chunk_words != 0; ++i) words[i] = 0;
}

QCMDPC_KERNEL void add(ThisTarget auto /*tag*/, Words sum, ConstWords addend) {
  for (std::size_t i = 0; i < sum.size(); i += lanes) {
    hn::Store(hn::Xor(hn::Load(d64, &sum[i]), hn::Load(d64, &addend[i])), d64, &sum[i]);
  }
}

QCMDPC_KERNEL void intersect(ThisTarget auto /*tag*/, Words bits, ConstWords mask) {
  for (std::size_t i = 0; i < bits.size(); i += lanes) {
    hn::Store(hn::And(hn::Load(d64, &bits[i]), hn::Load(d64, &mask[i])), d64, &bits[i]);
  }
}

QCMDPC_KERNEL Word compute_difference(ThisTarget auto /*tag*/, ConstWords a, ConstWords b) {
  Vec differ = hn::Zero(d64);
  for (std::size_t i = 0; i < a.size(); i += lanes) {
    differ = hn::Or(differ, hn::Xor(hn::Load(d64, &a[i]), hn::Load(d64, &b[i])));
  }
  return hn::GetLane(hn::SumOfLanes(d64, count_bits(differ)));
}

QCMDPC_KERNEL std::uint32_t compute_weight(ThisTarget auto /*tag*/, ConstWords bits) {
  Vec sum = hn::Zero(d64);
  for (std::size_t i = 0; i < bits.size(); i += lanes) {
    sum = hn::Add(sum, count_bits(hn::Load(d64, &bits[i])));
  }
  return static_cast<std::uint32_t>(hn::GetLane(hn::SumOfLanes(d64, sum)));
}

/// Reduces `wide`, of degree below 2r, modulo x^r - 1. It reads, and ignores, up to one chunk after
/// twice the length of `out`.
QCMDPC_KERNEL void reduce(ThisTarget auto /*tag*/, std::size_t r, const Word* wide, Words out) {
  for (std::size_t i = 0; i < out.size(); i += lanes) {
    hn::Store(hn::Xor(hn::Load(d64, wide + i), load_window(wide + i, r)), d64, &out[i]);
  }
  clear_padding(r, out.data());
}

}  // namespace qcmdpc::simd::QCMDPC_KERNEL_ABI::HWY_NAMESPACE
