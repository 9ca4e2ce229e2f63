#include "qcmdpc/kem/leda.hpp"

#include <functional>

#include "kem/scheme_model.hpp"
#include "qcmdpc/kem/trapdoors.hpp"

using namespace qcmdpc;
using namespace testing;
using model::Bits;

namespace {

/// About half of its keys pass the filter.
struct ThreeSmallBlocks {
  static constexpr std::size_t n0 = 3, r = 1283, w = 51, t = 5, iterations = 2, tau = 3, b1 = 11;
  static constexpr bool reusable_keys = true;
};

using LongTerm = params::Leda<1, 2, 64>;
using Ephemeral = params::LedaEphemeral<1, 4>;

/// The largest sum of the overlaps of one column with `z` others.
std::uint32_t compute_mu(const std::vector<Bits>& h, std::size_t z) {
  std::uint32_t max_sum = 0;
  for (std::size_t i = 0; i < h.size(); ++i) {
    std::vector<std::uint32_t> overlaps;
    for (std::size_t j = 0; j < h.size(); ++j) {
      std::vector<std::uint32_t> shift_counts(h[i].size());
      const model::Positions other_positions = model::to_positions(h[j]);
      for (const std::uint32_t a : model::to_positions(h[i])) {
        for (const std::uint32_t b : other_positions) {
          ++shift_counts[(a + shift_counts.size() - b) % shift_counts.size()];
        }
      }
      overlaps.insert(overlaps.end(), shift_counts.begin() + (i == j ? 1 : 0), shift_counts.end());
    }
    std::ranges::sort(overlaps, std::greater{});
    overlaps.resize(z);
    max_sum = std::max(max_sum, std::accumulate(overlaps.begin(), overlaps.end(), 0U));
  }
  return max_sum;
}

template <class P>
bool passes_filter(const std::vector<Bits>& h) {
  return compute_mu(h, P::tau) + compute_mu(h, P::tau - 1) < block_weight_of<P>;
}

template <class P>
SparseBlocks<P> to_sparse_blocks(const std::vector<Bits>& h) {
  return detail::make_array<P::n0>(
      [&](std::size_t i) { return SparsePoly<P>::from_positions(model::to_positions(h[i])); });
}

Bits compute_syndrome(const std::vector<Bits>& h, const std::vector<Bits>& error) {
  Bits s(h[0].size());
  for (std::size_t i = 0; i < h.size(); ++i) s = model::add(s, model::multiply(h[i], error[i]));
  return s;
}

/// Compares estimates with the model's, up to errors far too heavy to decode. `threshold` takes the
/// blocks, the iteration and the syndrome weight.
template <class P, class Decoder, class Threshold>
void check_decoder(Threshold threshold) {
  SeededRng rng;
  for (const std::size_t weight : {P::t, 3 * P::t / 2, 2 * P::t}) {
    model::ShakeSampler stream(rng.next_bytes(32));
    const auto h = stream.sample_key<P>();
    const Bits received = compute_syndrome(h, stream.sample_error<P>(weight));
    std::vector<Bits> estimate(P::n0, Bits(P::r));
    for (std::size_t iteration = 0; iteration < P::iterations; ++iteration) {
      const Bits s = model::add(received, compute_syndrome(h, estimate));
      const std::size_t min_counter = threshold(h, iteration, model::get_weight(s));
      for (std::size_t i = 0; i < P::n0; ++i) {
        const auto counters = model::compute_counters(model::to_positions(h[i]), s);
        for (std::size_t j = 0; j < P::r; ++j) {
          if (counters[j] >= min_counter) estimate[i][j] ^= 1;
        }
      }
    }
    on_each_target([&] {
      const typename Decoder::Key key(to_sparse_blocks<P>(h));
      CHECK(to_vector(to_bytes(Decoder::estimate(key, model::to_poly<P>(received)))) ==
            model::encode(estimate));
    });
  }
}

}  // namespace

TEMPLATE_TEST_CASE("LEDAcrypt satisfies the KEM contract", "[kem][leda]", Leda<ThreeSmallBlocks>,
                   LedaEphemeral<Ephemeral>) {
  check_kem_contract<TestType>();
}

TEMPLATE_TEST_CASE("the key filter and the second threshold follow the overlaps", "[kem][leda]",
                   ThreeSmallBlocks, LongTerm) {
  using P = TestType;
  SeededRng rng;
  std::set<bool> outcomes;
  for (int i = 0; i < 20; ++i) {
    const auto h = model::ShakeSampler(rng.next_bytes(32)).sample_key<P>();
    const bool passed = passes_filter<P>(h);
    const std::uint32_t threshold = compute_mu(h, P::tau) + 1;
    outcomes.insert(passed);
    on_each_target([&] {
      const typename LedaDecoder<P>::Key key(to_sparse_blocks<P>(h));
      CHECK(key.acceptable().declassify() == passed);
      CHECK(key.second_threshold() == threshold);
    });
    const ByteVector bytes = model::encode(h) + ByteVector(32);
    if (!passed) {
      CHECK_THROWS_WITH(Leda<P>::SecretKey::from_bytes(bytes),
                        contains_substring("fails the weak-key filter"));
    }
  }
  CHECK(outcomes.size() == 2);
}

