// The KEMs that the macro KEMS lists, on each target. They share one unit, so that their common
// kernels are compiled once.

#include "qcmdpc/kem/bike_v52.hpp"
#include "qcmdpc/kem/cake.hpp"
#include "qcmdpc/kem/hqc.hpp"
#include "qcmdpc/kem/leda.hpp"
#include "qcmdpc/kem/ouroboros.hpp"
#include "study/exchanges.hpp"

namespace {

using namespace qcmdpc;

template <Kem... K>
void add_kems() {
  (bench::add("study/kem/" + std::string(K::name), bench::make_exchange_benchmark<K>()), ...);
}

const bench::Suite suite(add_kems<KEMS>);

}  // namespace
