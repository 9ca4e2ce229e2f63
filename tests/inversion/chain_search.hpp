#pragma once

// Exhaustive search for addition chains, the reference for `AdditionChain`.

#include <algorithm>
#include <array>
#include <cstddef>
#include <optional>
#include <string>

namespace testing {

class ChainSearch {
 public:
  /// The steps of a chain to `n` with at most `length` additions, if there is one. They are encoded
  /// as in addition_chain_exceptions.hpp.
  static std::optional<std::string> find(std::size_t n, std::size_t length) {
    ChainSearch search(n);
    if (!search.extend(0, length)) return std::nullopt;
    return search.steps_;
  }

 private:
  explicit ChainSearch(std::size_t n) : n_(n) {}

  /// False only if `n_` cannot be reached from term `i` in `steps_left` steps.
  [[nodiscard]] bool may_reach_target(std::size_t i, std::size_t steps_left) const {
    const std::size_t last_term = terms_[i];
    if (steps_left == 0 || last_term << steps_left <= n_) return last_term << steps_left == n_;
    // At least one step is not a doubling, and it gives at most the sum of the last two terms.
    const std::size_t pair_sum = i == 0 ? 2 : last_term + terms_[i - 1];
    if (pair_sum << (steps_left - 1) < n_) return false;
    if (n_ % 2 == 0 || steps_left < 3 ||
        std::max(3 * pair_sum, 5 * last_term) << (steps_left - 3) >= n_)
      return true;
    // The last step to an odd number is not a doubling, and a second such step would fall short of
    // `n_`.
    const std::size_t addend = n_ - (last_term << (steps_left - 1));
    for (std::size_t k = 0; k < steps_left; ++k) {
      if (last_term << k == addend) return true;
    }
    return std::binary_search(terms_.data(), &terms_[i], addend);
  }

  bool extend(std::size_t i, std::size_t steps_left) {
    if (terms_[i] == n_) return true;
    if (!may_reach_target(i, steps_left)) return false;
    const std::size_t min_sum = std::max(terms_[i] + 1, ((n_ - 1) >> (steps_left - 1)) + 1);
    for (std::size_t larger = i + 1; larger-- > 0;) {
      if (2 * terms_[larger] < min_sum) break;
      for (std::size_t smaller = larger + 1; smaller-- > 0;) {
        const std::size_t sum = terms_[larger] + terms_[smaller];
        if (sum < min_sum) break;
        const bool is_duplicate =
            larger < i && std::binary_search(terms_.data(), &terms_[i + 1], sum - terms_[i]);
        if (sum > n_ || is_duplicate) continue;
        terms_[i + 1] = sum;
        if (!extend(i + 1, steps_left - 1)) continue;
        steps_.insert(steps_.begin(), static_cast<char>('a' + smaller));
        if (larger < i) steps_.insert(steps_.begin(), static_cast<char>('A' + larger));
        return true;
      }
    }
    return false;
  }

  std::size_t n_;
  std::array<std::size_t, 32> terms_{1};
  std::string steps_;
};

}  // namespace testing
