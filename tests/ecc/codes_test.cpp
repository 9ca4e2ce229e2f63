#include <bit>
#include <numeric>

#include "qcmdpc/kem/hqc.hpp"
#include "support/testing.hpp"

using namespace qcmdpc;
using namespace testing;

namespace {

/// Bit j of the Reed-Muller codeword of `symbol`, from the definition.
unsigned get_codeword_bit(unsigned symbol, std::size_t j, unsigned mask) {
  return (symbol >> 7) ^ static_cast<unsigned>(std::popcount(symbol & 127 & (j ^ mask)) % 2);
}

/// Decodes by exhaustive search. Ties go to the symbol with the smallest low seven bits.
unsigned find_nearest_symbol(std::span<const simd::Word> received, unsigned mask) {
  std::pair<std::size_t, unsigned> best{64 * received.size() + 1, 0};
  for (unsigned i = 0; i < 256; ++i) {
    const unsigned symbol = i / 2 + (i % 2 == 0 ? 128 : 0);
    std::size_t distance = 0;
    for (std::size_t j = 0; j < 64 * received.size(); ++j) {
      distance += (received[j / 64] >> (j % 64) & 1) ^ get_codeword_bit(symbol, j % 128, mask);
    }
    if (distance < best.first) best = {distance, symbol};
  }
  return best.second;
}

template <std::size_t Length, std::size_t Copies, std::uint8_t Mask>
void check_reed_muller() {
  using Code = ReedMuller<Length, Copies, Mask>;
  constexpr std::size_t bits = 128 * Copies;
  SeededRng rng;
  const Bytes<Length> symbols = detail::draw_bytes<Length>(rng);
  std::array<simd::Word, Code::words> codeword{};
  for (std::size_t j = 0; j < Length * bits; ++j) {
    codeword[j / 64] |= simd::Word{get_codeword_bit(symbols[j / bits], j % 128, Mask)} << (j % 64);
  }
  // The noise grows from none to far more than the code corrects, where ties are common.
  auto noisy = codeword;
  ByteVector expected;
  for (std::size_t i = 0; i < Length; ++i) {
    for (std::size_t flips = 0; flips < 2 * bits * i / Length; ++flips) {
      const std::size_t j = i * bits + rng.next_below(bits);
      noisy[j / 64] ^= simd::Word{1} << (j % 64);
    }
    const auto words = std::span(noisy).subspan(2 * Copies * i, 2 * Copies);
    expected.push_back(static_cast<std::uint8_t>(find_nearest_symbol(words, Mask)));
  }
  on_each_target([&] {
    auto sum = codeword;
    Code::add_codeword(symbols, sum);
    CHECK(sum == decltype(sum){});
    CHECK(Code::decode(codeword) == symbols);
    CHECK(to_vector(Code::decode(noisy)) == expected);
    for (const simd::Word word :
         {simd::Word{0}, ~simd::Word{0}, simd::Word{0xFFFF}, simd::Word{0x8888888888888888}}) {
      sum.fill(word);
      const auto nearest = find_nearest_symbol(std::span(sum).first(2 * Copies), Mask);
      CHECK(to_vector(Code::decode(sum)) == ByteVector(Length, static_cast<std::uint8_t>(nearest)));
    }
  });
}

template <std::size_t N, std::size_t K, ByteField Field>
void check_reed_solomon() {
  using Code = ReedSolomon<N, K, Field>;
  on_each_target([&] {
    SeededRng rng;
    for (std::size_t trial = 0; trial < 20 * (Code::delta + 1); ++trial) {
      const Bytes<K> message = detail::draw_bytes<K>(rng);
      Bytes<N> word = Code::encode(message);
      unsigned root = 1;
      for (std::size_t j = 0; j <= trial % (N - K); ++j) root = Field.product(root, Field.alpha);
      unsigned value = 0;
      for (std::size_t i = N; i-- > 0;) value = Field.product(value, root) ^ word[i];
      REQUIRE(value == 0);

      const std::size_t error_count = trial % (Code::delta + 1);
      std::array<std::size_t, N> indices{};
      std::iota(indices.rbegin(), indices.rend(), 0);
      for (std::size_t i = 0; i < error_count; ++i) {
        // The first trials have a burst of equal errors in the message.
        const bool is_burst = trial == error_count;
        if (!is_burst) std::swap(indices[i], indices[i + rng.next_below(N - i)]);
        word[indices[i]] ^= static_cast<std::uint8_t>(is_burst ? 1 : 1 + rng.next_below(255));
      }
      INFO(error_count << " errors in " << N);
      REQUIRE(Code::decode(word) == message);
    }
  });
}

}  // namespace

TEST_CASE("the Reed-Muller code follows its definition, and finds the nearest word",
          "[code][emulated]") {
  check_reed_muller<46, 3, 7>();
  check_reed_muller<90, 5, 0>();
  check_reed_muller<17, 2, 0>();
  check_reed_muller<67, 1, 127>();
  check_reed_muller<9, 15, 64>();  // The largest correlations.
}

TEST_CASE("the Reed-Muller decoder breaks a tie by the low seven bits", "[code][emulated]") {
  using Code = ReedMuller<256, 2>;
  for (const unsigned difference : {1U, 4U, 8U, 16U, 127U, 128U, 131U, 156U, 255U}) {
    // The first copy is the codeword of i, and the second that of i xor `difference`.
    std::array<simd::Word, Code::words> received{};
    ByteVector expected;
    for (unsigned i = 0; i < 256; ++i) {
      for (std::size_t j = 0; j < 256; ++j) {
        const unsigned symbol = j < 128 ? i : i ^ difference;
        received[4 * i + j / 64] |= simd::Word{get_codeword_bit(symbol, j % 128, 0)} << (j % 64);
      }
      const unsigned nearest = (i ^ difference) % 128 < i % 128 ? i ^ difference : i;
      expected.push_back(static_cast<std::uint8_t>(difference == 128 ? 128 : nearest));
    }
    CAPTURE(difference);
    on_each_target([&] { CHECK(to_vector(Code::decode(received)) == expected); });
  }
}

TEST_CASE("the Reed-Solomon codes correct 0 to delta symbol errors", "[code][emulated]") {
  check_reed_solomon<46, 16, hqc::V51::field>();
  check_reed_solomon<56, 24, hqc::V51::field>();
  check_reed_solomon<90, 32, hqc::V51::field>();
  check_reed_solomon<46, 16, hqc::V50s::field>();
  check_reed_solomon<56, 24, hqc::V50s::field>();
  check_reed_solomon<90, 32, hqc::V50s::field>();
  check_reed_solomon<3, 1, hqc::V51::field>();
  check_reed_solomon<140, 70, hqc::V51::field>();
  check_reed_solomon<255, 251, ByteField{.modulus = 0x187, .alpha = 2}>();
}
