#pragma once

#include <utility>

#include "qcmdpc/kem/kem.hpp"
#include "support/stopwatch.hpp"

namespace bench {

struct Stopwatches {
  Stopwatch generate, encapsulate, decapsulate;
};

/// Times a fresh exchange from bytes to bytes, and returns whether the two secrets agree.
template <qcmdpc::Kem Kem>
bool timed_exchange(Stopwatches& stopwatches) {
  const auto keys = stopwatches.generate([] {
    const auto pair = Kem::generate();
    return std::pair{pair.public_key.to_bytes(), pair.secret_key.to_bytes()};
  });
  const auto encapsulation = stopwatches.encapsulate([&] {
    const auto result = Kem::encapsulate(Kem::PublicKey::from_bytes(keys.first));
    return std::pair{result.ciphertext.to_bytes(), result.secret};
  });
  return encapsulation.second == stopwatches.decapsulate([&] {
    return Kem::decapsulate(Kem::SecretKey::from_bytes(keys.second),
                            Kem::Ciphertext::from_bytes(encapsulation.first));
  });
}

}  // namespace bench
