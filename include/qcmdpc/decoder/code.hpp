#pragma once

#include <cstddef>
#include <cstdint>

#include "qcmdpc/core/params.hpp"

namespace qcmdpc {
inline namespace QCMDPC_ABI {

/// The public parameters as run-time values. A flipping rule depends on nothing else.
struct Code {
  std::size_t r = 0;
  std::size_t n0 = 2;  ///< The number of blocks.
  std::size_t d = 0;   ///< The weight of one block of the key, and so the largest counter.
  std::size_t t = 0;
  std::size_t iterations = 0;

  /// The smallest counter that is more than half of d.
  [[nodiscard]] constexpr std::uint32_t majority() const {
    return static_cast<std::uint32_t>(d / 2 + 1);
  }
};

template <CodeParameters P>
inline constexpr Code code_of{P::r, blocks_of<P>, block_weight_of<P>, P::t, P::iterations};

}  // namespace QCMDPC_ABI
}  // namespace qcmdpc
