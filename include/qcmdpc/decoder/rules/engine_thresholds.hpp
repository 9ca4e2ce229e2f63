#pragma once

#include <cstdint>

#include "qcmdpc/decoder/rule.hpp"

namespace qcmdpc {
inline namespace QCMDPC_ABI {
namespace rules {

/// Plain parallel flipping, once at each of the thresholds that the engine provides.
struct EngineThresholds {
  constexpr explicit EngineThresholds(const Code& /*code*/) {}

  static void decode(Engine auto& engine) {
    for (const std::uint32_t threshold : engine.thresholds())
      engine.flip(engine.at_least(threshold));
  }
};

}  // namespace rules
}  // namespace QCMDPC_ABI
}  // namespace qcmdpc
