#include <cmath>
#include <set>

#include "qcmdpc/analysis/assessment.hpp"
#include "qcmdpc/analysis/campaign.hpp"
#include "qcmdpc/analysis/replay.hpp"
#include "qcmdpc/analysis/statistics.hpp"
#include "qcmdpc/decoder/rules.hpp"
#include "qcmdpc/decoder/vartime_engine.hpp"
#include "qcmdpc/kem/qcbits.hpp"
#include "support/model.hpp"

using namespace qcmdpc;
using namespace qcmdpc::analysis;

namespace {

/// A set with a decoding failure rate (DFR) of about 0.1.
struct HighDfrParams {
  static constexpr std::size_t r = 587, w = 30, t = 22, iterations = 5;
};
constexpr Code high_dfr_code = code_of<HighDfrParams>;
constexpr rules::Bgf bgf(high_dfr_code);

using Indices = std::span<const std::uint32_t>;

/// The maximum number of positions that `a` shares with any rotation of `b`.
std::size_t get_max_overlap(Indices a, Indices b, std::size_t r) {
  std::vector<std::size_t> shared(r);
  for (const std::uint32_t i : a) {
    for (const std::uint32_t j : b) shared[(i + r - j) % r] += 1;
  }
  return std::ranges::max(shared);
}

std::size_t get_longest_progression(Indices h, std::size_t r) {
  const std::set<std::size_t> all(h.begin(), h.end());
  std::size_t longest = 0;
  for (const std::size_t a : h) {
    for (const std::size_t b : h) {
      std::size_t length = 1;
      while (a != b && length < h.size() && all.contains((a + length * (b + r - a)) % r)) ++length;
      longest = std::max(longest, length);
    }
  }
  return longest;
}

model::Positions get_block_positions(Indices error, std::size_t block, std::size_t r) {
  model::Positions part;
  for (const std::size_t p : error) {
    if (p / r == block) part.push_back(static_cast<std::uint32_t>(p % r));
  }
  return part;
}

bool is_close(double a, double b, double tolerance = 5e-5) {
  return std::abs(a - b) <= tolerance * b;
}

}  // namespace

TEST_CASE("the simulator and the KEM agree trial by trial", "[analysis]") {
  using Kem = QcBits<HighDfrParams, rules::Bgf>;
  using FastKem = QcBits<HighDfrParams, rules::Bgf, DefaultInverter, VartimeEngine>;
  Simulator simulator({.code = high_dfr_code}, bgf);
  std::size_t failures = 0;
  for (std::uint64_t index = 0; index < 300; ++index) {
    const bool decoded = simulator.trial(index).verdict == Verdict::decoded;
    failures += decoded ? 0 : 1;
    const auto h = detail::make_array<2>([&](std::size_t b) {
      return SparsePoly<HighDfrParams>::from_positions(simulator.cases().block(b));
    });
    Blocks<HighDfrParams> error;
    for (const std::uint32_t p : simulator.cases().error()) error[p / HighDfrParams::r].flip(p);

    // The secret is the hash of the transcript exactly if decapsulation found the error.
    const Bytes<32> sigma;
    const Kem::PublicKey public_key({h[1] * *invert(h[0].to_dense())});
    Kem::SecretKey key(h, ConstantTimeEngine<HighDfrParams>::Key(h), public_key, sigma.span());
    const auto ciphertext = public_key.encrypt(error).to_bytes();
    testing::ByteVector transcript{1};
    for (const ByteView part : {error[0].bytes(), error[1].bytes(), ciphertext.span()}) {
      transcript = testing::operator+(transcript, testing::hash_with_botan("SHA-3(256)", part));
    }
    const auto fast = FastKem::decapsulate(FastKem::SecretKey::from_bytes(key.to_bytes()),
                                           FastKem::Ciphertext::from_bytes(ciphertext));
    const auto secret = Kem::decapsulate(std::move(key), Kem::Ciphertext::from_bytes(ciphertext));
    REQUIRE(decoded == (testing::to_vector(secret.span()) ==
                        testing::hash_with_botan("SHA-3(256)", transcript)));
    REQUIRE(fast.to_bytes() == secret.to_bytes());
  }
  CHECK((failures > 10 && failures < 290));
}

