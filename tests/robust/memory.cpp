// Runs each operation in a thread with a stack of 128 KiB, on every target, and checks that
//   - it takes at most 48 KiB of that stack, and a whole exchange fits;
//   - no frame reaches below the part of the stack that the library zeroizes;
//   - neither the stack nor a freed block holds a secret afterwards.
// tools/check-memory builds it.

#include <functional>
#include <iostream>
#include <map>
#include <set>

#include "robust/leak_search.hpp"
#include "robust/scenarios.hpp"
#include "support/subjects.hpp"
#include "support/targets.hpp"

using namespace qcmdpc;
using namespace testing;

namespace {

/// For one operation, including the thread's own data and the result.
constexpr std::size_t stack_limit = 48 * 1024;

int failure_count = 0;

void report_failure(std::string_view scenario, const std::string& operation,
                    const std::string& cause) {
  ++failure_count;
  std::cout << "FAILED " << scenario << ", " << name(current_target()) << ", " << operation << ": "
            << cause << "\n";
}

/// An operation whose name starts with "planted" must be detected, and no other may be.
void check_for_secrets(std::string_view scenario, const std::string& operation,
                       const std::vector<Run>& runs,
                       const std::function<std::vector<Run>()>& run_again) {
  const auto check = [&](const Locations& found, bool expected, const std::string& description) {
    if (found.empty() != expected) return;
    report_failure(
        scenario, operation,
        std::to_string(found.size()) + description + (expected ? "" : ", from " + found[0]));
  };
  const bool planted = operation.starts_with("planted");
  check(find_known_secrets(runs), planted && operation != "planted in another form",
        " words of secrets");
  if (operation == "planted on the heap") return;
  // Addresses and the allocator's state differ between runs too. A secret depends on neither.
  Locations found = find_secret_dependent_words(runs);
  if (!found.empty()) {
    const Locations confirmed = find_secret_dependent_words(run_again());
    std::erase_if(
        found, [&](const auto& location) { return std::ranges::count(confirmed, location) == 0; });
  }
  check(found, planted, " stack words depend on secrets");
}

void check_zeroized_depth(std::string_view scenario, const Operations& operations) {
  for (const auto& [operation, call] : operations) {
    // A failing generator runs no kernel, and its deepest frames are the unwinder's.
    if (operation.starts_with("planted") || operation == "failing generator") continue;
    if (const std::size_t depth = measure_unzeroized_depth(call); depth != 0) {
      report_failure(scenario, operation,
                     std::to_string(depth) + " bytes of frames are not zeroized");
    }
  }
}

void check_planted_frame() {
  const auto large_frame = [](auto /*tag*/) __attribute__((noinline)) {
    std::array<std::uint8_t, 40 * 1024> frame;
    wipe(std::span(frame));
  };
  const auto run_as_kernel = [&] {
#ifdef QCMDPC_PRECOMPILED  // `dispatch` is inside the library, and zeroizes this depth.
    large_frame(0);
    detail::zeroize_stack_below(4096);
#else
    simd::dispatch(large_frame);
#endif
  };
  if (measure_unzeroized_depth(run_as_kernel) == 0) {
    report_failure("Kernels", "planted frame of 40 KiB", "it was reported as zeroized");
  }
}

/// Runs `operation` in each scenario, and repeats it on a copy of the scenario at another address.
/// One more heap block is allocated before each run, to shift the heap addresses.
template <class Scenario>
std::vector<Run> run_on_shifted_heap(const std::vector<std::unique_ptr<Scenario>>& scenarios,
                                     const std::string& operation) {
  std::vector<ByteVector> padding;
  const auto shift_and_run = [&](Scenario& scenario) {
    run_in_small_thread([&] { padding.emplace_back(4000 + 1040 * padding.size()); });
    return take_snapshot(scenario.get_operations().at(operation));
  };
  std::vector<Run> runs;
  runs.reserve(scenarios.size());
  for (std::size_t i = 0; i < scenarios.size(); ++i) {
    const auto copy = std::make_unique<Scenario>(i);
    runs.push_back({shift_and_run(*scenarios[i]), shift_and_run(*copy), &scenarios[i]->secrets});
  }
  return runs;
}

/// With one run there is no search for secrets, and only the stack is measured.
template <class Scenario>
void check_scenario(std::size_t run_count, const std::vector<Target>& targets) {
  reset_configuration();
  std::vector<std::unique_ptr<Scenario>> scenarios;
  scenarios.reserve(run_count);
  for (std::size_t i = 0; i < run_count; ++i) scenarios.push_back(std::make_unique<Scenario>(i));
  const int earlier_failure_count = failure_count;
  std::map<std::string, std::size_t> peaks;
  for (const Configuration configuration : list_configurations(targets)) {
    configuration.apply();
    std::map<std::string, std::vector<Run>> results;
    for (const auto& scenario : scenarios) {
      for (const auto& [operation, call] : scenario->get_operations()) {
        results[operation].push_back({take_snapshot(call), {}, &scenario->secrets});
      }
      if (run_count == 1) continue;
      for (const auto& [operation, call] : scenario->get_operations()) {
        results[operation].back().repeated = take_snapshot(call);
      }
    }
    for (const auto& [operation, runs] : results) {
      const std::size_t peak = stack_size - find_lowest_write(runs[0].snapshot[0].data());
      peaks[operation] = std::max(peaks[operation], peak);
      if (peak > stack_limit) {
        report_failure(
            Scenario::name, operation,
            std::to_string(peak) + " bytes of stack, limit " + std::to_string(stack_limit));
      }
      if (run_count == 1) continue;
      check_for_secrets(Scenario::name, operation, runs,
                        [&] { return run_on_shifted_heap(scenarios, operation); });
    }
    check_zeroized_depth(Scenario::name, scenarios[0]->get_operations());
  }

  const auto to_kib = [](std::size_t bytes) { return numbers::divide_up(bytes, 1024); };
  std::cout << Scenario::name << ": stack in KiB:";
  for (const char* printed_operation : {"generate", "encapsulate", "decapsulate", "parse"}) {
    if (peaks.contains(printed_operation)) {
      std::cout << " " << printed_operation << " " << to_kib(peaks[printed_operation]) << ",";
    }
  }
  std::size_t max_peak = 0;
  for (const auto& [operation, peak] : peaks) max_peak = std::max(max_peak, peak);
  std::cout << " any " << to_kib(max_peak);
  if constexpr (requires { Scenario::run_whole_exchange(); }) {
    run_in_small_thread(Scenario::run_whole_exchange);
    std::cout << ", whole exchange " << to_kib(stack_size - find_lowest_write(get_stack()));
  }
  const bool clean = run_count > 1 && failure_count == earlier_failure_count;
  std::cout << (clean ? "; no secret left\n" : "\n") << std::flush;
}

/// Custom sets that are larger than the named ones. Their buffers must move to the heap before they
/// exceed `stack_limit`.
template <std::size_t R>
struct LargeParams {
  static constexpr std::size_t r = R, w = 274, t = 264, iterations = 7;
  static constexpr bool study = true;
};

}  // namespace

int main(int argc, char** argv) try {
  std::set<std::string_view> arguments(argv + 1, argv + argc);
  const bool stack_only = arguments.erase("--stack-only") != 0;
  const std::vector<Target> targets = select_targets(arguments);
#ifdef QCMDPC_NAMED_SETS
  using CheckedKems =
      List<QCMDPC_NAMED_SETS, Composite<BikeL3, X25519>, Composite<Hqc5, X25519>,
           Bike<LargeParams<41467>>, Bike<LargeParams<49139>>, Bike<LargeParams<131059>>>;
#else
  using CheckedKems = subjects::AllKems;
#endif
  const std::size_t runs = stack_only ? 1 : 6;
  check_planted_frame();
  for_each(CheckedKems{}, [&]<class K>() { check_scenario<KemScenario<K>>(runs, targets); });
  check_scenario<MessageScenario>(runs, targets);
  check_scenario<ToolboxScenario>(runs, targets);
  check_scenario<KernelScenario>(runs, targets);
  return failure_count == 0 ? 0 : 1;
} catch (const std::exception& error) {
  std::cerr << "memory: " << error.what() << "\n";
  return 2;
}
