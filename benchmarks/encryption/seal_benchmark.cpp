// Messages and key files, with BIKE-L3 and X25519 on the best target.

#include <string>
#include <vector>

#include "qcmdpc/encryption/seal.hpp"
#include "qcmdpc/encryption/stored_key.hpp"
#include "qcmdpc/hybrid/composite.hpp"
#include "qcmdpc/hybrid/x25519.hpp"
#include "qcmdpc/kem/bike.hpp"
#include "support/suite.hpp"

namespace {

using namespace qcmdpc;

template <Kem K>
void add_messages(std::size_t size) {
  const auto add = [&](const std::string& operation, auto make_input, auto run) {
    bench::add_for_current_target(
        "hybrid/" + operation + "/bytes:" + std::to_string(size) + "/best",
        bench::make_timed_body(make_input, run));
  };
  const auto make_plaintext = [=] {
    return std::pair{K::generate(), std::vector<std::uint8_t>(size)};
  };
  const auto make_sealed = [=] {
    const auto [keys, message] = make_plaintext();
    return std::pair{keys, seal<K>(keys.public_key, message)};
  };
  add("seal", make_plaintext,
      [](const auto& in) { return seal<K>(in.first.public_key, in.second); });
  add("open", make_sealed, [](const auto& in) { return open<K>(in.first.secret_key, in.second); });
}

template <Kem K>
void add_key_files() {
  const auto make_key = [] { return StoredKey::of<K>(K::generate().public_key); };
  const auto write_pem = [](const StoredKey& stored) { return stored.to_pem(); };
  const auto read_pem = [](const SecureBytes& pem) {
    return StoredKey::from_pem(text_of(pem)).public_key<K>();
  };
  bench::add_for_current_target("hybrid/to_pem/public_key/best",
                                bench::make_timed_body(make_key, write_pem));
  bench::add_for_current_target(
      "hybrid/from_pem/public_key/best",
      bench::make_timed_body([=] { return write_pem(make_key()); }, read_pem));
}

const bench::Suite seal_suite([] {
  using K = Composite<BikeL3, X25519>;
  for (const std::size_t size : {1U, 1U << 16, 1U << 22}) add_messages<K>(size);
  add_key_files<K>();
});

}  // namespace