TEST_CASE("totals do not depend on threads, shards or the target", "[analysis]") {
  const Experiment experiment{.code = {587, 2, 15, 26, 5}, .seed = 7};
  const TrialRange all{5, 3005};
  const Tally single_run_tally = simulate(experiment, bgf, all);
  CHECK(single_run_tally.failures > Tally::kept);
  CHECK(single_run_tally.failing.size() == Tally::kept);
  testing::on_each_target([&] { CHECK(simulate(experiment, bgf, all, 3) == single_run_tally); });
  Tally merged;
  for (std::uint64_t i = 7; i-- > 0;) merged += simulate(experiment, bgf, all.shard(i, 7));
  CHECK(merged == single_run_tally);
  CHECK(simulate({.code = experiment.code, .seed = 8}, bgf, all).failing !=
        single_run_tally.failing);
}

TEST_CASE("a reversed range of trials is rejected", "[analysis]") {
  CHECK_THROWS_WITH(simulate({.code = high_dfr_code}, bgf, {10, 5}),
                    testing::contains_substring("before its start"));
}

TEST_CASE("a campaign stops at exactly max_failures failures, also when resumed", "[analysis]") {
  const auto run = [](TrialRange part) { return simulate({.code = high_dfr_code}, bgf, part); };
  const Tally all = run({0, 3000});
  const std::size_t max_failures = GENERATE(1U, 2U, 50U);
  const std::uint64_t last = all.failing.at(max_failures - 1);
  for (const std::uint64_t end : {last + 1, last + 2, no_limit}) {
    for (Tally total : {Tally{}, run({0, last / 2})}) {
      run_campaign(total, {0, end}, max_failures, run,
                   [&](const Tally& now) { CHECK(now == run({0, now.trials})); });
      CHECK(total == run({0, last + 1}));
    }
  }
}

TEST_CASE("a wrong error with the correct syndrome is counted separately", "[analysis]") {
  // Twelve positions of a codeword of weight 14 are closer to it than to zero.
  const Code code{1019, 2, 7, 12, 5};
  const Tally tally = simulate({.code = code, .errors = Errors::codeword, .overlap = 12},
                               rules::Bgf(code), {0, 100});
  CHECK(tally.failures == 100);
  CHECK(tally.wrong_errors > 90);
}

TEST_CASE("a replay shows the steps that led to the outcome", "[analysis]") {
  const Experiment experiment{.code = high_dfr_code};
  const Tally tally = simulate(experiment, bgf, {0, 100});
  for (std::uint64_t index = 0; index < 100; ++index) {
    const Replay trace = replay(experiment, bgf, index);
    const bool failed = std::ranges::binary_search(tally.failing, index);
    REQUIRE((trace.outcome.verdict != Verdict::decoded) == failed);
    model::Bits residual_error(2 * high_dfr_code.r);
    for (const std::uint32_t p : trace.error) residual_error[p] ^= 1;
    for (const Step& step : trace.steps) {
      for (const std::uint32_t p : step.flipped) residual_error[p] ^= 1;
      model::Bits syndrome(high_dfr_code.r);
      for (const std::size_t p : model::to_positions(residual_error)) {
        for (std::size_t j = 0; j < high_dfr_code.d; ++j) {
          syndrome[(p + trace.key[p / high_dfr_code.r * high_dfr_code.d + j]) % high_dfr_code.r] ^=
              1;
        }
      }
      REQUIRE(step.syndrome_weight == model::get_weight(syndrome));
      REQUIRE(step.missed + step.spurious == model::get_weight(residual_error));
    }
    REQUIRE((model::get_weight(residual_error) != 0) == failed);
    REQUIRE(trace.steps[0].thresholds[0] == trace.steps[0].thresholds[1] + 3);
  }
}

