#include "qcmdpc/sampling/toolbox.hpp"

#include "support/model.hpp"

using namespace qcmdpc;
using namespace testing;

namespace {

/// Alg. 3, with its draws masked.
model::Positions sample_by_rejection(AesCtrPrf& prf, std::uint32_t range, std::size_t weight) {
  model::Positions list;
  while (list.size() < weight) {
    const auto bytes = prf.next<4>();
    std::uint32_t draw = 0;
    for (std::size_t i = 0; i < 4; ++i) draw |= std::uint32_t{bytes[i]} << (8 * i);
    draw %= std::bit_ceil(range);
    if (draw < range && std::count(list.begin(), list.end(), draw) == 0) list.push_back(draw);
  }
  return list;
}

template <std::size_t Weight>
model::Positions to_position_list(const Support<Weight>& support) {
  return {support.positions().begin(), support.positions().end()};
}

}  // namespace

TEST_CASE("the dense sampler gives the published 141 bits", "[sampling]") {
  AesCtrPrf prf(ByteVector(32));
  CHECK(to_hex(sample_dense<Ring<141>>(prf).bytes()) == "DC95C078A2408989AD48A214928420875215");
}

TEST_CASE("the odd-weight sampler flips the constant term of an even draw", "[sampling]") {
  using P = Ring<141>;
  on_each_target([] {
    const ByteVector seed = SeededRng().next_bytes(32);
    AesCtrPrf dense(seed), odd(seed);
    for (int i = 0; i < 20; ++i) {
      Poly<P> expected = sample_dense<P>(dense);
      if (expected.weight() % 2 == 0) expected.flip(0);
      CHECK(sample_odd_weight<P>(odd) == expected);
    }
  });
}

TEMPLATE_TEST_CASE_SIG("both rejection samplers keep the first distinct draws in range",
                       "[sampling]", ((std::size_t Range, std::size_t Weight), Range, Weight),
                       (5, 1), (16, 16), (37, 21), (32749, 137), (65542, 264)) {
  on_each_target([] {
    SeededRng rng;
    for (int i = 0; i < 5; ++i) {
      const ByteVector seed = rng.next_bytes(32);
      AesCtrPrf reference(seed), vartime_prf(seed), constant_time_prf(seed), skipping_prf(seed);
      const model::Positions expected = sample_by_rejection(reference, Range, Weight);
      CHECK(to_position_list(sample_fixed_weight_vartime<Range, Weight>(vartime_prf)) == expected);
      CHECK(vartime_prf.next<8>() == reference.next<8>());

      CHECK(to_position_list(sample_fixed_weight<Range, Weight>(constant_time_prf)) == expected);
      ByteVector skipped(4 * rejection_draws(Range, Weight));
      skipping_prf.fill(skipped);
      CHECK(constant_time_prf.next<8>() == skipping_prf.next<8>());
    }
  });
}

TEST_CASE("the number of draws matches the reference table", "[sampling]") {
  const auto [range, weight, draws] =
      GENERATE(table<std::size_t, std::size_t, std::size_t>({{4801, 45, 248},
                                                             {9602, 84, 349},
                                                             {9857, 71, 305},
                                                             {19714, 134, 452},
                                                             {10163, 71, 292},
                                                             {12323, 71, 216},
                                                             {19853, 103, 377},
                                                             {24659, 103, 273},
                                                             {32749, 137, 163},
                                                             {65498, 264, 295},
                                                             {32771, 137, 581},
                                                             {65542, 264, 919},
                                                             {40973, 137, 434}}));
  CHECK(rejection_draws(range, weight) == draws);
}

TEST_CASE("the rejection samplers throw on an invalid weight or an exhausted stream",
          "[sampling]") {
  CHECK_THROWS_WITH(rejection_draws(10, 11),
                    contains_substring("weight must be between 1 and the range"));
  CHECK_THROWS_WITH(rejection_draws(10, 0),
                    contains_substring("weight must be between 1 and the range"));
  AesCtrPrf short_stream(ByteVector(32), 4);
  CHECK_THROWS_WITH((sample_fixed_weight_vartime<32749, 137>(short_stream)),
                    contains_substring("exhausted"));
}
