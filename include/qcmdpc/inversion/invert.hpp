#pragma once

#include <cstddef>
#include <optional>
#include <vector>

#include "qcmdpc/inversion/bernstein_yang.hpp"
#include "qcmdpc/inversion/itoh_tsujii.hpp"

namespace qcmdpc {
inline namespace QCMDPC_ABI {

/// The exact algorithm that measured fastest for r and the current target. Only those that can be
/// fastest at r are compiled.
///
/// A tree of jumps costs some 29 products and an addition chain about 20, so division steps are
/// faster only on a few words, where they need almost no products.
struct DefaultInverter {
  template <RingParameters P>
  [[nodiscard]] static std::optional<Poly<P>> invert(const Poly<P>& a) {
    if constexpr (Poly<P>::r < 128) {
      return BernsteinYang::invert(a);
    } else if constexpr (Poly<P>::r < 512) {
      const bool products_are_slow = simd::get_capabilities().clmul_bits == 0;
      return products_are_slow ? BernsteinYang::invert(a) : ItohTsujii::invert(a);
    } else {
      return ItohTsujii::invert(a);
    }
  }
};

/// Returns the inverse of `a`, or nothing if it has none. Only that fact is made public.
template <class Inv = DefaultInverter, RingParameters P>
  requires Inverter<Inv, P>
[[nodiscard]] std::optional<Poly<P>> invert(const Poly<P>& a) {
  return detail::call_and_zeroize_stack([&] { return Inv::invert(a); });
}

/// Returns the inverses of all `values`, or nothing if one of them has none.
///
/// One inversion and three products for each further value. Source: Montgomery's trick, as in
/// Guimaraes (2019), Alg. 9, which should invert the last running product.
template <class Inv = DefaultInverter, RingParameters P>
  requires Inverter<Inv, P>
[[nodiscard]] std::optional<std::vector<Poly<P>>> invert_batch(const std::vector<Poly<P>>& values) {
  std::vector<Poly<P>> result = values;
  if (values.empty()) return result;
  for (std::size_t i = 1; i < values.size(); ++i) result[i] *= result[i - 1];
  std::optional<Poly<P>> inverse = Inv::invert(result.back());  // Of values[0] ... values[i].
  if (!inverse) return std::nullopt;
  for (std::size_t i = values.size() - 1; i > 0; --i) {
    result[i] = *inverse * result[i - 1];
    *inverse *= values[i];
  }
  result[0] = *inverse;
  return result;
}

}  // namespace QCMDPC_ABI
}  // namespace qcmdpc
