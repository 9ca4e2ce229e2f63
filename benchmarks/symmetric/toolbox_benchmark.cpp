// Drucker and Gueron's hash, generator and samplers.

#include "qcmdpc/sampling/toolbox.hpp"

#include <botan/hash.h>

#include "qcmdpc/symmetric/parallelized_hash.hpp"
#include "support/suite.hpp"

namespace {

using qcmdpc::AesCtrPrf;

template <std::size_t Size>
void add_hashes() {
  const auto message = [] { return qcmdpc::detail::draw_bytes<Size>(qcmdpc::system_rng()); };
  const std::string subject = "bytes:" + std::to_string(Size);
  bench::add("symmetric/parallelized_hash/" + subject, message,
             [](const auto& bytes) { return qcmdpc::parallelized_hash(bytes); });
  bench::add_for_current_target(
      "symmetric/sha384/" + subject + "/botan", [=](benchmark::State& state) {
        const auto serial = Botan::HashFunction::create_or_throw("SHA-384");
        bench::make_timed_body(message, [&](const auto& bytes) {
          return serial->process(bytes.data(), bytes.size());
        })(state);
      });
}

const bench::Suite toolbox_suite([] {
  add_hashes<2000>();
  add_hashes<8192>();
  add_hashes<65536>();

  using P = bench::BenchmarkParams<32749>;
  // Each call keys a generator, so that no run exhausts one.
  const auto seed = [] { return qcmdpc::detail::draw_bytes<32>(qcmdpc::system_rng()); };
  const auto from_seed = [&](auto sample) {
    return bench::make_timed_body(seed, [=](const auto& bytes) {
      AesCtrPrf prf(bytes);
      return sample(prf);
    });
  };
  bench::add_for_current_target("symmetric/aes_ctr_prf/bytes:4096/botan",
                                from_seed([](AesCtrPrf& prf) { return prf.next<4096>(); }));
  bench::add("sampling/odd_weight/r:32749", from_seed(qcmdpc::sample_odd_weight<P>));
  bench::add("sampling/fixed_weight/r:32749", from_seed(qcmdpc::sample_fixed_weight<P::r, 137>));
  bench::add("sampling/fixed_weight_vartime/r:32749",
             from_seed(qcmdpc::sample_fixed_weight_vartime<P::r, 137>));
});

}  // namespace
