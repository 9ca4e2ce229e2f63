#pragma once

#include <cstdint>

#include "qcmdpc/decoder/engines/constant_time.hpp"
#include "qcmdpc/decoder/rule.hpp"

namespace qcmdpc {
inline namespace QCMDPC_ABI {

/// A decoder is a rule times an engine. It sees only the key and the syndrome.
template <CodeParameters P, class R, template <class> class E = ConstantTimeEngine>
  requires Rule<R, E<CheckedCode<P>>>
class Decoder {
  using Params = CheckedCode<P>;

 public:
  /// Made from an array of `SparsePoly`, one for each block.
  using Key = typename E<Params>::Key;

  struct Result {
    Blocks<Params> error;
    ct::Mask success;  ///< `error` has weight t and the given syndrome.
  };

  /// The rule's estimate of the error whose syndrome is the sum of h_i e_i, right or not.
  [[nodiscard]] static Blocks<Params> estimate(const Key& key, const Poly<Params>& syndrome) {
    return detail::call_and_zeroize_stack([&] {
      E<Params> engine(key, syndrome);
      rule.decode(engine);
      return engine.error();
    });
  }

  /// The estimate, and whether it is a solution. That costs one more update of the syndrome.
  [[nodiscard]] static Result decode(const Key& key, const Poly<Params>& syndrome) {
    return detail::call_and_zeroize_stack([&] {
      E<Params> engine(key, syndrome);
      rule.decode(engine);
      Result result{engine.error(), ct::Mask::is_zero(engine.syndrome_weight())};
      std::uint32_t weight = 0;
      for (const Poly<Params>& block : result.error) weight += block.weight();
      result.success = result.success & ct::Mask::equal(weight, Params::t);
      return result;
    });
  }

 private:
  static constexpr R rule = rule_for<R, Params>();  // Its constructor must be constexpr.
};

}  // namespace QCMDPC_ABI
}  // namespace qcmdpc
