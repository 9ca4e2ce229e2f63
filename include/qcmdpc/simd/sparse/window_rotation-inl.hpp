// Rotations of a striped polynomial as windows into its periodic extension.
//
// The window that starts at position p is the product with x^-p. The starts are sorted. A step
// advances the window by a few whole vectors, with one selection for each bit of its gap, and a
// funnel shift gives the rotation. One pass over the window takes two steps, in place.
//
// Unlike the chain of gap_rotation-inl.hpp, this needs no lead-in, and keeps the constants of its
// steps in registers for a whole pass.

namespace qcmdpc::simd::QCMDPC_KERNEL_ABI::HWY_NAMESPACE {

/// Delays a stream of vectors by 2^Levels - 1 - gap, for a secret gap below 2^Levels.
template <std::size_t Levels>
class StreamShifter {
 public:
  /// Each lane of `gap` has the gap in its low bits.
  QCMDPC_INLINE explicit StreamShifter(Vec gap) {
    unroll<Levels>([&](auto level) QCMDPC_INLINE_LAMBDA {
      bypass_[level] = LaneSelector(hn::ShiftRight<level>(gap));
    });
    unroll<(1U << Levels) - 1>([&](std::size_t k)
                                   QCMDPC_INLINE_LAMBDA { queues_[k] = hn::Zero(d64); });
  }

  QCMDPC_INLINE Vec push(Vec v) {
    unroll<Levels>([&](auto i) QCMDPC_INLINE_LAMBDA {
      constexpr std::size_t level = Levels - 1 - i;
      constexpr std::size_t first = (1U << level) - 1;
      const Vec oldest = queues_[first];
      unroll<first>([&](std::size_t k)
                        QCMDPC_INLINE_LAMBDA { queues_[first + k] = queues_[first + k + 1]; });
      queues_[2 * first] = v;
      v = bypass_[level](v, oldest);
    });
    return v;
  }

 private:
  std::array<LaneSelector, Levels> bypass_;
  Tile<(1U << Levels) - 1> queues_;  ///< For each level in turn, its last 2^level inputs.
};

/// The bits of the periodic extension of a polynomial, from a secret multiple of `vector_bits`.
template <ThisTarget Tag>
class SlidingWindow {
 public:
  /// Starts at position 0 of the striped `a`, which is longer than a vector. `storage` has
  /// `get_window_words(r)` words.
  QCMDPC_INLINE SlidingWindow(Tag /*tag*/, ConstWords a, std::size_t r, Word* storage)
      : wrap_((0 - r) % vector_bits, 1),
        words_(storage + window_prefix_words),
        size_(a.size()),
        period_(numbers::divide_up(r, vector_bits) * lanes) {
    std::memcpy(words_, a.data(), a.size_bytes());
    Word* const last = words_ + period_ - lanes;
    hn::Store(hn::Or(hn::Load(d64, last), wrap_(hn::Zero(d64), hn::Load(d64, words_))), d64, last);
    extend(period_, size_);
  }

