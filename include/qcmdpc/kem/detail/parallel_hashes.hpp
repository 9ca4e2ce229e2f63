#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <span>

#include "qcmdpc/symmetric/sponges.hpp"

namespace qcmdpc {
inline namespace QCMDPC_ABI {
namespace detail {

/// Fills `first_output` with SHAKE256(`first_input`) and `second_output` with
/// SHAKE256(`second_input`), in parallel.
template <std::size_t FirstSize, std::size_t SecondSize>
void expand_two_seeds(ByteView first_input, std::span<std::uint8_t, FirstSize> first_output,
                      ByteView second_input, std::span<std::uint8_t, SecondSize> second_output) {
  Sponges<2>({shake256(FirstSize), shake256(SecondSize)})
      .run({first_input, second_input}, {first_output, second_output});
}

/// Returns the SHA3-256 digests of the `N` inputs, concatenated and computed in parallel.
template <std::size_t N>
[[nodiscard]] Bytes<32 * N> hash_each_input(const Inputs<N>& inputs) {
  Bytes<32 * N> digests(uninitialized);
  Sponges<N>(sha3(256)).run(
      inputs, make_array<N>([&](std::size_t i) { return digests.span().subspan(32 * i, 32); }));
  return digests;
}

/// The number of hashes that the widest target computes in parallel.
inline constexpr std::size_t hash_lane_count = simd::chunk_words;

/// Splits the indices below `total_count` into groups of at most `hash_lane_count`, and calls
/// `body(first, count)` for each.
template <class Body>
void for_each_group(std::size_t total_count, Body body) {
  for (std::size_t first = 0; first < total_count; first += hash_lane_count) {
    body(first, std::min(hash_lane_count, total_count - first));
  }
}

/// For each i below `count`, which is at most `hash_lane_count`: fills the span `get_output(i)`
/// with `function` of the concatenation of the spans `get_parts(i)`.
template <class GetOutput, class... GetPart>
void hash_group(Fips202 function, std::size_t count, GetOutput get_output, GetPart... get_parts) {
  const auto collect = [&](auto spans, auto get_span) {
    for (std::size_t i = 0; i < count; ++i) spans[i] = get_span(i);
    return spans;
  };
  Sponges<hash_lane_count> sponges(function);
  (sponges.absorb(collect(Inputs<hash_lane_count>{}, get_parts)), ...);
  sponges.finish(collect(Outputs<hash_lane_count>{}, get_output));
}

/// `domain<Value>`, as a part for `hash_group`.
template <std::uint8_t Value>
[[nodiscard]] ByteView get_domain(std::size_t /*i*/) {
  return domain<Value>;
}

}  // namespace detail
}  // namespace QCMDPC_ABI
}  // namespace qcmdpc
