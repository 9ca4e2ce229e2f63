// Runs a key exchange with each KEM of the precompiled library, and catches one of its errors.

#include <qcmdpc/qcmdpc.hpp>

namespace {

template <class Kem>
bool run_exchange() {
  const auto [public_key, secret_key] = Kem::generate();
  const auto [ciphertext, secret] =
      Kem::encapsulate(Kem::PublicKey::from_bytes(public_key.to_bytes()));
  return Kem::decapsulate(secret_key, ciphertext) == secret;
}

bool rejects_empty_key() {
  try {
    static_cast<void>(qcmdpc::Hqc1::PublicKey::from_bytes({}));
  } catch (const qcmdpc::Error&) {
    return true;
  }
  return false;
}

}  // namespace

int main() {
  using namespace qcmdpc;
  const bool passed = run_exchange<Hqc1>() && run_exchange<Hqc3>() && run_exchange<Hqc5>() &&
                      run_exchange<BikeL1>() && run_exchange<BikeL3>() && run_exchange<BikeL5>() &&
                      rejects_empty_key();
  return passed ? 0 : 1;
}
