// The striped layout, in which a rotation by a secret amount is cheap.
//
// Within each vector, position p is bit p / lanes of lane p mod lanes. Rotating a vector by any
// amount is then one rotation of each lane and one shuffle of the lanes. The layout depends on the
// target, so striped data is never stored, and is handled by one target from start to end.

namespace qcmdpc::simd::QCMDPC_KERNEL_ABI::HWY_NAMESPACE {

/// Exchanges bit `J` of each position's index in its lane with bit J mod 3 (or 2, or 1) of its
/// lane index. Doing so for J = 5 down to 0 turns the plain layout into the striped one.
template <int J>
QCMDPC_INLINE Vec exchange_index_bits(Vec v) {
  constexpr int lane_bit = J % std::max(lane_index_bits, 1);
  constexpr Word distance = Word{1} << J;
  const Vec lane = hn::Iota(d64, 0);
  const Vec upper =
      hn::Sub(hn::Zero(d64), hn::And(hn::ShiftRight<lane_bit>(lane), hn::Set(d64, 1)));
  const Vec keep_mask = hn::Xor(upper, hn::Set(d64, ~Word{0} / ((Word{1} << distance) + 1)));
  const LaneShuffle partner(hn::Xor(lane, hn::Set(d64, 1U << lane_bit)));
  const BitRotation across(select_bits(upper, hn::Set(d64, 64 - distance), hn::Set(d64, distance)));
  return select_bits(keep_mask, v, across(partner(v)));
}

/// Each exchange has a long latency, so a pass does only two, and many vectors overlap.
template <bool ToStriped>
QCMDPC_KERNEL void convert_layout(ConstWords in, Words out) {
  if constexpr (lanes == 1) {
    std::memmove(out.data(), in.data(), in.size_bytes());
  } else {
    unroll<3>([&](auto pass) QCMDPC_INLINE_LAMBDA {
      constexpr int first = static_cast<int>(ToStriped ? 5 - 2 * pass : 2 * pass);
      constexpr int second = ToStriped ? first - 1 : first + 1;
      const Word* const from = pass == 0 ? in.data() : out.data();
      for (std::size_t i = 0; i < in.size(); i += lanes) {
        const Vec v = exchange_index_bits<first>(hn::Load(d64, from + i));
        hn::Store(exchange_index_bits<second>(v), d64, &out[i]);
      }
    });
  }
}

void stripe(ThisTarget auto /*tag*/, ConstWords in, Words out) { convert_layout<true>(in, out); }

void unstripe(ThisTarget auto /*tag*/, ConstWords in, Words out) { convert_layout<false>(in, out); }

/// The positions of the vector with index `vector` that are below the public `r`.
QCMDPC_INLINE Vec get_striped_mask_below(std::size_t r, std::size_t vector) {
  const std::size_t first = vector * vector_bits;
  if (r <= first || r - first >= vector_bits) return hn::Set(d64, r <= first ? 0 : ~Word{0});
  const Vec bits = hn::ShiftRight<lane_index_bits>(
      hn::Sub(hn::Set(d64, r - first + lanes - 1), hn::Iota(d64, 0)));
  return hn::Not(shift_lanes_left(hn::Not(hn::Zero(d64)), bits));
}

/// Clears position `r` and all above it.
inline void clear_striped_padding(Words bits, std::size_t r) {
  for (std::size_t i = r / vector_bits * lanes; i < bits.size(); i += lanes) {
    hn::Store(hn::And(hn::Load(d64, &bits[i]), get_striped_mask_below(r, i / lanes)), d64,
              &bits[i]);
  }
}

}  // namespace qcmdpc::simd::QCMDPC_KERNEL_ABI::HWY_NAMESPACE
