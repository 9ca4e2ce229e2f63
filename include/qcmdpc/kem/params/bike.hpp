#pragma once

#include <cstddef>
#include <string_view>
#include <tuple>

#include "qcmdpc/decoder/rules/bgf.hpp"
#include "qcmdpc/decoder/rules/bike_flip.hpp"

namespace qcmdpc {
inline namespace QCMDPC_ABI {
namespace params {

/// BIKE at a NIST level, with the thresholds of BIKE-Flip from specification v5.2 and those of BGF
/// from v5.1. Keys are reusable on the designers' extrapolation of the failure rate.
template <int Level>
struct Bike {
  static_assert(Level == 1, "qcmdpc: BIKE has the levels 1, 3 and 5");
  using Origin = detail::NamedSet<Bike, "BIKE">;
  static constexpr std::string_view name = "BIKE-L1";
  static constexpr std::size_t r = 12323;       ///< Block length: the ring is F2[x]/(x^r - 1).
  static constexpr std::size_t w = 142;         ///< Row weight, w/2 in each of h0 and h1.
  static constexpr std::size_t t = 134;         ///< Error weight over both blocks.
  static constexpr std::size_t iterations = 7;  ///< Decoder passes; all of them always run.
  static constexpr bool reusable_keys = true;
  static constexpr std::tuple thresholds{
      rules::BikeFlip::Thresholds{.line = Line{0.006254868353074983, 11.101432337243956},
                                  .margin = 3},
      rules::Bgf::Thresholds{.line = Line{0.0069722, 13.530}, .iterations = 5}};
};

template <>
struct Bike<3> {
  using Origin = detail::NamedSet<Bike, "BIKE">;
  static constexpr std::string_view name = "BIKE-L3";
  static constexpr std::size_t r = 24659, w = 206, t = 199, iterations = 7;
  static constexpr bool reusable_keys = true;
  static constexpr std::tuple thresholds{
      rules::BikeFlip::Thresholds{.line = Line{0.004533882596007288, 13.282669604666431},
                                  .margin = 5},
      rules::Bgf::Thresholds{.line = Line{0.005265, 15.2588}, .iterations = 5}};
};

template <>
struct Bike<5> {
  using Origin = detail::NamedSet<Bike, "BIKE">;
  static constexpr std::string_view name = "BIKE-L5";
  static constexpr std::size_t r = 40973, w = 274, t = 264, iterations = 7;
  static constexpr bool reusable_keys = true;
  static constexpr std::tuple thresholds{
      rules::BikeFlip::Thresholds{.line = Line{0.0036083738659016262, 15.430866686308178},
                                  .margin = 6},
      rules::Bgf::Thresholds{.line = Line{0.00402312, 17.8785}, .iterations = 5}};
};

}  // namespace params
}  // namespace QCMDPC_ABI
}  // namespace qcmdpc
