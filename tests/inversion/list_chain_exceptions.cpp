// Prints the table of addition_chain_exceptions.hpp. tools/addition-chains runs this.

#include <algorithm>
#include <array>
#include <bit>
#include <cstddef>
#include <cstdint>
#include <iostream>
#include <set>
#include <string>
#include <vector>

#include "inversion/chain_search.hpp"
#include "qcmdpc/core/numbers.hpp"
#include "qcmdpc/inversion/addition_chain.hpp"
#include "qcmdpc/inversion/subfield.hpp"

namespace {

constexpr std::uint32_t limit = 65536;

std::uint32_t get_bit_width(std::uint32_t n) {
  return 32 - static_cast<std::uint32_t>(std::countl_zero(n));
}

/// A lower bound on the length of a chain to each number below `limit`.
///
/// A step is small if it leaves the bit width as it is. Enumerating all chains with four
/// small steps or fewer is much faster than searching for each number. The rest need five or more.
class LowerBounds {
 public:
  LowerBounds() {
    for (std::uint32_t n = 1; n < limit; ++n) bounds_[n] = get_bit_width(n) + 4;
    enumerate_chains(0);
  }

  std::size_t operator[](std::size_t n) const { return bounds_[n]; }

 private:
  void enumerate_chains(std::uint32_t i) {
    const std::uint32_t last_term = terms_[i];
    bounds_[last_term] = std::min(bounds_[last_term], i);
    const std::uint32_t width = get_bit_width(last_term);
    const std::uint32_t min_sum = i == width + 3 ? 2 * std::bit_floor(last_term) : last_term + 1;
    if (min_sum >= limit) return;
    std::array<std::uint32_t, 256> visited_sums;
    std::uint32_t* end = visited_sums.data();
    for (std::uint32_t j = i + 1; j-- > 0;) {
      if (2 * terms_[j] < min_sum) break;
      for (std::uint32_t k = j + 1; k-- > 0;) {
        const std::uint32_t sum = terms_[j] + terms_[k];
        if (sum < min_sum) break;
        if (sum >= limit || (j < i && std::find(visited_sums.data(), end, sum) != end)) continue;
        *end++ = terms_[i + 1] = sum;
        enumerate_chains(i + 1);
      }
    }
  }

  std::array<std::uint32_t, 32> terms_{1};
  std::vector<std::uint32_t> bounds_ = std::vector<std::uint32_t>(limit);
};

}  // namespace

int main() {
  std::set<std::size_t> chain_targets;
  for (std::size_t r = 5; r < limit; r += 2) {
    if (qcmdpc::numbers::is_prime(r)) chain_targets.insert(qcmdpc::detail::get_chain_target(r));
  }

  const LowerBounds lower_bounds;
  std::vector<std::string> entries;
  for (const std::size_t n : chain_targets) {
    const std::size_t known_length = qcmdpc::AdditionChain::continued_fraction(n).length();
    for (std::size_t length = lower_bounds[n]; length < known_length; ++length) {
      const auto steps = testing::ChainSearch::find(n, length);
      if (!steps) continue;
      entries.push_back(" {" + std::to_string(n) + ", \"" + *steps + "\"},");
      break;
    }
  }

  std::cout << "inline constexpr std::array<ChainException, " << entries.size()
            << "> chain_exceptions{{";
  for (std::size_t i = 0; i < entries.size(); ++i) {
    std::cout << (i % 3 == 0 ? "\n " : "") << entries[i];
  }
  std::cout << "\n}};\n";
  std::cerr << chain_targets.size() << " chains searched, " << entries.size() << " exceptions\n";
}
