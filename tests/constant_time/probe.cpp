// Runs every case of cases.hpp on every target, under one of two checkers.
// tools/check-constant-time builds and starts it.
//
// Taint, under Valgrind: secrets are marked undefined, so Memcheck reports each branch and address
// that depends on one. That covers all values of the secrets, and Botan and the C library too.
//
// Trace, after tools/instrument: each function keeps a digest of its branches, its addresses and
// the operands of its divisions. Runs with different secrets must produce the same digests. That
// covers AVX-512, which Valgrind cannot run. On AArch64, a plugin of QEMU updates the digests of
// branches and addresses, in Botan and the C library too.

#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>
#include <valgrind/memcheck.h>

#include <cstddef>
#include <cstdint>
#include <cstring>

namespace {
void on_declassify(const void* address, std::size_t size);
}

#define QCMDPC_DECLASSIFY on_declassify

#include <functional>
#include <iostream>
#include <set>

#include "constant_time/cases.hpp"
#include "support/targets.hpp"

using namespace testing;

/// tools/instrument defines this.
struct TraceTable {
  std::size_t size;
  std::uint64_t* digests;
  const char* const* names;
};
extern "C" [[gnu::weak]] const TraceTable qcmdpc_trace_table;

namespace {

/// A digest of the conditions that a run declassified. Only runs that agree in it are comparable.
/// Those of the setup count too: each key that it rejected changes the addresses from `malloc`.
std::uint64_t public_outcomes = 0;

void on_declassify(const void* address, std::size_t size) {
  VALGRIND_MAKE_MEM_DEFINED(address, size);
  std::uint64_t outcome = 0;
  if (size <= sizeof outcome) std::memcpy(&outcome, address, size);
  public_outcomes = public_outcomes * 0x9E3779B97F4A7C15 + outcome + 1;
}

/// The leaks that a checker found in one case. Empty if the case passed.
using Findings = std::set<std::string>;

class TaintProbe : public Probe {
 public:
  using Probe::Probe;
  void run_checked(const std::function<void()>& operation) override { operation(); }

 private:
  void classify(qcmdpc::ByteView bytes) override {
    VALGRIND_MAKE_MEM_UNDEFINED(bytes.data(), bytes.size());
  }
};

Findings check_taint(const TestCase& test_case) {
  const auto before = VALGRIND_COUNT_ERRORS;
  TaintProbe probe(0);
  test_case.body(probe);
  if (VALGRIND_COUNT_ERRORS == before) return {};
  return {"see Valgrind's log"};
}

/// Writes the outcomes, and then the digests, to memory that it shares with its parent.
class TraceProbe : public Probe {
 public:
  TraceProbe(std::uint64_t index, std::uint64_t* record) : Probe(index), record_(record) {}

  void run_checked(const std::function<void()>& operation) override {
    const std::size_t size = qcmdpc_trace_table.size * sizeof *record_;
    // The copy is traced too, so it goes first to an address that all runs share.
    std::vector<std::uint64_t> digests(qcmdpc_trace_table.size);
    std::memset(qcmdpc_trace_table.digests, 0, size);
    operation();
    std::memcpy(digests.data(), qcmdpc_trace_table.digests, size);
    do_not_optimize(digests);
    std::memcpy(record_ + 1, digests.data(), size);
    record_[0] = public_outcomes;
  }

