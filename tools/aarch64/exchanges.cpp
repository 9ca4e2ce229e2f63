// The program that tools/estimate-neon measures: one exchange of each KEM, from bytes to bytes.
//
// The plugin prints its counts at each call of the marker. A line names the counts just before it.

#include <iostream>
#include <utility>

#include "qcmdpc/kem/bike.hpp"
#include "qcmdpc/kem/hqc.hpp"

extern "C" [[gnu::noinline]] void qcmdpc_phase_marker() { asm volatile("" : : : "memory"); }

namespace {

/// Returns `operation()`. Its first call is not counted, since it initialises static data.
template <class Kem>
auto run_phase(const char* phase, const auto& operation) {
  operation();
  qcmdpc_phase_marker();
  auto result = operation();
  asm volatile("" : : "r"(&result) : "memory");
  qcmdpc_phase_marker();
  std::cout << "phase\t" << Kem::Params::name << "\t" << phase << "\t"
            << name(qcmdpc::current_target()) << "\n\n"
            << std::flush;
  return result;
}

template <class Kem>
bool run_exchange() {
  const auto keys = run_phase<Kem>("key generation", [] {
    const auto pair = Kem::generate_from_seed(typename Kem::KeySeed{});
    return std::pair{pair.public_key.to_bytes(), pair.secret_key.to_bytes()};
  });
  const auto sent = run_phase<Kem>("encapsulation", [&] {
    const auto result = Kem::encapsulate_from_seed(Kem::PublicKey::from_bytes(keys.first),
                                                   typename Kem::EncapsulationSeed{});
    return std::pair{result.ciphertext.to_bytes(), result.secret};
  });
  const auto received = run_phase<Kem>("decapsulation", [&] {
    return Kem::decapsulate(Kem::SecretKey::from_bytes(keys.second),
                            Kem::Ciphertext::from_bytes(sent.first));
  });
  return received == sent.second;
}

}  // namespace

int main() {
  if (run_exchange<qcmdpc::Hqc1>() && run_exchange<qcmdpc::BikeL1>()) return 0;
  std::cerr << "exchanges: the shared secrets differ\n";
  return 1;
}
