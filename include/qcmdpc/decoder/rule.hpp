#pragma once

#include <concepts>
#include <cstdint>
#include <tuple>
#include <type_traits>

#include "qcmdpc/core/named_set.hpp"
#include "qcmdpc/decoder/code.hpp"

namespace qcmdpc {
inline namespace QCMDPC_ABI {

/// Holds a syndrome and an estimate of the error, and does the counting for a rule.
///
/// The counter of a position is the number of unsatisfied checks that it takes part in.
/// `at_least(T)` is the set of positions whose counter is at least T, and `at_least(T1, T2)` gives
/// two such sets from one count. Sets have `&=` and `^=`. `flip` changes the estimate and the
/// syndrome. Weights, thresholds and sets are all secret.
template <class E>
concept Engine = requires(E engine, std::uint32_t threshold, typename E::Positions set) {
  { engine.syndrome_weight() } -> std::same_as<std::uint32_t>;
  { engine.largest_counter() } -> std::same_as<std::uint32_t>;
  { engine.at_least(threshold) } -> std::same_as<typename E::Positions>;
  { engine.at_least(threshold, threshold)[1] } -> std::convertible_to<typename E::Positions>;
  { set &= set } -> std::same_as<typename E::Positions&>;
  { set ^= set } -> std::same_as<typename E::Positions&>;
  engine.flip(set);
};

/// An engine that updates the syndrome after every single flip, which takes variable time.
///
/// `sweep(T)` visits the positions in order, and flips each whose counter is at least T when it is
/// visited. `solved()` is true if the estimate has weight t and the received syndrome. `restart()`
/// returns to the estimate 0.
template <class E>
concept SerialEngine = requires(E engine, std::uint32_t threshold) {
  engine.sweep(threshold);
  { engine.solved() } -> std::same_as<bool>;
  engine.restart();
};

/// A flipping rule decides which positions to flip. A `constexpr` constructor builds it from the
/// public parameters, and it runs on any engine.
///
/// A rule that can be tuned has a struct `Thresholds`, and takes one as a second argument.
template <class R, class E>
concept Rule = Engine<E> && requires(const R rule, E engine, Code code) {
  R(code);              // Give the rule a constexpr constructor from a qcmdpc::Code.
  rule.decode(engine);  // It must be const. Some vartime rules need qcmdpc::VartimeEngine.
};

namespace detail {

template <class R, class Given>
[[nodiscard]] constexpr R make_rule(const Code& code, const Given& given) {
  if constexpr (requires { requires std::same_as<Given, typename R::Thresholds>; }) {
    return R(code, given);
  } else {
    return R(code);
  }
}

template <class R, class... Given>
[[nodiscard]] constexpr R make_rule(const Code& code, const std::tuple<Given...>& given) {
  if constexpr (requires { requires(std::same_as<Given, typename R::Thresholds> || ...); }) {
    return R(code, std::get<typename R::Thresholds>(given));
  } else {
    return R(code);
  }
}

template <class Given>
inline constexpr bool is_rule_thresholds = std::is_class_v<Given> && !requires(Given given) {
  given.slope;
} && !requires(Given given) { given.size(); };

}  // namespace detail

/// The rule `R` for a parameter set.
///
/// `P::thresholds` is one rule's `Thresholds`, or a `std::tuple` of them. Thresholds that were
/// fitted to one rule or code are wrong for another. So `R` derives its thresholds if
/// `P::thresholds` has none of its type, or if `P` inherits them from a named set and changes a
/// parameter.
template <class R, CodeParameters P>
[[nodiscard]] constexpr R rule_for() {
  if constexpr (detail::HasThresholds<P>) {
    static_assert(detail::is_rule_thresholds<std::remove_cv_t<decltype(P::thresholds)>>,
                  "qcmdpc: `thresholds` must name its rule, as in `static constexpr "
                  "qcmdpc::rules::Bgf::Thresholds thresholds{.line = qcmdpc::Line{0.0069722, "
                  "13.53}};`; leave it out to have them derived");
    return detail::make_rule<R>(code_of<P>, P::thresholds);
  } else {
    return R(code_of<P>);
  }
}

}  // namespace QCMDPC_ABI
}  // namespace qcmdpc
