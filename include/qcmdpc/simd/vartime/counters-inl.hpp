// Kernels on folded polynomials (folding.hpp). Their addresses and branches depend on the data.

namespace qcmdpc::simd::QCMDPC_KERNEL_ABI::HWY_NAMESPACE {

QCMDPC_INLINE Vec load_at_byte(const Word* words, std::size_t byte) {
  Vec v = hn::Zero(d64);
  std::memcpy(&v.raw, reinterpret_cast<const std::uint8_t*>(words) + byte, vector_bits / 8);
  return v;
}

QCMDPC_KERNEL void unroll_vartime(ThisTarget auto /*tag*/, std::size_t r, ConstWords folded,
                                  Words unrolled) {
  const std::size_t row_size = numbers::divide_up(r, 8);
  // Byte j + q row is byte j shifted down by q, under the first q bits of byte j + 8 row - r.
  for (int q = 0; q <= 8; ++q) {
    auto* const row =
        reinterpret_cast<std::uint8_t*>(unrolled.data()) + static_cast<unsigned>(q) * row_size;
    const Vec low = hn::Set(d64, Word{0x0101010101010101} * (0xFFU >> q));
    for (std::size_t j = 0; j < row_size; j += vector_bits / 8) {
      const Vec later = load_at_byte(folded.data(), j + 8 * row_size - r);
      const Vec v = select_bits(low, hn::ShiftRightSame(load_at_byte(folded.data(), j), q),
                                hn::ShiftLeftSame(later, 8 - q));
      std::memcpy(row + j, &v.raw, vector_bits / 8);
    }
  }
}

QCMDPC_KERNEL std::uint32_t add_windows_vartime(ThisTarget auto /*tag*/, ConstWords unrolled,
                                                ConstList offsets, ConstWords valid, Words sum) {
  Vec weight = hn::Zero(d64);
  const auto add_tile = [&](std::size_t i, auto size) QCMDPC_INLINE_LAMBDA {
    std::array<Vec, size> tile;
    unroll<size>([&](auto k)
                     QCMDPC_INLINE_LAMBDA { tile[k] = hn::Load(d64, &sum[i + k * lanes]); });
    for (const std::size_t offset : offsets) {
      unroll<size>([&](auto k) QCMDPC_INLINE_LAMBDA {
        tile[k] = hn::Xor(tile[k], load_at_byte(&unrolled[i + k * lanes], offset));
      });
    }
    unroll<size>([&](auto k) QCMDPC_INLINE_LAMBDA {
      hn::Store(tile[k], d64, &sum[i + k * lanes]);
      weight = hn::Add(weight, count_bits(hn::And(tile[k], hn::Load(d64, &valid[i + k * lanes]))));
    });
  };
  std::size_t i = 0;
  for (; i + 8 * lanes <= valid.size(); i += 8 * lanes) add_tile(i, Constant<8>{});
  for (; i + 2 * lanes <= valid.size(); i += 2 * lanes) add_tile(i, Constant<2>{});
  if (i < valid.size()) add_tile(i, Constant<1>{});
  return static_cast<std::uint32_t>(hn::GetLane(hn::SumOfLanes(d64, weight)));
}

/// One vector of bit-sliced counters: the sum of the bytes of `from` at each of `terms`.
template <std::size_t Planes, bool Fakes>
QCMDPC_INLINE void count_windows(const Word* from, ConstList terms, std::array<Vec, Planes>& sum) {
  unroll<Planes>([&](auto p) QCMDPC_INLINE_LAMBDA { sum[p] = hn::Zero(d64); });
  for (std::size_t j = 0; j < terms.size(); j += terms_per_tree) {
    std::array<Vec, terms_per_tree> v;
    unroll<terms_per_tree>([&](auto k) QCMDPC_INLINE_LAMBDA {
      const std::uint32_t term = terms[j + k];
      v[k] = load_at_byte(from, Fakes ? term & ~fake_term : term);
      if constexpr (Fakes) v[k] = hn::AndNot(broadcast_mask(term / fake_term), v[k]);
    });
    // Each plane of `sum` meets one adder, so successive trees overlap in time.
    Vec twos = full_add(v[0], v[1], v[2]);
    const Vec more = full_add(v[3], v[4], v[5]);
    const Vec fours = full_add(twos, more, full_add(v[0], v[3], v[6]));
    Vec carry = full_add(sum[2], fours, full_add(sum[1], twos, full_add(sum[0], v[0], v[7])));
    unroll<Planes - 3>([&](auto p) QCMDPC_INLINE_LAMBDA {
      sum[p + 3] = hn::Xor(sum[p + 3], carry);
      carry = hn::AndNot(sum[p + 3], carry);
    });
  }
}

/// Compares counters with a threshold below 2^Planes.
template <std::size_t Planes>
struct ThresholdTest {
  QCMDPC_INLINE void set(std::uint32_t threshold) {
    for (std::size_t p = 0; p < Planes; ++p) complement[p] = broadcast_mask(~threshold >> p);
  }

