// The kernels on lists of positions, with run-time sizes, against slow models.

#include <numeric>
#include <set>

#include "qcmdpc/simd/kernels.hpp"
#include "support/model.hpp"

using namespace qcmdpc;
using namespace testing;

namespace positions_test {

using PaddedList = detail::ZeroizingVector<std::uint32_t>;

/// Sizes around the multiples of a group, a vector and a tile.
constexpr std::array<std::uint32_t, 14> counts{1,  2,  7,  15, 16, 17,  31,
                                               33, 48, 64, 65, 76, 113, 150};

PaddedList pad_list(const model::Positions& positions) {
  PaddedList list(simd::get_padded_length(positions.size()));
  std::ranges::copy(positions, list.begin());
  return list;
}

/// `count` distinct positions below `range`, in random order.
model::Positions draw_distinct(std::size_t count, std::size_t range, SeededRng& rng) {
  model::Positions positions;
  for (std::set<std::uint32_t> seen; positions.size() < count;) {
    const auto position = static_cast<std::uint32_t>(rng.next_below(range));
    if (seen.insert(position).second) positions.push_back(position);
  }
  return positions;
}

void check_flips(std::uint32_t r, const model::Positions& positions, std::uint32_t first) {
  CAPTURE(r, positions, first);
  // A chunk after the output detects a write beyond it.
  detail::ZeroizingVector<simd::Word> initial(simd::get_word_count(r) + simd::chunk_words);
  std::fill_n(initial.begin(), r / 64, 0x0123456789ABCDEF);
  auto expected = initial;
  for (const std::uint32_t p : positions) {
    if (p - first < r) expected[(p - first) / 64] ^= simd::Word{1} << ((p - first) % 64);
  }
  on_each_target([&] {
    auto words = initial;
    simd::flip_positions(r, positions, first, std::span(words).first(simd::get_word_count(r)));
    REQUIRE(words == expected);
  });
}

TEST_CASE("the positions inside a block are flipped, and no others", "[sampling][emulated]") {
  SeededRng rng;
  for (const std::uint32_t r : {67U, 512U, 2053U, 4096U, 17669U}) {
    for (const std::uint32_t count : counts) {
      const model::Positions positions = draw_distinct(count, 3 * r, rng);
      for (const std::uint32_t first : {0U, r, 2 * r}) check_flips(r, positions, first);
    }
    check_flips(r, {0, r - 1, r, r + 1, 2 * r - 1, 2 * r, 2 * r + 1}, r);
  }
  // More rows than a byte can index.
  check_flips(600011, draw_distinct(40, 600011, rng), 0);
  check_flips(262147, {0, 262143, 262144, 262146, 262147, 524290, 524293}, 0);
}

TEST_CASE("positions that share a byte, a row or a column are all flipped",
          "[sampling][emulated]") {
  SeededRng rng;
  constexpr std::uint32_t r = 57637;
  for (std::uint32_t stride = 1; stride <= 4096; stride *= 2) {
    model::Positions positions =
        draw_distinct(std::min(40U, r / stride), std::min(40U, r / stride), rng);
    for (std::uint32_t& p : positions) p = r - 1 - p * stride;
    check_flips(r, positions, 0);
  }
  for (const std::uint32_t column_count : {1U, 2U, 5U}) {
    model::Positions positions = draw_distinct(70, 14 * 8 * column_count, rng);
    for (std::uint32_t& p : positions) p = p % 14 * 4096 + p / 14;
    check_flips(r, positions, 0);
  }
}

TEST_CASE("collisions are resolved along chains of any length", "[sampling][emulated]") {
  SeededRng rng;
  for (const std::uint32_t count : counts) {
    for (const std::uint32_t spread : {0U, 1U, 2U, 5U, 20U, 200U}) {
      // With a spread of 0, the last two entries collide, and that replaces all the others.
      model::Positions drawn(count, count);
      for (std::uint32_t i = 0; i < count; ++i) {
        if (spread != 0)
          drawn[i] = i + static_cast<std::uint32_t>(rng.next_below(spread + 1));
        else if (i + 2 < count)
          drawn[i] = i + 1;
      }
      model::Positions expected = drawn;
      for (std::uint32_t i = count; i-- > 0;) {
        if (std::count(expected.begin() + i, expected.end(), expected[i]) > 1) expected[i] = i;
      }
      CAPTURE(drawn);
      on_each_target([&] {
        PaddedList list = pad_list(drawn);
        simd::resolve_collisions(list, count);
        REQUIRE(list == pad_list(expected));
      });
    }
  }
}

TEST_CASE("draws are reduced, and the rejected ones are marked", "[sampling][emulated]") {
  SeededRng rng;
  for (const std::uint32_t range : {1U, 151U, 17669U, 57637U, 0x7FFFFFU, 0xFFFFFFU, 0x1000000U}) {
    const std::uint32_t limit = (1U << 24) / range * range;
    for (const std::uint32_t count : counts) {
      model::Positions draws = draw_distinct(count, 1U << 24, rng);
      if (count % 2 != 0)
        draws[count / 2] = limit - 1, draws[count / 3] = std::min(limit, 0xFFFFFFU);
      CAPTURE(range, draws);
      on_each_target([&] {
        PaddedList list = pad_list(draws);
        const std::uint32_t top_bits =
            simd::reduce_distinct_draws(list, count, range, ct::compute_reciprocal(range));
        std::set<std::uint32_t> accepted;
        for (std::size_t i = count; i-- > 0;) {
          const bool is_accepted = draws[i] < limit && accepted.insert(draws[i] % range).second;
          if (is_accepted ? list[i] != draws[i] % range : list[i] >> 31 == 0)
            FAIL("entry " << i << " is " << list[i]);
        }
        REQUIRE((top_bits >> 31 == 0) == (accepted.size() == count));
      });
    }
  }
}

TEST_CASE("positions are sorted at every tile size", "[sampling][emulated]") {
  SeededRng rng;
  for (const std::uint32_t count : counts) {
    for (const std::uint32_t range : {count, 0x7FFFFFFFU}) {
      const model::Positions positions = draw_distinct(count, range, rng);
      model::Positions expected = positions;
      std::ranges::sort(expected);
      on_each_target([&] {
        PaddedList sorted(simd::get_padded_length(count), 1), scratch = sorted;
        simd::sort_positions(pad_list(positions), count, sorted, scratch);
        REQUIRE(sorted == pad_list(expected));
      });
    }
  }
}

}  // namespace positions_test
