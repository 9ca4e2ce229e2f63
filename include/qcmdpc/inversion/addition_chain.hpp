#pragma once

#include <algorithm>
#include <array>
#include <bit>
#include <cstddef>

#include "qcmdpc/inversion/addition_chain_exceptions.hpp"

namespace qcmdpc {
inline namespace QCMDPC_ABI {

/// An ascending sequence that starts at 1, in which each later term is the sum of two earlier ones.
class AdditionChain {
 public:
  static constexpr std::size_t capacity = 48;

  /// The indices of the two terms whose sum is a later term.
  struct Addends {
    std::size_t larger, smaller;
  };

  /// A chain that ends at `n`, which is between 1 and 2^18.
  ///
  /// It is a shortest one if `ItohTsujii` needs it for a prime r below 65536. Continued
  /// fractions find most of those. Exhaustive search, which is far beyond what compilers will
  /// evaluate, has confirmed them and listed the rest (tools/addition-chains).
  [[nodiscard]] static constexpr AdditionChain to(std::size_t n) {
    const auto* entry = std::partition_point(
        detail::chain_exceptions.begin(), detail::chain_exceptions.end(),
        [n](const detail::ChainException& exception) { return exception.n < n; });
    if (entry == detail::chain_exceptions.end() || entry->n != n) return continued_fraction(n);
    AdditionChain chain;
    for (const char* letter = entry->steps; *letter != 0; ++letter) {
      const std::size_t larger =
          *letter < 'a' ? chain.get_term(*letter++ - 'A') : chain.get_last_term();
      chain.append(larger + chain.get_term(*letter - 'a'));
    }
    return chain;
  }

  /// The shortest of the continued-fraction chains to `n` through a term below 256.
  ///
  /// Source: Bergeron, Berstel and Brlek.
  [[nodiscard]] static constexpr AdditionChain continued_fraction(std::size_t n);

  /// The number of additions.
  [[nodiscard]] constexpr std::size_t length() const { return length_; }

  /// Term `i`, from 0 to `length()`.
  [[nodiscard]] constexpr std::size_t operator[](std::size_t i) const { return terms_[i]; }

  /// The addends of term `i`, from 1 to `length()`. The larger is term i - 1 wherever it can be.
  [[nodiscard]] constexpr Addends addends(std::size_t i) const {
    Addends pair{i - 1, 0};
    while (terms_[pair.larger] + terms_[pair.smaller] != terms_[i]) {
      terms_[pair.larger] + terms_[pair.smaller] < terms_[i] ? ++pair.smaller : --pair.larger;
    }
    return pair;
  }

 private:
  /// Has the interface of a chain under construction, but only counts its length.
  struct LengthCounter {
    std::size_t length_ = 0;

    constexpr void add(std::size_t /*term*/) { ++length_; }
    constexpr void multiply(LengthCounter factor) { length_ += factor.length_; }
  };

  [[nodiscard]] constexpr std::size_t get_last_term() const { return terms_[length_]; }
  [[nodiscard]] constexpr std::size_t get_term(int i) const {
    return terms_[static_cast<std::size_t>(i)];
  }
  constexpr void append(std::size_t sum) { terms_[++length_] = sum; }
  constexpr void add(std::size_t addend) { append(get_last_term() + addend); }
  constexpr void multiply(const AdditionChain& factor) {
    const std::size_t unit = get_last_term();
    for (std::size_t i = 1; i <= factor.length_; ++i) append(unit * factor[i]);
  }

  template <class Chain>
  static constexpr Chain make_dichotomic_chain(std::size_t n) {
    if (n > 3 && (n & (n - 1)) != 0) {
      return make_chain_through<Chain>(n, n >> (std::bit_width(n) / 2));
    }
    Chain chain;
    for (std::size_t power = 1; 2 * power <= n; power *= 2) chain.add(power);
    if (n == 3) chain.add(1);
    return chain;
  }

  /// A chain to `n` that has `k` among its terms.
  template <class Chain>
  static constexpr Chain make_chain_through(std::size_t n, std::size_t k) {
    const std::size_t remainder = n % k;
    Chain chain =
        remainder == 0 ? make_dichotomic_chain<Chain>(k) : make_chain_through<Chain>(k, remainder);
    chain.multiply(make_dichotomic_chain<Chain>(n / k));
    if (remainder != 0) chain.add(remainder);
    return chain;
  }

  std::array<std::size_t, capacity> terms_{1};
  std::size_t length_ = 0;
};

// Clang cannot evaluate a call to a member template that is defined after the caller.
constexpr AdditionChain AdditionChain::continued_fraction(std::size_t n) {
  // No chain is shorter than this (Knuth and Stolarsky's bound, a theorem up to 16 set bits).
  const auto set_bit_count = static_cast<unsigned>(std::popcount(n));
  const std::size_t lower_bound = static_cast<std::size_t>(std::bit_width(n)) - 1 +
                                  static_cast<std::size_t>(std::bit_width(set_bit_count - 1));
  std::size_t best_term = 0;
  std::size_t shortest = make_dichotomic_chain<LengthCounter>(n).length_;
  for (std::size_t k = 2; k < n && k < 256 && shortest > lower_bound; ++k) {
    const std::size_t length = make_chain_through<LengthCounter>(n, k).length_;
    if (length < shortest) best_term = k, shortest = length;
  }
  // On a tie the binary method is preferred: it adds only 1s, and each costs an inversion one
  // squaring.
  const auto doublings = static_cast<std::size_t>(std::bit_width(n)) - 1;
  if (doublings + static_cast<std::size_t>(std::popcount(n)) - 1 == shortest) {
    AdditionChain chain;
    for (std::size_t bit = doublings; bit-- > 0;) {
      chain.add(chain.get_last_term());
      if ((n >> bit) % 2 != 0) chain.add(1);
    }
    return chain;
  }
  return best_term == 0 ? make_dichotomic_chain<AdditionChain>(n)
                        : make_chain_through<AdditionChain>(n, best_term);
}

}  // namespace QCMDPC_ABI
}  // namespace qcmdpc