  /// Advances by the gaps of the two secret `steps`. Calls `use(i, x, y)` with the vectors at each
  /// word index i of two rotations: that of the last step of the previous call, and that of
  /// `steps[0]`. They are zero for a dummy step, and unspecified from position r on.
  template <class Use>
  QCMDPC_INLINE void advance(const Step* steps, Use use) {
    extend(size_, size_ + 2 * max_gap * lanes);
    extractors_[0] = make_extractor(previous_step_);
    extractors_[1] = make_extractor(steps[0]);
    LoopInvariant<BitExtractor> extract_previous = extractors_[0];
    LoopInvariant<BitExtractor> extract_current = extractors_[1];
    previous_step_ = steps[1];

    // The first step has its longest queue in memory: it is the window itself.
    Word* const words = words_;
    const LaneSelector skip(hn::ShiftRight<levels - 1>(hn::Set(d64, steps[0])));
    StreamShifter<levels - 1> first_step(hn::Set(d64, steps[0]));
    StreamShifter<levels> second_step(hn::Set(d64, steps[1]));
    const auto feed_first_step = [&](const Word* from) QCMDPC_INLINE_LAMBDA {
      return first_step.push(
          skip(hn::Load(d64, from + longest_delay * lanes), hn::Load(d64, from)));
    };
    // Returns the vector at word index i after the first step. The second lags by `max_gap`.
    const auto take_steps = [&](std::size_t i) QCMDPC_INLINE_LAMBDA {
      const Vec v = feed_first_step(words + i + (longest_delay - 1) * lanes);
      hn::Store(second_step.push(v), d64, words + i - max_gap * lanes);
      return v;
    };

    unroll<longest_delay - 1>([&](std::size_t k)
                                  QCMDPC_INLINE_LAMBDA { feed_first_step(words + k * lanes); });
    Vec previous = hn::Load(d64, words);
    Vec current = take_steps(0);
    const std::size_t size = size_;
    for (std::size_t first = 0; first != size; first += longest_delay * lanes) {
      unroll<longest_delay>([&](std::size_t k) QCMDPC_INLINE_LAMBDA {
        const std::size_t i = first + k * lanes;
        const Vec ahead = hn::Load(d64, words + i + lanes);
        const Vec x = extract_previous(previous, ahead);
        previous = ahead;
        const Vec next = take_steps(i + lanes);
        use(i, x, extract_current(current, next));
        current = next;
      });
    }
    unroll<max_gap - 1>([&](std::size_t k)
                            QCMDPC_INLINE_LAMBDA { take_steps(size + (k + 1) * lanes); });
  }

 private:
  static constexpr std::size_t max_gap = get_max_window_gap(Tag::target);
  static constexpr std::size_t longest_delay = (max_gap + 1) / 2;
  static constexpr std::size_t levels = std::countr_zero(max_gap + 1);
  static_assert(chunk_words % (longest_delay * lanes) == 0 &&
                    max_gap * lanes <= window_prefix_words,
                "qcmdpc: get_max_window_gap is too large for this vector width");

  QCMDPC_INLINE static BitExtractor make_extractor(Step step) {
    return {(step >> step_offset_shift) % vector_bits, step >> 31};
  }

  /// Fills the words from `begin` to `end` with the bits that lie r positions before them.
  QCMDPC_INLINE void extend(std::size_t begin, std::size_t end) {
    Word* const words = words_;
    const Word* from = words + (begin - period_);
    for (std::size_t i = begin; i != end; i += lanes, from += lanes) {
      hn::Store(wrap_(hn::Load(d64, from), hn::Load(d64, from + lanes)), d64, words + i);
    }
  }

  BitExtractor wrap_;  ///< Its offset is the difference between `period_`, in bits, and r.
  std::array<BitExtractor, 2> extractors_;  ///< Those of the current pass.
  Word* words_;
  std::size_t size_;    ///< The words of a rotation.
  std::size_t period_;  ///< r, rounded up to whole vectors, in words.
  Step previous_step_ = 0;
};

QCMDPC_KERNEL void add_rotations(ThisTarget auto tag, const WindowSchedule& schedule, ConstWords a,
                                 Words sum, Words scratch) {
  SlidingWindow window(tag, a, schedule.r, scratch.data());
  Word* const total = sum.data();
  for (std::size_t j = 0; j != schedule.steps.size(); j += 2) {
    window.advance(&schedule.steps[j], [=](std::size_t i, Vec x, Vec y) QCMDPC_INLINE_LAMBDA {
      hn::Store(hn::Xor3(hn::Load(d64, total + i), x, y), d64, total + i);
    });
  }
  clear_striped_padding(sum, schedule.r);
}

/// Bit-sliced counters in memory, as one row of `stride` words for each plane.
struct CounterRows {
  struct Row {
    const Word* words;
    QCMDPC_INLINE Vec operator[](std::size_t k) const { return hn::Load(d64, words + k * lanes); }
  };

  const Word* words;
  std::size_t stride;

