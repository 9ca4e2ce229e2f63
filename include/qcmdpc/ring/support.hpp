#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <span>

#include "qcmdpc/ring/poly.hpp"

namespace qcmdpc {
inline namespace QCMDPC_ABI {

/// `Count` secret positions. The list is padded with zeros to whole vectors, and zeroizes itself.
template <std::size_t Count>
  requires(Count > 0)
class Support {
 public:
  [[nodiscard]] std::span<const std::uint32_t, Count> positions() const {
    return padded().template first<Count>();
  }
  [[nodiscard]] std::span<std::uint32_t, Count> positions() {
    return padded().template first<Count>();
  }
  [[nodiscard]] auto padded() const { return list_.span(); }
  [[nodiscard]] auto padded() { return list_.span(); }

  /// The same positions in ascending order, in constant time. They are distinct and below 2^31.
  [[nodiscard]] Support sorted() const {
    Support scratch;
    Support result;
    simd::sort_positions(padded(), Count, result.padded(), scratch.padded());
    return result;
  }

  /// The sorted exponents of a(1/x) mod x^r - 1, if these are the sorted exponents of a(x).
  [[nodiscard]] Support transposed(std::size_t r) const {
    Support negated;
    simd::negate_sorted_positions(r, positions(), negated.positions());
    return negated;
  }

  /// The block with index `block` of the vector whose ones are these positions, in constant time.
  template <RingParameters P>
  [[nodiscard]] Poly<P> to_poly(std::size_t block = 0) const {
    Poly<P> result;
    add_to(result, block);
    return result;
  }

  /// sum += to_poly(block), for distinct positions.
  template <RingParameters P>
  void add_to(Poly<P>& sum, std::size_t block = 0) const {
    constexpr std::size_t r = Poly<P>::r;
    const auto first = static_cast<std::uint32_t>(block * r);
    simd::flip_positions(r, positions(), first, sum.words());
  }

  template <RingParameters P>
  [[nodiscard]] Blocks<P> to_blocks() const {
    return detail::make_array<blocks_of<P>>([&](std::size_t block) { return to_poly<P>(block); });
  }

 private:
  Buffer<std::uint32_t, simd::get_padded_length(Count)> list_;
};

}  // namespace QCMDPC_ABI
}  // namespace qcmdpc
