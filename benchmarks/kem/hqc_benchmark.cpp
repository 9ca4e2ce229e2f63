#include "qcmdpc/kem/hqc.hpp"

#include "support/sets.hpp"

namespace {

template <class Kem>
void add_hqc() {
  using P = Kem::Params;
  using Outer = Kem::OuterCode;
  using Inner = Kem::InnerCode;
  const std::string name(P::name);
  const auto poly = [] { return qcmdpc::random_poly<P>(); };
  bench::add("code/reed_solomon_encode/" + name, poly,
             [](const auto& a) { return Outer::encode(a.bytes().template first<P::k>()); });
  bench::add("code/reed_solomon_decode/" + name, poly,
             [](const auto& a) { return Outer::decode(a.bytes().template first<P::n1>()); });
  bench::add("code/reed_muller_decode/" + name, poly,
             [](const auto& a) { return Inner::decode(a.words().template first<Inner::words>()); });
  bench::add_kem<Kem>();
}

const bench::Suite hqc_suite([] {
  add_hqc<qcmdpc::Hqc1>();
  add_hqc<qcmdpc::Hqc3>();
  add_hqc<qcmdpc::Hqc5>();
});

}  // namespace
