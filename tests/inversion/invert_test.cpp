#include "qcmdpc/inversion/invert.hpp"

#include "qcmdpc/inversion/bernstein_yang.hpp"
#include "qcmdpc/inversion/truncated_wu.hpp"
#include "qcmdpc/kem/bike.hpp"
#include "qcmdpc/kem/qcbits.hpp"
#include "qcmdpc/simd/gf2x/divsteps.hpp"
#include "support/kem_contract.hpp"
#include "support/model.hpp"

using namespace qcmdpc;
using namespace testing;

namespace {

template <RingParameters P>
using Invert = std::optional<Poly<P>> (*)(const Poly<P>&);

/// Runs `body(invert)` for each algorithm on each target.
template <RingParameters P, class Body>
void for_each_inverter(Body body) {
  const std::array<std::pair<const char*, Invert<P>>, 6> inverters{{
      {"Wu", invert<Wu, P>},
      {"ShortenedWu", invert<ShortenedWu, P>},
      {"TruncatedWu", invert<TruncatedWu, P>},
      {"ItohTsujii", invert<ItohTsujii, P>},
      {"BernsteinYang", invert<BernsteinYang, P>},
      {"DefaultInverter", invert<DefaultInverter, P>},
  }};
  for (const auto& inverter : inverters) {
    INFO(inverter.first);
    on_each_target([&] { body(inverter.second); });
  }
}

template <RingParameters P>
Poly<P> from_word(simd::Word value) {
  Poly<P> a;
  a.words()[0] = value;
  return a;
}

template <RingParameters P>
Poly<P> random_odd_weight_poly(SeededRng& rng) {
  Poly<P> a = random_poly<P>(rng);
  if (a.weight() % 2 == 0) a.flip(0);
  return a;
}

/// An input on which Wu's algorithm adds in three steps out of four.
template <RingParameters P>
Poly<P> make_worst_case_input() {
  model::Bits y(P::r, 1);
  for (std::size_t k = 1; k < P::r; ++k) y[k] = k % 2 == 1 ? y[k - 1] : y[k - 1] ^ y[k / 2 - 1];
  if (model::get_weight(y) % 2 == 0) y.back() ^= 1;
  return model::to_poly<P>(y);
}

struct InverterTestParams {
  static constexpr std::size_t r = 2053, w = 54, t = 36, iterations = 9;
};

}  // namespace

TEMPLATE_TEST_CASE_SIG("exactly the units of a small ring are inverted", "[inversion]",
                       ((std::size_t R, int Units), R, Units), (5, 15), (7, 49), (8, 128), (9, 189),
                       (10, 480), (11, 1023), (12, 1536), (13, 4095)) {
  using P = Ring<R>;
  for_each_inverter<P>([](Invert<P> invert_function) {
    int unit_count = 0, wrong_count = 0;
    for (simd::Word value = 0; value < (1U << R); ++value) {
      const Poly<P> a = from_word<P>(value);
      if (const auto inverse = invert_function(a)) {
        ++(a * *inverse == Poly<P>::one() ? unit_count : wrong_count);
      }
    }
    CHECK(unit_count == Units);
    CHECK(wrong_count == 0);
  });
}

TEMPLATE_TEST_CASE_SIG("inverters agree at the boundaries of words and lines", "[inversion]",
                       ((std::size_t R), R), 64, 127, 255, 511, 512) {
  using P = Ring<R>;
  SeededRng rng;
  std::vector<Poly<P>> inputs{Poly<P>(), Poly<P>::one(), Poly<P>::monomial(R - 1)};
  for (int i = 0; i < 12; ++i) inputs.push_back(random_odd_weight_poly<P>(rng));
  inputs.push_back(inputs.back() * from_word<P>(3));
  for (const Poly<P>& a : inputs) {
    const auto expected = invert<ItohTsujii>(a);
    if (expected) REQUIRE(a * *expected == Poly<P>::one());
    for_each_inverter<P>([&](Invert<P> invert_function) { CHECK(invert_function(a) == expected); });
  }
}

