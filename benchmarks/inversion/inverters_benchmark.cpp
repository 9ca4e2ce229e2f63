// ledacrypt.cpp has more block lengths.

#include "inversion/inverters.hpp"

namespace {

const bench::Suite inverters_suite([] {
  bench::add_inverters<12323, 71>();
  bench::add_inverters<32749, 137>();
});

}  // namespace
