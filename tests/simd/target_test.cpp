#include "support/testing.hpp"

using namespace qcmdpc;

TEST_CASE("dispatch runs the fastest target that the cap allows", "[simd]") {
  const std::vector<Target> targets = supported_targets();
  CHECK(current_target() == targets.back());
  for (const Target cap :
       {Target::portable, Target::neon, Target::avx2, Target::avx512, Target::avx512_clmul}) {
    cap_target(cap);
    Target dispatched{};
    simd::dispatch([&](auto tag) { dispatched = tag.target; });
    CHECK(dispatched ==
          *std::find_if(targets.rbegin(), targets.rend(), [&](Target t) { return t <= cap; }));
  }
  uncap_target();
  CHECK(current_target() == targets.back());
}

TEST_CASE("a disabled feature is not used, nor is a target that requires it", "[simd]") {
  const Target fastest = current_target();
  for (const Feature feature : supported_features()) {
    CAPTURE(name(feature));
    const bool was_used = uses_feature(feature);
    disable_feature(feature);
    CHECK_FALSE(uses_feature(feature));
    const bool is_required =
        (simd::get_capabilities(fastest).required_features & simd::to_mask(feature)) != 0;
    CHECK((current_target() < fastest) == is_required);
    enable_feature(feature);
    CHECK(uses_feature(feature) == was_used);
    CHECK(current_target() == fastest);
  }
}