TEMPLATE_TEST_CASE_SIG("the reference inverses are found, and non-units are rejected",
                       "[inversion]",
                       ((std::size_t R, simd::Word A, simd::Word Low, unsigned Weight), R, A, Low,
                        Weight),
                       (11, 7, 0x5b6, 7), (13, 7, 0x1b6d, 9), (13, 0x1021, 0x1c96, 7),
                       (4801, 7, 0xdb6db6db6db6db6d, 3201), (12323, 7, 0x6db6db6db6db6db6, 8215),
                       (32749, 7, 0xdb6db6db6db6db6d, 21833)) {
  using P = Ring<R>;
  const Poly<P> a = from_word<P>(A);
  const Poly<P> expected = invert(a).value();
  CHECK(expected.words()[0] == Low);
  CHECK(expected.weight() == Weight);
  SeededRng rng;
  constexpr std::size_t term_count = std::min<std::size_t>(R / 4, 137) | 1;
  const Poly<P> key = random_sparse<P, term_count>(rng).to_dense();
  for_each_inverter<P>([&](Invert<P> invert_function) {
    // On 1 + x + x^2 the loop advances much faster than on a random input, so the truncated loop
    // may report failure.
    const auto inverse = invert_function(a);
    CHECK(
        (inverse == expected || (!inverse && invert_function == invert<TruncatedWu, P> && R > 64)));
    CHECK(invert_function(key).value() * key == Poly<P>::one());
    if (R > 5000) return;
    CHECK_FALSE(invert_function(a + Poly<P>::one()));
    CHECK_FALSE(invert_function(model::to_poly<P>(model::Bits(R, 1))));
  });
}

TEST_CASE("division steps give the reference matrices", "[inversion]") {
  using Entries = std::array<simd::Word, 4>;
  const auto compute_matrix = [](int r, simd::Word a) {
    simd::Word negated_delta = ~simd::Word{0}, f = (simd::Word{1} << r) + 1, g = 0;
    for (int i = 0; i < r; ++i) g |= ((a >> i) & 1) << (r - 1 - i);
    Entries h{};
    simd::take_divsteps(2 * r - 1, negated_delta, f, g, {h});
    CHECK(negated_delta == 0);
    return Entries{h[0] << 1, h[1] << 1, h[2], h[3]};
  };
  CHECK(compute_matrix(11, 7) == Entries{0x600, 0x6da, 0x700, 0x801});
  CHECK(compute_matrix(13, 7) == Entries{0x800, 0x2db6, 0x1400, 0xdb7});
  CHECK(compute_matrix(13, 0x1021) == Entries{0x1d4e, 0x1a4e, 0xdcf, 0x3a4f});
}

TEST_CASE("the shortened loop has the reference pass counts", "[inversion]") {
  const auto [r, passes] = GENERATE(table<std::size_t, std::size_t>({{4801, 5525},
                                                                     {9857, 10942},
                                                                     {10163, 11267},
                                                                     {12323, 13556},
                                                                     {19853, 21484},
                                                                     {24659, 26516},
                                                                     {32749, 34957},
                                                                     {40973, 43511}}));
  CHECK(shortened_passes(r) == passes);
  CHECK(shortened_passes(r, 64) < passes);
  CHECK(shortened_passes(r, 512) > passes);
}

TEST_CASE("the pass count covers every block length, and rejects invalid arguments",
          "[inversion]") {
  STATIC_REQUIRE(shortened_passes(min_r) == 2 * min_r + 1);
  STATIC_REQUIRE(shortened_passes(max_r) < max_r + max_r / 25);
  CHECK(shortened_passes(5, 1) == 6);  // Pr[Binomial(10, 1/2) > 5] is 0.38.
  CHECK_THROWS_WITH(shortened_passes(4), contains_substring("r must be between 5 and 262144"));
  CHECK_THROWS_WITH(shortened_passes(4801, 0),
                    contains_substring("security must be 1 to 512 bits"));
  CHECK_THROWS_WITH(shortened_passes(4801, 513),
                    contains_substring("security must be 1 to 512 bits"));
}

