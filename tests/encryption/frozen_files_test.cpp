// Files that version 0.1.0 wrote for instantiations to which it wrongly gave the name of a named
// set, or reusable keys. Each opens after the upgrade step in CHANGELOG.md.

#include <fstream>
#include <iterator>

#include "qcmdpc/qcmdpc.hpp"
#include "support/testing.hpp"

using namespace qcmdpc;
using namespace testing;

namespace frozen {

std::string read_sample(const std::string& file_name) {
  std::ifstream file(QCMDPC_TEST_DIRECTORY "/encryption/samples/" + file_name, std::ios::binary);
  REQUIRE(file.is_open());
  return {std::istreambuf_iterator<char>(file), {}};
}

template <Kem K>
typename K::SecretKey load_key(const std::string& sample) {
  return StoredKey::from_pem(read_sample(sample + ".key")).key_pair<K>().secret_key;
}

template <Kem K>
std::string open_sample(const std::string& sample) {
  return std::string(text_of(open<K>(load_key<K>(sample), bytes_of(read_sample(sample + ".qc")))));
}

struct NamedBike : params::Bike<1> {
  static constexpr std::string_view name = "BIKE-L1";
};
struct NamedLeda : params::Leda<1, 2, 64> {
  static constexpr std::string_view name = "LEDA-1-2-64";
};
struct FewerErrors : NamedBike {
  static constexpr std::size_t t = 130;
};
struct LighterHqc : params::Hqc<1> {
  static constexpr std::string_view name = "HQC-1";
  static constexpr std::size_t w = 65;
};
struct Unnamed {
  static constexpr std::size_t r = 1283, w = 34, t = 10, iterations = 4;
  static constexpr bool reusable_keys = true;
};
struct NamedAsBike : Unnamed {
  static constexpr std::string_view name = "BIKE";
};
struct NamedAsQcBits : Unnamed {
  static constexpr std::string_view name = "QcBits";
};

TEST_CASE("files of unsafe instantiations open with a declared name", "[hybrid][frozen]") {
  CHECK(open_sample<QcBits<NamedBike>>("qcbits-on-bike") == "frozen");
  CHECK(open_sample<LedaEphemeral<NamedLeda>>("ephemeral-on-leda") == "frozen");
  CHECK(open_sample<Bike<params::Bike<1>, rules::Gallager>>("bike-with-gallager") == "frozen");
  CHECK(open_sample<Bike<FewerErrors>>("derived-bike") == "frozen");
  CHECK(open_sample<Hqc<LighterHqc>>("derived-hqc") == "frozen");
  CHECK(open_sample<Composite<Bike<NamedAsBike>, X25519>>("unnamed-composite") == "frozen");
  CHECK(open_sample<QcBits<NamedAsQcBits>>("second-recipient") == "frozen");
}

TEST_CASE("a single-use key opens one message", "[hybrid][frozen]") {
  using K = QcBits<NamedAsQcBits>;
  auto key = load_key<K>("second-recipient");
  const std::array identities{Identity::of<K>(std::move(key))};
  const std::string sealed = read_sample("second-recipient.qc");
  CHECK(text_of(open(identities, bytes_of(sealed))) == "frozen");
  CHECK_THROWS_WITH(open(identities, bytes_of(sealed)), contains_substring("already used"));
  // NOLINTNEXTLINE(bugprone-use-after-move)
  CHECK_THROWS_WITH(key.to_bytes(), contains_substring("already used"));
}

TEST_CASE("a file for classical and post-quantum recipients opens, but cannot be created",
          "[hybrid][frozen]") {
  CHECK(open_sample<X25519>("mixed-recipients") == "frozen");

  using Hybrid = Composite<Bike<NamedAsBike>, X25519>;
  using Classical = Composite<X25519, X25519>;
  const auto x25519_only = Recipient::of<X25519>(X25519::generate().public_key);
  const auto classical = Recipient::of<Classical>(Classical::generate().public_key);
  const auto hybrid = Recipient::of<Hybrid>(Hybrid::generate().public_key);
  CHECK_THROWS_WITH(seal(std::array{x25519_only, hybrid}, {}),
                    contains_substring("only one is post-quantum"));
  CHECK_THROWS_WITH(seal(std::array{hybrid, hybrid, classical}, {}),
                    contains_substring("cannot mix BIKE v5.1"));
  CHECK_NOTHROW(seal(std::array{x25519_only, classical}, {}));
}

// Version 0.1.0 drew the blocks again, from the 32 bytes that follow them in the stream.
TEST_CASE("a key whose first block the inverter failed to invert opens with the next seed",
          "[hybrid][frozen]") {
  const StoredKey stored = StoredKey::from_pem(read_sample("missed-inverse.key"));
  auto seed = BikeL1::KeySeed::from_bytes(stored.bytes());
  constexpr std::size_t size = 4 * params::Bike<1>::w + 32;
  const auto stream = hash<size>(shake256(size), seed.span().first<32>());
  std::ranges::copy(stream.span().last<32>(), seed.span().begin());
  const auto keys = BikeL1::generate_from_seed(seed);
  CHECK(text_of(open<BikeL1>(keys.secret_key, bytes_of(read_sample("missed-inverse.qc")))) ==
        "frozen");
}

}  // namespace frozen
