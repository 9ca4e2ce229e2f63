#include "qcmdpc/qcmdpc.hpp"
#include "support/kem_contract.hpp"

using namespace qcmdpc;
using namespace testing;

namespace {

template <std::size_t R, std::size_t W, std::size_t T, std::size_t N0 = 2>
struct CustomParams {
  static constexpr std::size_t r = R, w = W, t = T, iterations = 9, n0 = N0;
};

// x^r - 1 has many factors, so a large fraction of all blocks have no inverse.
struct StudyParams : CustomParams<2047, 50, 30> {
  static constexpr bool study = true;
};

using CustomSets = std::tuple<CustomParams<2053, 54, 36>, CustomParams<8237, 237, 80, 3>,
                              CustomParams<65539, 274, 264>>;

}  // namespace

TEMPLATE_LIST_TEST_CASE("an untuned set round-trips with each rule's derived thresholds", "[kem]",
                        CustomSets) {
  // The digest includes rejection secrets, and no rule changes it.
  const std::string digest = compute_exchange_digest<Bike<TestType>>(20);
  CHECK(compute_exchange_digest<Bike<TestType, rules::Bgf>>(20) == digest);
  CHECK(compute_exchange_digest<Bike<TestType, rules::QcBits>>(20) == digest);
  check_kem_contract<QcBits<TestType>>();
}

TEST_CASE("keygen resamples when a block has no inverse", "[kem]") {
  using Kem = QcBits<StudyParams>;
  SeededRng rng;
  int redraw_count = 0;
  for (int i = 0; i < 100; ++i) {
    const auto seed = draw<Kem::KeySeed>(rng);
    const auto stream =
        hash<4 * StudyParams::w>(shake256(4 * StudyParams::w), seed.span().first<32>());
    const Poly<StudyParams> first_draw = sample_blocks<StudyParams>(stream)[0].to_dense();
    const bool has_inverse = invert(first_draw).has_value();
    redraw_count += has_inverse ? 0 : 1;
    const auto [public_key, secret_key] = Kem::generate_from_seed(seed);
    const auto& [h0, h1] = secret_key.blocks();
    REQUIRE((h0.to_dense() == first_draw) == has_inverse);
    REQUIRE(h0 * public_key.quotients()[0] == h1.to_dense());
  }
  CHECK(redraw_count > 0);
  std::ignore = compute_exchange_digest<Kem>(100);  // Asserts that each exchange agrees.
  check_batches<Kem>(100);
  check_key_reuse<Kem>();
}
