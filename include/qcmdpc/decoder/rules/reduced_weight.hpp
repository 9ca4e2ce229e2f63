#pragma once

#include <cstddef>

#include "qcmdpc/decoder/rules/max_minus_delta.hpp"

namespace qcmdpc {
inline namespace QCMDPC_ABI {
namespace rules {

/// `MaxMinusDelta` with alpha terms omitted from every count: the Reduced Weight of Drucker and
/// Gueron (2017), section 3.6. It saves alpha / d of the counting, and has a higher DFR.
///
/// The paper rotates the key by a random amount, which would shift the counters. Here iteration i
/// skips the exponents from index i alpha on, so that decoding is deterministic.
class ReducedWeightVartime {
 public:
  struct Thresholds {
    MaxMinusDelta::Thresholds base_rule = {};
    std::size_t alpha = 5;
  };

  constexpr explicit ReducedWeightVartime(const Code& code)
      : ReducedWeightVartime(code, Thresholds{}) {}

  constexpr ReducedWeightVartime(const Code& code, const Thresholds& given)
      : base_rule_(code, given.base_rule), alpha_(given.alpha) {}

  template <Engine E>
    requires requires(E engine) { engine.skip_terms(0, 0); }
  void decode(E& engine) const {
    for (std::size_t i = 0; i < base_rule_.iterations() && engine.syndrome_weight() != 0; ++i) {
      engine.skip_terms(i * alpha_, alpha_);
      base_rule_.iterate(engine);
    }
  }

 private:
  MaxMinusDelta base_rule_;
  std::size_t alpha_;
};

}  // namespace rules
}  // namespace QCMDPC_ABI
}  // namespace qcmdpc
