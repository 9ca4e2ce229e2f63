#include "qcmdpc/decoder/rules.hpp"

#include <cmath>
#include <functional>

#include "qcmdpc/analysis/simulator.hpp"
#include "qcmdpc/decoder/compact.hpp"
#include "qcmdpc/decoder/decoder.hpp"
#include "qcmdpc/decoder/vartime_engine.hpp"
#include "support/model.hpp"

using namespace qcmdpc;

namespace {

/// A reference model of the engine, written directly from its definition.
struct ModelEngine {
  struct Positions {
    Positions& operator&=(const Positions& other) { return combine(other, std::bit_and{}); }
    Positions& operator^=(const Positions& other) { return combine(other, std::bit_xor{}); }
    Positions& combine(const Positions& other, auto operation) {
      std::ranges::transform(bits, other.bits, bits.begin(), operation);
      return *this;
    }
    model::Bits bits;
  };

  ModelEngine(const Code& parameters, const analysis::Cases& cases) : code(parameters) {
    for (std::size_t b = 0; b < code.n0; ++b) {
      h.emplace_back(cases.block(b).begin(), cases.block(b).end());
    }
    for (const std::uint32_t position : cases.error()) flip_one(position);
    estimate.assign(estimate.size(), 0);
  }

  std::uint32_t counter(std::size_t position) const {
    std::uint32_t sum = 0;
    for (std::size_t j = skipped_count; j < code.d; ++j) {
      sum += syndrome[(position + h[position / code.r][(first + j) % code.d]) % code.r];
    }
    return sum;
  }
  void flip_one(std::size_t position) {
    estimate[position] ^= 1;
    for (const std::uint32_t p : h[position / code.r]) syndrome[(position + p) % code.r] ^= 1;
  }

  std::uint32_t syndrome_weight() const {
    return static_cast<std::uint32_t>(model::get_weight(syndrome));
  }
  std::uint32_t largest_counter() const {
    std::uint32_t largest = 0;
    for (std::size_t i = 0; i < estimate.size(); ++i) largest = std::max(largest, counter(i));
    return largest;
  }
  Positions at_least(std::uint32_t threshold) const {
    Positions set;
    for (std::size_t i = 0; i < estimate.size(); ++i) {
      set.bits.push_back(counter(i) >= threshold ? 1 : 0);
    }
    return set;
  }
  std::array<Positions, 2> at_least(std::uint32_t a, std::uint32_t b) const {
    return {at_least(a), at_least(b)};
  }
  void flip(const Positions& set) {
    for (const std::uint32_t position : model::to_positions(set.bits)) flip_one(position);
  }
  void sweep(std::uint32_t threshold) {
    for (std::size_t i = 0; i < estimate.size(); ++i) {
      if (counter(i) >= threshold) flip_one(i);
    }
  }
  bool solved() const { return syndrome_weight() == 0 && model::get_weight(estimate) == code.t; }
  void restart() { flip({estimate}); }
  void skip_terms(std::size_t from, std::size_t count) {
    first = from;
    skipped_count = std::min(count, code.d - 1);
  }
  void flip_in_check(std::uint32_t n, std::uint32_t threshold) {
    model::Positions checks = model::to_positions(syndrome);
    std::ranges::sort(checks, {},
                      [&](std::size_t i) { return i % ((code.r + 7) / 8) * code.r + i; });
    for (std::size_t j = 0; j < code.n0 * code.d; ++j) {
      const std::size_t b = j / code.d;
      const std::size_t position = b * code.r + (checks[n] + code.r - h[b][j % code.d]) % code.r;
      if (counter(position) < threshold) continue;
      flip_one(position);
      return;
    }
  }

