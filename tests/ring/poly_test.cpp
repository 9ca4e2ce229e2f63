#include "qcmdpc/ring/frobenius.hpp"
#include "support/model.hpp"

using namespace qcmdpc;
using namespace testing;

// Both sides of word, vector and quarter boundaries, and the limits.
TEMPLATE_TEST_CASE_SIG("the dense product equals the model's", "[ring]", ((std::size_t R), R), 5,
                       63, 64, 65, 511, 512, 513, 1537, 2048, 2049, 6151, 12323, 262144) {
  using P = Ring<R>;
  SeededRng rng;
  const Poly<P> ones = model::to_poly<P>(model::Bits(R, 1));
  const Poly<P> a = random_poly<P>(rng);
  // The model takes time r times the weight of one factor.
  Poly<P> low_weight;
  for (int i = 0; i < 300; ++i) low_weight.flip(rng.next_below(R));
  std::vector<Poly<P>> factors{Poly<P>(), Poly<P>::monomial(R - 1), low_weight};
  if (R < 20000) factors.insert(factors.end(), {ones, random_poly<P>(rng)});

  for (const Poly<P>& b : factors) {
    const Poly<P> expected = model::to_poly<P>(
        model::multiply_sparse(model::to_positions(model::to_bits(b)), model::to_bits(a)));
    on_each_target([&] {
      CHECK(a * b == expected);
      CHECK(to_hex((b * a).to_bytes()) == to_hex(expected.to_bytes()));
      CHECK(expected.weight() == model::get_weight(model::to_bits(expected)));
      CHECK(a + b + a == b);
      CHECK(a + Poly<P>::monomial(R - 1) != a);
    });
  }
  // Each coefficient is a sum of r ones.
  on_each_target([&] { CHECK(ones * ones == (R % 2 == 1 ? ones : Poly<P>())); });
}

TEMPLATE_TEST_CASE_SIG("repeated squaring moves coefficient i to 2^k i", "[ring]",
                       ((std::size_t R), R), 5, 65, 511, 513, 12323) {
  using P = Ring<R>;
  SeededRng rng;
  const Poly<P> a = random_poly<P>(rng);
  Scratch<simd::Word, simd::get_ring_scratch_words(R)> scratch;
  std::vector<std::size_t> squaring_counts{(R - 1) / 2, (R - 3) / 2, R - 2, R - 1};
  for (std::size_t k = 1; k < 60; ++k) {
    squaring_counts.push_back(k < 20 ? k : 1 + rng.next_below(R));
  }
  for (const std::size_t k : squaring_counts) {
    Poly<P> expected;
    const std::size_t factor = numbers::power_mod(2, k, R);
    for (const std::size_t i : model::to_positions(model::to_bits(a))) expected.flip(i * factor);
    on_each_target([&] {
      Poly<P> power;
      FrobeniusPlan(R, k).apply(R, a.words(), power.words(), scratch.span());
      REQUIRE(power == expected);
    });
  }
  CHECK(frobenius<1>(a) == a * a);
}

TEST_CASE("a polynomial has one encoding", "[ring]") {
  using Poly13 = Poly<Ring<13>>;
  const Poly13 a = Poly13::from_bytes(ByteVector{0x21, 0x10});
  CHECK(a == Poly13::one() + Poly13::monomial(5) + Poly13::monomial(12));
  CHECK(to_hex(a.to_bytes()) == "2110");
  CHECK_THROWS_WITH(Poly13::from_bytes(ByteVector{0x21, 0x20}), contains_substring("padding bit"));
  CHECK_THROWS_WITH(Poly13::from_bytes(ByteVector{0x21}),
                    contains_substring("1 bytes, expected 2"));
  CHECK(Poly<Ring<64>>::from_bytes(ByteVector(8, 0xFF)).weight() == 64);
}
