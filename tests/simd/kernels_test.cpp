#include "qcmdpc/simd/kernels.hpp"

#include "qcmdpc/core/zeroizing_vector.hpp"
#include "qcmdpc/ring/sparse_factor.hpp"
#include "qcmdpc/sampling/unbiased.hpp"
#include "support/model.hpp"

using namespace qcmdpc;
using namespace testing;

namespace {

using WordVector = detail::ZeroizingVector<simd::Word>;

WordVector pack_words(const model::Bits& bits) {
  WordVector words(simd::get_word_count(bits.size()));
  for (const std::uint32_t i : model::to_positions(bits))
    words[i / 64] |= simd::Word{1} << (i % 64);
  return words;
}

/// Checks that `multiply(scratch)` writes no word after the number that it returns. Callers zeroize
/// only those words.
void check_scratch_use(std::size_t word_count, auto multiply) {
  constexpr simd::Word pattern = 0xA5A5A5A5A5A5A5A5;
  WordVector scratch(word_count + 64, pattern);
  const std::size_t used_words = multiply(std::span(scratch).first(word_count));
  REQUIRE(used_words <= word_count);
  CHECK(std::ranges::all_of(std::span(scratch).subspan(used_words),
                            [](simd::Word word) { return word == pattern; }));
}

/// A `ByteStream` that returns the given draws.
struct ScriptedStream {
  std::vector<std::uint32_t> draws;
  std::size_t next_index = 0;

  template <std::size_t Size>
  std::uint32_t next() {
    return draws.at(next_index++);
  }
};

}  // namespace

TEST_CASE("products of a run-time size equal the model's under every method and leaf",
          "[kernels]") {
  SeededRng rng;
  // Each length up to two leaves of 16 limbs, then lengths on both sides of each method's
  // threshold.
  for (std::size_t r = 101; r < 70000; r += r < 4096 ? 128 : r / 4 + 1) {
    CAPTURE(r);
    model::Bits a(r), b(r);
    for (std::uint8_t& bit : a) bit = static_cast<std::uint8_t>(rng.next_below(2));
    for (std::size_t i = 0; i < r; i += 1 + rng.next_below(32 + r / 32)) b[i] = 1;
    b.back() = 1;
    const WordVector a_words = pack_words(a), b_words = pack_words(b);
    const WordVector expected = pack_words(model::multiply_sparse(model::to_positions(b), a));
    // Each coefficient of the product with all ones is the parity of the other factor.
    const WordVector ones = pack_words(model::Bits(r, 1));
    const WordVector parity = pack_words(model::Bits(r, model::get_weight(a) % 2));
    on_each_target([&] {
      WordVector product = a_words, second(ones.size());
      check_scratch_use(simd::get_ring_scratch_words(r), [&](simd::Words scratch) {
        return simd::multiply<simd::any_size>(r, product, b_words, product, scratch);
      });
      CHECK(product == expected);
      check_scratch_use(simd::get_pair_scratch_words(r), [&](simd::Words scratch) {
        return simd::multiply_pair<simd::any_size>(
            r, {{{a_words, ones, product}, {b_words, a_words, second}}}, scratch);
      });
      CHECK(product == parity);
      CHECK(second == expected);
    });
  }
}

TEST_CASE("conjugates and symmetric products equal the model's", "[kernels]") {
  SeededRng rng;
  for (const std::size_t r :
       std::array<std::size_t, 9>{5, 255, 257, 511, 513, 1023, 1025, 4099, 12323}) {
    CAPTURE(r);
    model::Bits any(r), conjugate(r), a(r), b(r);
    for (std::size_t i = 0; i < r; ++i) {
      any[i] = conjugate[(r - i) % r] = static_cast<std::uint8_t>(i == 0 ? 1 : rng.next_below(2));
      const bool is_set = i == 0 ? r % 4 == 1 : rng.next_below(32) == 0 || i == r / 2 + 1;
      a[i] = a[(r - i) % r] = is_set ? 1 : 0;
      b[i] = b[(r - i) % r] = static_cast<std::uint8_t>(rng.next_below(2));
    }
    const WordVector expected = pack_words(model::multiply_sparse(model::to_positions(a), b));
    on_each_target([&] {
      WordVector result = pack_words(any), scratch(simd::get_ring_scratch_words(r), ~simd::Word{0});
      simd::conjugate(r, result, result, scratch);
      CHECK(result == pack_words(conjugate));
      result = pack_words(b);
      scratch.assign(simd::get_symmetric_scratch_words(r), ~simd::Word{0});
      simd::multiply_symmetric<simd::any_size>(r, pack_words(a), result, result, scratch);
      CHECK(result == expected);
    });
  }
}

TEST_CASE("a sparse factor that was prepared on one target multiplies on every other",
          "[kernels]") {
  using P = Ring<1283>;
  SeededRng rng;
  const auto sparse = random_sparse<P, 15>(rng);
  const Poly<P> dense = random_poly<P>(rng);
  const model::Positions positions(sparse.positions().begin(), sparse.positions().end());
  const auto expected = model::to_poly<P>(model::multiply_sparse(positions, model::to_bits(dense)));
  std::vector<detail::SparseFactor<P, 15>> factors;
  on_each_target([&] { factors.emplace_back(sparse.support()); });
  for (const auto& factor : factors) {
    on_each_target([&] {
      CHECK(factor * dense == expected);
      CHECK(factor.multiply_pair(dense, Poly<P>::one()) == std::array{expected, sparse.to_dense()});
    });
  }
}

TEST_CASE("the distinct sampler skips repeats and the last, partial period", "[kernels]") {
  constexpr std::uint32_t limit = (1U << 24) / 1000 * 1000;
  on_each_target([&] {
    ScriptedStream stream{{limit, 7, 1007, limit - 1, 0xFFFFFF, 999, 0, 2007, 3, 5}};
    const Support<4> support = sample_distinct<1000, 4>(stream);
    CHECK(model::Positions(support.positions().begin(), support.positions().end()) ==
          model::Positions{3, 0, 999, 7});
    CHECK(stream.next_index == 9);
  });
}

TEST_CASE("set bits are listed completely when they exceed the output", "[kernels]") {
  SeededRng rng;
  model::Bits bits(10000);
  for (std::size_t i = 0; i < bits.size(); i += i < 3000 ? 1 : 1 + rng.next_below(200)) bits[i] = 1;
  const WordVector words = pack_words(bits);
  on_each_target([&] {
    model::Positions listed, batch(100);
    for (std::size_t next_word = 0; next_word < words.size();) {
      const std::size_t count = simd::list_set_bits_vartime(words, next_word, batch);
      std::copy_n(batch.begin(), count, std::back_inserter(listed));
    }
    CHECK(listed == model::to_positions(bits));
  });
}
