// Calls the units of unit.cpp that this processor can run, and compares their results.

#include <cstdint>
#include <initializer_list>
#include <iostream>

std::uint64_t plain();
std::uint64_t restricted();
std::uint64_t no_clmul();
std::uint64_t own_highway();
std::uint64_t haswell();
std::uint64_t icelake();

int main() {
  const std::uint64_t expected = plain();
  int matching_unit_count = 1;
  for (const auto unit :
       {restricted, no_clmul, own_highway, __builtin_cpu_supports("avx2") ? haswell : nullptr,
        __builtin_cpu_supports("avx512vbmi2") ? icelake : nullptr}) {
    if (unit == nullptr) continue;
    if (expected == 0 || unit() != expected) return 1;
    ++matching_unit_count;
  }
  std::cout << matching_unit_count << " units agree\n";
}
