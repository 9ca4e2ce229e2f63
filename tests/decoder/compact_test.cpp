#include "qcmdpc/decoder/compact.hpp"

#include "support/model.hpp"

using namespace qcmdpc;

namespace {

struct Maurich80 {
  static constexpr std::size_t r = 4801, w = 90, t = 84, iterations = 5;
};
struct Maurich128 {
  static constexpr std::size_t r = 9857, w = 142, t = 134, iterations = 5;
};
struct ThreeBlocks {
  static constexpr std::size_t r = 1019, n0 = 3, w = 45, t = 14, iterations = 5;
};

static_assert(sizeof(DecAVartime<Maurich128>) < 2400 && sizeof(DecBVartime<Maurich128>) < 2400);

/// Returns the inverse of `h` mod x^r - 1, by the extended Euclidean algorithm.
model::Bits invert_by_euclid(const model::Positions& h, std::size_t r) {
  model::Bits f(r + 1), g(r + 1), u(r), v(r);  // f = u h and g = v h, mod x^r - 1.
  f[0] = f[r] = v[0] = 1;
  for (const std::uint32_t p : h) g[p] = 1;
  std::size_t degree_f = r;
  std::size_t degree_g = *std::max_element(h.begin(), h.end());
  while (degree_g > 0) {
    if (degree_f >= degree_g) {
      for (std::size_t i = 0; i <= degree_g; ++i) f[i + degree_f - degree_g] ^= g[i];
      model::add_rotated(u, v, degree_f - degree_g);
      while (degree_f > 0 && f[degree_f] == 0) --degree_f;
    } else {
      std::swap(f, g);
      std::swap(u, v);
      std::swap(degree_f, degree_g);
    }
  }
  REQUIRE(g[0] == 1);
  return v;
}

}  // namespace

TEST_CASE("Gallager's recursion gives the known thresholds", "[decoder]") {
  const auto sample_thresholds = [](const Code& code) {
    const GallagerThresholds thresholds(code);
    return std::vector{thresholds[0], thresholds[1], thresholds[2],
                       thresholds[3], thresholds[4], thresholds[1000]};
  };
  CHECK(sample_thresholds(code_of<Maurich80>) == std::vector{28U, 26U, 24U, 23U, 23U, 23U});
  CHECK(sample_thresholds(code_of<Maurich128>) == std::vector{44U, 42U, 40U, 37U, 36U, 36U});
}

TEMPLATE_TEST_CASE("Dec_A and Dec_B find the error, and reject other ciphertexts", "[decoder]",
                   Maurich80, Maurich128, ThreeBlocks) {
  using P = TestType;
  using B = DecBVartime<P>;
  testing::SeededRng rng;
  const auto draw_support = [&](std::size_t range, std::size_t weight) {
    model::Bits bits(range);
    while (weight > 0) weight -= std::exchange(bits[rng.next_below(range)], 1) == 0 ? 1U : 0U;
    return model::to_positions(bits);
  };
  typename B::Key key{};
  std::vector<model::Bits> quotients;
  testing::ByteVector public_key;
  model::Bits h0_inverse;
  for (std::size_t block = 0; block < key.size(); ++block) {
    const model::Positions h = draw_support(P::r, block_weight_of<P>);
    std::copy(h.rbegin(), h.rend(), key[block].begin());
    if (block == 0) h0_inverse = invert_by_euclid(h, P::r);
    quotients.push_back(model::multiply_sparse(h, h0_inverse));
    if (block > 0) public_key = testing::operator+(public_key, model::encode(quotients.back()));
  }
  for (const std::size_t weight : {P::t, P::t, P::t, P::t - 1, std::size_t{0}, P::r}) {
    const model::Positions error = draw_support(key.size() * P::r, weight);
    model::Bits sum(P::r);
    for (const std::uint32_t p : error) model::add_rotated(sum, quotients[p / P::r], p % P::r);
    const testing::ByteVector bytes = model::encode(sum);
    const typename B::Dense ciphertext(bytes);
    DecAVartime<P> a(key, typename DecAVartime<P>::PublicKey(public_key), ciphertext);
    B b(key, ciphertext);
    REQUIRE(a.decode() == (weight == P::t));
    REQUIRE(b.decode() == (weight == P::t));
    CHECK(a.iterations() == b.iterations());
    if (weight != P::t) continue;
    CHECK(std::ranges::equal(a.error(), error));
    CHECK(std::ranges::equal(b.error(), error));
  }
}
