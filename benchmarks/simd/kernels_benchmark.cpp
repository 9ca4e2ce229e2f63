// The kernels that the ring's and the decoder's benchmarks do not time alone, at BIKE's level 1.

#include "qcmdpc/ring/frobenius.hpp"
#include "support/suite.hpp"

namespace {

using namespace qcmdpc;
using Ring = bench::BenchmarkParams<12323>;

template <std::size_t Count>
void add_keccak() {
  bench::add("simd/keccak/states:" + std::to_string(Count), [](benchmark::State& state) {
    // Each iteration absorbs one block into each sponge, and permutes them once.
    const Bytes<shake256(1).rate()> block;
    const auto inputs =
        detail::make_array<Count>([&](std::size_t /*s*/) { return ByteView(block); });
    Sponges<Count> sponges(shake256(1));
    detail::call_and_zeroize_stack([&] {
      for ([[maybe_unused]] auto iteration : state) sponges.run(inputs, {});
    });
  });
}

const bench::Suite kernels_suite([] {
  add_keccak<1>();
  add_keccak<2>();
  add_keccak<4>();
  add_keccak<8>();
  const auto dense = [] { return random_poly<Ring>(); };
  bench::add("simd/square/r:12323", dense, [](const auto& a) { return frobenius<1>(a); });
  bench::add("simd/permute/r:12323", dense, [](const auto& a) { return frobenius<96>(a); });
  bench::add(
      "simd/sort/positions:71", [] { return random_sparse<Ring>(); },
      [](const auto& h) { return h.support().sorted(); });
  bench::add(
      "simd/sample/positions:134", [] { return detail::draw_bytes<4 * Ring::t>(system_rng()); },
      [](const auto& stream) { return sample_support<2 * Ring::r, Ring::t>(stream); });
});

}  // namespace
