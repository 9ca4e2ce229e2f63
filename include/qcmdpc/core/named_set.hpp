#pragma once

// Which members a parameter struct inherits when it derives from a named set.
//
// A named set's `name`, `reusable_keys` and `thresholds` are valid only for its own parameter
// values, and the first two only for its own scheme. If a derived struct changes a value, the
// library ignores all three inherited members. Members that the derived struct declares apply.

#include <concepts>
#include <cstddef>
#include <string_view>

#include "qcmdpc/core/fixed_string.hpp"
#include "qcmdpc/core/params.hpp"

namespace qcmdpc {
inline namespace QCMDPC_ABI {

namespace detail {

/// Each named set has this as its member type `Origin`, which derived structs inherit.
template <class NamedParams, FixedString Scheme>
struct NamedSet {
  using Params = NamedParams;
  static constexpr std::string_view scheme = Scheme.view();
};

template <class P>
using NamedSetOf = typename P::Origin::Params;

/// Whether `P` changes a parameter value of `Named`. A member that either lacks is not compared.
template <class P, class Named>
concept NumbersDiffer = (P::r != Named::r) || (P::w != Named::w) || (P::t != Named::t) ||
                        (P::iterations != Named::iterations) ||
                        (blocks_of<P> != blocks_of<Named>) || (P::tau != Named::tau) ||
                        (P::b1 != Named::b1) || (P::we != Named::we) || (P::wr != Named::wr) ||
                        (P::k != Named::k) || (P::n1 != Named::n1) || (P::copies != Named::copies);

template <class P>
concept KeepsNamedNumbers =
    requires { typename NamedSetOf<P>; } && !NumbersDiffer<P, NamedSetOf<P>>;

/// Whether `P` is a named set of `Scheme`, or derives from one and keeps its values.
template <class P, FixedString Scheme>
concept IsNamedSetOf = KeepsNamedNumbers<P> && (P::Origin::scheme == Scheme.view());

/// A distinct type for each variable. It distinguishes an inherited member from one that hides it.
template <const auto& Variable>
struct VariableTag {};

template <class P>
concept InheritsName = std::same_as<VariableTag<P::name>, VariableTag<NamedSetOf<P>::name>>;

template <class P>
concept InheritsReusableKeys =
    std::same_as<VariableTag<P::reusable_keys>, VariableTag<NamedSetOf<P>::reusable_keys>>;

template <class P>
concept InheritsThresholds =
    std::same_as<VariableTag<P::thresholds>, VariableTag<NamedSetOf<P>::thresholds>>;

/// The `Declares` concepts hold for a member that the user declared, not for a named set's member.
template <class P>
concept DeclaresName = requires { P::name; } && !InheritsName<P>;

template <class P>
concept DeclaresReusableKeys = bool(P::reusable_keys) && !InheritsReusableKeys<P>;

template <class P>
concept DeclaresThresholds = requires { P::thresholds; } && !InheritsThresholds<P>;

/// Whether `P::thresholds` exists and is valid for the parameter values of `P`.
template <class P>
concept HasThresholds = DeclaresThresholds<P> || (InheritsThresholds<P> && KeepsNamedNumbers<P>);

}  // namespace detail

/// Whether the decoding failure rate (DFR) of `P` is declared to be negligible. A KEM's
/// own `reusable_keys` also depends on its scheme and rule.
template <class P>
concept ReusableKeys =
    detail::DeclaresReusableKeys<P> ||
    (bool(P::reusable_keys) && detail::KeepsNamedNumbers<P> && !detail::DeclaresThresholds<P>);

/// `P::name`, or `fallback` if `P` has no name that is valid for its parameter values.
template <class P>
[[nodiscard]] constexpr std::string_view name_of([[maybe_unused]] std::string_view fallback) {
  if constexpr (detail::DeclaresName<P> || detail::KeepsNamedNumbers<P>) {
    return P::name;
  } else {
    return fallback;
  }
}

}  // namespace QCMDPC_ABI
}  // namespace qcmdpc
