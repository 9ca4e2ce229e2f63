#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <numeric>
#include <span>
#include <utility>
#include <vector>

#include "qcmdpc/analysis/experiment.hpp"
#include "qcmdpc/analysis/trial_generator.hpp"

namespace qcmdpc {
inline namespace QCMDPC_ABI {
namespace analysis {

/// How many pairs of the exponents `h` are `distance` apart, mod r.
[[nodiscard]] inline std::size_t multiplicity(std::span<const std::uint32_t> h,
                                              std::size_t distance, std::size_t r) {
  std::size_t count = 0;
  for (const std::size_t a : h) {
    for (const std::size_t b : h) {
      count += a < b && (b - a == distance || a + r - b == distance) ? 1U : 0U;
    }
  }
  return count;
}

/// Draws the key and the error of any trial of an experiment.
class Cases {
  using PositionList = std::vector<std::uint32_t>;

 public:
  /// Draws trial 0. Throws `Error` if the experiment is invalid.
  explicit Cases(const Experiment& experiment)
      : experiment_(checked(experiment)),
        r_(static_cast<std::uint32_t>(experiment.code.r)),
        used_bits_(numbers::divide_up(experiment.code.n0 * r_, 64)),
        rng_(experiment.seed, ~std::uint64_t{0}) {
    draw_key();
    draw(0);
  }

  void draw(std::uint64_t index) {
    rng_ = TrialGenerator(experiment_.seed, index);
    if (!experiment_.fixed_key) draw_key();
    draw_error();
  }

  /// The d exponents of h_0, then those of h_1, and so on.
  [[nodiscard]] std::span<const std::uint32_t> key() const { return key_; }
  [[nodiscard]] std::span<const std::uint32_t> block(std::size_t b) const {
    return key().subspan(b * experiment_.code.d, experiment_.code.d);
  }

  /// t positions. Bit i of block b is position b r + i.
  [[nodiscard]] std::span<const std::uint32_t> error() const { return error_; }

 private:
  /// Appends random numbers below `bound` until `list` has `size` entries. They differ from each
  /// other, from the entries at index `first` and later, and from those of `excluded`.
  void append_distinct(PositionList& list, std::size_t first, std::size_t size, std::size_t bound,
                       const PositionList& excluded = {}) {
    std::uint64_t* const used_bits = used_bits_.data();
    const auto try_mark = [&](std::uint32_t x) {
      const std::uint64_t bit = std::uint64_t{1} << x % 64;
      return (std::exchange(used_bits[x / 64], used_bits[x / 64] | bit) & bit) == 0;
    };
    for (const std::uint32_t x : excluded) try_mark(x);
    for (const std::uint32_t x : std::span(list).subspan(first)) try_mark(x);
    std::size_t next_index = list.size();
    list.resize(size);
    TrialGenerator rng = rng_;  // A copy stays in registers.
    while (next_index < size) {
      const std::uint32_t x = rng.next_below(bound);
      if (try_mark(x)) list[next_index++] = x;
    }
    rng_ = rng;
    for (const std::uint32_t x : excluded) used_bits[x / 64] = 0;
    for (const std::uint32_t x : std::span(list).subspan(first)) used_bits[x / 64] = 0;
  }

  PositionList draw_distinct(std::size_t count, std::size_t bound) {
    PositionList list;
    append_distinct(list, 0, count, bound);
    return list;
  }

  /// Appends `count` entries to `list`: `shared_count` random entries of `pattern`, and then
  /// numbers below `bound` that are not in `pattern`.
  void append_overlapping(PositionList& list, const PositionList& pattern, std::size_t shared_count,
                          std::size_t count, std::size_t bound) {
    const std::size_t first = list.size();
    for (const std::uint32_t i : draw_distinct(shared_count, pattern.size())) {
      list.push_back(pattern[i]);
    }
    append_distinct(list, first, first + count, bound, pattern);
  }

  /// Appends x^shift h_b, placed in block `target_block`.
  void append_rotation(PositionList& list, std::size_t b, std::uint32_t shift,
                       std::uint32_t target_block) const {
    for (const std::uint32_t p : block(b)) list.push_back(target_block * r_ + (p + shift) % r_);
  }

  /// Splits `total` at random into `parts` positive parts, and returns their prefix sums. The last
  /// is `total`.
  PositionList draw_partition(std::size_t total, std::size_t parts) {
    PositionList list = draw_distinct(parts - 1, total - 1);
    for (std::uint32_t& cut : list) ++cut;
    std::sort(list.begin(), list.end());
    list.push_back(static_cast<std::uint32_t>(total));
    return list;
  }

  /// Weak keys of types I and II are runs of consecutive exponents, under a random affine map
  /// i -> step i + start.
  void append_runs() {
    const std::size_t d = experiment_.code.d;
    const std::size_t f = experiment_.weakness;
    std::uint64_t step = 0;
    while (std::gcd(step, std::uint64_t{r_}) != 1) step = rng_.next_below(r_);
    const std::uint64_t start = rng_.next_below(r_);
    const auto append = [&](std::uint64_t i) {
      key_.push_back(static_cast<std::uint32_t>((step * i + start) % r_));
    };
    if (experiment_.keys == Keys::type1) {
      for (std::size_t i = 0; i < f; ++i) append(i);
      return;
    }
    // d - f runs, each followed by a gap, hold exactly f pairs of consecutive exponents.
    const PositionList ones = draw_partition(d, d - f);
    const PositionList zeros = draw_partition(r_ - d, d - f);
    for (std::size_t run = 0, i = 0; run < ones.size(); ++run) {
      for (; i < ones[run]; ++i) append(i + (run == 0 ? 0 : zeros[run - 1]));
    }
  }

  void draw_key() {
    const Code& code = experiment_.code;
    const Keys kind = experiment_.keys;
    const std::size_t first_candidate = kind == Keys::type3 ? 1 : 0;
    const std::size_t weak_block =
        kind == Keys::random ? code.n0
                             : first_candidate + rng_.next_below(code.n0 - first_candidate);
    key_.clear();
    for (std::size_t b = 0; b < code.n0; ++b) {
      if (b == weak_block && kind == Keys::type3) {
        const std::uint32_t other = rng_.next_below(b);
        PositionList rotated;
        append_rotation(rotated, other, rng_.next_below(r_), 0);
        append_overlapping(key_, rotated, experiment_.weakness, code.d, r_);
      } else if (b == weak_block) {
        append_runs();
      }
      append_distinct(key_, b * code.d, (b + 1) * code.d, r_);
    }
  }

  /// Draws a codeword or near-codeword, as `experiment_.errors` selects. Where two near-codewords
  /// overlap, their common positions cancel.
  PositionList draw_pattern() {
    const std::size_t n0 = experiment_.code.n0;
    PositionList word;
    if (experiment_.errors == Errors::codeword) {
      const PositionList blocks = draw_distinct(2, n0);
      const std::uint32_t shift = rng_.next_below(r_);
      append_rotation(word, blocks[0], shift, blocks[1]);
      append_rotation(word, blocks[1], shift, blocks[0]);
      return word;
    }
    for (int terms = experiment_.errors == Errors::near_codeword ? 1 : 2; terms > 0; --terms) {
      const std::uint32_t b = rng_.next_below(n0);
      append_rotation(word, b, rng_.next_below(r_), b);
    }
    std::sort(word.begin(), word.end());
    for (auto duplicate = word.begin();
         (duplicate = std::adjacent_find(duplicate, word.end())) != word.end();) {
      duplicate = word.erase(duplicate, duplicate + 2);
    }
    return word;
  }

  /// t / 2 disjoint pairs in block 0, and one more position if t is odd.
  void draw_pairs() {
    const auto is_used = [&](std::uint32_t x) { return (used_bits_[x / 64] >> x % 64 & 1) != 0; };
    while (error_.size() + 1 < experiment_.code.t) {
      const std::uint32_t a = rng_.next_below(r_);
      const auto b = static_cast<std::uint32_t>((a + experiment_.distance) % r_);
      if (is_used(a) || is_used(b)) continue;
      for (const std::uint32_t x : {a, b}) {
        used_bits_[x / 64] |= std::uint64_t{1} << x % 64;
        error_.push_back(x);
      }
    }
    append_distinct(error_, 0, experiment_.code.t, r_);  // This also clears `used_bits_`.
  }

  void draw_error() {
    const Code& code = experiment_.code;
    error_.clear();
    if (experiment_.errors == Errors::random) {
      append_distinct(error_, 0, code.t, code.n0 * r_);
    } else if (experiment_.errors == Errors::pairs) {
      draw_pairs();
    } else {
      PositionList word;
      while (word.size() < experiment_.overlap) word = draw_pattern();
      append_overlapping(error_, word, experiment_.overlap, code.t, code.n0 * r_);
    }
  }

  Experiment experiment_;
  std::uint32_t r_;
  /// A bit set of positions. `append_distinct` leaves it all zeros.
  std::vector<std::uint64_t> used_bits_;
  TrialGenerator rng_;
  PositionList key_;
  PositionList error_;
};

}  // namespace analysis
}  // namespace QCMDPC_ABI
}  // namespace qcmdpc