  QCMDPC_INLINE Vec operator()(const std::array<Vec, Planes>& counters, const Word* valid) const {
    Vec carry = hn::Not(hn::Zero(d64));
    unroll<Planes>([&](auto p) QCMDPC_INLINE_LAMBDA {
      carry = compare_plane(carry, counters[p], complement[p]);
    });
    return hn::And(carry, hn::Load(d64, valid));
  }

  std::array<Vec, Planes> complement;
};

/// `compare_counters_vartime`, for counters below 2^Planes - 1.
template <std::size_t Planes, bool Fakes>
QCMDPC_KERNEL void compare_windows(ThisTarget auto /*tag*/, WindowCounters input,
                                   ConstList thresholds, std::array<Words, 2> results) {
  const auto [unrolled, terms, valid, max_value] = input;
  std::array<ThresholdTest<Planes>, 2> tests;
  for (std::size_t k = 0; k < thresholds.size(); ++k) {
    tests[k].set(std::min<std::uint32_t>(thresholds[k], (1U << Planes) - 1));
  }
  for (std::size_t i = 0; i < valid.size(); i += lanes) {
    std::array<Vec, Planes> counters;
    count_windows<Planes, Fakes>(&unrolled[i], terms, counters);
    for (std::size_t k = 0; k < thresholds.size(); ++k) {
      hn::Store(tests[k](counters, &valid[i]), d64, &results[k][i]);
    }
  }
}

/// `find_max_counter_vartime`, for counters below 2^Planes - 1.
template <std::size_t Planes, bool Fakes>
QCMDPC_KERNEL std::uint32_t find_max_window_sum(ThisTarget auto /*tag*/, WindowCounters input,
                                                std::uint32_t maximum) {
  const auto [unrolled, terms, valid, max_value] = input;
  ThresholdTest<Planes> larger;
  larger.set(maximum + 1);
  for (std::size_t i = 0; i < valid.size(); i += lanes) {
    std::array<Vec, Planes> counters;
    count_windows<Planes, Fakes>(&unrolled[i], terms, counters);
    while (!hn::AllTrue(d64, hn::Eq(larger(counters, &valid[i]), hn::Zero(d64)))) {
      larger.set(++maximum + 1);
    }
  }
  return maximum;
}

QCMDPC_KERNEL std::size_t list_set_bits_vartime(ThisTarget auto /*tag*/, ConstWords bits,
                                                std::size_t& next_word, List indices) {
  std::size_t count = 0;
  const std::size_t start = next_word;
  for (std::size_t first = start / 64 * 64; first < bits.size(); first += 64) {
    Word occupied = 0;
    for (std::size_t i = 0; i < std::min<std::size_t>(64, bits.size() - first); i += lanes) {
      std::array<std::uint8_t, 8> mask{};
      hn::StoreMaskBits(d64, hn::Not(hn::Eq(hn::Load(d64, &bits[first + i]), hn::Zero(d64))),
                        mask.data());
      occupied |= Word{mask[0]} << i;
    }
    if (first < start) occupied &= ~Word{0} << (start - first);
    for (; occupied != 0; occupied &= occupied - 1) {
      const std::size_t i = first + static_cast<std::size_t>(std::countr_zero(occupied));
      if (indices.size() - count < 64) {
        next_word = i;
        return count;
      }
      for (Word word = bits[i]; word != 0; word &= word - 1) {
        indices[count++] =
            static_cast<std::uint32_t>(64 * i) + static_cast<std::uint32_t>(std::countr_zero(word));
      }
    }
  }
  next_word = bits.size();
  return count;
}

}  // namespace qcmdpc::simd::QCMDPC_KERNEL_ABI::HWY_NAMESPACE
