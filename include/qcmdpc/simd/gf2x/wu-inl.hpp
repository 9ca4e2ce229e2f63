// Wu's binary GCD algorithm (Guimaraes 2019, Alg. 12 and 14). inversion/wu.hpp has the invariant.

namespace qcmdpc::simd::QCMDPC_KERNEL_ABI::HWY_NAMESPACE {

/// (a, b) = ((a + b if `add`) / x^shift, a if `swap`). The masks and the shift, from 1 to 64, are
/// secret. The coefficients that are shifted out are lost.
QCMDPC_KERNEL void add_swap_shift(ThisTarget auto /*tag*/, Words a, Words b, Word add, Word swap,
                                  Word shift) {
  const Vec add_mask = hn::Set(d64, add);
  const Vec keep_mask = hn::Set(d64, (~Word{0} >> 1) >> (shift - 1));
  const LaneSelector swap_selector(hn::Set(d64, swap));
  const LaneSelector top_lane(hn::ShiftRight<lane_index_bits>(hn::Iota(d64, 1)));
  const BitRotation rotate(hn::Set(d64, 64 - shift));
  const LaneShuffle down(hn::Iota(d64, 1));
  // After a rotation, the bits that leave a word are where the word below needs them.
  const auto rotated_sum = [&](std::size_t i) QCMDPC_INLINE_LAMBDA {
    const Vec x = hn::Load(d64, &a[i]);
    const Vec y = hn::Load(d64, &b[i]);
    hn::Store(swap_selector(x, value_barrier(y)), d64, &b[i]);
    return rotate(hn::Xor(x, hn::And(y, add_mask)));
  };
  Vec sum = rotated_sum(0);
  Vec shuffled = down(sum);
  const auto finish = [&](std::size_t i, Vec next) QCMDPC_INLINE_LAMBDA {
    const Vec next_shuffled = down(next);
    hn::Store(select_bits(keep_mask, sum, top_lane(next_shuffled, shuffled)), d64, &a[i]);
    sum = next;
    shuffled = next_shuffled;
  };
  for (std::size_t i = lanes; i < a.size(); i += lanes) finish(i - lanes, rotated_sum(i));
  finish(a.size() - lanes, hn::Zero(d64));
}

/// Each pass first makes g even, and then divides it by x as often as it can, up to `window` times.
/// Alg. 14 divides first; this order never shifts by 0, and window 1 gives Alg. 12.
void run_wu_passes(ThisTarget auto tag, WuState& state, std::size_t pass_count, std::size_t window,
                   std::size_t begin, std::size_t end) {
  const auto [r, f, g, u, v, initial_delta] = state;
  const Word limit = Word{1} << (std::min(window, r) - 1);
  Word delta = initial_delta;
  for (std::size_t pass = 0; pass < pass_count; ++pass) {
    const Word add = ct::opaque(0 - (g[0] & 1));
    const Word swap = add & ct::opaque(0 - (delta >> 63));
    const Word half = ((g[0] ^ (f[0] & add)) >> 1) | limit;
    const Word shift = ct::count_bits(half ^ (half - 1));
    delta = (delta ^ swap) - swap - shift;

    // Dividing u by x is a rotation: these bits wrap around to just below x^r.
    const Word wrapped = (u[0] ^ (v[0] & add)) << (64 - shift);
    add_swap_shift(tag, g.first(end), f.first(end), add, swap, shift);
    add_swap_shift(tag, u.subspan(begin), v.subspan(begin), add, swap, shift);
    if (r >= 64) u[r / 64 - 1] |= wrapped << (r % 64);
    if (r % 64 != 0) u[r / 64] |= wrapped >> (64 - r % 64);
  }
  state.delta = delta;
}

}  // namespace qcmdpc::simd::QCMDPC_KERNEL_ABI::HWY_NAMESPACE
