// BIKE v5.2, CAKE and Ouroboros.

#include "kem/scheme_model.hpp"
#include "qcmdpc/kem/bike_v52.hpp"
#include "qcmdpc/kem/cake.hpp"
#include "qcmdpc/kem/ouroboros.hpp"
#include "support/known_answers.hpp"

using namespace qcmdpc;
using namespace testing;
using model::Bits;

namespace {

struct SmallFamilyParams {
  static constexpr std::size_t r = 1283, w = 34, t = 10, we = 9, iterations = 6;
};

/// G(0, sigma, `zero_count` zero bytes, G(first half of ct), G(second half)).
template <class Kem>
void check_rejection(const model::ExchangeBytes<Kem>& exchange, std::size_t zero_count) {
  const std::size_t half = exchange.ct.size() / 2;
  // A padding bit of either half, and one more error.
  for (const std::size_t byte : {half - 1, 2 * half - 1, half}) {
    ByteVector ct = exchange.ct;
    ct[byte] ^= 0x80;
    CHECK(decaps_from_bytes<Kem>(exchange.sk, ct) ==
          model::hash_sha3(256, ByteVector{0} + exchange.sigma + ByteVector(zero_count) +
                                    model::hash_sha3(256, model::copy_range(ct, 0, half)) +
                                    model::hash_sha3(256, model::copy_range(ct, half, half))));
  }
}

/// A stream that returns the values of `draws` in order.
struct ScriptedStream {
  template <std::size_t Size>
  std::uint32_t next() {
    return draws.at(used_count++);
  }

  std::vector<std::uint32_t> draws;
  std::size_t used_count = 0;
};

}  // namespace

TEMPLATE_TEST_CASE("BIKE v5.2, CAKE and Ouroboros satisfy the KEM contract", "[kem]", BikeL1V52,
                   Cake<SmallFamilyParams>, Ouroboros<SmallFamilyParams>) {
  check_kem_contract<TestType>();
}

TEST_CASE("BIKE v5.2 binds the key, and does not interoperate with v5.1", "[kem][bike]") {
  using Kem = BikeL1V52;
  STATIC_REQUIRE(Kem::secret_key_size == 3146);
  // These are from an independent model of the reference code, not from official vectors.
  NistDrbg rng(generate_kat_seeds()[0]);
  const auto [pk, sk] = Kem::generate(rng);
  const auto [ct, secret] = Kem::encapsulate(pk, rng);
  CHECK(to_hex(pk.to_bytes()).starts_with("6C2E9A765A7117DD"));
  CHECK(to_hex(secret.to_bytes()) ==
        "10D56E956BEDA5D297F964A159E49032A94B3E2DBB71AA2B39DF07AA86D8324A");
  ByteVector key = to_vector(sk.to_bytes());
  CHECK(model::copy_range(key, 3082, 32) == model::copy_range(to_vector(pk.to_bytes()), 0, 32));

  const auto v51_encapsulation =
      BikeL1::encapsulate(BikeL1::PublicKey::from_bytes(pk.to_bytes()), rng);
  CHECK(decaps_from_bytes<Kem>(key, to_vector(v51_encapsulation.ciphertext.to_bytes())) !=
        to_vector(v51_encapsulation.secret.to_bytes()));

  key[3081] ^= 0x80;
  CHECK_THROWS_WITH(Kem::SecretKey::from_bytes(key),
                    contains_substring("secret key: a padding bit"));
  key[3081] ^= 0x81;
  CHECK_THROWS_WITH(Kem::SecretKey::from_bytes(key),
                    contains_substring("block h1 does not have weight 71"));
}

TEST_CASE("find_support recovers the positions of a dense key", "[kem]") {
  on_each_target([] {
    SeededRng rng;
    for (model::Positions positions :
         model::make_edge_case_supports(SmallFamilyParams::r, 40, 33, rng)) {
      const auto found = detail::find_support<40>(
          SparsePoly<SmallFamilyParams, 40>::from_positions(positions).to_dense());
      std::ranges::sort(positions);
      CHECK(std::ranges::equal(found.positions(), positions));
    }
  });
}

