#pragma once

// Registers benchmarks, each once for every SIMD target, with and without its optional features, as
// "directory/operation/subject/target".

#include <benchmark/benchmark.h>

#include <functional>
#include <string>
#include <utility>
#include <vector>

#include "support/targets.hpp"

namespace bench {

using Body = std::function<void(benchmark::State&)>;

struct Entry {
  std::string name;
  Body body;
  int iterations;  ///< If 0, Google Benchmark chooses.
};

inline std::vector<Entry>& get_registry() {
  static std::vector<Entry> entries;
  return entries;
}

/// Adds one benchmark, for work that does not depend on the SIMD target or that uses the best one.
inline void add_for_current_target(const std::string& name, Body body, int iterations = 0) {
  get_registry().push_back({name, std::move(body), iterations});
}

inline void add(const std::string& name, const Body& body) {
  for (const testing::Configuration configuration : testing::list_configurations()) {
    add_for_current_target(name + "/" + configuration.get_name(), [=](benchmark::State& state) {
      configuration.apply();
      body(state);
      testing::reset_configuration();
    });
  }
}

inline void register_all(bool once) {
  for (const auto& [name, body, iterations] : get_registry()) {
    auto* entry = benchmark::RegisterBenchmark(name.c_str(), body)->Unit(benchmark::kMicrosecond);
    if (once || iterations != 0) entry->Iterations(once ? 1 : iterations);
  }
}

/// `const bench::Suite suite([] { ... });` adds benchmarks before `main` starts.
struct Suite {
  template <class Register>
  explicit Suite(Register register_benchmarks) {
    register_benchmarks();
  }
};

}  // namespace bench