  Code code;
  std::vector<model::Positions> h = {};
  model::Bits syndrome = model::Bits(code.r);
  model::Bits estimate = model::Bits(code.n0 * code.r);
  std::size_t first = 0, skipped_count = 0;
};

model::Positions to_sorted(const auto& list) {
  model::Positions result(list.begin(), list.end());
  std::ranges::sort(result);
  return result;
}

/// The error weight is so high that every rule has a high DFR.
struct OverloadedParams {
  static constexpr std::size_t r = 587, w = 30, t = 25, iterations = 4;
};

template <class R, template <class> class E>
model::Positions estimate_error(const analysis::Cases& cases,
                                const Poly<OverloadedParams>& syndrome) {
  const typename E<OverloadedParams>::Key key(detail::make_array<2>(
      [&](std::size_t b) { return SparsePoly<OverloadedParams>::from_positions(cases.block(b)); }));
  const auto error = Decoder<OverloadedParams, R, E>::estimate(key, syndrome);
  return model::to_positions(
      testing::operator+(model::to_bits(error[0]), model::to_bits(error[1])));
}

using Rules =
    std::tuple<rules::QcBits, rules::Bgf, rules::BikeFlip, rules::BlackGray, rules::Gallager,
               rules::MaxMinusDelta, rules::UniformVartime, rules::OneRoundVartime,
               rules::MaurichVartime, rules::ReducedWeightVartime>;

/// Whether `count` of `trials` is within four standard deviations of the rate `expected`.
bool is_within_tolerance(std::uint64_t count, std::uint64_t trials, double expected) {
  const double mean = expected * static_cast<double>(trials);
  return std::abs(static_cast<double>(count) - mean) <= 4 * std::sqrt(mean * (1 - expected));
}

}  // namespace

TEMPLATE_LIST_TEST_CASE("a rule gives one result on all its engines, failures included",
                        "[decoder]", Rules) {
  using R = TestType;
  const analysis::Experiment experiment{.code = code_of<OverloadedParams>};
  const R rule(experiment.code);
  analysis::Simulator simulator(experiment, rule);
  std::array<int, 2> outcome_counts{};
  for (std::uint64_t index = 0; index < 5000 && outcome_counts != std::array{6, 6}; ++index) {
    const bool decoded = simulator.trial(index).verdict == analysis::Verdict::decoded;
    if (outcome_counts[decoded ? 1 : 0] == 6) continue;
    ++outcome_counts[decoded ? 1 : 0];
    const analysis::Cases& cases = simulator.cases();
    ModelEngine model_engine(experiment.code, cases);
    const auto syndrome = model::to_poly<OverloadedParams>(model_engine.syndrome);
    rule.decode(model_engine);
    const model::Positions expected = model::to_positions(model_engine.estimate);
    REQUIRE(decoded == (expected == to_sorted(cases.error())));
    testing::on_each_target([&] {
      REQUIRE(estimate_error<R, VartimeEngine>(cases, syndrome) == expected);
      if constexpr (Rule<R, ConstantTimeEngine<OverloadedParams>>) {
        REQUIRE(estimate_error<R, ConstantTimeEngine>(cases, syndrome) == expected);
        REQUIRE(estimate_error<R, FakeBitsVartime<16>::Engine>(cases, syndrome) == expected);
      }
    });
  }
  CHECK(outcome_counts == std::array{6, 6});
}

TEMPLATE_LIST_TEST_CASE("a rule decodes BIKE's level 1 with derived thresholds", "[decoder]",
                        Rules) {
  const Code code{.r = 12323, .d = 71, .t = 134, .iterations = 7};
  CHECK(analysis::simulate({.code = code}, TestType(code), {0, 200}).failures == 0);
}