TEST_CASE("LEDAcrypt's decoders flip what the model flips", "[kem][leda]") {
  check_decoder<LongTerm, LedaDecoder<LongTerm>>(
      [](const auto& h, std::size_t i, std::size_t /*weight*/) {
        return i == 0 ? 39 : compute_mu(h, 10) + 1;
      });
  check_decoder<Ephemeral, Decoder<Ephemeral, rules::Staircase>>(
      [](const auto& /*h*/, std::size_t /*i*/, std::size_t weight) {
        std::size_t threshold = 45;
        for (const std::size_t step : {1874U, 2325U, 2590U, 2762U}) {
          threshold += step <= weight ? 1 : 0;
        }
        return threshold;
      });
}

TEST_CASE("the long-term KEM has the documented bytes", "[kem][leda]") {
  using P = ThreeSmallBlocks;
  constexpr std::size_t size = Poly<P>::byte_size;
  SeededRng rng;
  for (int i = 0; i < 10; ++i) {
    const model::ExchangeBytes<Leda<P>> actual(rng);
    model::ShakeSampler stream(actual.key_seed);
    auto h = stream.sample_key<P>();
    while (!passes_filter<P>(h)) {
      h = (stream = model::ShakeSampler(stream.read(32))).sample_key<P>();
    }
    CHECK(actual.sk == model::encode(h) + actual.sigma);

    const auto e = model::ShakeSampler(actual.seed).sample_error<P>();
    Bits c0 = e[0];
    for (std::size_t j = 1; j < P::n0; ++j) {
      const Bits quotient = model::decode(model::copy_range(actual.pk, (j - 1) * size, size), P::r);
      CHECK(model::multiply(h[0], quotient) == h[j]);
      c0 = model::add(c0, model::multiply(e[j], quotient));
    }
    ByteVector ct =
        model::encode(c0) + model::add(actual.seed, model::hash_sha3(384, model::encode(e)));
    CHECK(actual.ct == ct);
    CHECK(actual.secret == model::hash_sha3(384, actual.seed + ct));

    // This adds 1 to the syndrome. The decoder still finds e, but e is then not a solution.
    const auto inverse = invert(model::to_poly<P>(h[0]));
    ct = model::encode(model::add(c0, model::to_bits(*inverse))) + model::copy_range(ct, size, 32);
    CHECK(decaps_from_bytes<Leda<P>>(actual.sk, ct) == model::hash_sha3(384, actual.sigma + ct));
  }
}

TEST_CASE("the bytes of the LEDAcrypt sets are frozen", "[kem][leda]") {
  STATIC_REQUIRE(Leda<LongTerm>::name == "LEDA-1-2-64 v1");
  STATIC_REQUIRE(params::Leda<5, 3>::name == "LEDA-5-3-256");
  STATIC_REQUIRE(LedaEphemeral<Ephemeral>::name == "LEDA-ephemeral-1-4 v1");
  on_each_target([] {
    CHECK(compute_exchange_digest<Leda<LongTerm>>(50) ==
          "15f5ee694fbf6828f15f7f87f4c4614f87f5c8a38bdfeeb6ec6bbd1b07ad10e3");
    CHECK(compute_exchange_digest<LedaEphemeral<Ephemeral>>(50) ==
          "ee5b86ef9357b7df5b8301ad1c65dcd9b2b84b59b8e0dce0b8d496b6eb5cf786");
  });
}

TEST_CASE("the trapdoors invert their own outputs, and fail on errors of higher weight",
          "[kem][hazmat]") {
  using P = ThreeSmallBlocks;
  using Niederreiter = hazmat::NiederreiterTrapdoor<P>;
  using McEliece = hazmat::McElieceTrapdoor<P>;
  on_each_target([] {
    SeededRng rng;
    for (int i = 0; i < 20; ++i) {
      const auto [pk, sk] = McEliece::generate(rng);
      std::vector<Bits> h;
      for (const auto& block : sk.blocks()) h.push_back(model::to_bits(block.to_dense()));
      const auto to_bit_blocks = [](const Blocks<P>& a) {
        return std::vector{model::to_bits(a[0]), model::to_bits(a[1]), model::to_bits(a[2])};
      };
      const Blocks<P> error = random_error<P>(rng);
      const Bits syndrome = compute_syndrome(h, to_bit_blocks(error));

      const Poly<P> image = Niederreiter::evaluate(pk, error);
      CHECK(model::multiply(h[0], model::to_bits(image)) == syndrome);
      const auto found = Niederreiter::invert(sk, image);
      CHECK((found.success.declassify() && found.error == error));
      CHECK_FALSE(Niederreiter::invert(sk, random_poly<P>(rng)).success.declassify());

      const McEliece::Message message{random_poly<P>(rng), random_poly<P>(rng)};
      Blocks<P> word = McEliece::evaluate(pk, message, error);
      CHECK(compute_syndrome(h, to_bit_blocks(word)) == syndrome);
      const auto inverted = McEliece::invert(sk, word);
      CHECK((inverted.success.declassify() && inverted.message == message &&
             inverted.error == error));
      word[1].flip(0);
      CHECK_FALSE(McEliece::invert(sk, word).success.declassify());
    }
  });
}
