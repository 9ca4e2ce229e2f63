#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>

#include "qcmdpc/decoder/engines/vartime_key.hpp"

namespace qcmdpc {
inline namespace QCMDPC_ABI {
namespace analysis {

/// The weak keys are those of Sendrier and Vasseur (2020). f is `Experiment::weakness`.
enum class Keys : std::uint8_t {
  random,
  type1,  ///< f exponents of one block are in arithmetic progression.
  type2,  ///< One distance occurs f times within one block.
  type3,  ///< One block shares f exponents with a rotation of another.
};

/// An error of kind `near_codeword`, `two_near_codewords` or `codeword` shares exactly
/// `Experiment::overlap` positions with a random word of that kind.
enum class Errors : std::uint8_t {
  random,
  near_codeword,       ///< x^i h_b in block b, whose syndrome has weight only d.
  two_near_codewords,  ///< The sum of two of those.
  codeword,            ///< x^i h_b in block a, and x^i h_a in block b.
  /// Pairs at `Experiment::distance` in block 0, as in the attack of Guo, Johansson and
  /// Stankovski (2016). They fail less often if h_0 has two exponents at that distance.
  pairs,
};

/// Everything that the key and the error of a trial depend on, besides its index.
struct Experiment {
  Code code;
  std::uint64_t seed = 0;
  Keys keys = Keys::random;
  std::size_t weakness = 0;
  bool fixed_key = false;  ///< One key for all trials, which does not depend on t or the errors.
  Errors errors = Errors::random;
  std::size_t overlap = 0;
  std::size_t distance = 0;
};

/// Returns `experiment`. Throws `Error` if no such keys or errors exist.
inline Experiment checked(const Experiment& experiment) {
  const auto [r, n0, d, t, iterations] = qcmdpc::checked(experiment.code);
  constexpr detail::ErrorContext context{"qcmdpc", "experiment"};
  const auto require = [&](bool condition, const auto&... cause) {
    if (!condition) detail::throw_error(context, cause...);
  };
  const auto check_range = [&](const char* name, std::size_t value, std::size_t low,
                               std::size_t high) {
    if (value < low || value > high) {
      detail::throw_error(context, name, " = ", value, " must be between ", low, " and ", high,
                          " for these parameters");
    }
  };
  const Keys keys = experiment.keys;
  const Errors errors = experiment.errors;
  require(
      n0 >= 2 || (keys != Keys::type3 && errors != Errors::codeword &&
                  errors != Errors::two_near_codewords),
      "n0 = ", n0,
      ", but type3 keys, codeword errors and two_near_codewords errors need at least two blocks");

  if (keys == Keys::random) {
    require(experiment.weakness == 0, "weakness = ", experiment.weakness,
            ", but a weakness needs a type of weak key");
  } else {
    require(2 * d <= r, "d = ", d,
            ", but weak keys need a block weight of at most r / 2 = ", r / 2);
    check_range("weakness", experiment.weakness, 1, keys == Keys::type2 ? d - 1 : d);
  }

  if (errors == Errors::random || errors == Errors::pairs) {
    require(experiment.overlap == 0, "overlap = ", experiment.overlap,
            ", but an overlap needs errors near a codeword or near-codeword");
  } else {
    const std::size_t pattern_weight = errors == Errors::near_codeword ? d : 2 * d;
    require(t + pattern_weight <= n0 * r, "t = ", t, " plus the weight ", pattern_weight,
            " of the codeword or near-codeword exceeds n0 r = ", n0 * r);
    check_range("overlap", experiment.overlap, 1, std::min(t, pattern_weight));
  }

  if (errors == Errors::pairs) {
    require(2 * t <= r, "t = ", t, ", but errors in pairs need t to be at most r / 2 = ", r / 2);
    check_range("distance", experiment.distance, 1, r / 2);
  } else {
    require(experiment.distance == 0, "distance = ", experiment.distance,
            ", but a distance needs errors in pairs");
  }
  return experiment;
}

}  // namespace analysis
}  // namespace QCMDPC_ABI
}  // namespace qcmdpc
