#include "qcmdpc/ring/failure_rate.hpp"

#include <cmath>

#include "support/testing.hpp"

using namespace qcmdpc;

TEST_CASE("the failure rate of a small case equals the count of its supports", "[ring]") {
  const std::array counts{36, 99, 189, 306, 300, 39};  // Indexed by dummy step count.
  int remaining_count = 969;
  for (std::size_t hw_pa = 0; hw_pa < counts.size(); ++hw_pa) {
    remaining_count -= counts[hw_pa];
    CHECK(std::abs(969 * std::exp2(log2_arithmetic_failure_rate(19, 3, 4, hw_pa)) -
                   remaining_count) < 1e-9);
  }
  CHECK(std::exp2(log2_arithmetic_failure_rate(19, 3, 4, 99)) == 0);
  CHECK(std::abs(19 * std::exp2(log2_arithmetic_failure_rate(19, 1, 4, 0)) - 15) < 1e-9);
  CHECK_THROWS_WITH(least_hw_pa(19, 20, 4), testing::contains_substring("weight <= r"));
}

TEST_CASE("the thesis's choices of hw_pa have the known rates", "[ring]") {
  const std::vector<std::tuple<std::size_t, std::size_t, double>> reference_rates{
      {512, 47, -125.99},  {512, 48, -136.86}, {1024, 20, -126.00},
      {1024, 21, -142.09}, {2048, 9, -144.93}, {4096, 4, -165.97}};
  for (const auto& [m_max, hw_pa, rate] : reference_rates) {
    CHECK(std::abs(log2_arithmetic_failure_rate(32749, 137, m_max, hw_pa) - rate) < 0.006);
  }
}

TEST_CASE("the least hw_pa for 2^-128, and for no failure, are the known ones", "[ring]") {
  // r, the weight, and a pair for each m_max from 256 to 4096.
  const std::vector<std::array<std::size_t, 12>> table{
      {4801, 45, 17, 18, 8, 9, 4, 4, 2, 2, 1, 1},
      {9857, 71, 33, 38, 16, 19, 7, 9, 3, 4, 1, 2},
      {10163, 71, 35, 39, 16, 19, 7, 9, 3, 4, 1, 2},
      {12323, 71, 43, 48, 20, 23, 9, 11, 4, 5, 2, 2},
      {19853, 103, 66, 77, 30, 38, 13, 19, 6, 9, 3, 4},
      {24659, 103, 84, 96, 38, 48, 17, 24, 8, 11, 3, 5},
      {32749, 137, 107, 127, 48, 63, 21, 31, 9, 15, 4, 7},
      {40973, 137, 139, 160, 62, 79, 27, 39, 12, 19, 5, 9}};
  for (const auto& row : table) {
    for (std::size_t i = 0; i < 5; ++i) {
      CHECK(least_hw_pa(row[0], row[1], 256U << i) == row[2 + 2 * i]);
      CHECK(never_failing_hw_pa(row[0], row[1], 256U << i) == row[3 + 2 * i]);
    }
  }
}
