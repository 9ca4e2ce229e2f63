#pragma once

#include <cstdint>

#include "qcmdpc/decoder/rule.hpp"

namespace qcmdpc {
inline namespace QCMDPC_ABI {

/// `set &= engine.at_least(threshold)`, for which an engine may count only the members of `set`.
template <Engine E>
typename E::Positions& keep_at_least(E& engine, typename E::Positions& set,
                                     std::uint32_t threshold) {
  if constexpr (requires { engine.keep_at_least(set, threshold); }) {
    engine.keep_at_least(set, threshold);
  } else {
    set &= engine.at_least(threshold);
  }
  return set;
}

}  // namespace QCMDPC_ABI
}  // namespace qcmdpc
