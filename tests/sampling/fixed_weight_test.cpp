#include "qcmdpc/sampling/fixed_weight.hpp"

#include "support/model.hpp"

using namespace qcmdpc;
using namespace testing;

TEMPLATE_TEST_CASE_SIG("the sampler follows the specification, collisions included", "[sampling]",
                       ((std::size_t Range, std::size_t Weight), Range, Weight), (5, 1), (16, 16),
                       (20, 17), (150, 134), (300, 64), (24646, 134)) {
  SeededRng rng;
  for (int trial = 0; trial < 200; ++trial) {
    const ByteVector stream =
        trial < 2 ? ByteVector(4 * Weight, trial == 0 ? 0 : 0xFF) : rng.next_bytes(4 * Weight);
    model::Positions expected(Weight);
    for (std::size_t i = Weight, next = 0; i-- > 0; next += 4) {
      std::uint64_t word = 0;
      for (std::size_t k = 0; k < 4; ++k) word |= std::uint64_t{stream[next + k]} << (8 * k);
      const auto candidate = static_cast<std::uint32_t>(i + (word * (Range - i) >> 32));
      const bool is_duplicate = std::find(&expected[i] + 1, expected.data() + Weight, candidate) !=
                                expected.data() + Weight;
      expected[i] = is_duplicate ? static_cast<std::uint32_t>(i) : candidate;
    }
    on_each_target([&] {
      const auto support = sample_support<Range, Weight>(ByteView(stream).first<4 * Weight>());
      REQUIRE(std::ranges::equal(support.positions(), expected));
    });
  }
}

TEST_CASE("the sampler gives the known small case", "[sampling]") {
  const ByteVector stream = hash_with_botan("SHAKE-256(320)", ByteVector(32));
  CHECK(std::ranges::equal(sample_support<16, 10>(ByteView(stream).first<40>()).positions(),
                           model::Positions{0, 1, 2, 7, 4, 5, 9, 8, 11, 12}));
}
