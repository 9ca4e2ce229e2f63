// A short comparison that each target of the architecture passes, in a test case of its own. It is
// small enough for emulators: tools/check-portable runs it on NEON and on AVX-512.

#include "support/kem_contract.hpp"
#include "support/model.hpp"
#include "support/subjects.hpp"

using namespace qcmdpc;
using namespace testing;

namespace cross_target {

template <class P>
Poly<P> make_all_ones() {
  return Poly<P>::from_bytes_truncated(
      ByteView(ByteVector(Poly<P>::byte_size, 0xFF)).first<Poly<P>::byte_size>());
}

/// Dense operands give the longest carries in a carry-less product that is made of integer ones.
template <class P>
void check_dense_products() {
  SeededRng rng;
  const Poly<P> ones = make_all_ones<P>(), dense = random_poly<P>(rng);
  const Poly<P> nearly_ones = ones + random_sparse<P, 40>(rng).to_dense();
  for (const auto& [a, b] : {std::pair{ones, ones},
                             {nearly_ones, nearly_ones},
                             {dense, nearly_ones},
                             {dense, random_poly<P>(rng)}}) {
    CHECK(model::to_bits(a * b) ==
          model::multiply_sparse(model::to_positions(model::to_bits(a)), model::to_bits(b)));
  }
}

/// Every coefficient of a product with all ones is the parity of the other factor. That needs no
/// slow model, so it is usable at the sizes of the named sets.
template <class P>
void check_products_with_all_ones() {
  const Poly<P> ones = make_all_ones<P>();
  CHECK(ones * ones == ones);
  CHECK(frobenius<1>(ones) == ones);
  CHECK((ones + Poly<P>::monomial(100)) * ones == Poly<P>());
}

template <class P>
void check_sparse_products_and_counters() {
  SeededRng rng;
  constexpr std::uint32_t d = block_weight_of<P>;
  for (const model::Positions& positions :
       model::make_edge_case_supports(P::r, d, Rotations<P>::m_max, rng)) {
    const auto h = SparsePoly<P>::from_positions(positions);
    const typename ConstantTimeEngine<P>::Key key(std::array{h, h});
    for (const Poly<P>& syndrome : {make_all_ones<P>(), random_poly<P>(rng)}) {
      const model::Bits bits = model::to_bits(syndrome);
      CHECK(model::to_bits(h * syndrome) == model::multiply_sparse(positions, bits));
      model::Bits expected;
      for (const auto counter : model::compute_counters(positions, bits)) {
        expected.push_back(counter > d / 2 ? 1 : 0);
      }
      ConstantTimeEngine<P> engine(key, syndrome);
      engine.flip(engine.at_least(d / 2 + 1));
      CHECK(model::to_bits(engine.error()[1]) == expected);
    }
  }
}

/// The digest is that of version 0.1.0 on x86-64, where the test suite checks it again.
void check_seeded_exchanges() {
  const std::string digests =
      compute_exchange_digest<BikeL1>(2) + compute_exchange_digest<BikeL3>(8) +
      compute_exchange_digest<Hqc1>(2) + compute_exchange_digest<BikeV52<Small>>(2) +
      compute_exchange_digest<QcBits<Small>>(2) +
      compute_exchange_digest<Leda<subjects::SmallLeda>>(2) +
      compute_exchange_digest<Cake<Small>>(2) + compute_exchange_digest<Ouroboros<Small>>(2) +
      to_hex(parallelized_hash(SeededRng().next_bytes(3000)));
  CHECK(compute_sha256_hex(digests) ==
        "7467ddab13e7397a853f5d99606ac18b3cf462ec06d211c779aa0644addc3de3");
}

void check_target(Target target) {
  if (!is_supported(target)) {
    std::cout << format_skipped(target);
    return;
  }
  for (const Configuration configuration : list_configurations({target})) {
    INFO("on " << configuration.get_name());
    const TargetScope scope(configuration);
    check_dense_products<Small>();
    check_dense_products<Ring<2053>>();
    check_products_with_all_ones<params::Bike<3>>();
    check_products_with_all_ones<params::Hqc<1>>();
    check_sparse_products_and_counters<Small>();
    check_seeded_exchanges();
  }
}

TEST_CASE("models and exchanges agree on portable", "[cross-target]") {
  check_target(Target::portable);
}
#ifdef __x86_64__
TEST_CASE("models and exchanges agree on avx2", "[cross-target]") { check_target(Target::avx2); }
TEST_CASE("models and exchanges agree on avx512", "[cross-target]") {
  check_target(Target::avx512);
}
TEST_CASE("models and exchanges agree on avx512_clmul", "[cross-target]") {
  check_target(Target::avx512_clmul);
}
#elif defined(__aarch64__) || defined(__arm__)
TEST_CASE("models and exchanges agree on neon", "[cross-target]") { check_target(Target::neon); }
#endif

}  // namespace cross_target
