#pragma once

#include <cstddef>
#include <cstdint>
#include <limits>

#include "qcmdpc/core/abi.hpp"

namespace qcmdpc {
inline namespace QCMDPC_ABI {
namespace detail {

/// A cast that narrows on some platforms, without a warning from `-Wuseless-cast` on the others.
template <class To, class From>
[[nodiscard]] constexpr To narrow_cast(From value) {
  return static_cast<To>(value);
}

}  // namespace detail
}  // namespace QCMDPC_ABI
}  // namespace qcmdpc

/// Arithmetic on public parameters, usable at compile time. It is not constant time.
namespace qcmdpc {
inline namespace QCMDPC_ABI {
namespace numbers {

[[nodiscard]] constexpr std::size_t divide_up(std::size_t a, std::size_t b) {
  return (a + b - 1) / b;
}

[[nodiscard]] constexpr std::size_t round_up(std::size_t a, std::size_t multiple) {
  return divide_up(a, multiple) * multiple;
}

/// `base` to the power `exponent`, for a modulus below 2^32.
[[nodiscard]] constexpr std::size_t power_mod(std::uint64_t base, std::size_t exponent,
                                              std::size_t modulus) {
  std::uint64_t result = 1 % modulus;
  for (; exponent != 0; exponent /= 2) {
    base %= modulus;
    if (exponent % 2 != 0) result = result * base % modulus;
    base *= base;
  }
  return static_cast<std::size_t>(result);
}

/// The smallest prime that divides `n`, which is at least 2.
[[nodiscard]] constexpr std::size_t least_factor(std::size_t n) {
  for (std::size_t p = 2; p * p <= n; ++p) {
    if (n % p == 0) return p;
  }
  return n;
}

[[nodiscard]] constexpr bool is_prime(std::size_t n) { return n >= 2 && least_factor(n) == n; }

/// The least k > 0 with 2^k = 1 mod `r`, for odd `r`.
[[nodiscard]] constexpr std::size_t order_of_two(std::size_t r) {
  std::size_t order = 1;  // First Euler's totient, of which the order is a divisor.
  for (std::size_t rest = r; rest > 1;) {
    const std::size_t p = least_factor(rest);
    rest /= p;
    order *= rest % p == 0 ? p : p - 1;
  }
  for (std::size_t rest = order; rest > 1;) {
    const std::size_t p = least_factor(rest);
    rest /= p;
    if (power_mod(2, order / p, r) == 1) order /= p;
  }
  return order;
}

/// Whether x^r - 1 is x - 1 times an irreducible polynomial: r is prime and 2 has order r - 1.
[[nodiscard]] constexpr bool two_is_primitive(std::size_t r) {
  return r > 2 && is_prime(r) && order_of_two(r) == r - 1;
}

/// The natural logarithm, as from `std::log`, which is not `constexpr`.
[[nodiscard]] constexpr double log(double x) {
  using Limits = std::numeric_limits<double>;
  if (x <= 0) return x < 0 ? Limits::quiet_NaN() : -Limits::infinity();
  if (x > Limits::max()) return x;
  constexpr double log_of_two = 0.693147180559945309417;
  int exponent = 0;
  for (; x > 1.5; ++exponent) x /= 2;
  for (; x < 0.75; --exponent) x *= 2;
  const double z = (x - 1) / (x + 1);  // log x = 2 atanh z, and |z| <= 1/5.
  double series = 0;
  for (int k = 25; k > 0; k -= 2) series = series * z * z + 1.0 / k;
  return exponent * log_of_two + 2 * z * series;
}

}  // namespace numbers
}  // namespace QCMDPC_ABI
}  // namespace qcmdpc
