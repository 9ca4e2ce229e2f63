#include "qcmdpc/kem/qcbits.hpp"

#include "support/allocations.hpp"
#include "support/kem_contract.hpp"

using namespace qcmdpc;
using namespace testing;

TEMPLATE_TEST_CASE("QcBits satisfies the KEM contract", "[kem][qcbits]", QcBitsStudy80, QcBits64,
                   QcBits96, QcBits128) {
  check_kem_contract<TestType>();
  check_allocations<TestType>();
}

TEST_CASE("the QcBits secret and rejection secret are the documented hashes", "[kem][qcbits]") {
  using Kem = QcBits64;
  using P = Kem::Params;
  const auto g = [](const ByteVector& bytes) { return hash_with_botan("SHA-3(256)", bytes); };
  SeededRng rng;
  const auto [pk, sk] = Kem::generate(rng);
  const ByteVector key = to_vector(sk.to_bytes());
  const ByteVector sigma(key.end() - 32, key.end());
  const auto derive_rejection_secret = [&](const ByteVector& c) {
    return g(ByteVector{0} + sigma + ByteVector(32) + g(c));
  };

  auto error = random_error<P>(rng);
  ByteVector c = to_vector((error[0] + error[1] * Poly<P>::from_bytes(pk.to_bytes())).to_bytes());
  CHECK(decaps_from_bytes<Kem>(key, c) ==
        g(ByteVector{1} + g(to_vector(error[0].bytes())) + g(to_vector(error[1].bytes())) + g(c)));

  c.back() ^= 0x80;  // A padding bit.
  CHECK(decaps_from_bytes<Kem>(key, c) == derive_rejection_secret(c));
  c.back() ^= 0x81;  // An error that decodes, but has the wrong weight.
  CHECK(decaps_from_bytes<Kem>(key, c) == derive_rejection_secret(c));
  c.assign(c.size(), 0);  // The error 0 has a zero syndrome.
  CHECK(decaps_from_bytes<Kem>(key, c) == derive_rejection_secret(c));
}

TEST_CASE("the bytes of QcBits v1 are frozen", "[kem][qcbits]") {
  on_each_target([] {
    CHECK(compute_exchange_digest<QcBitsStudy80>(5) ==
          "f668f4d55919031a7421f74466737b50e781a2a2a7d30f7cfa8f90e1d1f9943a");
    CHECK(compute_exchange_digest<QcBits128>(5) ==
          "c447e763da342e05de74996aa46752c22bf1fb1c925e8bd11e47b036cb062600");
  });
}
