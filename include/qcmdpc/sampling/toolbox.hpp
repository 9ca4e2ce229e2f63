#pragma once

// The samplers of Drucker and Gueron (2017), section 3.3. Their Alg. 4 is `Support::to_poly`.

#include <algorithm>
#include <bit>
#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "qcmdpc/ring/support.hpp"
#include "qcmdpc/symmetric/aes_ctr_prf.hpp"

namespace qcmdpc {
inline namespace QCMDPC_ABI {

/// A uniform polynomial from the next bytes of `prf`, in constant time. Source: Alg. 1.
template <RingParameters P>
[[nodiscard]] Poly<P> sample_dense(AesCtrPrf& prf) {
  return Poly<P>::from_bytes_truncated(prf.next<Poly<P>::byte_size>());
}

/// A uniform polynomial of odd weight. Source: Alg. 2, without its branch on the weight.
template <RingParameters P>
[[nodiscard]] Poly<P> sample_odd_weight(AesCtrPrf& prf) {
  Poly<P> a = sample_dense<P>(prf);
  a.words()[0] ^= ~a.weight() & 1;
  return a;
}

/// The least number of draws, of ceil(log2 `range`) bits each, that hold `weight` distinct values
/// below `range` except with probability 2^-128.
///
/// Throws `Error` unless `weight` is between 1 and `range`, and below 8192, and `range` is at most
/// 2^31.
[[nodiscard]] inline std::size_t rejection_draws(std::size_t range, std::size_t weight) {
  if (weight == 0 || weight > std::min<std::size_t>(range, 8191) ||
      range > (std::size_t{1} << 31)) {
    detail::throw_error({"qcmdpc", "rejection sampler"}, "weight = ", weight,
                        " and range = ", range,
                        ", but the weight must be between 1 and the range, and below 8192; the "
                        "range must be at most 2^31");
  }
  const double draw_probability = 1 / static_cast<double>(std::bit_ceil(range));
  std::vector<double> probabilities(weight);  // The probability of having k values so far.
  probabilities[0] = 1;
  for (std::size_t draws = 1;; ++draws) {
    double failure_probability = 0, inflow = 0;
    for (std::size_t k = 0; k < weight; ++k) {
      const double outflow = probabilities[k] * static_cast<double>(range - k) * draw_probability;
      probabilities[k] = probabilities[k] - outflow + inflow;
      inflow = outflow;
      failure_probability += probabilities[k];
    }
    if (failure_probability <= 0x1p-128) return draws;
  }
}

namespace detail {

/// The first `Weight` distinct draws below `Range`, so far.
template <std::size_t Range, std::size_t Weight>
  requires(Weight <= Range && Weight < 8192 && Range <= (std::size_t{1} << 31))
class DistinctDraws {
 public:
  DistinctDraws() { std::fill(list_.begin(), list_.end(), std::uint32_t{Range}); }

  /// Takes `count` draws of four bytes. Alg. 3 should mask them, as its text says.
  void draw(AesCtrPrf& prf, std::size_t count) {
    Buffer<std::uint32_t, 256> buffer(uninitialized);
    while (count > 0) {
      const auto draws = buffer.span().first(std::min(count, buffer.size()));
      prf.fill({reinterpret_cast<std::uint8_t*>(draws.data()), draws.size_bytes()});
      for (std::uint32_t& value : draws) value &= std::bit_ceil(std::uint32_t{Range}) - 1;
      found_ = simd::append_distinct(draws, Range, Weight, list_.span(), found_);
      count -= draws.size();
    }
  }

  /// `Weight` minus the number of accepted draws. The result is secret.
  [[nodiscard]] std::uint32_t get_missing_count() const { return std::uint32_t{Weight} - found_; }

  [[nodiscard]] Support<Weight> get_support() const {
    Support<Weight> result;
    std::copy_n(list_.begin(), Weight, result.positions().begin());
    return result;
  }

 private:
  Buffer<std::uint32_t, simd::get_padded_length(Weight)> list_;
  std::uint32_t found_ = 0;
};

}  // namespace detail

/// `Weight` distinct positions below `Range`, without bias, by rejection. Source: Alg. 3.
///
/// The time reveals how many draws were rejected, but no position. That is harmless for a fresh
/// seed, and a leak for one that a receiver derives from a secret.
template <std::size_t Range, std::size_t Weight>
[[nodiscard]] Support<Weight> sample_fixed_weight_vartime(AesCtrPrf& prf) {
  detail::DistinctDraws<Range, Weight> draws;
  while (const std::uint32_t missing = draws.get_missing_count()) draws.draw(prf, missing);
  return draws.get_support();
}

/// The same positions in constant time, from exactly `rejection_draws(Range, Weight)` draws.
///
/// Throws `Error` if those are too few, which has probability 2^-128.
template <std::size_t Range, std::size_t Weight>
[[nodiscard]] Support<Weight> sample_fixed_weight(AesCtrPrf& prf) {
  static const std::size_t draw_count = rejection_draws(Range, Weight);
  detail::DistinctDraws<Range, Weight> draws;
  draws.draw(prf, draw_count);
  // Public: the answer is the same for all but a 2^-128 share of the seeds.
  if (!ct::Mask::is_zero(draws.get_missing_count()).declassify()) {
    detail::throw_error({"qcmdpc", "rejection sampler"}, draw_count, " draws gave fewer than ",
                        Weight, " distinct positions; use another seed");
  }
  return draws.get_support();
}

}  // namespace QCMDPC_ABI
}  // namespace qcmdpc
