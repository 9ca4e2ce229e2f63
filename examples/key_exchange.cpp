// Alice and Bob agree on a secret. Only bytes travel between them.

#include <iostream>
#include <qcmdpc/qcmdpc.hpp>

int main() {
  using Kem = qcmdpc::BikeL1;

  // Alice
  auto [public_key, secret_key] = Kem::generate();
  const auto to_bob = public_key.to_bytes();

  // Bob
  const auto [ciphertext, bobs_secret] = Kem::encapsulate(Kem::PublicKey::from_bytes(to_bob));
  const auto to_alice = ciphertext.to_bytes();

  // Alice
  const auto alices_secret = Kem::decapsulate(secret_key, Kem::Ciphertext::from_bytes(to_alice));

  const bool agree = alices_secret == bobs_secret;
  std::cout << Kem::name << " on " << name(qcmdpc::current_target()) << ": " << to_bob.size()
            << " bytes to Bob, " << to_alice.size() << " bytes to Alice, and the secrets "
            << (agree ? "agree\n" : "differ\n");
  return agree ? 0 : 1;
}
