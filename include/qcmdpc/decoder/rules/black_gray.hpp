#pragma once

#include <cstddef>

#include "qcmdpc/decoder/rules/bgf.hpp"

namespace qcmdpc {
inline namespace QCMDPC_ABI {
namespace rules {

/// Black-Gray, the decoder of CAKE and of BIKE's second round: every iteration is like the first of
/// `Bgf`, with its three counts.
class BlackGray {
 public:
  using Thresholds = Bgf::Thresholds;

  constexpr explicit BlackGray(const Code& code) : BlackGray(code, Thresholds{}) {}

  constexpr BlackGray(const Code& code, const Thresholds& given)
      : base_rule_(code, given), iterations_(given.iterations.value_or(code.iterations)) {}

  void decode(Engine auto& engine) const {
    for (std::size_t i = 0; i < iterations_; ++i) base_rule_.black_gray_iteration(engine);
  }

  /// The number of iterations that `steps` calls of `flip` correspond to.
  [[nodiscard]] static constexpr std::size_t iterations_in(std::size_t steps) {
    return numbers::divide_up(steps, 3);
  }

 private:
  Bgf base_rule_;
  std::size_t iterations_;
};

}  // namespace rules
}  // namespace QCMDPC_ABI
}  // namespace qcmdpc
