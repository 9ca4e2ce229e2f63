#include "keys/scheme_table.hpp"

#include <algorithm>

#include "qcmdpc/hybrid/composite.hpp"
#include "qcmdpc/hybrid/x25519.hpp"
#include "qcmdpc/kem/bike_v52.hpp"
#include "qcmdpc/kem/hqc.hpp"
#include "qcmdpc/kem/leda.hpp"

namespace tool {

namespace {

template <qcmdpc::Kem K>
Scheme make_scheme(bool is_legacy) {
  using qcmdpc::StoredKey;
  return {
      K::name,
      K::public_key_size,
      K::ciphertext_size,
      [] { return StoredKey::of<K>(qcmdpc::draw<typename K::KeySeed>(qcmdpc::system_rng())); },
      [](const StoredKey& key) { return StoredKey::of<K>(key.key_pair<K>().public_key); },
      [](const StoredKey& key) { return qcmdpc::Recipient::of<K>(key.public_key<K>()); },
      [](const StoredKey& key) { return qcmdpc::Identity::of<K>(key.key_pair<K>().secret_key); },
      is_legacy};
}

template <qcmdpc::Kem K>
void add_scheme(std::vector<Scheme>& schemes, bool is_legacy) {
  schemes.push_back(make_scheme<K>(is_legacy));
  schemes.push_back(make_scheme<qcmdpc::Composite<K, qcmdpc::X25519>>(is_legacy));
}

std::string_view get_family(const Scheme& scheme) {
  return scheme.name.substr(0, scheme.name.find('-'));
}

std::vector<Scheme> make_schemes() {
  using namespace qcmdpc;
  std::vector<Scheme> schemes;
#include "scheme_table.inc"  // CMake generates it from tools/schemes/named.txt.
  std::ranges::stable_sort(schemes, {}, get_family);
  return schemes;
}

}  // namespace

const std::vector<Scheme>& get_schemes() {
  static const std::vector<Scheme> schemes = make_schemes();
  return schemes;
}

}  // namespace tool
