#pragma once

#include "qcmdpc/core/abi.hpp"

namespace qcmdpc {
inline namespace QCMDPC_ABI {
namespace detail {

/// Whether this unit's `std::vector` has the layout that Botan was compiled with.
template <class = void>
inline constexpr bool vectors_match_botan =
#ifdef _GLIBCXX_DEBUG
    false;
#else
    true;
#endif

/// Called by each template whose use passes a `std::vector` to or from Botan.
template <class User>
constexpr bool check_botan_vector_abi() {
  static_assert(vectors_match_botan<User>,
                "qcmdpc: _GLIBCXX_DEBUG changes the layout of std::vector, which Botan's cipher "
                "modes and RSA exchange with this unit; define _GLIBCXX_ASSERTIONS instead");
  return true;
}

}  // namespace detail
}  // namespace QCMDPC_ABI
}  // namespace qcmdpc
