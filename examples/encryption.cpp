// Bob encrypts to Alice's key: first a message, then a stream. The qcmdpc program reads the same
// keys and files.

#include <iostream>
#include <qcmdpc/qcmdpc.hpp>
#include <vector>

int main() {
  using Kem = qcmdpc::Composite<qcmdpc::BikeL1, qcmdpc::X25519>;
  using qcmdpc::bytes_of, qcmdpc::text_of;

  // Alice publishes her key as text.
  const auto [public_key, secret_key] = Kem::generate();
  const auto pem = qcmdpc::StoredKey::of<Kem>(public_key).to_pem();

  // The associated data is not sent, but both sides must agree on it.
  const auto key = qcmdpc::StoredKey::from_pem(text_of(pem)).public_key<Kem>();
  const auto sealed = qcmdpc::seal<Kem>(key, bytes_of("Meet at noon"), bytes_of("order 17"));
  const auto message = qcmdpc::open<Kem>(secret_key, sealed, bytes_of("order 17"));
  std::cout << Kem::name << ": " << sealed.size() << " bytes say \"" << text_of(message) << "\"\n";

  // Each end of a stream hands its output to a function. Here Bob's goes straight to Alice.
  std::size_t received = 0;
  qcmdpc::Opener alice(qcmdpc::Identity::of<Kem>(secret_key),
                       [&](qcmdpc::ByteView text) { received += text.size(); });
  qcmdpc::Sealer bob(qcmdpc::Recipient::of<Kem>(key),
                     [&](qcmdpc::ByteView bytes) { alice.write(bytes); });
  const std::vector<std::uint8_t> piece(10000);
  for (int i = 0; i < 100; ++i) bob.write(piece);
  bob.finish();
  alice.finish();  // Only now is the stream known to be whole.
  std::cout << "and a stream of " << received << " bytes\n";
  return text_of(message) == "Meet at noon" && received == 100 * piece.size() ? 0 : 1;
}
