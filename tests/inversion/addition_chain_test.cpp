#include "qcmdpc/inversion/addition_chain.hpp"

#include "inversion/chain_search.hpp"
#include "qcmdpc/inversion/itoh_tsujii.hpp"
#include "support/testing.hpp"

using namespace qcmdpc;
using namespace testing;

namespace {

bool is_chain_to(std::size_t n, const AdditionChain& chain) {
  for (std::size_t i = 1; i <= chain.length(); ++i) {
    bool is_sum = false;
    for (std::size_t j = 0; j < i; ++j) {
      for (std::size_t k = 0; k <= j; ++k) is_sum = is_sum || chain[j] + chain[k] == chain[i];
    }
    if (!is_sum || chain[i] <= chain[i - 1]) return false;
    const auto [larger, smaller] = chain.addends(i);
    if (larger >= i || smaller > larger || chain[larger] + chain[smaller] != chain[i]) return false;
  }
  return chain[0] == 1 && chain[chain.length()] == n;
}

void check_shortest(std::size_t r) {
  const std::size_t n = detail::get_chain_target(r);
  const AdditionChain chain = AdditionChain::to(n);
  INFO("r = " << r);
  CHECK(is_chain_to(n, chain));
  CHECK_FALSE(ChainSearch::find(n, chain.length() - 1));
}

}  // namespace

TEST_CASE("the exhaustive search finds the smallest number that needs each chain length",
          "[inversion]") {
  const std::array<std::size_t, 13> smallest_targets{2,  3,  5,   7,   11,  19, 29,
                                                     47, 71, 127, 191, 379, 607};
  std::size_t n = 1;
  for (std::size_t length = 0; length < smallest_targets.size(); ++length) {
    while (ChainSearch::find(n, length)) ++n;
    CHECK(n == smallest_targets[length]);  // Knuth, The Art of Computer Programming, section 4.6.3.
  }
}

TEST_CASE("every addition chain is valid", "[inversion]") {
  for (const detail::ChainException& exception : detail::chain_exceptions) {
    const AdditionChain chain = AdditionChain::to(exception.n);
    REQUIRE(is_chain_to(exception.n, chain));
    REQUIRE(chain.length() < AdditionChain::continued_fraction(exception.n).length());
  }
  for (std::size_t n = 1; n < max_r; n += 1 + n / 64) REQUIRE(is_chain_to(n, AdditionChain::to(n)));
  STATIC_REQUIRE(AdditionChain::to(max_r - 3).length() < 25);
}

TEST_CASE("no addition chain is shorter for a small prime or a published block length",
          "[inversion]") {
  for (std::size_t r = 5; r < 2000; r += 2) {
    if (numbers::is_prime(r)) check_shortest(r);
  }
  for (const unsigned r : {4801U, 9857U, 10163U, 12323U, 19853U, 24659U, 32749U, 40973U}) {
    check_shortest(r);
  }
}

TEST_CASE("Itoh-Tsujii follows a chain whose step skips the last term", "[inversion]") {
  using P = Ring<41543>;
  REQUIRE(AdditionChain::to(detail::get_chain_target(P::r)).addends(10).larger == 8);
  SeededRng rng;
  const Poly<P> a = random_sparse<P, 137>(rng).to_dense();
  CHECK(ItohTsujii::invert(a).value() * a == Poly<P>::one());
}
