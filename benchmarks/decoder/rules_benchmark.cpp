#include "qcmdpc/decoder/rules.hpp"

#include "qcmdpc/analysis/simulator.hpp"
#include "qcmdpc/decoder/compact.hpp"
#include "qcmdpc/decoder/decoder.hpp"
#include "qcmdpc/decoder/vartime_engine.hpp"
#include "qcmdpc/kem/params/bike.hpp"
#include "qcmdpc/kem/params/qcbits.hpp"
#include "support/suite.hpp"

namespace {

using namespace qcmdpc;

/// Decryption as the thesis times it, from the ciphertext to the checked error. It cycles through
/// many inputs, since the number of iterations varies.
template <class P, class R, template <class> class E>
void add_decryption(const std::string& name) {
  bench::add("decoder/" + name + "/" + bench::format_block_length<P>(),
             [](benchmark::State& state) {
               const auto h =
                   detail::make_array<2>([](std::size_t /*block*/) { return random_sparse<P>(); });
               const typename E<P>::Key key(h);
               std::vector<Poly<P>> syndromes;
               while (std::ssize(syndromes) < std::min<std::int64_t>(64, state.max_iterations)) {
                 const auto error = random_error<P>();
                 syndromes.push_back(key.times(0, error[0]) + key.times(1, error[1]));
               }
               std::size_t next_index = 0;
               for ([[maybe_unused]] auto iteration : state) {
                 const Poly<P>& syndrome = syndromes[next_index++ % syndromes.size()];
                 // Costs the same as h_0 c, and needs no inversion in the setup.
                 auto product = key.times(0, syndrome);
                 benchmark::DoNotOptimize(&product);
                 auto result = Decoder<P, R, E>::decode(key, syndrome);
                 benchmark::DoNotOptimize(&result);
               }
             });
}

template <class R, class P = params::QcBits<128>>
void add_rule(const std::string& name) {
  if constexpr (Rule<R, ConstantTimeEngine<P>>) {
    add_decryption<P, R, ConstantTimeEngine>("decrypt/" + name);
  }
  add_decryption<P, R, VartimeEngine>("decrypt_vartime/" + name);
}

struct Maurich128 {
  static constexpr std::size_t r = 9857, w = 142, t = 134, iterations = 5;
};

void benchmark_dec_b(benchmark::State& state) {
  using P = Maurich128;
  DecBVartime<P>::Key key{};
  const analysis::Cases cases({.code = code_of<P>});
  for (std::size_t b = 0; b < 2; ++b) std::ranges::copy(cases.block(b), key[b].begin());
  for ([[maybe_unused]] auto iteration : state) {
    state.PauseTiming();
    // An error in block 0 alone is its own ciphertext.
    const Poly<P> ciphertext = random_sparse<P, P::t>().to_dense();
    state.ResumeTiming();
    bool solved = DecBVartime<P>(key, ciphertext.bytes()).decode();
    benchmark::DoNotOptimize(solved);
  }
}

/// A whole trial: a fresh key and error, the syndrome, decoding and the verdict.
void benchmark_trial(benchmark::State& state) {
  using P = params::Bike<1>;
  analysis::Simulator simulator({.code = code_of<P>}, rule_for<rules::Bgf, P>());
  std::uint64_t index = 0;
  for ([[maybe_unused]] auto iteration : state) {
    auto outcome = simulator.trial(index++);
    benchmark::DoNotOptimize(outcome);
  }
}

const bench::Suite rules_suite([] {
  add_rule<rules::QcBits>("qcbits");
  add_rule<rules::UniformVartime>("uniform");
  add_rule<rules::Bgf>("bgf");
  add_rule<rules::BikeFlip>("bike-flip");
  add_rule<rules::BlackGray>("black-gray");
  add_rule<rules::Gallager>("gallager");
  add_rule<rules::MaxMinusDelta>("max-minus-delta");
  add_rule<rules::ReducedWeightVartime>("reduced-weight");
  add_rule<rules::OneRoundVartime>("one-round");
  add_rule<rules::MaurichVartime>("maurich");
  add_decryption<params::QcBits<128>, rules::QcBits, GapRotationEngine>(
      "decrypt_gap_rotation/qcbits");
  add_decryption<params::QcBits<128>, rules::QcBits, AbsoluteRotationEngine>(
      "decrypt_absolute_rotation/qcbits");
  add_decryption<params::QcBits<128>, rules::QcBits, FakeBitsVartime<128>::Engine>(
      "decrypt_fake_bits/qcbits");
  bench::add_for_current_target("decoder/dec_b/r:9857", benchmark_dec_b);
  bench::add("analysis/trial/bgf/r:12323", benchmark_trial);
});

}  // namespace
