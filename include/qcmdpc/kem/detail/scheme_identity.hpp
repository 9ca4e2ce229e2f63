#pragma once

// The name of a KEM, and whether its keys may be reused. Both depend on the scheme and on the
// parameter struct together.

#include <string_view>

#include "qcmdpc/core/named_set.hpp"

namespace qcmdpc {
inline namespace QCMDPC_ABI {
namespace detail {

/// "r=11779,w=142,t=134": the values that determine the keys and ciphertexts of a QC-MDPC scheme.
template <CodeParameters P>
[[nodiscard]] constexpr FixedString<> format_code_parameters() {
  const FixedString text("r=", P::r, ",w=", P::w, ",t=", P::t);
  return blocks_of<P> == 2 ? text : FixedString(text, ",n0=", blocks_of<P>);
}

/// The name of `Scheme` on `P`, without its revision: `P::name` if the user declared it or `P` is a
/// named set of that scheme, and otherwise one that lists `parameters`, such as
/// "BIKE(r=11779,...)".
template <class P, FixedString Scheme>
[[nodiscard]] constexpr FixedString<> format_label(
    [[maybe_unused]] const FixedString<>& parameters) {
  if constexpr (DeclaresName<P> || IsNamedSetOf<P, Scheme>) {
    return FixedString(std::string_view(P::name));
  } else {
    return FixedString(Scheme.view(), "(", parameters, ")");
  }
}

/// Whether a key of `Scheme`, which has a Fujisaki-Okamoto transform, may decapsulate repeatedly.
/// A named set's `reusable_keys` applies only to its own scheme, with a decoding rule whose failure
/// rate its designers analysed.
template <class P, FixedString Scheme, bool IsAnalysedRule = true>
inline constexpr bool allows_key_reuse =
    DeclaresReusableKeys<P> || (ReusableKeys<P> && IsNamedSetOf<P, Scheme> && IsAnalysedRule);

}  // namespace detail
}  // namespace QCMDPC_ABI
}  // namespace qcmdpc
