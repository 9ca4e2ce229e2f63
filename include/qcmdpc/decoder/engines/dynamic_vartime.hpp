#pragma once

#include <algorithm>
#include <array>
#include <bit>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <span>
#include <utility>

#include "qcmdpc/decoder/engines/vartime_key.hpp"
#include "qcmdpc/simd/kernels.hpp"

namespace qcmdpc {
inline namespace QCMDPC_ABI {

/// The engine of simulations: run-time sizes, and addresses and branches that depend on the data.
///
/// A rule gets the same result from it as from `ConstantTimeEngine`. It keeps the syndrome folded
/// (simd/vartime/folding.hpp), so a term of a count, or a flip, costs one load for each vector. Bit
/// i of block b is position b r + i.
template <bool Fakes = false>
class DynamicVartimeEngine {
  using Word = simd::Word;
  using Words = detail::ZeroizingVector<Word>;

 public:
  using Key = VartimeKey<Fakes>;
  using List = detail::ZeroizingVector<std::uint32_t>;

  /// A set of positions, for the engine that made it.
  class Positions {
   public:
    Positions& operator&=(const Positions& other) {
      if (other.bits_.empty()) bits_.clear();
      if (!bits_.empty()) simd::intersect(bits_, other.bits_);
      return *this;
    }

    Positions& operator^=(const Positions& other) {
      if (other.bits_.empty()) return *this;
      bits_.resize(other.bits_.size());
      simd::add(bits_, other.bits_);
      return *this;
    }

   private:
    friend DynamicVartimeEngine;

    Words bits_;  ///< The folded blocks, or nothing for the empty set.
  };

  /// Starts from the syndrome 0. `key` must outlive the engine; call `receive` after changing it.
  explicit DynamicVartimeEngine(const Key& key)
      : key_(&key),
        shape_(key.shape()),
        valid_(shape_.get_words_per_block()),
        syndrome_(shape_.get_words_per_block() + simd::chunk_words),
        unrolled_((shape_.unrolled + shape_.width) / sizeof(Word)) {
    for (std::size_t j = 0; j < shape_.row; ++j) {
      const std::size_t rows =
          j + 7 * shape_.row < shape_.r ? 8 : (shape_.r - 1 - j) / shape_.row + 1;
      view_bytes(valid_)[j] = static_cast<std::uint8_t>((1U << rows) - 1);
    }
    start();
  }

  /// Starts again from the syndrome of `error`. The engine does not keep the error.
  void receive(std::span<const std::uint32_t> error) {
    start();
    for (const std::uint32_t position : error) {
      const auto [block, i] = split_position(position);
      pending_.push_back(key_->column(block, i));
    }
    add_columns();
  }

  /// Starts again from a syndrome in the encoding of `Poly`.
  void receive_syndrome(std::span<const std::uint8_t> syndrome) {
    if (syndrome.size() != shape_.row)
      detail::throw_error({"qcmdpc", "syndrome"}, syndrome.size(), " bytes, expected ", shape_.row,
                          " for r = ", shape_.r);
    start();
    for (std::size_t k = 0; k < 8; ++k) {
      std::size_t i = k * shape_.row % shape_.r;
      for (Word& word : std::span(syndrome_).first(shape_.get_words_per_block())) {
        Word eight_bits = 0;
        if (i + 16 <= shape_.r) {
          std::memcpy(&eight_bits, &syndrome[i / 8], 2);
          eight_bits = eight_bits >> (i % 8) & 0xFF;
          i += 8;
        } else {
          for (int j = 0; j < 8; ++j, i = (i + 1) % shape_.r) {
            eight_bits |= (Word{syndrome[i / 8]} >> (i % 8) & 1) << j;
          }
        }
        // Bit j moves to byte j. Bit 7 is moved separately, since in the product its copies
        // would overlap those of bit 0.
        word |= (((eight_bits & 0x7F) * 0x0002040810204081 & 0x0101010101010101) |
                 eight_bits >> 7 << 56)
                << k;
      }
    }
    add_columns();
  }

  [[nodiscard]] std::uint32_t syndrome_weight() const { return weight_; }

  [[nodiscard]] Positions at_least(std::uint32_t threshold) {
    return std::move(select(std::array{threshold})[0]);
  }

  [[nodiscard]] std::array<Positions, 2> at_least(std::uint32_t first, std::uint32_t second) {
    return select(std::array{first, second});
  }

  [[nodiscard]] std::uint32_t largest_counter() {
    std::uint32_t largest = 0;
    if (weight_ == 0) return largest;
    detail::call_and_zeroize_stack([&] {
      for (std::size_t block = 0; block < code().n0; ++block) {
        largest = simd::find_max_counter_vartime<Fakes>(get_counters(block), largest);
      }
    });
    return largest;
  }

  void flip(const Positions& set) {
    begin_step();
    if (set.bits_.empty()) return;
    detail::call_and_zeroize_stack([&] {
      for_each_position(set,
                        [&](auto block, auto i) { pending_.push_back(key_->column(block, i)); });
      if (pending_.empty()) return;
      simd::add(estimate_.bits_, set.bits_);
      add_columns();
    });
  }

  // Operations that only a variable-time engine supports.

  /// See decoder/recount.hpp.
  void keep_at_least(Positions& set, std::uint32_t threshold)
    requires(!Fakes)
  {
    if (set.bits_.empty()) return;
    std::uint32_t size = 0;
    detail::call_and_zeroize_stack([&] {
      size = simd::compute_weight(set.bits_);
      if (size > get_max_individual_count()) return;
      for (std::size_t block = 0; block < code().n0; ++block) {
        const auto bits = std::span(set.bits_).subspan(block * shape_.get_words_per_block(),
                                                       shape_.get_words_per_block());
        for_each_bit(bits,
                     [&](std::size_t bit) { pending_.push_back(static_cast<std::uint32_t>(bit)); });
        while (pending_.size() % 4 != 0) pending_.push_back(pending_.back());
        for (std::size_t j = 0; j < pending_.size(); j += 4) {
          const std::span<const std::uint32_t, 4> bit_group(&pending_[j], 4);
          const auto counters =
              simd::compute_counters_vartime(get_unrolled().data(), get_terms(block), bit_group);
          for (std::size_t k = 0; k < 4; ++k) {
            bits[bit_group[k] / 64] &= ~(Word{counters[k] < threshold} << bit_group[k] % 64);
          }
        }
        pending_.clear();
      }
    });
    if (size > get_max_individual_count()) set &= at_least(threshold);
  }

  /// See `SerialEngine`. It counts one chunk at a time, and again after a flip.
  void sweep(std::uint32_t threshold) {
    begin_step();
    Buffer<Word, simd::chunk_words> reached;
    detail::call_and_zeroize_stack([&] {
      for (std::size_t block = 0; block < code().n0; ++block) {
        for (std::size_t i = 0; i < shape_.r && (weight_ != 0 || threshold == 0);) {
          const std::size_t bit = shape_.to_bit_index(i);
          const std::size_t chunk_start = bit / simd::chunk_bits * simd::chunk_words;
          simd::WindowCounters counters = get_counters(block);
          counters.unrolled = counters.unrolled.subspan(chunk_start);
          counters.valid = counters.valid.subspan(chunk_start, simd::chunk_words);
          simd::compare_counters_vartime<Fakes>(counters, {&threshold, 1}, {reached.span()});
          const std::size_t first = bit % simd::chunk_bits;
          std::size_t found = simd::chunk_bits + bit % 8;
          for (std::size_t w = simd::chunk_words; w-- > first / 64;) {
            const Word row = Word{0x0101010101010101} << (w == first / 64 ? first % 64 : bit % 8);
            const auto lowest = static_cast<std::size_t>(std::countr_zero(reached[w] & row));
            if (lowest < 64) found = 64 * w + lowest;
          }
          i += std::min((found - first) / 8, shape_.row - bit / 8);
          if (found < simd::chunk_bits) flip_one(block, i++);
        }
      }
    });
  }

  [[nodiscard]] bool solved() const { return weight_ == 0 && estimate().size() == code().t; }

  void restart() {
    const std::size_t steps = steps_;
    flip(Positions(estimate_));
    steps_ = steps;
  }

  /// Takes unsatisfied check number `n`, which is below the syndrome weight, and flips the first of
  /// its positions whose counter is at least `threshold`, if there is one.
  void flip_in_check(std::uint32_t n, std::uint32_t threshold)
    requires(!Fakes)
  {
    if (n >= weight_) return;
    std::size_t w = 0;
    const auto checks = [&] { return syndrome_[w] & valid_[w]; };
    for (; std::cmp_less_equal(std::popcount(checks()), n); ++w) {
      n -= static_cast<std::uint32_t>(std::popcount(checks()));
    }
    Word rest = checks();
    for (; n > 0; --n) rest &= rest - 1;
    const std::size_t check =
        shape_.to_coefficient_index(64 * w + static_cast<std::size_t>(std::countr_zero(rest)));
    detail::call_and_zeroize_stack([&] {
      for (std::size_t block = 0; block < code().n0; ++block) {
        for (const std::size_t p : key_->exponents(block)) {
          const std::size_t i = p <= check ? check - p : check + shape_.r - p;
          const std::array bit{static_cast<std::uint32_t>(shape_.to_bit_index(i))};
          if (simd::compute_counters_vartime(get_unrolled().data(), get_terms(block),
                                             std::span(bit))[0] < threshold)
            continue;
          begin_step();
          return flip_one(block, i);
        }
      }
    });
  }

  /// Later counts leave out `skipped` neighbours in each block's list of exponents, from number
  /// `first` on, cyclically. At least one exponent stays.
  void skip_terms(std::size_t first, std::size_t skipped)
    requires(!Fakes)
  {
    const std::size_t d = code().d;
    skipped = std::min(skipped, d - 1);
    terms_.clear();
    for (std::size_t block = 0; block < code().n0; ++block) {
      const auto all = key_->exponents(block);
      for (std::size_t j = 0, k = (first + skipped) % d; j < d - skipped; ++j) {
        terms_.push_back(all[k]);
        k = k + 1 < d ? k + 1 : 0;
      }
      terms_.resize(numbers::round_up(terms_.size(), simd::terms_per_tree), key_->padding());
    }
  }

  // For the caller, after decoding.

  /// The positions of the estimate, in an unspecified order.
  [[nodiscard]] List estimate() const {
    List list;
    list.reserve(code().t);
    detail::call_and_zeroize_stack([&] {
      for_each_position(estimate_, [&](std::size_t block, std::size_t i) {
        list.push_back(static_cast<std::uint32_t>(block * shape_.r + i));
      });
    });
    return list;
  }

  /// Whether the estimate is exactly these positions, which are distinct.
  [[nodiscard]] bool estimate_is(std::span<const std::uint32_t> positions) const {
    return simd::compute_weight(estimate_.bits_) == positions.size() &&
           std::all_of(positions.begin(), positions.end(), [&](std::uint32_t position) {
             const auto [block, i] = split_position(position);
             return contains(estimate_, block, i);
           });
  }

  /// How many times the rule flipped or swept while the syndrome was not zero.
  [[nodiscard]] std::size_t steps() const { return steps_; }

  [[nodiscard]] const Code& code() const { return key_->code(); }

 private:
  static std::uint8_t* view_bytes(Words& words) {
    return reinterpret_cast<std::uint8_t*>(words.data());
  }

  void start() {
    estimate_.bits_.assign(code().n0 * shape_.get_words_per_block(), 0);
    wipe(std::span(syndrome_));
    terms_.assign(key_->terms().begin(), key_->terms().end());
    pending_.clear();
    steps_ = weight_ = 0;
    stale_ = true;
  }

  /// Counting this many positions individually costs about as much as counting all of them.
  [[nodiscard]] std::size_t get_max_individual_count() const { return code().n0 * shape_.r / 128; }

  void begin_step() { steps_ += weight_ != 0 ? 1 : 0; }

  [[nodiscard]] std::pair<std::size_t, std::size_t> split_position(std::uint32_t position) const {
    const auto r = static_cast<std::uint32_t>(shape_.r);
    if (position / r >= code().n0)
      detail::throw_error({"qcmdpc", "error"}, "position ", position,
                          " is not below n0 r = ", code().n0 * shape_.r);
    return {position / r, position % r};
  }

  [[nodiscard]] bool contains(const Positions& set, std::size_t block, std::size_t i) const {
    const std::size_t bit = 8 * block * shape_.width + shape_.to_bit_index(i);
    return (set.bits_[bit / 64] >> (bit % 64) & 1) != 0;
  }

  [[nodiscard]] std::span<const std::uint32_t> get_terms(std::size_t block) const {
    const std::size_t terms_per_block = terms_.size() / code().n0;
    return std::span(terms_).subspan(block * terms_per_block, terms_per_block);
  }

  void for_each_position(const Positions& set, auto visit) const {
    for (std::size_t block = 0; block < code().n0; ++block) {
      for_each_bit(std::span(set.bits_).subspan(block * shape_.get_words_per_block(),
                                                shape_.get_words_per_block()),
                   [&](std::size_t bit) { visit(block, shape_.to_coefficient_index(bit)); });
    }
  }

  /// Calls `visit` with the index of each set bit, in ascending order.
  static void for_each_bit(simd::ConstWords bits, auto visit) {
    Buffer<std::uint32_t, 256> indices(uninitialized);
    for (std::size_t next_word = 0; next_word < bits.size();) {
      const std::size_t count = simd::list_set_bits_vartime(bits, next_word, indices.span());
      for (const std::uint32_t index : indices.span().first(count)) visit(index);
    }
  }

  simd::ConstWords get_unrolled() {
    if (std::exchange(stale_, false)) simd::unroll_vartime(shape_.r, syndrome_, unrolled_);
    return unrolled_;
  }

  simd::WindowCounters get_counters(std::size_t block) {
    return {get_unrolled(), get_terms(block), valid_, code().d};
  }

  std::array<Positions, 2> select(std::span<const std::uint32_t> thresholds) {
    std::array<Positions, 2> sets;
    if (weight_ == 0 && thresholds.front() != 0 && thresholds.back() != 0) return sets;
    for (std::size_t k = 0; k < thresholds.size(); ++k)
      sets[k].bits_.resize(estimate_.bits_.size());
    detail::call_and_zeroize_stack([&] {
      for (std::size_t block = 0; block < code().n0; ++block) {
        const std::size_t first = block * shape_.get_words_per_block();
        simd::compare_counters_vartime<Fakes>(
            get_counters(block), thresholds,
            {std::span(sets[0].bits_).subspan(first),
             std::span(sets[thresholds.size() - 1].bits_).subspan(first)});
      }
    });
    return sets;
  }

  void flip_one(std::size_t block, std::size_t i) {
    const std::size_t bit = 8 * block * shape_.width + shape_.to_bit_index(i);
    estimate_.bits_[bit / 64] ^= Word{1} << (bit % 64);
    pending_.push_back(key_->column(block, i));
    add_columns();
  }

  void add_columns() {
    weight_ = simd::add_windows_vartime(key_->columns(), pending_, valid_, syndrome_);
    pending_.clear();
    stale_ = true;
  }

  const Key* key_;
  simd::Folding shape_;
  Words valid_;     ///< One bit of a folded polynomial for each coefficient.
  Words syndrome_;  ///< Folded.
  Words unrolled_;  ///< The syndrome, unless `stale_`, and then zeros.
  Positions estimate_;
  List terms_;
  List pending_;  ///< Columns to add, or bits to count. Empty between calls.
  std::size_t steps_ = 0;
  std::uint32_t weight_ = 0;
  bool stale_ = true;
};

}  // namespace QCMDPC_ABI
}  // namespace qcmdpc
