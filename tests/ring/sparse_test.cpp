// Sparse products and counters share their kernel, so one test covers both.

#include <thread>

#include "qcmdpc/decoder/engines/constant_time.hpp"
#include "support/model.hpp"

using namespace qcmdpc;
using namespace testing;

namespace {

template <std::size_t R, std::size_t D>
struct TestParams {
  static constexpr std::size_t r = R, w = 2 * D, t = 1, iterations = 1;
};

template <std::size_t R, std::size_t D, std::size_t MMax>
struct ParamsWithMMax : TestParams<R, D> {
  static constexpr std::size_t m_max = MMax;
};

struct SmallHwPaParams : ParamsWithMMax<19853, 103, 512> {
  static constexpr std::size_t hw_pa = 30;
};

struct ThreeBlockParams {
  static constexpr std::size_t r = 4097, n0 = 3, w = 3 * 41, t = 1, iterations = 1;
};

using SparseTestSets =
    std::tuple<TestParams<5, 3>, TestParams<63, 7>, TestParams<64, 7>, TestParams<65, 7>,
               TestParams<511, 7>, TestParams<512, 7>, TestParams<513, 7>, TestParams<513, 41>,
               TestParams<4097, 7>, TestParams<12323, 71>, ParamsWithMMax<32749, 137, 512>,
               ParamsWithMMax<4801, 7, 256>, ParamsWithMMax<4801, 7, 1000>,
               ParamsWithMMax<9857, 7, 4096>, ParamsWithMMax<262144, 7, 512>>;

}  // namespace

TEMPLATE_LIST_TEST_CASE("sparse products and counters equal the model's", "[ring][decoder]",
                        SparseTestSets) {
  using P = TestType;
  constexpr std::uint32_t d = P::w / 2;
  SeededRng rng;
  const auto supports = model::make_edge_case_supports(P::r, d, Rotations<P>::m_max, rng);
  for (std::size_t i = 0; i < supports.size(); ++i) {
    INFO("support " << i);
    const std::array lists{supports[i], supports[(i + 1) % supports.size()]};
    const Poly<P> s = random_poly<P>(rng);
    const model::Bits bits = model::to_bits(s);
    const Poly<P> product = model::to_poly<P>(model::multiply_sparse(lists[0], bits));
    const std::array counters{model::compute_counters(lists[0], bits),
                              model::compute_counters(lists[1], bits)};

    struct ExpectedStep {
      std::uint32_t threshold;
      Blocks<P> error;
      std::size_t syndrome_weight;
    };
    std::vector<ExpectedStep> steps;
    for (const std::uint32_t threshold : {0U, d / 2, d / 2 + 1, d / 2 + 2, d, d + 1, 1U << 20}) {
      Blocks<P> error;
      model::Bits syndrome = bits;
      for (std::size_t block = 0; block < 2; ++block) {
        model::Bits flips(P::r);
        for (std::size_t j = 0; j < P::r; ++j) flips[j] = counters[block][j] >= threshold ? 1 : 0;
        error[block] = model::to_poly<P>(flips);
        model::add_rotated(syndrome, model::multiply_sparse(lists[block], flips), 0);
      }
      steps.push_back({threshold, error, model::get_weight(syndrome)});
    }
    const auto max_counter = std::max(std::ranges::max(counters[0]), std::ranges::max(counters[1]));

    on_each_target([&] {
      const std::array h{SparsePoly<P>::from_positions(lists[0]),
                         SparsePoly<P>::from_positions(lists[1])};
      REQUIRE(h[0] * s == product);
      REQUIRE(h[0].prepare() * s == product);
      REQUIRE(h[0].template prepare<AbsoluteRotations>() * s == product);
      const auto check_engine = [&]<class Engine>(std::type_identity<Engine>) {
        const typename Engine::Key key(h);
        REQUIRE(key.times(0, s) == product);
        for (const ExpectedStep& expected : steps) {
          INFO("threshold " << expected.threshold);
          Engine engine(key, s);
          if (expected.threshold == 0) REQUIRE(engine.largest_counter() == max_counter);
          engine.flip(engine.at_least(expected.threshold));
          REQUIRE(engine.error() == expected.error);
          REQUIRE(engine.syndrome_weight() == expected.syndrome_weight);
        }
      };
      check_engine(std::type_identity<ConstantTimeEngine<P>>{});
      check_engine(std::type_identity<GapRotationEngine<P>>{});
      check_engine(std::type_identity<AbsoluteRotationEngine<P>>{});
    });
  }
}

TEST_CASE("a key that is prepared on one target decodes on every other", "[ring][decoder]") {
  using P = ThreeBlockParams;
  SeededRng rng;
  const auto h =
      detail::make_array<P::n0>([&](std::size_t /*block*/) { return random_sparse<P>(rng); });
  const Poly<P> s = random_poly<P>(rng);
  const GapRotationEngine<P>::Key expected_key(h);
  GapRotationEngine<P> expected(expected_key, s);
  expected.flip(expected.at_least(24));

  std::vector<ConstantTimeEngine<P>::Key> keys;
  on_each_target([&] { keys.emplace_back(h); });
  on_each_target([&] {
    for (const auto& key : keys) {
      REQUIRE(key.times(2, s) == expected_key.times(2, s));
      ConstantTimeEngine<P> engine(key, s);
      engine.flip(engine.at_least(24));
      REQUIRE(engine.error() == expected.error());
      REQUIRE(engine.syndrome_weight() == expected.syndrome_weight());
    }
  });
}

