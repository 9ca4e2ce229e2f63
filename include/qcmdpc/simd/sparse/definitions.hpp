#pragma once

// The definitions of this directory's functions of the contract, which kernels.hpp documents.

#include "qcmdpc/simd/dispatch.hpp"

namespace qcmdpc::simd {
inline namespace QCMDPC_CONTRACT_ABI {

QCMDPC_DEFINE void sort_positions(ConstList positions, std::size_t count, List sorted,
                                  List scratch) noexcept {
  dispatch<Extensions::unused>([&](auto tag) {
    compute_ranks(tag, positions, count, scratch);
    oblivious_scatter(tag, scratch.first(count), positions.first(count), count, 0, sorted);
  });
}

QCMDPC_DEFINE void negate_sorted_positions(std::size_t r, ConstList sorted, List negated) noexcept {
  run_scalar([&] {
    // Negating reverses the order, except that an exponent 0 stays first.
    const ct::Mask has_zero = ct::Mask::is_zero(sorted[0]);
    std::uint32_t previous = 0;
    for (std::size_t j = 0; j < sorted.size(); ++j) {
      const auto next = static_cast<std::uint32_t>(r - sorted[sorted.size() - 1 - j]);
      negated[j] = has_zero.select(previous, next);
      previous = next;
    }
  });
}

QCMDPC_DEFINE void flip_positions(std::size_t r, ConstList positions, std::uint32_t first,
                                  Words out) noexcept {
  dispatch<Extensions::unused>([&](auto tag) { flip_positions(tag, r, positions, first, out); });
}

QCMDPC_DEFINE void find_support(std::size_t r, ConstWords bits, std::size_t weight, List support,
                                List scratch) noexcept {
  run_scalar([&] {
    // Each non-zero 32-bit word, and its offset, is moved to the index of its lowest set bit. The
    // entries that stay zero then take the further bits of the word before them.
    const std::size_t count = numbers::divide_up(r, 32);
    const List moved_words = scratch.first(support.size());
    const List words = scratch.subspan(support.size(), count);
    const List offsets = scratch.subspan(support.size() + count, count);
    const List indices = scratch.subspan(support.size() + 2 * count, count);
    const auto count_bits = [](std::uint32_t x) {
      return static_cast<std::uint32_t>(ct::count_bits(x));
    };
    std::memcpy(words.data(), bits.data(), 4 * count);
    for (std::uint32_t i = 0, index = 0; i < count; ++i) {
      offsets[i] = 32 * i;
      indices[i] = ct::Mask::is_zero(words[i]).select(~std::uint32_t{0}, index);
      index += count_bits(words[i]);
    }
    dispatch<Extensions::unused>([&](auto tag) {
      oblivious_scatter(tag, indices, words, count + weight, 0, moved_words);
      oblivious_scatter(tag, indices, offsets, count + weight, 0, support);
    });
    for (std::uint32_t j = 0, word = 0, offset = 0; j < weight; ++j) {
      offset = ct::max(offset, support[j]);
      word = (word & (word - 1)) | moved_words[j];
      support[j] = offset + count_bits(~word & (word - 1));
    }
  });
}

QCMDPC_DEFINE std::uint32_t make_gap_schedule(ConstList sorted, std::size_t unit,
                                              std::uint32_t max_gap, std::uint64_t reciprocal,
                                              std::size_t max_dummy_steps, List steps,
                                              List scratch) noexcept {
  std::uint32_t total = 0;
  run_scalar([&] {
    const List indices = scratch.first(sorted.size());
    const List real_steps = scratch.last(sorted.size());
    const int unit_bits = __builtin_ctzll(unit);
    std::uint32_t previous = 0;
    for (std::uint32_t j = 0; j < sorted.size(); ++j) {
      const std::uint32_t gap = (sorted[j] >> unit_bits) - previous;
      const std::uint32_t offset = sorted[j] & static_cast<std::uint32_t>(unit - 1);
      // A gap g needs (g - 1) / max_gap dummy steps, and the gap 0 needs none.
      const std::uint32_t dummy_step_count = ct::divide(ct::max(gap, 1) - 1, max_gap, reciprocal);
      total += dummy_step_count;
      previous += gap;
      indices[j] = j + total;
      real_steps[j] =
          (gap - dummy_step_count * max_gap) | (offset << step_offset_shift) | real_step_flag;
    }
    dispatch<Extensions::unused>([&](auto tag) {
      oblivious_scatter(tag, indices, real_steps, max_dummy_steps, max_gap, steps);
    });
  });
  return total;
}

QCMDPC_DEFINE StripedLayout get_striped_layout() noexcept { return {current_target()}; }

QCMDPC_DEFINE void stripe(StripedLayout layout, ConstWords in, Words out) noexcept {
  dispatch<Extensions::unused>(layout.target, [&](auto tag) { stripe(tag, in, out); });
}

QCMDPC_DEFINE void unstripe(StripedLayout layout, ConstWords in, Words out) noexcept {
  dispatch<Extensions::unused>(layout.target, [&](auto tag) { unstripe(tag, in, out); });
}

/// `schedule`, as the type that selects its kernels on the target of `Tag`.
template <class Tag, class Schedule>
const Schedule& resolve_schedule(Tag /*tag*/, const Schedule& schedule) {
  return schedule;
}

template <class Tag, std::size_t MaxShift>
auto resolve_schedule(Tag /*tag*/, const AdaptiveSchedule<MaxShift>& schedule) {
  using Resolved =
      std::conditional_t<prefers_windows(Tag::target), WindowSchedule, GapSchedule<MaxShift>>;
  return Resolved{schedule.r, schedule.weight, schedule.steps};
}

template <class Schedule>
void add_rotations(StripedLayout layout, const Schedule& schedule, ConstWords a, Words sum,
                   Words scratch) noexcept {
  dispatch(layout.target,
           [&](auto tag) { add_rotations(tag, resolve_schedule(tag, schedule), a, sum, scratch); });
}

template <std::size_t MaxShift>
void multiply_sparse(Target target, const GapSchedule<MaxShift>& schedule, ConstWords b, Words out,
                     Words scratch) noexcept {
  dispatch(target, [&]<class Tag>(Tag tag) {
    if constexpr (get_capabilities(Tag::target).prefers_rotations()) {
      const Words striped = scratch.first(b.size());
      stripe(tag, b, striped);
      wipe(out);
      add_rotations(tag, schedule, striped, out, scratch.subspan(b.size()));
      unstripe(tag, out, out);
    }
  });
}

template <class Schedule>
void compare_counters(StripedLayout layout, const Schedule& schedule, ConstWords a,
                      std::span<const Comparison> comparisons, Words scratch) noexcept {
  dispatch(layout.target, [&](auto tag) {
    compare_counters(tag, resolve_schedule(tag, schedule), a, comparisons, scratch);
  });
}

template <class Schedule>
std::uint32_t find_max_counter(StripedLayout layout, const Schedule& schedule, ConstWords a,
                               Words scratch) noexcept {
  std::uint32_t result = 0;
  dispatch(layout.target, [&](auto tag) {
    result = find_max_counter(tag, resolve_schedule(tag, schedule), a, scratch);
  });
  return result;
}

}  // namespace QCMDPC_CONTRACT_ABI
}  // namespace qcmdpc::simd
