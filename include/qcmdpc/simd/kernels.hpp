#pragma once

// The kernel contract: the functions through which the layers above use simd/.
//
// Each function runs on the current target, and gives the same result on all targets. Unless its
// name ends in `vartime`, it takes constant time in the contents of its spans; sizes are public. It
// zeroizes the stack that it used, or has the enclosing `detail::call_and_zeroize_stack` do so,
// which is cheaper for a sequence of calls. The caller zeroizes `scratch`. layout.hpp gives the
// alignment of the spans and the scratch sizes.

#include <array>
#include <cstddef>
#include <cstdint>
#include <span>

#include "qcmdpc/core/stack.hpp"
#include "qcmdpc/simd/ecc/field.hpp"
#include "qcmdpc/simd/layout.hpp"
#include "qcmdpc/simd/linkage.hpp"
#include "qcmdpc/simd/sparse/schedules.hpp"
#include "qcmdpc/simd/target.hpp"
#include "qcmdpc/simd/vartime/folding.hpp"

namespace qcmdpc::simd {
inline namespace QCMDPC_CONTRACT_ABI {

/// Tells a kernel that its size is always `Size`, so that a header-only unit compiles only the
/// fixed-size leaves that this size reaches. The precompiled library has all leaves.
template <std::size_t Size>
#ifdef QCMDPC_PRECOMPILED
inline constexpr std::size_t size_hint = any_size;
#else
inline constexpr std::size_t size_hint = Size;
#endif

// Dense polynomials over F2 (gf2x/).

/// sum += addend.
QCMDPC_DECLARE void add(Words sum, ConstWords addend) noexcept;

/// Clears the bits of `bits` that are not set in `mask`.
QCMDPC_DECLARE void intersect(Words bits, ConstWords mask) noexcept;

/// The number of set bits.
QCMDPC_DECLARE [[nodiscard]] std::uint32_t compute_weight(ConstWords bits) noexcept;

/// Zero if and only if `a` and `b` are equal.
QCMDPC_DECLARE [[nodiscard]] Word compute_difference(ConstWords a, ConstWords b) noexcept;

/// out = a b mod x^r - 1. `out` may be one of the factors, and `R` is `size_hint<r>`. Scratch:
/// `get_ring_scratch_words`, of which it returns the number of leading words that it wrote.
template <std::size_t R>
QCMDPC_EXPORT std::size_t multiply(std::size_t r, ConstWords a, ConstWords b, Words out,
                                   Words scratch) noexcept;

/// The same for two products, which is faster than two calls. Scratch: `get_pair_scratch_words`.
template <std::size_t R>
QCMDPC_EXPORT std::size_t multiply_pair(std::size_t r, const std::array<Product, 2>& products,
                                        Words scratch) noexcept;

/// out = a(1/x) mod x^r - 1, for odd r. `out` may be `a`. Scratch: `get_ring_scratch_words`.
QCMDPC_DECLARE void conjugate(std::size_t r, ConstWords a, Words out, Words scratch) noexcept;

/// `multiply` for odd r and factors that equal their conjugates, in about two thirds of the time.
/// Scratch: `get_symmetric_scratch_words`.
template <std::size_t R>
QCMDPC_EXPORT void multiply_symmetric(std::size_t r, ConstWords a, ConstWords b, Words out,
                                      Words scratch) noexcept;

/// out = a^2 mod x^r - 1. `out` may be `a`. Scratch: `get_ring_scratch_words`.
QCMDPC_DECLARE void square(std::size_t r, ConstWords a, Words out, Words scratch) noexcept;

/// out[j] = in[plan.step j mod r]. `out` may be `in`. Scratch: `get_ring_scratch_words`.
QCMDPC_DECLARE void decimate(std::size_t r, const Decimation& plan, ConstWords in, Words out,
                             Words scratch) noexcept;

/// Runs `pass_count` passes of Wu's algorithm, each of which divides by x at most `window` times
/// (1 to 64). They skip the words of f and g from `end`, and those of u and v below `begin`. Both
/// are multiples of `chunk_words`.
QCMDPC_DECLARE void run_wu_passes(WuState& state, std::size_t pass_count, std::size_t window,
                                  std::size_t begin, std::size_t end) noexcept;

/// Takes 64 n division steps (gf2x/divsteps.hpp) on `f` and `g`, in place. They have n words each,
/// where n is 1, 2, 4 or whole chunks. `matrix` has 4 n words, starts as zero, and receives the
/// transition matrix. Scratch: `get_jump_scratch_words`.
QCMDPC_DECLARE void jump_divsteps(Word& negated_delta, Words f, Words g, RequiredOutputs required,
                                  Words matrix, Words scratch) noexcept;

/// Adds entry (`row`, `column`) of the product of two transition matrices to `sum`, which has twice
/// the words of an entry. Scratch: `get_inner_product_scratch_words`.
QCMDPC_DECLARE void add_matrix_product_entry(Words later, Words earlier, std::size_t row,
                                             std::size_t column, Words sum, Words scratch) noexcept;

// Sparse polynomials (sparse/).

/// Writes the first `count` entries of the padded list `positions` to the padded list `sorted`, in
/// ascending order. They are distinct and below 2^31. `scratch` is as long as these lists.
QCMDPC_DECLARE void sort_positions(ConstList positions, std::size_t count, List sorted,
                                   List scratch) noexcept;

/// Writes the sorted exponents of a(1/x) mod x^r - 1, given the sorted exponents of a(x).
QCMDPC_DECLARE void negate_sorted_positions(std::size_t r, ConstList sorted, List negated) noexcept;

/// Flips bit (p - first) of `out` for each p of `positions` that lies in [first, first + r). The
/// bit of a repeated position is unspecified.
QCMDPC_DECLARE void flip_positions(std::size_t r, ConstList positions, std::uint32_t first,
                                   Words out) noexcept;

/// Writes the positions of the set bits of `bits`, of which there are `weight`, to the padded list
/// `support` in ascending order. Scratch: `get_find_support_scratch_size`.
QCMDPC_DECLARE void find_support(std::size_t r, ConstWords bits, std::size_t weight, List support,
                                 List scratch) noexcept;

/// Writes the steps of a `GapSchedule` for the exponents `sorted` to the padded list `steps`. No
/// gap exceeds `max_gap`, whose `ct::compute_reciprocal` is `reciprocal`. Returns the number of
/// dummy steps that this needs: above `max_dummy_steps`, the schedule is invalid. `scratch` is
/// twice as long as `sorted`. Gaps are measured in `unit` positions: 1, or for a `WindowSchedule`
/// the target's `vector_bits`.
QCMDPC_DECLARE [[nodiscard]] std::uint32_t make_gap_schedule(ConstList sorted, std::size_t unit,
                                                             std::uint32_t max_gap,
                                                             std::uint64_t reciprocal,
                                                             std::size_t max_dummy_steps,
                                                             List steps, List scratch) noexcept;

/// The layout that the current target computes fastest in.
QCMDPC_DECLARE [[nodiscard]] StripedLayout get_striped_layout() noexcept;

/// Converts from the plain layout to the striped one. `out` may be `in`.
QCMDPC_DECLARE void stripe(StripedLayout layout, ConstWords in, Words out) noexcept;

/// Converts from the striped layout to the plain one. `out` may be `in`.
QCMDPC_DECLARE void unstripe(StripedLayout layout, ConstWords in, Words out) noexcept;

/// sum += a times the sparse polynomial of `schedule`, which is one of sparse/schedules.hpp.
/// `a` and `sum` are striped, and must not overlap. Scratch: see sparse/schedules.hpp.
template <class Schedule>
QCMDPC_EXPORT void add_rotations(StripedLayout layout, const Schedule& schedule, ConstWords a,
                                 Words sum, Words scratch) noexcept;

/// out = b times the sparse polynomial of `schedule`, in the plain layout. They must not overlap.
/// It is compiled only for the targets whose row of `capabilities` `prefers_rotations`, and
/// `target` must be one of them. Scratch: that of `add_rotations`, plus the size of `b`.
template <std::size_t MaxShift>
QCMDPC_EXPORT void multiply_sparse(Target target, const GapSchedule<MaxShift>& schedule,
                                   ConstWords b, Words out, Words scratch) noexcept;

/// For each comparison, finds the positions that are set in at least `threshold` of the rotations
/// of `a`. Thresholds may be secret. `a` and the results are striped.
template <class Schedule>
QCMDPC_EXPORT void compare_counters(StripedLayout layout, const Schedule& schedule, ConstWords a,
                                    std::span<const Comparison> comparisons,
                                    Words scratch) noexcept;

/// The largest number of the rotations of the striped `a` in which any one position is set.
template <class Schedule>
QCMDPC_EXPORT [[nodiscard]] std::uint32_t find_max_counter(StripedLayout layout,
                                                           const Schedule& schedule, ConstWords a,
                                                           Words scratch) noexcept;

// Sampling (sampling/).

/// For i from `count - 1` down: sets list[i] = i if a later entry equals it. The list is padded,
/// and list[i] >= i.
QCMDPC_DECLARE void resolve_collisions(List list, std::size_t count) noexcept;

/// Writes one position below `range` for each four bytes of `stream` to the padded list `support`.
/// Position i is drawn from [i, range), and collisions are resolved. If `reversed`, the first bytes
/// give the last position.
QCMDPC_DECLARE void sample_positions(std::span<const std::uint8_t> stream, std::size_t range,
                                     bool reversed, List support) noexcept;

/// The padded `list` has `count` entries, each a 24-bit draw or an accepted position. Reduces them
/// mod `range`, whose `ct::compute_reciprocal` is `reciprocal`. Sets the top bit of each that lies
/// in the last, partial period or repeats a later entry, and of the result if there is such a one.
QCMDPC_DECLARE [[nodiscard]] std::uint32_t reduce_distinct_draws(List list, std::uint32_t count,
                                                                 std::uint32_t range,
                                                                 std::uint64_t reciprocal) noexcept;

/// Appends to the first `count` entries of the padded `list` each draw that is below `range` and
/// new, until there are `weight`. Returns the new count. Both counts are secret, and the unused
/// entries are at least `range`.
QCMDPC_DECLARE [[nodiscard]] std::uint32_t append_distinct(ConstList draws, std::uint32_t range,
                                                           std::uint32_t weight, List list,
                                                           std::uint32_t count) noexcept;

// Hashing of several messages at once (hash/).

/// Absorbs the input of each sponge, and squeezes its output, if that is not empty; the sponge is
/// then reset. Word i of sponge s is states[i `get_sponge_stride(sponges.size())` + s].
/// `Width` is 4 for at most four sponges, and otherwise 8.
template <std::size_t Width>
QCMDPC_EXPORT void run_sponges(std::span<Sponge> sponges, Words states) noexcept;

/// Writes the SHA-384 digests of the `chunk_words` slices of equal size that make up `slices`. The
/// last block of a slice has at most `sha384_max_tail_size` bytes. Scratch: `sha384_scratch_words`.
QCMDPC_DECLARE void hash_sha384_slices(std::span<const std::uint8_t> slices,
                                       std::span<std::uint8_t> digests, Words scratch) noexcept;

// Error-correcting codes (ecc/).

/// Adds the RM(1,7) codeword of each symbol, repeated `copies` times, to `words`, which need not be
/// aligned. Bit j of the codeword of b is b_7 + <b, j xor `index_mask`>.
QCMDPC_DECLARE void add_reed_muller(std::size_t copies, unsigned index_mask,
                                    std::span<const std::uint8_t> symbols, Words words) noexcept;

/// Writes the symbols whose codewords are nearest to `words`. A tie goes to the symbol with the
/// smallest low seven bits. `copies` is below 16. Scratch: `get_reed_muller_scratch_size`.
QCMDPC_DECLARE void decode_reed_muller(std::size_t copies, unsigned index_mask, ConstWords words,
                                       std::span<std::uint8_t> symbols,
                                       std::span<std::uint16_t> scratch) noexcept;

/// out = the sum of scalars[i] times row i, for i = 0, `step`, 2 `step`, ... Each byte is an
/// element of `kernel_field`. Each row is as long as `out`, and zero from byte `column_count` on.
QCMDPC_DECLARE void combine_rows(std::size_t column_count, std::span<const std::uint8_t> scalars,
                                 std::size_t step, ConstWords rows, Words out) noexcept;

/// Berlekamp-Massey for `t` errors over that field. Both arrays start as 2t syndromes, t zeros and
/// a one, and `delta` has an extra chunk of zeros at its end. `delta` finishes as t coefficients of
/// the error evaluator and t + 1 of the error locator.
QCMDPC_DECLARE void solve_key_equation(std::size_t t, Words delta, Words theta) noexcept;

/// Forney's formula: `values` becomes values / odd in the bytes where even + odd = 0, and 0 in the
/// others of the first `count` bytes.
QCMDPC_DECLARE void compute_error_values(std::size_t count, ConstWords even, ConstWords odd,
                                         Words values) noexcept;

// Variable-time decoding, in the layout of vartime/folding.hpp (vartime/).

/// Writes the unrolled form of `folded`, which has an extra chunk at its end.
QCMDPC_DECLARE void unroll_vartime(std::size_t r, ConstWords folded, Words unrolled) noexcept;

/// Adds to `sum` the window of `unrolled` at each of the byte `offsets`. Returns the weight of
/// `sum` within `valid`.
QCMDPC_DECLARE [[nodiscard]] std::uint32_t add_windows_vartime(ConstWords unrolled,
                                                               ConstList offsets, ConstWords valid,
                                                               Words sum) noexcept;

/// Sets in results[i] the bits whose counter is at least thresholds[i], for one or two thresholds.
/// With `Fakes`, terms that have `fake_term` set are read but not added.
template <bool Fakes>
QCMDPC_EXPORT void compare_counters_vartime(const WindowCounters& counters, ConstList thresholds,
                                            const std::array<Words, 2>& results) noexcept;

/// The maximum of `lower_bound` and the counters.
template <bool Fakes>
QCMDPC_EXPORT [[nodiscard]] std::uint32_t find_max_counter_vartime(
    const WindowCounters& counters, std::uint32_t lower_bound) noexcept;

/// Writes the indices of the set bits of `bits`, from word `next_word`, in ascending order, and
/// returns their number. Stops before a word if fewer than 64 entries of `indices` are free, and
/// sets `next_word` to the first word that is not done.
QCMDPC_DECLARE [[nodiscard]] std::size_t list_set_bits_vartime(ConstWords bits,
                                                               std::size_t& next_word,
                                                               List indices) noexcept;

}  // namespace QCMDPC_CONTRACT_ABI
}  // namespace qcmdpc::simd

#if !defined(QCMDPC_PRECOMPILED) || defined(QCMDPC_BUILDING_LIBRARY)
#include "qcmdpc/simd/ecc/definitions.hpp"
#include "qcmdpc/simd/gf2x/definitions.hpp"
#include "qcmdpc/simd/hash/definitions.hpp"
#include "qcmdpc/simd/sampling/definitions.hpp"
#include "qcmdpc/simd/sparse/definitions.hpp"
#include "qcmdpc/simd/vartime/definitions.hpp"
#endif