TEST_CASE("the variable-time engine matches the model at any size", "[decoder]") {
  const auto [r, n0, d] = GENERATE(table<std::size_t, std::size_t, std::size_t>({{2, 1, 1},
                                                                                 {5, 2, 3},
                                                                                 {9, 3, 8},
                                                                                 {64, 2, 9},
                                                                                 {456, 4, 16},
                                                                                 {457, 2, 254},
                                                                                 {512, 1, 255},
                                                                                 {513, 3, 300},
                                                                                 {4099, 2, 7}}));
  CAPTURE(r, n0, d);
  const Code code{r, n0, d, 1 + r / 40, 1};
  const analysis::Cases cases({.code = code});
  const VartimeKey key(code, cases.key());
  const auto run_engine_steps = [&](auto& engine, auto record) {
    const auto mid = static_cast<std::uint32_t>(code.d * engine.syndrome_weight() / code.r + 2);
    for (const std::uint32_t threshold : {engine.largest_counter(), mid, 0U, 255U, 256U, ~0U}) {
      auto [high, low] = engine.at_least(threshold, threshold / 2);
      record(engine.largest_counter());
      engine.flip(keep_at_least(engine, low ^= high, mid));
      engine.flip(keep_at_least(engine, high, mid + 1));
      record(engine.syndrome_weight());
      engine.sweep(threshold);
      record(engine.syndrome_weight());
    }
  };
  ModelEngine model_engine(code, cases);
  const auto syndrome = model::encode(model_engine.syndrome);
  std::vector<std::uint32_t> expected;
  run_engine_steps(model_engine, [&](std::uint32_t value) { expected.push_back(value); });
  testing::on_each_target([&] {
    DynamicVartimeEngine engine(key);
    for (const bool from_error : {true, false}) {
      from_error ? engine.receive(cases.error()) : engine.receive_syndrome(syndrome);
      std::vector<std::uint32_t> values;
      run_engine_steps(engine, [&](std::uint32_t value) { values.push_back(value); });
      REQUIRE(values == expected);
      REQUIRE(to_sorted(engine.estimate()) == model::to_positions(model_engine.estimate));
    }
  });
}

TEST_CASE("the variable-time engine reports the cause of invalid input", "[decoder]") {
  const Code code{.r = 11, .d = 2, .t = 1, .iterations = 1};
  using List = model::Positions;
  CHECK_THROWS_WITH(VartimeKey(code, List{1, 2, 3}),
                    testing::contains_substring("3 exponents, expected n0 d = 4"));
  CHECK_THROWS_WITH(VartimeKey(code, List{1, 2, 3, 3}), testing::contains_substring("repeated"));
  CHECK_THROWS_WITH(VartimeKey(code, List{1, 2, 3, 11}),
                    testing::contains_substring("not below r"));
  CHECK_THROWS_WITH(VartimeKey({.r = 11, .d = 11}, List{}), testing::contains_substring("d = 11"));
  const VartimeKey key(code, List{1, 2, 3, 4});
  DynamicVartimeEngine engine(key);
  CHECK_THROWS_WITH(engine.receive(List{22}), testing::contains_substring("not below n0 r"));
  CHECK_THROWS_WITH(engine.receive_syndrome(model::Bits(3)),
                    testing::contains_substring("3 bytes, expected 2 for r = 11"));
}

TEST_CASE("fake bit counts match the toolbox paper, and the real terms are the key", "[decoder]") {
  const auto [lambda, d, fake_count] =
      GENERATE(table<std::size_t, std::size_t, std::size_t>({{128, 137, 124},
                                                             {128, 155, 111},
                                                             {128, 161, 108},
                                                             {96, 99, 98},
                                                             {64, 67, 65},
                                                             {40, 45, 39},
                                                             {64, 71, 62},
                                                             {96, 103, 94},
                                                             {128, 131, 130},
                                                             {128, 147, 116}}));
  CHECK(fake_bits_for(lambda, d) == fake_count);
  const Code code{32749, 1, d, 1, 1};
  const analysis::Cases cases({.code = code});
  const VartimeKey<true> key(code, cases.key(), fake_count);
  model::Positions real_terms;
  std::ranges::copy_if(key.terms().first(d + fake_count), std::back_inserter(real_terms),
                       [](std::uint32_t term) { return term < simd::fake_term; });
  CHECK(real_terms == to_sorted(cases.key()));
}

