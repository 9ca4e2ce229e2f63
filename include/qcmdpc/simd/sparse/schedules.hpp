#pragma once

// The ways to describe a sparse polynomial to the rotation kernels, and their scratch sizes.

#include <algorithm>
#include <bit>
#include <concepts>
#include <cstddef>
#include <cstdint>
#include <span>

#include "qcmdpc/simd/capabilities.hpp"
#include "qcmdpc/simd/layout.hpp"

namespace qcmdpc::simd {

/// Identifies one target's striped layout (striped-inl.hpp). Pass the same value to every function
/// that handles the same striped data.
struct StripedLayout {
  Target target;
};

/// One step of a `GapSchedule`: the gap to rotate by, plus `real_step_flag` unless it is a dummy
/// step, whose result is discarded.
using Step = std::uint32_t;
inline constexpr Step real_step_flag = Step{1} << 31;

/// A step of a `WindowSchedule` has its gap in whole vectors. From this bit, it has the offset of
/// its rotation in the window's first vector.
inline constexpr int step_offset_shift = 16;

/// The number of steps in a `GapSchedule` is a multiple of this, and the last one is a dummy step.
inline constexpr std::size_t steps_per_group = 4;

// These are template arguments of exported functions, which would inherit a hidden visibility.
#pragma GCC visibility push(default)

/// A sparse polynomial mod x^r - 1, as a schedule of rotations by gaps below `MaxShift`, which is
/// 512, 1024, 2048 or 4096.
template <std::size_t MaxShift>
struct GapSchedule {
  std::size_t r;
  std::size_t weight;  ///< The number of real steps.
  std::span<const Step> steps;
};

/// The same as a schedule of rotations by the exponents themselves.
struct ExponentSchedule {
  std::size_t r;
  std::size_t weight;
  ConstList exponents;
};

/// The same as the steps of a sliding window (window_rotation-inl.hpp), for one vector width, which
/// `r` exceeds. The number of steps is even, and the last one is a dummy step.
struct WindowSchedule {
  std::size_t r;
  std::size_t weight;
  std::span<const Step> steps;
};

/// A `WindowSchedule` if it was made for a target that `prefers_windows`, and otherwise a
/// `GapSchedule<MaxShift>`. Each target compiles only the kernels of its own kind.
template <std::size_t MaxShift>
struct AdaptiveSchedule {
  std::size_t r;
  std::size_t weight;
  std::span<const Step> steps;
};

#pragma GCC visibility pop

/// A request for the set of positions whose counter is at least `threshold`.
struct Comparison {
  std::uint32_t threshold;
  Words result;
};

/// Counters are bit-sliced, in at most this many planes.
inline constexpr std::size_t max_planes = 13;

/// The scratch size of the counters of a `GapSchedule`, in addition to that of its stages.
inline constexpr std::size_t counter_scratch_words = (max_planes + 4) * 5 * chunk_words;

/// A pass writes up to this many words before a sliding window, and reads twice as many after it.
inline constexpr std::size_t window_prefix_words = 2 * chunk_words;

inline namespace QCMDPC_ABI {

/// Whether a `WindowSchedule` is faster than a `GapSchedule` on `target`. AVX-512 has the registers
/// for the tiles of the latter, and needs only one selection for each of its steps.
[[nodiscard]] constexpr bool prefers_windows(Target target) {
  return get_capabilities(target).vector_bits < chunk_bits;
}

/// An upper bound on `sizeof` a vector type divided by the total size of its lanes. With static
/// dispatch the portable target may keep its one 64-bit lane in a 128-bit register.
#ifdef QCMDPC_STATIC_DISPATCH
inline constexpr std::size_t vector_size_factor = 2;
#else
inline constexpr std::size_t vector_size_factor = 1;
#endif

/// The number of planes for counters up to `weight`, and for a threshold above them all.
[[nodiscard]] constexpr std::size_t get_plane_count(std::size_t weight) {
  // Unoptimised, `std::bit_width` could be the copy of a unit that was built for a newer processor.
  return static_cast<std::size_t>(64 - __builtin_clzll(weight + 1));
}

/// The scratch size for an `ExponentSchedule`: two buffers that each hold the polynomial twice, and
/// `plane_count` planes of counters.
[[nodiscard]] constexpr std::size_t get_barrel_scratch_words(std::size_t r,
                                                             std::size_t plane_count = 0) {
  return 4 * get_word_count(r) +
         vector_size_factor * plane_count * (get_word_count(r) + 5 * chunk_words);
}

/// The largest gap of a `WindowSchedule`. Each of its bits costs one selection in every step, and
/// doubles the registers for the delayed vectors, of which AVX2 has too few for a third bit.
[[nodiscard]] constexpr std::uint32_t get_max_window_gap(Target target) {
  return get_capabilities(target).vector_bits > 128 ? 3 : 7;
}

/// The scratch size of a product by a `WindowSchedule`.
[[nodiscard]] constexpr std::size_t get_window_words(std::size_t r) {
  return get_word_count(r) + 3 * window_prefix_words;
}

/// The planes that the counters of a `WindowSchedule` have in memory. Its adders always use five.
[[nodiscard]] constexpr std::size_t get_plane_row_count(std::size_t weight) {
  return std::max<std::size_t>(get_plane_count(weight), 5);
}

/// The scratch size of those counters: the window, eight rows of carries, and the planes. A
/// comparison reads up to two chunks after the last plane.
[[nodiscard]] constexpr std::size_t get_window_counting_words(std::size_t r, std::size_t weight) {
  const std::size_t row_count = 8 + get_plane_row_count(weight);
  return get_window_words(r) + row_count * get_word_count(r) + 2 * chunk_words;
}

/// The `MaxShift` of a schedule whose gaps are below `m_max`.
[[nodiscard]] constexpr std::size_t get_max_shift(std::size_t m_max) {
  return std::max(std::bit_ceil(m_max), chunk_bits);
}

/// The scratch size for each step of a `GapSchedule`.
[[nodiscard]] constexpr std::size_t get_stage_scratch_words(std::size_t max_shift) {
  return vector_size_factor * max_shift / 64 +
         4 * (3 + static_cast<std::size_t>(std::bit_width(max_shift / chunk_bits)));
}

}  // namespace QCMDPC_ABI
}  // namespace qcmdpc::simd
