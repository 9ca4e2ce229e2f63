// Every inverter at the block lengths and weights of LEDAcrypt 3.0. This takes minutes to compile,
// so tools/time-inverters builds it apart from the other benchmarks.

#include "inversion/inverters.hpp"

namespace {

const bench::Suite suite([] {
  bench::add_inverters<7187, 83>();
  bench::add_inverters<8237, 79>();
  bench::add_inverters<10883, 71>();
  bench::add_inverters<13109, 123>();
  bench::add_inverters<13397, 83>();
  bench::add_inverters<15373, 117>();
  bench::add_inverters<16067, 79>();
  bench::add_inverters<16229, 83>();
  bench::add_inverters<19709, 79>();
  bench::add_inverters<21011, 103>();
  bench::add_inverters<21611, 163>();
  bench::add_inverters<22901, 123>();
  bench::add_inverters<23371, 71>();
  bench::add_inverters<25603, 155>();
  bench::add_inverters<28277, 69>();
  bench::add_inverters<28411, 117>();
  bench::add_inverters<30803, 123>();
  bench::add_inverters<35339, 137>();
  bench::add_inverters<35507, 163>();
  bench::add_inverters<36629, 115>();
  bench::add_inverters<40787, 103>();
  bench::add_inverters<42677, 153>();
  bench::add_inverters<48371, 161>();
  bench::add_inverters<52667, 103>();
  bench::add_inverters<58171, 153>();
  bench::add_inverters<61717, 137>();
  bench::add_inverters<83579, 135>();
});

}  // namespace
