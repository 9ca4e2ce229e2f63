// One set of each further scheme. tools/round-trips times all the others.

#include "qcmdpc/kem/bike_v52.hpp"
#include "qcmdpc/kem/cake.hpp"
#include "qcmdpc/kem/leda.hpp"
#include "qcmdpc/kem/ouroboros.hpp"
#include "support/sets.hpp"

namespace {

using namespace qcmdpc;

template <class Kem>
void add_without_inversion() {
  bench::add_ring<typename Kem::Params>();
  bench::add_counters<typename Kem::Params>();
  bench::add_kem<Kem>();
}

const bench::Suite family_suite([] {
  bench::add_kem<BikeL1V52>("BIKE-L1-v5.2");
  bench::add_set<Leda<params::Leda<1, 2>>>("LEDA-1-2-128");
  bench::add_set<LedaEphemeral<params::LedaEphemeral<1, 2>>>("LEDA-ephemeral-1-2");
  add_without_inversion<Cake128>();
  add_without_inversion<OuroborosOptimized128>();
});

}  // namespace
