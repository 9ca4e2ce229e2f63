// Built with _GLIBCXX_DEBUG, which Botan is not: key files and a KEM must still work.

#include <qcmdpc/encryption/stored_key.hpp>
#include <qcmdpc/hybrid/x25519.hpp>

int main() {
  using Kem = qcmdpc::X25519;
  const auto seed = qcmdpc::draw<Kem::KeySeed>(qcmdpc::system_rng());
  const auto pem = qcmdpc::StoredKey::of<Kem>(seed).to_pem();
  const auto loaded = qcmdpc::StoredKey::from_pem(qcmdpc::text_of(pem)).key_pair<Kem>();
  const auto [ciphertext, secret] = Kem::encapsulate(Kem::generate_from_seed(seed).public_key);
  return Kem::decapsulate(loaded.secret_key, ciphertext) == secret ? 0 : 1;
}
