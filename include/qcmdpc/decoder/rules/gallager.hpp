#pragma once

#include <cstddef>
#include <cstdint>
#include <span>

#include "qcmdpc/decoder/rule.hpp"
#include "qcmdpc/decoder/thresholds/gallager.hpp"

namespace qcmdpc {
inline namespace QCMDPC_ABI {
namespace rules {

/// Gallager's bit flipping (1963): each iteration flips all positions that reach its own fixed
/// threshold. It never looks at the weight of the syndrome.
class Gallager {
 public:
  struct Thresholds {
    std::span<const std::uint32_t> fixed = {};  ///< Derived if omitted. The last one repeats.
  };

  constexpr explicit Gallager(const Code& code) : Gallager(code, Thresholds{}) {}

  constexpr Gallager(const Code& code, const Thresholds& given)
      : thresholds_(code, given.fixed), iterations_(code.iterations) {}

  void decode(Engine auto& engine) const {
    for (std::size_t i = 0; i < iterations_; ++i) engine.flip(engine.at_least(thresholds_[i]));
  }

 private:
  GallagerThresholds thresholds_;
  std::size_t iterations_;
};

}  // namespace rules
}  // namespace QCMDPC_ABI
}  // namespace qcmdpc
