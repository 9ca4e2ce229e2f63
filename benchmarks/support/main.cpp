// Google Benchmark's usual options apply. `--once` runs each benchmark for one call, as a check.

#include <string_view>

#include "support/machine.hpp"
#include "support/registry.hpp"

int main(int argc, char** argv) {
  benchmark::Initialize(&argc, argv);
  const bool once = argc == 2 && std::string_view(argv[1]) == "--once";
  if (!once && benchmark::ReportUnrecognizedArguments(argc, argv)) return 1;
  benchmark::AddCustomContext("processor", bench::get_processor_name());
  benchmark::AddCustomContext("best target", std::string(name(qcmdpc::current_target())));
  benchmark::AddCustomContext("compiler and flags", bench::build_description);
  bench::register_all(once);
  return benchmark::RunSpecifiedBenchmarks() == 0 ? 1 : 0;
}
