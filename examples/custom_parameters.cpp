// A parameter set of your own. Its thresholds, m_max and hw_pa are derived at compile time.

#include <iostream>
#include <qcmdpc/qcmdpc.hpp>
#include <utility>

struct Mine {
  static constexpr std::size_t r = 11779, w = 142, t = 134, iterations = 9;
};

int main() {
  using Kem = qcmdpc::QcBits<Mine>;  // Or qcmdpc::Bike<Mine>.

  auto [public_key, secret_key] = Kem::generate();
  const auto [ciphertext, secret] = Kem::encapsulate(public_key);
  // Nobody has shown that this set's failures are negligible, so a key decapsulates once.
  const bool agree = Kem::decapsulate(std::move(secret_key), ciphertext) == secret;

  std::cout << "public key " << Kem::public_key_size << " bytes, ciphertext "
            << Kem::ciphertext_size << " bytes, m_max " << qcmdpc::Rotations<Mine>::m_max
            << ", hw_pa " << qcmdpc::Rotations<Mine>::hw_pa << ": the secrets "
            << (agree ? "agree\n" : "differ\n");
  return agree ? 0 : 1;
}