  /// The same counters, from vector `first` on.
  [[nodiscard]] CounterRows get_planes(std::size_t first) const {
    return {words + first * lanes, stride};
  }
  Row operator[](std::size_t plane) const { return {words + plane * stride}; }
};

/// Adds the four rows of `carries` to the counters in the `plane_count` rows of `planes`, of which
/// there are at least two, and writes the carries out of those to `out`. Rows have `size` words.
QCMDPC_KERNEL void add_carry_rows(ThisTarget auto /*tag*/, const Word* carries, Word* planes,
                                  std::size_t plane_count, std::size_t size, Word* out) {
#pragma GCC unroll 2
  for (std::size_t i = 0; i != size; i += lanes) {
    const auto load_carry = [&](std::size_t row) QCMDPC_INLINE_LAMBDA {
      return hn::Load(d64, carries + row * size + i);
    };
    Vec ones = hn::Load(d64, planes + i);
    Vec twos = hn::Load(d64, planes + size + i);
    const Vec low = full_add(ones, load_carry(0), load_carry(1));
    const Vec high = full_add(ones, load_carry(2), load_carry(3));
    hn::Store(full_add(twos, low, high), d64, out + i);
    hn::Store(ones, d64, planes + i);
    hn::Store(twos, d64, planes + size + i);
  }
  for (std::size_t p = 2; p < plane_count; ++p) {
    for (std::size_t i = 0; i != size; i += lanes) {
      const Vec bit = hn::Load(d64, planes + p * size + i);
      const Vec carry = hn::Load(d64, out + i);
      hn::Store(hn::Xor(bit, carry), d64, planes + p * size + i);
      hn::Store(hn::And(bit, carry), d64, out + i);
    }
  }
}

/// Adds one pass of `window` to the row `ones`, and writes its carries to the row `twos`.
template <ThisTarget Tag>
QCMDPC_KERNEL void count_pass(SlidingWindow<Tag>& window, const Step* steps, Word* ones,
                              Word* twos) {
  window.advance(steps, [=](std::size_t i, Vec x, Vec y) QCMDPC_INLINE_LAMBDA {
    Vec sum = hn::Load(d64, ones + i);
    hn::Store(full_add(sum, x, y), d64, twos + i);
    hn::Store(sum, d64, ones + i);
  });
}

/// A tree of carry-save adders: each pass leaves a row of weight 2, and four of those leave a row
/// of weight 8. Four of these ripple through the upper planes. As in Guimaraes (2019), Alg. 11,
/// they skip the planes that the sum cannot have reached yet.
QCMDPC_KERNEL CounterRows count_rotations(ThisTarget auto tag, const WindowSchedule& schedule,
                                          ConstWords a, Words scratch) {
  const std::size_t size = a.size();
  const Words rows = scratch.subspan(get_window_words(schedule.r));
  const Words twos = rows.first(4 * size);
  const Words eights = rows.subspan(4 * size, 4 * size);
  const Words planes = rows.subspan(8 * size, get_plane_row_count(schedule.weight) * size);
  wipe(planes);
  SlidingWindow window(tag, a, schedule.r, scratch.data());

  std::size_t j = 0;
  // Calls `fill(row)` for each row of `carries` while steps remain, and clears the other rows.
  const auto fill_rows = [&](Words carries, auto fill) QCMDPC_INLINE_LAMBDA {
    for (; !carries.empty() && j != schedule.steps.size(); carries = carries.subspan(size))
      fill(carries.data());
    wipe(carries);
  };
  while (j != schedule.steps.size()) {
    fill_rows(eights, [&](Word* eights_row) QCMDPC_INLINE_LAMBDA {
      fill_rows(twos, [&](Word* twos_row) QCMDPC_INLINE_LAMBDA {
        count_pass(window, &schedule.steps[j], planes.data(), twos_row);
        j += 2;
      });
      add_carry_rows(tag, twos.data(), &planes[size], 2, size, eights_row);
    });
    const std::size_t used_planes = get_plane_row_count(std::min(j - 2, schedule.weight));
    add_carry_rows(tag, eights.data(), &planes[3 * size], used_planes - 3, size, twos.data());
  }
  return {planes.data(), size};
}

}  // namespace qcmdpc::simd::QCMDPC_KERNEL_ABI::HWY_NAMESPACE
