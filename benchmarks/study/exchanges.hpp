#pragma once

// A benchmark of the study. An iteration is one fresh exchange, and the counters give the sizes and
// the median microseconds of each operation.

#include <cstddef>
#include <functional>
#include <string>

#include "support/exchange.hpp"
#include "support/registry.hpp"

namespace bench {

/// Fixed iteration counts, for cases where a time limit gives too few samples: one RSA keygen can
/// take a second.
inline constexpr int default_exchange_count = 201, rsa_exchange_count = 5;

struct Sizes {
  std::size_t public_key, secret_key, ciphertext;
};

inline Body make_exchange_benchmark(Sizes sizes,
                                    const std::function<bool(Stopwatches&)>& exchange) {
  return [=](benchmark::State& state) {
    Stopwatches stopwatches;
    for ([[maybe_unused]] auto iteration : state) {
      if (exchange(stopwatches)) continue;
      state.SkipWithError("the two secrets differ");
      break;
    }
    state.counters = {{"generate", stopwatches.generate.median()},
                      {"encapsulate", stopwatches.encapsulate.median()},
                      {"decapsulate", stopwatches.decapsulate.median()},
                      {"public_key", static_cast<double>(sizes.public_key)},
                      {"secret_key", static_cast<double>(sizes.secret_key)},
                      {"ciphertext", static_cast<double>(sizes.ciphertext)}};
  };
}

template <qcmdpc::Kem Kem>
Body make_exchange_benchmark() {
  return make_exchange_benchmark({Kem::public_key_size, Kem::secret_key_size, Kem::ciphertext_size},
                                 timed_exchange<Kem>);
}

}  // namespace bench
