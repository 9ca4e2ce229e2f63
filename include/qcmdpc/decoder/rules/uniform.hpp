#pragma once

#include <cstddef>

#include "qcmdpc/decoder/rules/qcbits.hpp"

namespace qcmdpc {
inline namespace QCMDPC_ABI {
namespace rules {

/// The uniform decoder of Guimaraes (2019): `QcBits`, stopped as soon as the syndrome is zero.
///
/// Each iteration takes constant time, but the iteration count leaks through timing, and enough
/// such counts reveal the key.
class UniformVartime {
 public:
  using Thresholds = QcBits::Thresholds;

  constexpr explicit UniformVartime(const Code& code) : UniformVartime(code, Thresholds{}) {}

  constexpr UniformVartime(const Code& code, const Thresholds& given)
      : base_rule_(code, given), iterations_(code.iterations) {}

  void decode(Engine auto& engine) const {
    for (std::size_t i = 0; i < iterations_; ++i) {
      // Declassified: by choosing a `Vartime` rule, the caller accepts that the iteration count is
      // public.
      if (ct::Mask::is_zero(engine.syndrome_weight()).declassify()) return;
      base_rule_.iterate(engine, i);
    }
  }

 private:
  QcBits base_rule_;
  std::size_t iterations_;
};

}  // namespace rules
}  // namespace QCMDPC_ABI
}  // namespace qcmdpc
