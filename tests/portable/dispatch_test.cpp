#include <cstdlib>

#include "support/testing.hpp"

namespace dispatch {

/// The best target for this processor, from a source other than the library's own detection.
/// Under emulation, tools/check-portable names it.
std::string find_expected_target() {
  if (const char* target_name = std::getenv("QCMDPC_TEST_TARGET")) return target_name;
#if defined(QCMDPC_STATIC_DISPATCH)
  return "";
#elif defined(__x86_64__)
  const std::int64_t supported = hwy::SupportedTargets();  // Highway reads CPUID for itself.
  if ((supported & HWY_AVX3) != 0) {
    return (supported & HWY_AVX3_DL) != 0 ? "avx512_clmul" : "avx512";
  }
  return (supported & HWY_AVX2) != 0 ? "avx2" : "portable";
#elif defined(__aarch64__)
  return (hwy::SupportedTargets() & HWY_NEON) != 0 ? "neon" : "portable";
#else
  return "";
#endif
}

TEST_CASE("a default build chooses the best target of the processor", "[simd][dispatch]") {
  const std::string expected = find_expected_target();
  if (expected.empty()) {
    std::cout << "Skipped: the flags of this build select its target\n";
    return;
  }
  CHECK(std::string(name(qcmdpc::current_target())) == expected);
}

#ifdef __x86_64__
/// What the compiler's runtime has read from CPUID. Word 3 has the first 32 features.
extern std::array<unsigned, 4> cpu_model asm("__cpu_model");

// As on Zen 3 and Alder Lake, which QEMU cannot emulate. The features are simulated, so that the
// test is the same on every host.
TEST_CASE("VPCLMULQDQ without AVX-512 does not select an AVX-512 target", "[simd][dispatch]") {
  constexpr unsigned avx512f = 1U << 15;
  std::ignore = qcmdpc::simd::get_processor_targets();  // The runtime reads CPUID only once.
  const unsigned features = std::exchange(cpu_model[3], ~0U);
  const std::int64_t targets_with_feature = qcmdpc::simd::get_processor_targets();
  cpu_model[3] = ~avx512f;
  const std::int64_t targets_without_feature = qcmdpc::simd::get_processor_targets();
  cpu_model[3] = features;
  CHECK((targets_with_feature & HWY_AVX3) != 0);
  CHECK(targets_without_feature == (HWY_SCALAR | HWY_AVX2));
}
#endif

#if defined(__aarch64__) && !defined(__ARM_FEATURE_AES) && !defined(QCMDPC_STATIC_DISPATCH)
unsigned long hidden_capabilities = 0;

extern "C" unsigned long __getauxval(unsigned long type) noexcept;
extern "C" unsigned long getauxval(unsigned long type) noexcept {
  return __getauxval(type) & ~(type == AT_HWCAP ? hidden_capabilities : 0);
}

// As on a Raspberry Pi 4, which QEMU cannot emulate.
TEST_CASE("NEON without PMULL does not select the NEON target", "[simd][dispatch]") {
  hidden_capabilities = HWCAP_PMULL;
  const std::int64_t targets_without_feature = qcmdpc::simd::get_processor_targets();
  hidden_capabilities = 0;
  CHECK(targets_without_feature == HWY_SCALAR);
}
#endif

}  // namespace dispatch