// The paper gives its mean iteration count, but not its thresholds. Gallager's thresholds take
// about 5% more iterations.
TEST_CASE("von Maurich's rule takes the iterations of the paper's algorithm", "[decoder]") {
  using Thresholds = std::array<std::uint32_t, 5>;
  const auto [code, thresholds, published_mean] = GENERATE(table<Code, Thresholds, double>(
      {{Code{4801, 2, 45, 84, 5}, Thresholds{28, 26, 24, 23, 23}, 2.35},
       {Code{9857, 2, 71, 134, 5}, Thresholds{44, 42, 40, 37, 36}, 3.25}}));
  const analysis::Experiment experiment{.code = code};
  const rules::MaurichVartime rule(code);
  analysis::Simulator simulator(experiment, rule);
  analysis::Cases cases(experiment);
  for (std::uint64_t index = 0; index < 20; ++index) {
    cases.draw(index);
    ModelEngine model_engine(code, cases);
    std::size_t iterations = 0;
    while (!model_engine.solved()) model_engine.sweep(thresholds.at(iterations++));
    CHECK(simulator.trial(index).iterations == iterations);
  }
  const auto tally = analysis::simulate(experiment, rule, {0, 2000});
  CHECK(tally.failures == 0);
  CHECK(tally.mean_iterations() > 1.03 * published_mean);
  CHECK(tally.mean_iterations() < 1.06 * published_mean);
}

TEST_CASE("Dec_B flips as the rule does on the vector engine", "[decoder]") {
  const analysis::Experiment experiment{.code = code_of<OverloadedParams>};
  analysis::Cases cases(experiment);
  std::size_t max_iterations = 0;
  for (std::uint64_t index = 0; index < 200; ++index) {
    cases.draw(index);
    DecBVartime<OverloadedParams>::Key compact{};
    for (std::size_t b = 0; b < 2; ++b) std::ranges::copy(cases.block(b), compact[b].begin());
    // An error in block 0 alone is its own ciphertext.
    model::Positions error;
    Poly<OverloadedParams> ciphertext;
    for (std::uint32_t p : cases.error()) {
      while (ciphertext.coefficient(p)) ++p;
      ciphertext.flip(p);
      error.push_back(p % OverloadedParams::r);
    }
    DecBVartime<OverloadedParams> compact_decoder(compact, ciphertext.bytes());
    const VartimeKey key(experiment.code, cases.key());
    DynamicVartimeEngine engine(key);
    engine.receive(error);
    rules::MaurichVartime(experiment.code).decode(engine);
    REQUIRE(compact_decoder.decode() == engine.solved());
    if (!engine.solved()) continue;
    REQUIRE(compact_decoder.iterations() == engine.steps());
    REQUIRE(to_sorted(compact_decoder.error()) == to_sorted(engine.estimate()));
    max_iterations = std::max(max_iterations, compact_decoder.iterations());
  }
  CHECK(max_iterations > 5);  // Some needed a second round.
}

TEST_CASE("the uniform decoder takes the iterations of the thesis's Table 3.4", "[decoder]") {
  const Code code{.r = 32749, .d = 137, .t = 264, .iterations = 11};
  const rules::UniformVartime rule(code, {.line = Line{0.0043536, 17.489}});
  const auto tally = analysis::simulate({.code = code}, rule, {0, 10000});
  REQUIRE(tally.iterations.size() > 6);
  CHECK(tally.failures == 0);
  // The table has 0.004% below four iterations, which this sample can only bound from above. With
  // a lower limit on the threshold it would be 4%.
  CHECK(std::accumulate(tally.iterations.begin(), tally.iterations.begin() + 4, std::uint64_t{0}) <=
        2);
  CHECK(is_within_tolerance(tally.iterations[4], tally.trials,
                            0.675));  // Printed as 6.7e7 of 1e8, truncated.
  CHECK(is_within_tolerance(tally.iterations[5], tally.trials, 0.323));
  CHECK(is_within_tolerance(tally.iterations[6], tally.trials, 0.0019));
}