 private:
  std::uint64_t* record_;
};

/// The indices of the trace table entries that at least one case executed.
std::set<std::size_t> executed_entries;

Findings check_trace(const TestCase& test_case) {
  constexpr std::size_t max_run_count = 400, min_comparison_count = 19;
  const std::size_t size = qcmdpc_trace_table.size;
  static auto* const records =
      static_cast<std::uint64_t*>(mmap(nullptr, max_run_count * (size + 1) * 8,
                                       PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0));
  const auto get_record = [&](std::size_t run) { return records + run * (size + 1); };
  const auto find_first_run_with_same_outcomes = [&](std::size_t run) {
    std::size_t first = 0;
    while (*get_record(first) != *get_record(run)) ++first;
    return first;
  };

#ifdef __aarch64__
  // QEMU translates the code here, once, instead of in each fork.
  TaintProbe warm_up_probe(0);
  test_case.body(warm_up_probe);
#endif

  // Each run is a fork of this process, so all runs have the same stack and heap addresses.
  std::size_t run_count = 0;
  for (std::size_t comparison_count = 0; comparison_count < min_comparison_count; ++run_count) {
    if (run_count == max_run_count) return {"too few runs declassified the same outcomes"};
    if (fork() == 0) {
      TraceProbe probe(run_count, get_record(run_count));
      test_case.body(probe);
      _exit(0);
    }
    int status = 1;
    wait(&status);
    if (status != 0) return {"a run crashed"};
    if (find_first_run_with_same_outcomes(run_count) != run_count) ++comparison_count;
  }

  Findings findings;
  for (std::size_t run = 0; run < run_count; ++run) {
    const std::uint64_t* record = get_record(run);
    const std::uint64_t* first = get_record(find_first_run_with_same_outcomes(run));
    for (std::size_t i = 0; i < size; ++i) {
      if (record[i + 1] == 0 && first[i + 1] == 0) continue;
      executed_entries.insert(i);
      const std::string_view name = qcmdpc_trace_table.names[i];
      if (record[i + 1] != first[i + 1] || name.starts_with("floating")) findings.emplace(name);
    }
  }
  return findings;
}

/// Reports how many divide instructions of the program were checked, and lists those that never
/// ran.
void report_divisions() {
  std::size_t executed_count = 0;
  std::multiset<std::string> unexecuted_names;
  for (std::size_t i = 0; i < qcmdpc_trace_table.size; ++i) {
    const char* name = qcmdpc_trace_table.names[i];
    if (std::strstr(name, "division in ") == nullptr) continue;
    executed_entries.contains(i) ? void(++executed_count) : void(unexecuted_names.insert(name));
  }
  std::cout << "divisions: " << executed_count << " ran and were compared (the planted one too), "
            << unexecuted_names.size() << " never ran\n";
  for (const std::string& name : unexecuted_names) std::cerr << "not run: " << name << "\n";
}

}  // namespace

/// The arguments name the targets to check. Without any, all that the processor runs are checked.
int main(int argc, char** argv) {
  const bool tracing = &qcmdpc_trace_table != nullptr;
  if (tracing == (RUNNING_ON_VALGRIND != 0)) {
    std::cerr << "Run this through tools/check-constant-time\n";
    return 2;
  }
  const auto check = tracing ? check_trace : check_taint;
  const std::vector<TestCase> cases = list_constant_time_cases();
  std::vector<TestCase> planted{planted_branch, planted_address};
  if (tracing) planted.push_back(planted_division);
#ifdef __aarch64__
  planted.insert(planted.end(), {planted_vector_store, planted_library_call});
#endif

  bool passed = true;
  for (const Configuration configuration :
       list_configurations(select_targets({argv + 1, argv + argc}))) {
    configuration.apply();
    std::size_t clean_count = 0;
    std::size_t detected_count = 0;
    for (const TestCase& test_case : cases) {
      const Findings findings = check(test_case);
      clean_count += findings.empty() ? 1U : 0U;
      for (const auto& finding : findings) {
        std::cout << "LEAK " << test_case.name << ": " << finding << "\n";
      }
    }
    for (const TestCase& leak : planted) {
      check(leak).empty() ? void(std::cout << "MISSED " << leak.name << "\n")
                          : void(++detected_count);
    }
    std::cout << (tracing ? "trace, " : "taint, ") << configuration.get_name() << ": "
              << clean_count << " of " << cases.size() << " cases clean, " << detected_count
              << " of " << planted.size() << " planted leaks caught"
              << std::endl;  // NOLINT(performance-avoid-endl)
    passed = passed && clean_count == cases.size() && detected_count == planted.size();
  }
  if (tracing) report_divisions();
  return passed ? 0 : 1;
}
