#include <cmath>

#include "qcmdpc/kem/params/bike.hpp"
#include "support/testing.hpp"

using namespace qcmdpc;

namespace {

/// An engine that only records the thresholds it is asked for.
struct ThresholdRecorder {
  struct Positions {
    Positions& operator&=(const Positions& /*other*/) { return *this; }
    Positions& operator^=(const Positions& /*other*/) { return *this; }
  };
  std::uint32_t syndrome_weight() const { return thresholds.empty() ? first_weight : weight; }
  Positions at_least(std::uint32_t threshold) {
    thresholds.push_back(threshold);
    return {};
  }
  std::array<Positions, 2> at_least(std::uint32_t a, std::uint32_t b) {
    return {at_least(a), at_least(b)};
  }
  static std::uint32_t largest_counter() { return 0; }
  static void flip(const Positions& /*set*/) {}

  std::uint32_t first_weight, weight;
  std::vector<std::uint32_t> thresholds = {};
};

}  // namespace

TEMPLATE_TEST_CASE_SIG("BGF's thresholds are the specification's at every weight", "[decoder]",
                       ((int Level, std::uint64_t A, std::uint64_t B), Level, A, B),
                       (1, 697220, 1353000000), (3, 526500, 1525880000), (5, 402312, 1787850000)) {
  using P = params::Bike<Level>;
  constexpr std::uint32_t m = (P::w / 2 + 1) / 2;
  for (std::uint32_t s = 0; s <= P::r; ++s) {
    ThresholdRecorder engine{s, s};
    rule_for<rules::Bgf, P>().decode(engine);
    const auto t = std::max(static_cast<std::uint32_t>((A * s + B) / 100000000), m);
    REQUIRE(engine.thresholds == std::vector{t, t - 3, m + 1, m + 1, t, t, t, t});
  }
}

TEMPLATE_TEST_CASE_SIG("BIKE-Flip's thresholds are the specification's, given or derived",
                       "[decoder]", ((int Level), Level), 1, 3, 5) {
  using P = params::Bike<Level>;
  const auto [line, margin] = std::get<0>(P::thresholds);
  const auto f = [&, f = *line](std::uint32_t s) { return f.slope * s + f.intercept; };
  const double m = code_of<P>.majority();
  for (std::uint32_t initial_weight = 0; initial_weight <= P::r; ++initial_weight) {
    const auto later_weight = static_cast<std::uint32_t>(P::r - initial_weight);
    std::vector<std::uint32_t> expected;
    for (int i = 0; i < 7; ++i) {
      const int k = std::min(i, 3);
      const double bound = ((3 - k) * f(initial_weight) + k * m) / 3 + *margin;
      expected.push_back(static_cast<std::uint32_t>(
          std::ceil(std::max(f(i == 0 ? initial_weight : later_weight), bound))));
    }
    for (const auto& rule : {rule_for<rules::BikeFlip, P>(), rules::BikeFlip(code_of<P>)}) {
      ThresholdRecorder engine{initial_weight, later_weight};
      rule.decode(engine);
      REQUIRE(engine.thresholds == expected);
    }
  }
}

TEST_CASE("derived lines match the published ones", "[decoder]") {
  const Line small = CounterModel({.r = 4801, .d = 45, .t = 84}).tangent();
  CHECK(std::abs(small.slope - 0.00906567) < 1e-8);
  CHECK(std::abs(small.intercept - 10.79858) < 1e-5);
  const Line round_one = CounterModel({.r = 32749, .d = 137, .t = 264}).tangent_at_mean_excess();
  CHECK(std::abs(round_one.slope - 0.0043536) < 2e-6);
  CHECK(std::abs(round_one.intercept - 17.489) < 0.04);
}

TEST_CASE("a rounded line is exact at integers and never negative", "[decoder]") {
  CHECK(RoundedLine::floor({0.1, 0.7})(3) == 1);
  CHECK(RoundedLine::ceiling({0.1, 0.7})(3) == 1);
  CHECK(RoundedLine::ceiling({0.1, 0.7})(4) == 2);
  CHECK(RoundedLine::floor({0.01, -5})(100) == 0);
}
