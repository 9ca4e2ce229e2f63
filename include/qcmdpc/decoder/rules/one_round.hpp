#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <utility>
#include <vector>

#include "qcmdpc/decoder/recount.hpp"
#include "qcmdpc/decoder/thresholds/counter_model.hpp"

namespace qcmdpc {
inline namespace QCMDPC_ABI {
namespace rules {

/// The one-round decoder of BIKE's first submission (Guimaraes 2019, Alg. 7).
///
/// It flips once at the threshold T = ceil(line(S)). While the syndrome weight exceeds
/// `weight_limit`, it then revisits the positions whose first counter was T, T - 1, ..., T - delta,
/// and flips those with a majority. It revisits the estimate likewise, and finishes one position at
/// a time, from unsatisfied checks.
///
/// Unlike in the paper, every count uses the current syndrome, the checks are drawn from a fixed
/// sequence, and the loops end: after the set's `iterations`, and after 8 t draws.
class OneRoundVartime {
 public:
  /// Omitted values are derived from the code parameters.
  struct Thresholds {
    std::optional<Line> line = std::nullopt;
    std::uint32_t delta = 10;
    /// The paper's S: 12000 for r = 32749.
    std::optional<std::uint32_t> weight_limit = std::nullopt;
  };

  constexpr explicit OneRoundVartime(const Code& code) : OneRoundVartime(code, Thresholds{}) {}

  // The published values of S are all close to a third of d t.
  constexpr OneRoundVartime(const Code& code, const Thresholds& given)
      : code_(code),
        line_(RoundedLine::ceiling(given.line ? *given.line
                                              : CounterModel(code).tangent_at_mean_excess())),
        delta_(given.delta),
        weight_limit_(
            given.weight_limit.value_or(static_cast<std::uint32_t>(code.d * code.t / 3))) {}

  template <Engine E>
    requires requires(E engine) { engine.flip_in_check(0, 0); }
  void decode(E& engine) const {
    const auto levels = group_by_initial_counter(engine);
    typename E::Positions estimate = levels[0];
    engine.flip(estimate);
    const auto revisit = [&](typename E::Positions set) {
      engine.flip(keep_at_least(engine, set, code_.majority()));
      estimate ^= set;
    };
    for (std::size_t i = 0; i < code_.iterations && engine.syndrome_weight() > weight_limit_; ++i) {
      for (const auto& level : levels) revisit(level);
    }
    revisit(estimate);

    std::uint64_t state = 0;
    for (std::size_t i = 0; i < 8 * code_.t && engine.syndrome_weight() != 0; ++i) {
      state += 0x9E3779B97F4A7C15;  // Golden-ratio steps give an evenly distributed sequence.
      const auto check = static_cast<std::uint32_t>((state >> 32) * engine.syndrome_weight() >> 32);
      engine.flip_in_check(check, code_.majority());
    }
  }

 private:
  /// The paper's J_T, J_(T - 1), ...: the positions at or above T, then those at each lower count.
  template <class E>
  [[nodiscard]] std::vector<typename E::Positions> group_by_initial_counter(E& engine) const {
    const std::uint32_t high = std::max(line_(engine.syndrome_weight()), 1U);
    const std::size_t count = std::min(delta_, high - 1) + 1;
    std::vector<typename E::Positions> levels;
    for (std::uint32_t l = 0; l < count; l += 2) {
      for (auto& set : engine.at_least(high - l, high - l - 1)) levels.push_back(std::move(set));
    }
    levels.resize(count);
    for (std::size_t l = count; --l > 0;) levels[l] ^= levels[l - 1];
    return levels;
  }

  Code code_;
  RoundedLine line_;
  std::uint32_t delta_;
  std::uint32_t weight_limit_;
};

}  // namespace rules
}  // namespace QCMDPC_ABI
}  // namespace qcmdpc
