#include "qcmdpc/kem/bike.hpp"

#include "support/sets.hpp"
#ifdef QCMDPC_HAVE_LIBOQS
#include "support/liboqs.hpp"
#endif

namespace {

void add_liboqs([[maybe_unused]] const std::string& name) {
#if defined(QCMDPC_HAVE_LIBOQS) && defined(OQS_ENABLE_KEM_BIKE)
  const auto liboqs = std::make_shared<testing::Liboqs>(name);
  const auto make_input = [=] {
    const auto [pk, sk] = liboqs->generate();
    return std::array{pk, sk, liboqs->encapsulate(pk).first};
  };
  const auto add = [&](const std::string& operation, const auto& run) {
    bench::add_for_current_target("kem/" + operation + "/" + name + "/liboqs",
                                  bench::make_timed_body(make_input, run));
  };
  add("generate", [=](const auto& /*in*/) { return liboqs->generate(); });
  add("encapsulate", [=](const auto& in) { return liboqs->encapsulate(in[0]); });
  add("decapsulate", [=](const auto& in) { return liboqs->decapsulate(in[1], in[2]); });
#endif
}

template <class Kem>
void add_level() {
  using P = Kem::Params;
  const std::string name(P::name);
  bench::add_set<Kem>(name);
  bench::add_decoder<P, qcmdpc::rules::BikeFlip>("bike_flip");
  bench::add_decoder<P, qcmdpc::rules::Bgf>("bgf");
  add_liboqs(name);
}

const bench::Suite bike_suite([] {
  add_level<qcmdpc::BikeL1>();
  add_level<qcmdpc::BikeL3>();
  add_level<qcmdpc::BikeL5>();
});

}  // namespace