TEST_CASE("weak keys and structured errors have the requested structure", "[analysis]") {
  const std::size_t r = GENERATE(587U, 600U);
  const Code code{r, 3, 15, 21, 5};
  const auto check_structure = [&](Experiment experiment, auto measure, std::size_t expected) {
    experiment.code = code;
    Cases cases(experiment);
    std::size_t min_over_trials = r;
    for (std::uint64_t index = 0; index < 20; ++index) {
      cases.draw(index);
      const VartimeKey valid(code, cases.key());
      REQUIRE(std::set(cases.error().begin(), cases.error().end()).size() == code.t);
      REQUIRE(std::ranges::max(cases.error()) < 3 * r);
      std::size_t maximum = 0;
      for (std::size_t b = 0; b < 3; ++b) maximum = std::max(maximum, measure(cases, b));
      min_over_trials = std::min(min_over_trials, maximum);
    }
    CHECK(min_over_trials == expected);
  };
  const auto count_errors_on_block = [&](const Cases& c, std::size_t block, std::size_t h) {
    return get_max_overlap(get_block_positions(c.error(), block, r), c.block(h), r);
  };
  check_structure(
      {.code = {}, .keys = Keys::type1, .weakness = 9},
      [&](const Cases& c, std::size_t b) { return get_longest_progression(c.block(b), r); }, 9);
  check_structure(
      {.code = {}, .keys = Keys::type2, .weakness = 9},
      [&](const Cases& c, std::size_t b) {
        std::size_t maximum = 0;
        for (std::size_t i = 1; i <= r / 2; ++i) {
          maximum = std::max(maximum, multiplicity(c.block(b), i, r));
        }
        return maximum;
      },
      9);
  check_structure(
      {.code = {}, .keys = Keys::type3, .weakness = 9},
      [&](const Cases& c, std::size_t b) {
        return get_max_overlap(c.block(b), c.block((b + 1) % 3), r);
      },
      9);
  check_structure(
      {.code = {}, .errors = Errors::near_codeword, .overlap = 9},
      [&](const Cases& c, std::size_t b) { return count_errors_on_block(c, b, b); }, 9);
  check_structure(
      {.code = {}, .errors = Errors::codeword, .overlap = 21},
      [&](const Cases& c, std::size_t b) {
        return count_errors_on_block(c, b, (b + 1) % 3) + count_errors_on_block(c, (b + 1) % 3, b);
      },
      21);
  check_structure(
      {.code = {}, .errors = Errors::pairs, .distance = 40},
      [&](const Cases& c, std::size_t b) {
        return multiplicity(get_block_positions(c.error(), b, r), 40, r);
      },
      10);

  // The error is exactly two near-codewords, so the syndrome is a sum of two rotated squares.
  const Experiment two_near_codewords{
      .code = {r, 3, 15, 30, 5}, .errors = Errors::two_near_codewords, .overlap = 30};
  for (std::uint64_t i = 0; i < 20; ++i) {
    CHECK(replay(two_near_codewords, bgf, i).syndrome_weight <= 30);
  }
}

TEST_CASE("weak keys and structured errors raise the DFR", "[analysis]") {
  const Code code{587, 2, 15, 18, 7};
  const auto count_failures = [&](Experiment experiment) {
    experiment.code = code;
    return simulate(experiment, rules::Bgf(code), {0, 2000}).failures;
  };
  const std::uint64_t failure_threshold = 5 * count_failures({}) + 20;
  for (const Keys keys : {Keys::type1, Keys::type2, Keys::type3}) {
    CHECK(count_failures({.code = {}, .keys = keys, .weakness = 10}) > failure_threshold);
  }
  CHECK(count_failures({.code = {}, .errors = Errors::near_codeword, .overlap = 9}) >
        failure_threshold);
  CHECK(count_failures({.code = {}, .errors = Errors::two_near_codewords, .overlap = 14}) >
        failure_threshold);
  CHECK(count_failures({.code = {}, .errors = Errors::codeword, .overlap = 14}) >
        failure_threshold);
}

TEST_CASE("error pairs at a distance that occurs in the key lower the DFR", "[analysis]") {
  const Code code{4801, 2, 45, 100, 5};
  const rules::Bgf rule(code);
  const Cases cases({.code = code, .fixed_key = true});
  std::array<Tally, 2> absent_and_present;
  for (std::size_t distance = 1; distance <= 40; ++distance) {
    absent_and_present[multiplicity(cases.block(0), distance, code.r) > 0 ? 1 : 0] +=
        simulate({.code = code, .fixed_key = true, .errors = Errors::pairs, .distance = distance},
                 rule, {0, 500});
  }
  const auto& [absent, present] = absent_and_present;
  CHECK(clopper_pearson(present.failures, present.trials).upper <
        clopper_pearson(absent.failures, absent.trials).lower);
}

TEST_CASE("DFR confidence intervals match the tabulated values", "[analysis]") {
  const auto [failures, trials, lower, upper, one_sided] =
      GENERATE(table<std::uint64_t, std::uint64_t, double, double, double>(
          {{0, 100000000, 0, 3.6889e-8, 2.9957e-8},
           {1, 100000000, 0.025318e-8, 5.5716e-8, 4.7439e-8},
           {2, 100000000, 0.24221e-8, 7.2247e-8, 6.2958e-8},
           {4, 100000000, 1.0899e-8, 10.2416e-8, 9.1535e-8},
           {7, 100000000, 2.8144e-8, 14.4227e-8, 13.1481e-8},
           {0, 1000, 0, 0.0036821, 0.0029912},
           {1, 1, 0.025, 1, 1},
           {0, 0, 0, 1, 1},
           {7, 100000000000000, 2.8144e-14, 14.4227e-14, 13.1481e-14}}));
  CHECK(is_close(clopper_pearson(failures, trials).lower, lower));
  CHECK(is_close(clopper_pearson(failures, trials).upper, upper));
  CHECK(is_close(clopper_pearson(failures, trials, 0.95, Sided::upper).upper, one_sided));
}