TEST_CASE("the unbiased samplers reject exactly the biased and repeated draws", "[sampling]") {
  on_each_target([] {
    // 2^24 = 1000 * 16777 + 216.
    ScriptedStream stream{{16777000, 16776999, 5, 1005, 999, 0xFFFFFF, 2005, 0, 7, 8}};
    CHECK(std::ranges::equal(sample_distinct<1000, 4>(stream).positions(),
                             std::array{7U, 0U, 5U, 999U}));
    CHECK(stream.used_count == 9);

    // The ranges are 1023, 1024 and 1025; 2^32 is 4, 0 and 1021 modulo them.
    stream = {{0xFFFFFFFC, 0xFFFFFFFB, 0xFFFFFFFF, 0U - 1021, 1025 * 4000000U}};
    CHECK(std::ranges::equal(sample_unbiased<1025, 3>(stream).positions(),
                             std::array{0U, 1U, 1024U}));
    CHECK(stream.used_count == 5);
  });
}

TEST_CASE("CAKE has the documented bytes", "[kem][cake]") {
  using P = SmallFamilyParams;
  SeededRng rng;
  for (int i = 0; i < 10; ++i) {
    const model::ExchangeBytes<Cake<P>> actual(rng);
    const auto h = model::ShakeSampler(actual.key_seed + ByteVector{0}).sample_key<P>();
    Bits g = model::ShakeSampler(actual.key_seed + ByteVector{1}).sample_uniform(P::r);
    if (model::get_weight(g) % 2 == 0) g[0] ^= 1;
    const std::vector pk{model::multiply(h[1], g), model::multiply(h[0], g)};
    CHECK(actual.pk == model::encode(pk));
    CHECK(actual.sk == model::encode(h) + actual.sigma);

    const auto e = model::ShakeSampler(actual.seed + ByteVector{0}).sample_error<P>();
    const Bits m = model::ShakeSampler(actual.seed + ByteVector{1}).sample_uniform(P::r);
    const std::vector c{model::add(model::multiply(m, pk[0]), e[0]),
                        model::add(model::multiply(m, pk[1]), e[1])};
    CHECK(actual.ct == model::encode(c));
    CHECK(actual.secret == model::hash_transcript({e[0], e[1], c[0], c[1]}));
    check_rejection(actual, 32);
  }
}

TEST_CASE("Ouroboros has the documented bytes", "[kem][ouroboros]") {
  using P = SmallFamilyParams;
  SeededRng rng;
  for (int i = 0; i < 10; ++i) {
    const model::ExchangeBytes<Ouroboros<P>> actual(rng);
    model::ShakeSampler stream(actual.key_seed);
    const ByteVector seed_of_h = stream.read(32);
    const auto x_and_y = stream.sample_key<P>();
    const Bits h = model::ShakeSampler(seed_of_h).sample_uniform(P::r);
    const Bits s = model::add(x_and_y[0], model::multiply(x_and_y[1], h));
    CHECK(actual.pk == seed_of_h + model::encode(s));
    CHECK(actual.sk == model::encode(x_and_y) + actual.sigma);

    stream = model::ShakeSampler(actual.seed);
    const Bits r2 = stream.sample_sparse(P::r, 5);
    const Bits r1 = stream.sample_sparse(P::r, 5);
    const Bits epsilon = stream.sample_sparse(P::r, 4);
    stream = model::ShakeSampler(model::hash_sha3(256, model::encode(r2)) +
                                 model::hash_sha3(256, model::encode(r1)));
    const Bits a = model::add(r1, model::multiply(r2, h));
    const Bits b =
        model::add(model::multiply(r2, s), model::add(stream.sample_sparse(P::r, 5), epsilon));
    CHECK(actual.ct == model::encode(a) + model::encode(b));
    CHECK(actual.secret == model::hash_transcript({epsilon, a, b}));
    check_rejection(actual, 0);
  }
}

TEST_CASE("the bytes of BIKE v5.2, CAKE and Ouroboros are frozen", "[kem]") {
  on_each_target([] {
    CHECK(compute_exchange_digest<BikeL1V52>(50) ==
          "b9137226c5770a0ba0d070b8ad4cb7c3641eeee3a38aff3437da45fc23e59e0e");
    CHECK(compute_exchange_digest<Cake128>(20) ==
          "557049171b9399cfc7867ec842ea469e18f25b20cd514c1ada98c2073f48e0fb");
    CHECK(compute_exchange_digest<Ouroboros128>(20) ==
          "3f0ac0dd3184694ab3a76e3e8ec8384eb4918069b2fe37b1e7d35457a395c62e");
    CHECK(compute_exchange_digest<OuroborosOptimized128>(20) ==
          "55fe2725ca58f14c206a6834f66924156b65112207d3f1980a095b1a142582ad");
  });
}
