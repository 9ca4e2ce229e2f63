#pragma once

#include <array>
#include <concepts>
#include <cstddef>
#include <cstdint>

#include "qcmdpc/decoder/decoder.hpp"
#include "qcmdpc/decoder/rules/engine_thresholds.hpp"

namespace qcmdpc {
inline namespace QCMDPC_ABI {

/// A code with `b1`, the threshold of the first iteration, and `tau`, the number of errors that the
/// second must be certain to clear.
template <class P>
concept LedaParameters =
    CodeParameters<P> && std::integral<decltype(P::tau)> && std::integral<decltype(P::b1)>;

/// The engine of LEDAcrypt's two-iteration decoder, whose second threshold belongs to the key.
///
/// Two columns of the parity-check matrix overlap in some rows. Let mu(z) be the largest sum of the
/// overlaps of one column with z others. Among tau errors, a correct position has a counter of at
/// most mu(tau), and a wrong one at least v - mu(tau - 1). The filter keeps the keys for which the
/// threshold mu(tau) + 1 separates the two.
template <class P>
class LedaEngine : public ConstantTimeEngine<P> {
  using Base = ConstantTimeEngine<P>;
  static constexpr std::uint32_t v = block_weight_of<P>;

  static_assert(P::iterations == 2 && P::tau >= 1 && P::tau < P::w && P::b1 >= 1 &&
                    P::b1 <= block_weight_of<P>,
                "qcmdpc: LEDAcrypt's decoder needs iterations = 2, tau from 1 to about v/7, and b1 "
                "at most v = w/n0; choose b1 a little above v/2, such as 39 for v = 71");

 public:
  /// Overlaps are counted up to this, in constant time. Unlike in the specification, a key that
  /// reaches it fails the filter; of any named set, fewer than one key in 10^9 does.
  static constexpr std::uint32_t overlap_limit = 16;

  class Key : public Base::Key {
   public:
    explicit Key(const SparseBlocks<P>& h) : Base::Key(h) {
      std::array<std::uint32_t, overlap_limit> levels{};
      for (std::uint32_t i = 0; i < overlap_limit; ++i) levels[i] = i + 1;
      std::uint32_t mu_before = 0;  // mu(tau - 1).
      std::uint32_t at_limit = 0;
      for (const SparsePoly<P>& column : h) {
        // With a column as the syndrome, the counters are its overlaps. A sum of the z largest
        // counts, at each level, the columns that reach it, up to z of them.
        const auto counts = Base(*this, column.to_dense()).count_at_thresholds(levels);
        std::uint32_t sum = 0, sum_before = 0;
        for (std::uint32_t i = 0; i < overlap_limit; ++i) {
          const std::uint32_t others = counts[i] - (levels[i] <= v ? 1 : 0);
          sum += ct::min(others, P::tau);
          sum_before += ct::min(others, P::tau - 1);
          if (levels[i] == overlap_limit) at_limit |= others;
        }
        bounds_[0] = ct::max(bounds_[0], sum);
        mu_before = ct::max(mu_before, sum_before);
      }
      bounds_[1] = ct::Mask::is_zero(at_limit).select(bounds_[0] + mu_before, v);
    }

    [[nodiscard]] ct::Mask acceptable() const { return ct::Mask::less(bounds_[1], v); }
    [[nodiscard]] std::uint32_t second_threshold() const { return bounds_[0] + 1; }

   private:
    Buffer<std::uint32_t, 2> bounds_;  ///< mu(tau), and mu(tau) + mu(tau - 1).
  };

  LedaEngine(const Key& key, const Poly<P>& syndrome) : Base(key, syndrome), key_(&key) {}

  [[nodiscard]] std::array<std::uint32_t, 2> thresholds() const {
    return {P::b1, key_->second_threshold()};
  }

 private:
  const Key* key_;
};

namespace detail {

/// Replaces an invalid parameter struct, so that its `static_assert` is the only error.
struct LedaFallbackParams : FallbackParams {
  static constexpr std::size_t iterations = 2, tau = 1, b1 = 8;
};

template <LedaParameters P>
using CheckedLeda = std::conditional_t<check_keys<P>(), P, LedaFallbackParams>;

}  // namespace detail

template <LedaParameters P>
using LedaDecoder = Decoder<detail::CheckedLeda<P>, rules::EngineThresholds, LedaEngine>;

}  // namespace QCMDPC_ABI
}  // namespace qcmdpc
