#pragma once

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>

#include "qcmdpc/decoder/engines/dynamic_vartime.hpp"
#include "qcmdpc/ring/sparse_poly.hpp"

namespace qcmdpc {
inline namespace QCMDPC_ABI {

namespace detail {

/// `DynamicVartimeEngine` behind the interface that `Decoder` and the KEMs expect.
template <CodeParameters P, std::size_t FakeCount>
class FixedVartimeEngine : public DynamicVartimeEngine<FakeCount != 0> {
  using Base = DynamicVartimeEngine<FakeCount != 0>;
  static constexpr std::size_t n0 = blocks_of<P>;
  static constexpr std::size_t d = block_weight_of<P>;

 public:
  class Key : public Base::Key {
   public:
    explicit Key(const std::array<SparsePoly<P>, n0>& h)
        : Base::Key(code_of<P>, concatenate_exponents(h).span(), FakeCount),
          dense_(make_array<n0>([&](std::size_t block) { return h[block].to_dense(); })) {}

    /// Returns the product of `a` and the key block with index `block`.
    [[nodiscard]] Poly<P> times(std::size_t block, const Poly<P>& a) const {
      return dense_[block] * a;
    }

   private:
    static Buffer<std::uint32_t, n0 * d> concatenate_exponents(
        const std::array<SparsePoly<P>, n0>& h) {
      Buffer<std::uint32_t, n0 * d> exponents(uninitialized);
      for (std::size_t i = 0; i < n0; ++i) {
        std::copy_n(h[i].positions().data(), d, &exponents[i * d]);
      }
      return exponents;
    }

    Blocks<P> dense_;
  };

  /// Starts from the estimate 0. `key` must outlive the engine.
  FixedVartimeEngine(const Key& key, const Poly<P>& syndrome) : Base(key) {
    this->receive_syndrome(syndrome.bytes());
  }

  /// The estimate of the error.
  [[nodiscard]] Blocks<P> error() const {
    Blocks<P> blocks;
    for (const std::uint32_t position : this->estimate()) blocks[position / P::r].flip(position);
    return blocks;
  }
};

}  // namespace detail

/// The variable-time engine as the argument `E` of `Decoder`, `Bike` and `QcBits`. It leaks the key
/// to an attacker who can observe its timing or cache accesses.
template <class P>
using VartimeEngine = detail::FixedVartimeEngine<P, 0>;

/// The least w' with C(d + w', d) > 2^(2 lambda): the fake bits that Drucker and Gueron (2017) add
/// to a block of weight d. At most `limit`.
[[nodiscard]] constexpr std::size_t fake_bits_for(std::size_t lambda, std::size_t d,
                                                  std::size_t limit = 4096) {
  std::size_t fake_count = 0;
  for (double bits = 0; bits <= static_cast<double>(2 * lambda) && fake_count < limit;) {
    ++fake_count;
    bits += numbers::log(static_cast<double>(d + fake_count) / static_cast<double>(fake_count)) /
            numbers::log(2);
  }
  return fake_count;
}

/// `FakeBitsVartime<128>::Engine` counts with Drucker and Gueron's fake bits for that security
/// level. It reproduces their method, and still leaks the key
/// (decoder/engines/vartime_key.hpp).
template <std::size_t Lambda = 128>
struct FakeBitsVartime {
  template <class P>
  using Engine = detail::FixedVartimeEngine<P, fake_bits_for(Lambda, block_weight_of<P>)>;
};

}  // namespace QCMDPC_ABI
}  // namespace qcmdpc
