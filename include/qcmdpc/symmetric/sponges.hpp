#pragma once

#include <array>
#include <concepts>
#include <cstddef>
#include <cstdint>
#include <span>
#include <type_traits>

#include "qcmdpc/backend/digests.hpp"
#include "qcmdpc/simd/kernels.hpp"
#include "qcmdpc/symmetric/fips202.hpp"

namespace qcmdpc {
inline namespace QCMDPC_ABI {

namespace detail {

/// The byte that ends the input of a hash, and separates its domain from others.
template <std::uint8_t Value>
inline constexpr std::span<const std::uint8_t, 1> domain{
    &std::integral_constant<std::uint8_t, Value>::value, 1};

}  // namespace detail

/// `Count` separate hashes. Those that have work at the same time share permutations, in the lanes
/// of a vector.
template <std::size_t Count>
class Sponges {
 public:
  explicit Sponges(const std::array<Fips202, Count>& functions) {
    for (std::size_t s = 0; s < Count; ++s) set_function(s, functions[s]);
  }

  /// All with the same function.
  explicit Sponges(Fips202 function) {
    for (std::size_t s = 0; s < Count; ++s) set_function(s, function);
  }

  /// Absorbs the inputs, and ends the messages whose output is not empty. One sponge may absorb
  /// while another squeezes, and one that has ended is reset. An output may be shorter than
  /// the function's.
  void run(const Inputs<Count>& inputs, const Outputs<Count>& outputs) {
    for (std::size_t s = 0; s < Count; ++s) {
      if (outputs[s].size() > output_sizes_[s]) {
        detail::throw_error({"qcmdpc", "hash"}, outputs[s].size(),
                            " bytes requested, but the output size is ", output_sizes_[s]);
      }
      sponges_[s].input = inputs[s];
      sponges_[s].output = outputs[s];
    }
    simd::run_sponges<(Count <= 4 ? 4 : 8)>(sponges_, states_.span());
  }

  void absorb(const Inputs<Count>& inputs) { run(inputs, {}); }
  void finish(const Outputs<Count>& outputs) { run({}, outputs); }

 private:
  void set_function(std::size_t index, Fips202 function) {
    sponges_[index] = {function.rate(), function.suffix(), 0, {}, {}};
    output_sizes_[index] = function.output_size();
  }

  Buffer<simd::Word, simd::keccak_words * simd::get_sponge_stride(Count)> states_;
  std::array<simd::Sponge, Count> sponges_;
  std::array<std::size_t, Count> output_sizes_;
};

/// The first `Size` bytes of `function` of the parts, one after the other.
template <std::size_t Size>
[[nodiscard]] Bytes<Size> hash(Fips202 function,
                               const std::convertible_to<ByteView> auto&... parts) {
  Sponges<1> sponge(function);
  (sponge.absorb({ByteView(parts)}), ...);
  Bytes<Size> digest(uninitialized);
  sponge.finish({digest.span()});
  return digest;
}

}  // namespace QCMDPC_ABI
}  // namespace qcmdpc
