#pragma once

#include <cstddef>
#include <cstdint>
#include <span>

#include "qcmdpc/symmetric/sponges.hpp"

namespace qcmdpc {
inline namespace QCMDPC_ABI {
namespace detail {

inline void xor_into(std::span<std::uint8_t, 32> sum, std::span<const std::uint8_t, 32> addend) {
  for (std::size_t i = 0; i < sum.size(); ++i) sum[i] ^= addend[i];
}

/// Computes BIKE's L(e) and K(m, c0, c1) in parallel, for up to `N` encapsulations. An empty input
/// or output leaves its sponge unused.
///
/// K depends on L only through c1, its last 32 bytes of input. So sponge N + i absorbs m and c0
/// while sponge i absorbs e.
template <std::size_t N>
class BikeHashes {
 public:
  /// Writes L(e) to `l`, and starts K with `m` and `c0`.
  void compute_l_and_start_k(const Inputs<N>& e, const Outputs<N>& l, const Inputs<N>& m,
                             const Inputs<N>& c0) {
    sponges_.absorb(join_lists<Inputs<2 * N>>(Inputs<N>{}, m));
    sponges_.absorb(join_lists<Inputs<2 * N>>(e, c0));
    sponges_.finish(join_lists<Outputs<2 * N>>(l, Outputs<N>{}));
  }

  /// Writes K(m, c0, c1) to `k`.
  void finish_k(const Inputs<N>& c1, const Outputs<N>& k) {
    sponges_.absorb(join_lists<Inputs<2 * N>>(Inputs<N>{}, c1));
    sponges_.finish(join_lists<Outputs<2 * N>>(Outputs<N>{}, k));
  }

 private:
  template <class Joined, class List>
  static Joined join_lists(const List& for_l, const List& for_k) {
    Joined joined;
    for (std::size_t i = 0; i < N; ++i) {
      joined[i] = for_l[i];
      joined[N + i] = for_k[i];
    }
    return joined;
  }

  Sponges<2 * N> sponges_{sha3(384)};
};

}  // namespace detail
}  // namespace QCMDPC_ABI
}  // namespace qcmdpc
