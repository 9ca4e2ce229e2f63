#pragma once

#include <algorithm>
#include <array>
#include <concepts>
#include <cstddef>
#include <memory>
#include <optional>

#include "qcmdpc/ring/adaptive_rotations.hpp"
#include "qcmdpc/ring/sparse_poly.hpp"

namespace qcmdpc {
inline namespace QCMDPC_ABI {

/// A secret parity-check matrix, prepared once for any number of decodings. It is on the heap,
/// and its copies share it: with four blocks it would take a quarter of an operation's stack.
///
/// `Product` computes both the counters and the products with the key.
template <CodeParameters P, SparseProduct Product>
class BitSlicedKey {
 public:
  static constexpr std::size_t scratch_words = Product::counting_words;

  /// Throws `Error` if `P::hw_pa` is too low for a block.
  explicit BitSlicedKey(const SparseBlocks<P>& h)
      : contents_(std::make_shared<const Contents>(h)) {}

  // There is no move constructor: a moved-from key keeps its contents.
  BitSlicedKey(const BitSlicedKey&) = default;
  BitSlicedKey& operator=(const BitSlicedKey&) = default;
  ~BitSlicedKey() = default;

  /// h_block a.
  [[nodiscard]] Poly<P> times(std::size_t block, const Poly<P>& a) const {
    return contents_->blocks[block].h * a;
  }

  /// This key, in a form on which the functions below work for `target`.
  [[nodiscard]] BitSlicedKey prepare_for(Target /*target*/) const { return *this; }

  /// The schedule of h_block(1/x), whose rotations of the syndrome sum to the counters.
  [[nodiscard]] auto get_counter_schedule(std::size_t block) const {
    return contents_->blocks[block].transposed.get_schedule();
  }

  /// Adds the syndrome of `error` to `sum`. Both are striped.
  void add_syndrome(simd::StripedLayout layout, const Blocks<P>& error, Poly<P>& sum,
                    simd::Words scratch) const {
    for (std::size_t i = 0; i < error.size(); ++i) {
      simd::add_rotations(layout, contents_->blocks[i].h.get_schedule(), error[i].words(),
                          sum.words(), scratch);
    }
  }

 private:
  struct Block {
    Product h, transposed;
  };

  struct Contents {
    explicit Contents(const SparseBlocks<P>& h)
        : blocks(detail::make_array<blocks_of<P>>([&](std::size_t i) {
            const auto sorted = h[i].support().sorted();
            return Block{Product(sorted), Product(sorted.transposed(Poly<P>::r))};
          })) {}

    std::array<Block, blocks_of<P>> blocks;
  };

  std::shared_ptr<const Contents> contents_;
};

/// The same, prepared for the faster methods on the current target. Its products are dense unless
/// that target `prefers_rotations`.
template <CodeParameters P>
  requires detail::AllowsAdaptiveRotations<P>
class BitSlicedKey<P, detail::AdaptiveRotations<P>> {
  using Product = detail::AdaptiveRotations<P>;
  using Sorted = Support<block_weight_of<P>>;
  static constexpr std::size_t r = Poly<P>::r;
  static constexpr std::size_t n0 = blocks_of<P>;
  static constexpr std::size_t word_count = simd::get_word_count(r);

 public:
  static constexpr std::size_t scratch_words = std::max(
      Product::counting_words,
      2 * word_count + std::max(simd::get_ring_scratch_words(r), simd::get_pair_scratch_words(r)));

  explicit BitSlicedKey(const SparseBlocks<P>& h)
      : contents_(std::make_shared<const Contents>(
            current_target(), [&](std::size_t i) { return h[i].support().sorted(); })) {}

  BitSlicedKey(const BitSlicedKey&) = default;
  BitSlicedKey& operator=(const BitSlicedKey&) = default;
  ~BitSlicedKey() = default;

  [[nodiscard]] Poly<P> times(std::size_t block, const Poly<P>& a) const {
    if (const auto& dense = contents_->blocks[block].dense) return *dense * a;
    const simd::StripedLayout layout = simd::get_striped_layout();
    const BitSlicedKey key = prepare_for(layout.target);
    const Block& prepared = key.contents_->blocks[block];
    return prepared.dense ? *prepared.dense * a
                          : detail::multiply_by_rotations(layout, *prepared.rotations, a);
  }

  /// Prepares a new key only if the target has changed since.
  [[nodiscard]] BitSlicedKey prepare_for(Target target) const {
    BitSlicedKey key = *this;
    if (target != contents_->target) {
      key.contents_ = std::make_shared<const Contents>(
          target, [&](std::size_t i) { return contents_->blocks[i].sorted; });
    }
    return key;
  }

  [[nodiscard]] auto get_counter_schedule(std::size_t block) const {
    return contents_->blocks[block].transposed.get_schedule();
  }

  void add_syndrome(simd::StripedLayout layout, const Blocks<P>& error, Poly<P>& sum,
                    simd::Words scratch) const {
    const auto& blocks = contents_->blocks;
    if (blocks[0].rotations) {
      for (std::size_t i = 0; i < error.size(); ++i) {
        simd::add_rotations(layout, blocks[i].rotations->get_schedule(), error[i].words(),
                            sum.words(), scratch);
      }
      return;
    }
    const simd::Words first = scratch.first(word_count);
    const simd::Words second = scratch.subspan(word_count, word_count);
    const simd::Words rest = scratch.subspan(2 * word_count);
    const auto add_plain = [&](simd::Words term) {
      simd::stripe(layout, term, term);
      simd::add(sum.words(), term);
    };
    for (std::size_t i = 0; i + 1 < n0; i += 2) {
      simd::unstripe(layout, error[i].words(), first);
      simd::unstripe(layout, error[i + 1].words(), second);
      simd::multiply_pair<simd::size_hint<r>>(r,
                                              {{{blocks[i].dense->words(), first, first},
                                                {blocks[i + 1].dense->words(), second, second}}},
                                              rest);
      simd::add(first, second);
      add_plain(first);
    }
    if constexpr (n0 % 2 != 0) {
      simd::unstripe(layout, error.back().words(), first);
      simd::multiply<simd::size_hint<r>>(r, blocks.back().dense->words(), first, first, rest);
      add_plain(first);
    }
  }

 private:
  /// Has either `dense` or `rotations`.
  struct Block {
    Block(const Sorted& exponents, Target target, bool uses_rotations)
        : sorted(exponents), transposed(exponents.transposed(r), target) {
      if (uses_rotations) {
        rotations.emplace(sorted, target);
      } else {
        sorted.add_to(dense.emplace());
      }
    }

    Sorted sorted;
    Product transposed;
    std::optional<Poly<P>> dense;
    std::optional<Product> rotations;
  };

  struct Contents {
    /// The capabilities are read once, since another thread may change them between two blocks.
    Contents(Target key_target, auto get_sorted,
             bool uses_rotations = simd::get_capabilities().prefers_rotations())
        : blocks(detail::make_array<blocks_of<P>>(
              [&](std::size_t i) { return Block(get_sorted(i), key_target, uses_rotations); })),
          target(key_target) {}

    std::array<Block, blocks_of<P>> blocks;
    Target target;
  };

  std::shared_ptr<const Contents> contents_;
};

}  // namespace QCMDPC_ABI
}  // namespace qcmdpc