TEST_CASE("DFR confidence intervals are correct at small counts, and reject invalid arguments",
          "[analysis]") {
  CHECK(is_close(clopper_pearson(5, 1000).upper, 0.0116295));
  CHECK(is_close(clopper_pearson(5, 1000, 0.95, Sided::upper).upper, 0.0104841));
  CHECK(is_close(clopper_pearson(20, 10000).upper, 0.0030872));
  CHECK(is_close(clopper_pearson(20, 10000, 0.95, Sided::upper).upper, 0.0029049));
  CHECK_THROWS_WITH(clopper_pearson(2, 1), testing::contains_substring("more failures"));
  CHECK_THROWS_WITH(clopper_pearson(1, 2, 95), testing::contains_substring("between 0 and 1"));
}

TEST_CASE("DFR extrapolation uses the last two points that have failures", "[analysis]") {
  const auto line =
      extrapolate({{200, 256, 1 << 16}, {50, 9, 10}, {300, 0, 10}, {100, 4096, 1 << 16}}, -128);
  REQUIRE(line);
  CHECK(is_close(line->r, 3200));
  CHECK(line->cautious_r > 3300);
  CHECK(!extrapolate({{100, 1, 10}, {200, 0, 10}}, -128));
  CHECK(!extrapolate({{100, 1, 10}, {200, 2, 10}}, -128));
  CHECK(!extrapolate({{100, 2, 10}, {200, 1, 10}}, -128)->cautious_r);
}

TEST_CASE("extrapolation rejects saturated rates and a negative r", "[analysis]") {
  CHECK_THROWS_WITH(extrapolate({{100, 100, 100}, {200, 73, 100}}, -128),
                    testing::contains_substring("100 of 100 trials failed at r = 100"));
  CHECK_THROWS_WITH(extrapolate({{100, 20, 1000}, {200, 19, 1000}}, -1),
                    testing::contains_substring("no positive"));
}

TEST_CASE("cautious_r exceeds the estimated r for every target DFR", "[analysis]") {
  const double log2_target = GENERATE(-1.0, -4.0, -6.0, -8.0, -128.0);
  const auto line = extrapolate({{1000, 64, 1 << 10}, {1100, 64, 1 << 14}}, log2_target);
  REQUIRE(line);
  CHECK(is_close(line->r, 900 - 25 * log2_target));
  CHECK(line->cautious_r > line->r);
}

// A logarithm of 0 or infinity does not terminate, and is an error in a constant expression.
TEST_CASE("thresholds are defined for error weights 0 and n0 r", "[analysis]") {
  STATIC_REQUIRE(GallagerThresholds({587, 2, 15, 1174, 5})[0] == 8);
  STATIC_REQUIRE(GallagerThresholds({587, 2, 15, 0, 5})[0] == 8);
  STATIC_REQUIRE(CounterModel({3, 1, 1, 3, 5}).tangent().intercept == 0.75);
  STATIC_REQUIRE(CounterModel({587, 2, 16, 0, 5}).tangent().intercept == 12);
}

TEST_CASE("the assessment gives the expected results for BIKE level 1", "[analysis]") {
  const Code code{12323, 2, 71, 134, 7};
  CHECK(objections(code).empty());
  CHECK(objections({4801, 2, 44, 84, 7}).size() == 2);
  CHECK(objections({4801, 2, 45, 84, 7}, true).empty());
  CHECK(objections({12323, 2, 71, 134, 0}).size() == 1);
  CHECK(nearby_r(30, 2) == std::vector<std::size_t>{19, 29, 37, 53});
  CHECK(is_close(message_attack(code).exponent, 134 - std::log2(12323) / 2));
  CHECK(is_close(key_attack(code).exponent, 142 - std::log2(12323)));
  // NIST's level 1 is 2^143 gates.
  CHECK(is_close(message_attack(code).bit_operations, 145, 0.02));
  CHECK(is_close(key_attack(code).bit_operations, 145, 0.02));
}
