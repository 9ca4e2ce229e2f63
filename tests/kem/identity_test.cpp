// A KEM's name and key reuse, as functions of its scheme, rule and parameter values.

#include "qcmdpc/qcmdpc.hpp"
#include "support/subjects.hpp"
#include "support/testing.hpp"

using namespace qcmdpc;
using namespace testing;

namespace identity {

struct SmallerBike : params::Bike<1> {
  static constexpr std::size_t r = 10301;
};
struct SmallerBikeFromScratch {
  static constexpr std::size_t r = 10301, w = 142, t = 134, iterations = 7;
};
struct FewerIterations : params::Bike<1> {
  static constexpr std::size_t iterations = 3;
};
struct ThreeBlocks : params::Bike<1> {
  static constexpr std::size_t n0 = 3, w = 213;
};
struct SmallerHqc : params::Hqc<1> {
  static constexpr std::size_t wr = 90;
};
struct WeakerFilter : params::Leda<1, 2> {
  static constexpr std::size_t tau = 5;
};
struct OtherThresholds : params::Bike<1> {
  static constexpr rules::BikeFlip::Thresholds thresholds{.margin = 0};
};
struct OtherSchedule : params::Bike<1> {
  static constexpr std::size_t m_max = 1024, r = 12323;
};
struct Declared : SmallerBike {
  static constexpr std::string_view name = "BIKE-L1";
  static constexpr bool reusable_keys = true;
};
struct DerivedRule : rules::Bgf {
  using Bgf::Bgf;
};

/// The thresholds that `R` asks for on a syndrome of weight 5000.
template <class R, class P>
std::vector<std::uint32_t> record_thresholds() {
  struct Recorder {
    using Positions [[maybe_unused]] = int;
    static std::uint32_t syndrome_weight() { return 5000; }
    static std::uint32_t largest_counter() { return 0; }
    int at_least(std::uint32_t threshold) { return thresholds.push_back(threshold), 0; }
    std::array<int, 2> at_least(std::uint32_t a, std::uint32_t b) {
      return {at_least(a), at_least(b)};
    }
    void flip(int /*positions*/) {}
    std::vector<std::uint32_t> thresholds;
  } recorder;
  rule_for<R, P>().decode(recorder);
  return recorder.thresholds;
}

TEST_CASE("a named set has reusable keys only with its own scheme and rules", "[kem][identity]") {
  STATIC_REQUIRE(BikeL1::reusable_keys);
  STATIC_REQUIRE(BikeL5V52::reusable_keys);
  STATIC_REQUIRE(Bike<params::Bike<1>, rules::Bgf, BernsteinYang>::reusable_keys);
  STATIC_REQUIRE(Hqc3V50s::reusable_keys);
  STATIC_REQUIRE(Leda<params::Leda<1, 2>>::reusable_keys);

  STATIC_REQUIRE_FALSE(QcBits<params::Bike<1>>::reusable_keys);
  STATIC_REQUIRE_FALSE(LedaEphemeral<params::Leda<1, 2>>::reusable_keys);
  STATIC_REQUIRE_FALSE(Cake<params::Bike<1>>::reusable_keys);
  STATIC_REQUIRE_FALSE(Bike<params::Leda<1, 2>>::reusable_keys);
  STATIC_REQUIRE_FALSE(Bike<params::Bike<1>, rules::Gallager>::reusable_keys);
  STATIC_REQUIRE_FALSE(BikeV52<params::Bike<1>, DerivedRule>::reusable_keys);
  STATIC_REQUIRE_FALSE(Bike<OtherThresholds>::reusable_keys);
  STATIC_REQUIRE_FALSE(std::copy_constructible<Bike<params::Bike<1>, rules::Gallager>::SecretKey>);
}

TEST_CASE("a rule is the receiver's choice, and changes no name or public type",
          "[kem][identity]") {
  using OtherKem = Bike<params::Bike<1>, rules::Gallager>;
  STATIC_REQUIRE(OtherKem::name == BikeL1::name);
  STATIC_REQUIRE(std::same_as<OtherKem::PublicKey, BikeL1::PublicKey>);
  STATIC_REQUIRE(std::same_as<OtherKem::Ciphertext, BikeL1::Ciphertext>);
}

TEST_CASE("a struct that changes a parameter of a named set is a custom set", "[kem][identity]") {
  STATIC_REQUIRE_FALSE(Bike<SmallerBike>::reusable_keys);
  STATIC_REQUIRE_FALSE(Bike<FewerIterations>::reusable_keys);
  STATIC_REQUIRE_FALSE(Hqc<SmallerHqc>::reusable_keys);
  STATIC_REQUIRE_FALSE(Leda<WeakerFilter>::reusable_keys);
  STATIC_REQUIRE_FALSE(ReusableKeys<SmallerBike>);
  STATIC_REQUIRE(name_of<SmallerBike>("none") == "none");
  STATIC_REQUIRE(Bike<SmallerBike>::name == "BIKE(r=10301,w=142,t=134) v5.1");
  STATIC_REQUIRE(BikeV52<ThreeBlocks>::name == "BIKE(r=12323,w=213,t=134,n0=3) v5.2");
  STATIC_REQUIRE(Hqc<SmallerHqc>::name == "HQC(r=17669,w=67,wr=90,k=16,n1=46,copies=3) v5.1");
  STATIC_REQUIRE(Leda<WeakerFilter>::name == "LEDA(r=28277,w=138,t=129,tau=5) v1");
  CHECK(record_thresholds<rules::BikeFlip, SmallerBike>() ==
        record_thresholds<rules::BikeFlip, SmallerBikeFromScratch>());
  CHECK(record_thresholds<rules::BikeFlip, SmallerBike>() !=
        record_thresholds<rules::BikeFlip, params::Bike<1>>());
}

TEST_CASE("a struct that keeps the parameters of a named set inherits its properties",
          "[kem][identity]") {
  STATIC_REQUIRE(Bike<OtherSchedule>::reusable_keys);
  STATIC_REQUIRE(Bike<OtherSchedule>::name == BikeL1::name);
  CHECK(record_thresholds<rules::Bgf, OtherSchedule>() ==
        record_thresholds<rules::Bgf, params::Bike<1>>());
}

TEST_CASE("declared members apply, except key reuse without an IND-CCA transform",
          "[kem][identity]") {
  STATIC_REQUIRE(Bike<Declared, rules::Gallager>::reusable_keys);
  STATIC_REQUIRE(Bike<Declared>::name == "BIKE-L1 v5.1");
  STATIC_REQUIRE_FALSE(QcBits<Declared>::reusable_keys);
}

TEST_CASE("KEMs with different keys for one seed have different default names", "[kem][identity]") {
  const std::set<std::string_view> names{QcBits128::name,
                                         Cake<params::QcBits<128>>::name,
                                         Cake128::name,
                                         QcBits<params::Cake>::name,
                                         Leda<params::Leda<1, 2>>::name,
                                         LedaEphemeral<params::Leda<1, 2>>::name,
                                         QcBits<Small>::name,
                                         Cake<Small>::name,
                                         Ouroboros<Small>::name,
                                         Bike<Small>::name,
                                         Bike<SmallerBikeFromScratch>::name};
  CHECK(names.size() == 11);
}

template <std::size_t W>
struct Unnamed {
  static constexpr std::size_t r = Small::r, w = W, t = 10, iterations = 4;
  static constexpr bool reusable_keys = true;
};

TEST_CASE("a stored key of an unnamed set does not load after a parameter changes",
          "[kem][identity]") {
  const StoredKey key = StoredKey::of<Bike<Unnamed<34>>>(Bike<Unnamed<34>>::KeySeed());
  CHECK_THROWS_WITH(
      key.key_pair<Bike<Unnamed<38>>>(),
      contains_substring("BIKE(r=1283,w=34,t=10) v5.1, expected BIKE(r=1283,w=38,t=10) v5.1"));
}

/// Fails on every unit, as a shortened inverter does on a rare input.
struct AlwaysFailingInverter {
  template <class P>
  static std::optional<Poly<P>> invert(const Poly<P>& /*a*/) {
    return std::nullopt;
  }
};

TEST_CASE("a seed gives the same key when the inverter fails on a unit", "[kem][identity]") {
  using FailingInverterKem = Bike<Small, rules::BikeFlip, AlwaysFailingInverter>;
  SeededRng rng;
  const auto seed = draw<FailingInverterKem::KeySeed>(rng);
  const auto expected = Bike<Small>::generate_from_seed(seed).public_key;
  CHECK(FailingInverterKem::generate_from_seed(seed).public_key == expected);
  CHECK(FailingInverterKem::generate_batch_from_seeds(std::array{seed, seed})[1].public_key ==
        expected);
}

}  // namespace identity
