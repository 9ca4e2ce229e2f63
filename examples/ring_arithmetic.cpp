// Arithmetic in F2[x]/(x^r - 1), which needs nothing but r.

#include <array>
#include <cstdint>
#include <iostream>
#include <qcmdpc/qcmdpc.hpp>

struct Ring {
  static constexpr std::size_t r = 4813;
};

int main() {
  using Poly = qcmdpc::Poly<Ring>;

  const std::array<std::uint32_t, 3> exponents{0, 5, 1200};
  const auto h = qcmdpc::SparsePoly<Ring, 3>::from_positions(exponents);
  const Poly a = qcmdpc::random_poly<Ring>();

  const std::optional<Poly> inverse = qcmdpc::invert(h.to_dense());
  const bool is_inverse = inverse && (h * a) * *inverse == a;
  std::cout << "dividing by 1 + x^5 + x^1200 " << (is_inverse ? "undoes" : "does not undo")
            << " multiplying by it\n";

  const bool has_no_inverse = !qcmdpc::invert(Poly::one() + Poly::monomial(1));
  std::cout << "1 + x has " << (has_no_inverse ? "no" : "an") << " inverse\n";
  return is_inverse && has_no_inverse ? 0 : 1;
}
