#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <span>
#include <type_traits>
#include <utility>

#include "qcmdpc/decoder/engines/bit_sliced_key.hpp"
#include "qcmdpc/decoder/rule.hpp"
#include "qcmdpc/ring/absolute_rotations.hpp"

namespace qcmdpc {
inline namespace QCMDPC_ABI {

/// The engine of the KEMs: bit-sliced counters, with no branch or address that depends on a secret.
///
/// All its polynomials are striped for one SIMD target (simd/sparse/striped-inl.hpp). The syndrome
/// is recomputed only when something reads it, so a decoder's last flip costs no product.
template <CodeParameters P, SparseProduct Product,
          class ScratchBuffer = Scratch<simd::Word, BitSlicedKey<P, Product>::scratch_words>>
class BitSlicedEngine {
  static constexpr std::size_t n0 = blocks_of<P>;

 public:
  using Key = BitSlicedKey<P, Product>;

  /// A secret set of positions, for the engine that made it.
  class Positions {
   public:
    /// The empty set.
    Positions() = default;

    Positions& operator&=(const Positions& other) {
      detail::call_and_zeroize_stack([&] {
        for (std::size_t i = 0; i < n0; ++i)
          simd::intersect(bits_[i].words(), other.bits_[i].words());
      });
      return *this;
    }

    Positions& operator^=(const Positions& other) {
      for (std::size_t i = 0; i < n0; ++i) bits_[i] += other.bits_[i];
      return *this;
    }

   private:
    friend BitSlicedEngine;

    explicit Positions(Uninitialized /*unused*/)
        : bits_(detail::make_array<n0>(
              [](std::size_t /*block*/) { return Poly<P>(uninitialized); })) {}

    Blocks<P> bits_;
  };

  /// Starts from the estimate 0.
  BitSlicedEngine(const Key& key, const Poly<P>& syndrome)
      : key_(key.prepare_for(layout_.target)), received_(uninitialized), syndrome_(uninitialized) {
    simd::stripe(layout_, syndrome.words(), received_.words());
    syndrome_ = received_;
  }

  [[nodiscard]] std::uint32_t syndrome_weight() { return get_syndrome().weight(); }

  [[nodiscard]] Positions at_least(std::uint32_t threshold) {
    Positions set(uninitialized);
    compare<1>({threshold}, std::span<Positions, 1>(&set, 1));
    return set;
  }

  [[nodiscard]] std::array<Positions, 2> at_least(std::uint32_t first, std::uint32_t second) {
    std::array<Positions, 2> sets;
    compare<2>({first, second}, sets);
    return sets;
  }

  /// Costs as much as `at_least`.
  [[nodiscard]] std::uint32_t largest_counter() {
    const Poly<P>& s = get_syndrome();
    std::uint32_t largest = 0;
    detail::call_and_zeroize_stack([&] {
      for (std::size_t block = 0; block < n0; ++block) {
        largest = ct::max(largest, simd::find_max_counter(layout_, key_.get_counter_schedule(block),
                                                          s.words(), scratch_.span()));
      }
    });
    return largest;
  }

  /// How many counters reach each of the thresholds, from one count.
  template <std::size_t N>
  [[nodiscard]] Buffer<std::uint32_t, N> count_at_thresholds(
      const std::array<std::uint32_t, N>& thresholds) {
    constexpr std::size_t words = simd::get_word_count(Poly<P>::r);
    Buffer<simd::Word, N * words> sets(uninitialized);
    const auto comparisons = detail::make_array<N>([&](std::size_t i) {
      return simd::Comparison{thresholds[i], sets.span().subspan(i * words, words)};
    });
    Buffer<std::uint32_t, N> sizes;
    const Poly<P>& s = get_syndrome();
    detail::call_and_zeroize_stack([&] {
      for (std::size_t block = 0; block < n0; ++block) {
        simd::compare_counters(layout_, key_.get_counter_schedule(block), s.words(), comparisons,
                               scratch_.span());
        for (std::size_t i = 0; i < N; ++i) sizes[i] += simd::compute_weight(comparisons[i].result);
      }
    });
    return sizes;
  }

  void flip(const Positions& set) {
    error_ ^= set;
    stale_ = true;
  }

  /// The estimate of the error.
  [[nodiscard]] Blocks<P> error() const {
    Blocks<P> plain = error_.bits_;
    detail::call_and_zeroize_stack([&] {
      for (Poly<P>& block : plain) simd::unstripe(layout_, block.words(), block.words());
    });
    return plain;
  }

 private:
  const Poly<P>& get_syndrome() {
    if (std::exchange(stale_, false)) {
      syndrome_ = received_;
      detail::call_and_zeroize_stack(
          [&] { key_.add_syndrome(layout_, error_.bits_, syndrome_, scratch_.span()); });
    }
    return syndrome_;
  }

  /// Counter j of a block is the sum of s[j + p] over the positions p of the block.
  template <std::size_t N>
  void compare(std::array<std::uint32_t, N> thresholds, std::span<Positions, N> sets) {
    const Poly<P>& s = get_syndrome();
    detail::call_and_zeroize_stack([&] {
      for (std::size_t block = 0; block < n0; ++block) {
        const auto comparisons = detail::make_array<N>([&](std::size_t i) {
          return simd::Comparison{thresholds[i], sets[i].bits_[block].words()};
        });
        simd::compare_counters(layout_, key_.get_counter_schedule(block), s.words(), comparisons,
                               scratch_.span());
      }
    });
  }

  ScratchBuffer scratch_{uninitialized};
  Positions error_;
  simd::StripedLayout layout_ = simd::get_striped_layout();
  Key key_;
  Poly<P> received_;  ///< The syndrome of the estimate 0.
  Poly<P> syndrome_;
  bool stale_ = false;
};

namespace detail {

template <class P>
struct DefaultProduct : std::type_identity<Rotations<P>> {};
template <AllowsAdaptiveRotations P>
struct DefaultProduct<P> : std::type_identity<AdaptiveRotations<P>> {};

}  // namespace detail

/// The engine of Guimaraes (2019), which rotates by gaps for both the counters and the syndrome.
template <CodeParameters P>
using GapRotationEngine = BitSlicedEngine<P, Rotations<P>>;

/// The default engine, which uses the faster methods on each target. For a set that declares
/// `m_max` or `hw_pa`, it is `GapRotationEngine`.
template <CodeParameters P>
using ConstantTimeEngine = BitSlicedEngine<P, typename detail::DefaultProduct<P>::type>;

/// The engine of the original QcBits, which rotates by the positions themselves.
template <CodeParameters P>
using AbsoluteRotationEngine = BitSlicedEngine<P, AbsoluteRotations<P>>;

}  // namespace QCMDPC_ABI
}  // namespace qcmdpc
