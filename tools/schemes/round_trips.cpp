// Runs fresh exchanges from bytes to bytes for the KEMs listed in the macro KEMS, and prints one
// table row for each. tools/round-trips builds and runs it.

#include <algorithm>
#include <cstdio>
#include <print>
#include <string>

#include "qcmdpc/kem/bike_v52.hpp"
#include "qcmdpc/kem/cake.hpp"
#include "qcmdpc/kem/hqc.hpp"
#include "qcmdpc/kem/leda.hpp"
#include "qcmdpc/kem/ouroboros.hpp"
#include "qcmdpc/sampling/random.hpp"
#include "support/exchange.hpp"

#ifndef KEMS
#define KEMS Hqc1
#endif

using namespace qcmdpc;

namespace {

/// Returns the fraction of random keys that pass LEDAcrypt's filter.
template <LedaParameters P>
double measure_acceptance_rate(std::size_t count) {
  double accepted_count = 0;
  for (std::size_t i = 0; i < count; ++i) {
    const typename LedaDecoder<P>::Key key(
        sample_blocks<P>(detail::draw_bytes<4 * P::w>(system_rng())));
    if (key.acceptable().declassify()) ++accepted_count;  // Public: the key is not used.
  }
  return accepted_count / static_cast<double>(count);
}

/// Returns the number of failures.
template <Kem K>
std::size_t run_exchanges(std::size_t count) {
  bench::Stopwatches time;
  std::size_t failures = 0;
  for (std::size_t i = 0; i < count; ++i) {
    if (!bench::timed_exchange<K>(time)) ++failures;
  }
  std::print("| {} | {} | {} | {} | {:.0f} | {:.0f} | {:.0f} | {} of {} |", K::name,
             K::public_key_size, K::secret_key_size, K::ciphertext_size, time.generate.median(),
             time.encapsulate.median(), time.decapsulate.median(), failures, count);
  if constexpr (LedaParameters<typename K::Params>) {
    std::print(" {:.0f}%", 100 * measure_acceptance_rate<typename K::Params>(count));
  }
  std::println(" |");
  return failures;
}

template <Kem... K>
bool run_all_kems(std::size_t count) {
  return std::ranges::max({run_exchanges<K>(count)...}) == 0;
}

}  // namespace

int main(int argc, char** argv) {
  const long count = argc == 2 ? std::strtol(argv[1], nullptr, 10) : 0;
  if (count <= 0) {
    std::fputs("round_trips: the one argument is the number of exchanges, at least 1\n", stderr);
    return 2;
  }
  return run_all_kems<KEMS>(static_cast<std::size_t>(count)) ? 0 : 1;
}