TEST_CASE("a key is consistent if another thread switches a feature meanwhile",
          "[ring][decoder][threads]") {
  using P = TestParams<1019, 15>;
  SeededRng rng;
  const std::array h{random_sparse<P>(rng), random_sparse<P>(rng)};
  const Poly<P> s = random_poly<P>(rng);
  const auto compute_weight_after_flip = [&] {
    const ConstantTimeEngine<P>::Key key(h);
    ConstantTimeEngine<P> engine(key, s);
    engine.flip(engine.at_least(9));
    return engine.syndrome_weight();
  };
  const std::uint32_t expected = compute_weight_after_flip();
  const std::jthread switcher([](const std::stop_token& token) {
    while (!token.stop_requested()) {
      disable_feature(Feature::pclmul);
      enable_feature(Feature::pclmul);
    }
  });
  for (int i = 0; i < 5000; ++i) REQUIRE(compute_weight_after_flip() == expected);
}

TEST_CASE("a counter reaches the block weight on a syndrome of all ones", "[ring][decoder]") {
  using P = TestParams<1031, 259>;
  SeededRng rng;
  const std::array h{random_sparse<P>(rng), random_sparse<P>(rng)};
  const Poly<P> ones = model::to_poly<P>(model::Bits(P::r, 1));
  on_each_target([&] {
    const ConstantTimeEngine<P>::Key key(h);
    ConstantTimeEngine<P> engine(key, ones);
    const auto counts = engine.count_at_thresholds<2>({259, 260});
    CHECK(counts[0] == 2 * P::r);
    CHECK(counts[1] == 0);
  });
}

TEST_CASE("the default hw_pa is the exact worst case", "[ring]") {
  // Over all supports of three positions, by stepping through each gap.
  constexpr std::size_t m_max = 8;
  const auto count_dummy_steps = [](std::size_t gap) {
    std::size_t dummy_step_count = 0;
    for (; gap >= m_max; gap -= m_max - 1) ++dummy_step_count;
    return dummy_step_count;
  };
  for (std::size_t r = 5; r < 60; ++r) {
    std::size_t max_count = 0;
    for (std::size_t a = 0; a < r; ++a) {
      for (std::size_t b = a + 1; b < r; ++b) {
        for (std::size_t c = b + 1; c < r; ++c) {
          max_count = std::max(max_count, count_dummy_steps(a) + count_dummy_steps(b - a) +
                                              count_dummy_steps(c - b));
        }
      }
    }
    REQUIRE(never_failing_hw_pa(r, 3, m_max) == max_count);
  }
  STATIC_REQUIRE(Rotations<ParamsWithMMax<32749, 137, 512>>::hw_pa ==
                 never_failing_hw_pa(32749, 137, 512));
}

TEST_CASE("a support that overflows a chosen hw_pa is rejected when it is prepared", "[ring]") {
  SeededRng rng;
  const Poly<SmallHwPaParams> a = random_poly<SmallHwPaParams>(rng);
  model::Positions positions(103);
  std::iota(positions.begin(), positions.end(), 0);
  positions.back() = 101 + 31 * 511;  // The longest gap that 30 dummy steps cover.
  CHECK(model::to_bits(SparsePoly<SmallHwPaParams>::from_positions(positions) * a) ==
        model::multiply_sparse(positions, model::to_bits(a)));
  ++positions.back();
  CHECK_THROWS_WITH(SparsePoly<SmallHwPaParams>::from_positions(positions).prepare(),
                    contains_substring("more than hw_pa = 30"));
  const auto h = SparsePoly<SmallHwPaParams>::from_positions(positions);
  CHECK_THROWS_WITH(ConstantTimeEngine<SmallHwPaParams>::Key(std::array{h, h}),
                    contains_substring("more than hw_pa = 30"));
}

TEST_CASE("a list of positions is checked, kept in order, and sorted on request", "[ring]") {
  using Sparse = SparsePoly<TestParams<513, 7>>;
  on_each_target([] {
    const Sparse a = Sparse::from_positions(model::Positions{512, 3, 0, 64, 511, 63, 9});
    const model::Positions sorted{0, 3, 9, 63, 64, 511, 512};
    CHECK(a.positions()[0] == 512);
    CHECK(std::ranges::equal(a.support().sorted().positions(), sorted));
    CHECK(model::to_positions(model::to_bits(a.to_dense())) == sorted);
    for (const std::uint32_t invalid_position : {513U, 1024U, 2051U, 0x80000003U, 0xFFFFFFFFU}) {
      CHECK_THROWS_WITH(
          Sparse::from_positions(model::Positions{1, 2, 4, 5, 6, 7, invalid_position}),
          contains_substring("out of range"));
    }
    CHECK_THROWS_WITH(Sparse::from_positions(model::Positions{1, 2, 3, 4, 5, 6, 1}),
                      contains_substring("repeated"));
    CHECK_THROWS_WITH(Sparse::from_positions(model::Positions{1}),
                      contains_substring("1 positions, expected 7"));
  });
}
