#include <cmath>

#include "support/testing.hpp"

using namespace qcmdpc;
using namespace testing;

TEST_CASE("masks agree with the built-in operators", "[core]") {
  const std::vector<std::uint32_t> values{0, 1, 2, 0x7FFFFFFF, 0x80000000, 0xFFFFFFFF};
  for (const std::uint32_t a : values) {
    for (const std::uint32_t b : values) {
      CHECK(ct::Mask::less(a, b).declassify() == (a < b));
      CHECK(ct::Mask::equal(a, b).declassify() == (a == b));
      CHECK(ct::Mask::equal(std::uint64_t{a} << 32, std::uint64_t{b} << 32).declassify() ==
            (a == b));
      CHECK(ct::max(a, b) == std::max(a, b));
      CHECK(ct::min(a, b) == std::min(a, b));
    }
  }
}

TEMPLATE_TEST_CASE_SIG("division by a constant is exact below 2^24", "[core]",
                       ((std::uint32_t Divisor), Divisor), 1, 63, 511, 4095, 57637) {
  std::uint32_t mismatch_count = 0;
  for (std::uint32_t value = 0; value < (1U << 24); ++value) {
    mismatch_count += ct::divide<Divisor>(value) != value / Divisor ? 1U : 0U;
  }
  CHECK(mismatch_count == 0);
}

TEST_CASE("a Buffer is zero-initialised, copied deeply, and zeroized on destruction", "[core]") {
  using SmallBuffer = Buffer<std::uint32_t, 100>;
  alignas(SmallBuffer) std::array<std::uint8_t, sizeof(SmallBuffer)> memory{};
  memory.fill(0xAA);
  auto* buffer = new (memory.data()) SmallBuffer;
  CHECK(std::count(buffer->begin(), buffer->end(), 0U) == 100);
  std::fill(buffer->begin(), buffer->end(), 0xFFFFFFFF);
  buffer->~SmallBuffer();
  asm volatile("" : : "r"(memory.data()) : "memory");
  CHECK(std::count(memory.begin(), memory.begin() + 400, 0) == 400);

  Buffer<std::uint64_t, 5000> large;
  STATIC_REQUIRE(sizeof large == sizeof(void*));
  large[4999] = 7;
  const auto copy = large;
  large[4999] = 8;
  CHECK(copy[4999] == 7);
}

TEST_CASE("the order of 2 is the least period", "[core]") {
  for (std::size_t r = 3; r < 2000; r += 2) {
    std::size_t order = 1;
    for (std::size_t power = 2; power != 1; power = 2 * power % r) ++order;
    REQUIRE(numbers::order_of_two(r) == order);
  }
  CHECK(numbers::order_of_two(4801) == 1200);
  CHECK(numbers::order_of_two(32719) == 16359);
  CHECK(numbers::two_is_primitive(40973));
  CHECK_FALSE(numbers::two_is_primitive(22511));
}

TEST_CASE("the compile-time logarithm matches std::log", "[core]") {
  for (double x = 1e-9; x < 1e9; x *= 1.37) CHECK(std::abs(numbers::log(x) - std::log(x)) < 1e-14);
  CHECK(numbers::log(0) == -INFINITY);
  CHECK(numbers::log(INFINITY) == INFINITY);
  CHECK(std::isnan(numbers::log(-1)));
}
