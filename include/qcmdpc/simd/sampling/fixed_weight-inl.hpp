// Samplers of distinct positions, which do not reveal which draws collided or were rejected.

namespace qcmdpc::simd::QCMDPC_KERNEL_ABI::HWY_NAMESPACE {

/// Works down from the last vector, whose padding becomes zero. That equals no entry but a zero at
/// index 0, which a replacement does not change.
QCMDPC_KERNEL void resolve_collisions(ThisTarget auto /*tag*/, List list, std::size_t count) {
  const std::size_t size = numbers::round_up(count, lanes32);
  const Vec32 limit = hn::Set(d32, static_cast<std::uint32_t>(count)), zero = hn::Zero(d32);
  const auto clear_unused = [&](Vec32 index, Vec32 v) QCMDPC_INLINE_LAMBDA {
    return select_if_less(index, limit, v, zero);
  };
  for (std::size_t end = size; end > 0; end -= lanes32) {
    std::uint32_t* const entries = &list[end - lanes32];
    const Vec32 index = get_list_indices(end - lanes32);
    const Vec32 drawn = value_barrier(clear_unused(index, hn::Load(d32, entries)));
    if (end == size) hn::Store(drawn, d32, entries);
    std::array<Vec32, 2> taken{zero, zero};
    // An entry that is replaced equals a later one, so inside this vector it suffices to compare
    // the drawn values. Entry j is compared with the lanes before it, and zero with the others.
    unroll<lanes32 - 1>([&](std::size_t j) QCMDPC_INLINE_LAMBDA {
      const Vec32 later = hn::IfThenElseZero(hn::FirstN(d32, j + 1), hn::Set(d32, entries[j + 1]));
      taken[j % 2] = flag_equal(taken[j % 2], drawn, later);
    });
    Vec32 replaced =
        hn::Or(hn::Or(taken[0], taken[1]), find_members(drawn, list.subspan(end, size - end)));
    // Entry i also collides if it drew the index j of an entry that became j. Follow such links.
    Vec32 link = select_if_less(
        drawn, hn::Set(d32, static_cast<std::uint32_t>(std::min(end, count))), drawn, index);
    unroll<std::countr_zero(lanes32)>([&](std::size_t /*level*/) QCMDPC_INLINE_LAMBDA {
      replaced = hn::Or(replaced, lookup_lanes(replaced, link));
      link = lookup_lanes(link, link);
    });
    hn::Store(select_if_flagged(replaced, clear_unused(index, index), drawn), d32, entries);
  }
}

QCMDPC_KERNEL void sample_positions(ThisTarget auto tag, std::span<const std::uint8_t> stream,
                                    std::size_t range, bool reversed, List support) {
  const std::size_t count = stream.size() / 4;
  std::memcpy(support.data(), stream.data(), 4 * count);
  if (reversed) std::ranges::reverse(support.first(count));
  for (std::size_t i = 0; i < count; i += lanes32) {
    const Vec32 index = get_list_indices(i);
    const Vec32 choices = hn::Sub(hn::Set(d32, static_cast<std::uint32_t>(range)), index);
    hn::Store(hn::Add(index, multiply_high(hn::Load(d32, &support[i]), choices)), d32, &support[i]);
  }
  resolve_collisions(tag, support, count);
}

/// Positions are offset by `count`, so that an entry which equals its index marks a rejection.
QCMDPC_KERNEL std::uint32_t reduce_distinct_draws(ThisTarget auto tag, List list,
                                                  std::uint32_t count, std::uint32_t range,
                                                  std::uint64_t reciprocal) {
  const Vec32 offset = hn::Set(d32, count), period = hn::Set(d32, range);
  for (std::size_t i = 0; i < count; i += lanes32) {
    const Vec32 index = get_list_indices(i), entry = hn::Load(d32, &list[i]);
    // This is `ct::divide`. An accepted position is below `range`, so its quotient is zero.
    const Vec32 quotient =
        hn::ShiftRightSame(multiply_high(hn::ShiftLeft<8>(entry),
                                         hn::Set(d32, static_cast<std::uint32_t>(reciprocal))),
                           32 - __builtin_clz(range));
    const Vec32 period_start = hn::Mul(quotient, period);
    hn::Store(select_if_less(hn::Set(d32, 1U << 24), hn::Add(period_start, period), index,
                             hn::Sub(hn::Add(entry, offset), period_start)),
              d32, &list[i]);
  }
  resolve_collisions(tag, list, count);
  Vec32 rejections = hn::Zero(d32);
  for (std::size_t i = 0; i < count; i += lanes32) {
    const Vec32 entry = select_if_less(get_list_indices(i), offset,
                                       hn::Sub(hn::Load(d32, &list[i]), offset), hn::Zero(d32));
    rejections = hn::Or(rejections, entry);
    hn::Store(entry, d32, &list[i]);
  }
  return 0 - hn::GetLane(hn::SumOfLanes(d32, hn::ShiftRight<31>(rejections)));
}

QCMDPC_KERNEL std::uint32_t append_distinct(ThisTarget auto /*tag*/, ConstList draws,
                                            std::uint32_t range, std::uint32_t weight, List list,
                                            std::uint32_t count) {
  const Vec32 one = hn::Set(d32, 1);
  for (const std::uint32_t draw : draws) {
    const Vec32 drawn = hn::Set(d32, draw);
    Vec32 seen = hn::Zero(d32);
    for (std::size_t i = 0; i < weight; i += lanes32) {
      seen = select_if_equal(hn::Load(d32, &list[i]), drawn, one, seen);
    }
    const ct::Mask accepted = ct::Mask::is_zero(hn::GetLane(hn::SumOfLanes(d32, seen))) &
                              ct::Mask::less(draw, range) & ct::Mask::less(count, weight);
    const Vec32 index = hn::Set(d32, accepted.select(count, ~std::uint32_t{0}));
    for (std::uint32_t i = 0; i < weight; i += lanes32) {
      const Vec32 old = value_barrier(hn::Load(d32, &list[i]));
      hn::Store(select_if_equal(hn::Iota(d32, i), index, drawn, old), d32, &list[i]);
    }
    count = accepted.select(count + 1, count);
  }
  return count;
}

}  // namespace qcmdpc::simd::QCMDPC_KERNEL_ABI::HWY_NAMESPACE
