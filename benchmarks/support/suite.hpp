#pragma once

// Benchmarks on random inputs that change from call to call.

#include <string>

#include "qcmdpc/sampling/random.hpp"
#include "support/registry.hpp"

namespace bench {

/// Times `run(input)`, cycling through a few results of `make_input()`, so that inputs change
/// between calls.
template <class MakeInput, class Run>
Body make_timed_body(MakeInput make_input, const Run& run) {
  return [=](benchmark::State& state) {
    constexpr std::size_t pool_size = 4;
    auto inputs =
        qcmdpc::detail::make_array<pool_size>([&](std::size_t /*i*/) { return make_input(); });
    std::size_t next_index = 0;
    for ([[maybe_unused]] auto iteration : state) {
      auto result = run(inputs[next_index++ % pool_size]);
      benchmark::DoNotOptimize(&result);
      benchmark::ClobberMemory();
    }
  };
}

template <class MakeInput, class Run>
void add(const std::string& name, MakeInput make_input, const Run& run) {
  add(name, make_timed_body(make_input, run));
}

template <std::size_t R, std::size_t W = 142, std::size_t T = 134>
struct BenchmarkParams {
  static constexpr std::size_t r = R, w = W, t = T, iterations = 1;
};

template <class P>
std::string format_block_length() {
  return "r:" + std::to_string(P::r);
}

}  // namespace bench