// For 1 + x + x^2 and r = 2 mod 3, the last swap comes two passes later (8413 and 27961), but
// exchanges equal values.
TEMPLATE_TEST_CASE_SIG("chosen inputs need the reference number of passes", "[inversion]",
                       ((std::size_t R, std::size_t FastPassCount, std::size_t SlowPassCount,
                         unsigned Weight),
                        R, FastPassCount, SlowPassCount, Weight),
                       (4801, 3279, 7213, 3201), (12323, 8411, 18435, 8217),
                       (32749, 22348, 49267, 21833), (40973, 27959, 61260, 27317)) {
  using P = Ring<R>;
  const Poly<P> worst_case = make_worst_case_input<P>();
  REQUIRE(worst_case.weight() == Weight);
  CHECK(ShortenedWu::invert(from_word<P>(7), FastPassCount));
  CHECK_FALSE(ShortenedWu::invert(from_word<P>(7), FastPassCount - 1));
  CHECK(ShortenedWu::invert(worst_case, SlowPassCount));
  CHECK_FALSE(ShortenedWu::invert(worst_case, SlowPassCount - 1));
}

TEST_CASE("only the shortened inverters fail on the worst-case input, and they report it",
          "[inversion]") {
  using P = Ring<4801>;
  const Poly<P> worst_case = make_worst_case_input<P>();
  for_each_inverter<P>([&](Invert<P> invert_function) {
    if (invert_function == invert<ShortenedWu, P> || invert_function == invert<TruncatedWu, P>) {
      CHECK_FALSE(invert_function(worst_case));
    } else {
      CHECK(invert_function(worst_case).value() * worst_case == Poly<P>::one());
    }
  });
}

TEST_CASE("TruncatedWu inverts random dense inputs and keys", "[inversion]") {
  using P = Ring<12323>;
  SeededRng rng;
  for (int i = 0; i < 50; ++i) {
    CHECK(invert<TruncatedWu>(random_odd_weight_poly<P>(rng)));
    CHECK(invert<TruncatedWu>(random_sparse<P, 71>(rng).to_dense()));
  }
}

TEST_CASE("batch inversion returns every inverse, or nothing if one input is a non-unit",
          "[inversion]") {
  using P = Ring<12323>;
  SeededRng rng;
  std::vector<Poly<P>> values;
  for (std::size_t count = 0; count < 5; ++count) {
    const auto inverses = invert_batch(values).value();
    REQUIRE(inverses.size() == count);
    for (std::size_t i = 0; i < count; ++i) CHECK(inverses[i] * values[i] == Poly<P>::one());
    values.push_back(random_odd_weight_poly<P>(rng));
  }
  values[2].flip(1);
  CHECK_FALSE(invert_batch(values));
}

TEMPLATE_TEST_CASE("a KEM gives the same bytes with every inverter", "[inversion][kem]", Wu,
                   ShortenedWu, TruncatedWu, BernsteinYang) {
  using OtherBike = Bike<InverterTestParams, rules::QcBits, TestType>;
  using OtherQcBits = QcBits<InverterTestParams, rules::QcBits, TestType>;
  CHECK(compute_exchange_digest<OtherBike>(5) ==
        compute_exchange_digest<Bike<InverterTestParams, rules::QcBits, ItohTsujii>>(5));
  CHECK(compute_exchange_digest<OtherQcBits>(5) ==
        compute_exchange_digest<QcBits<InverterTestParams, rules::QcBits, ItohTsujii>>(5));
  check_batches<OtherQcBits>(3);
}
