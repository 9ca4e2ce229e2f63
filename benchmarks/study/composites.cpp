// Composite KEMs beside their parts, on the best target.

#include "qcmdpc/hybrid/composite.hpp"
#include "qcmdpc/hybrid/rsa.hpp"
#include "qcmdpc/hybrid/x25519.hpp"
#include "qcmdpc/kem/bike.hpp"
#include "qcmdpc/kem/hqc.hpp"
#include "study/exchanges.hpp"

namespace {

using namespace qcmdpc;

template <Kem... K>
void add_kems(int iterations) {
  const std::string target(name(current_target()));
  (bench::add_for_current_target("study/composite/" + std::string(K::name) + "/" + target,
                                 bench::make_exchange_benchmark<K>(), iterations),
   ...);
}

const bench::Suite suite([] {
  add_kems<BikeL1, Hqc1, X25519, Composite<BikeL1, X25519>, Composite<Hqc1, X25519>,
           Composite<BikeL1, Hqc1>>(bench::default_exchange_count);
  add_kems<RsaVartime<3072>, Composite<BikeL1, RsaVartime<3072>>>(bench::rsa_exchange_count);
});

}  // namespace
