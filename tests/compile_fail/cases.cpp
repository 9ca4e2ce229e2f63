// Programs that must not compile. With no case macro defined, this file compiles.

#include <qcmdpc/kem/cake.hpp>
#include <qcmdpc/kem/hqc.hpp>
#include <qcmdpc/kem/leda.hpp>
#include <qcmdpc/qcmdpc.hpp>

template <std::size_t R, std::size_t W, std::size_t T, std::size_t Iterations = 7>
struct TestParams {
  static constexpr std::size_t r = R, w = W, t = T, iterations = Iterations;
};

template <class P>
void run_exchange() {
  using Kem = qcmdpc::Bike<P>;
  auto [public_key, secret_key] = Kem::generate();
  std::ignore = Kem::decapsulate(std::move(secret_key), Kem::encapsulate(public_key).ciphertext);
}

#if defined(TINY_R)  // r must be between
const qcmdpc::Poly<TestParams<4, 2, 2>> zero;
#elif defined(HUGE_R)                            // r must be between
template void run_exchange<TestParams<262147, 142, 134>>();
#elif defined(COMPOSITE_R)                       // r must be a prime
template void run_exchange<TestParams<12321, 142, 134>>();
#elif defined(TWO_NOT_PRIMITIVE)                 // 2 has order r - 1
template void run_exchange<TestParams<32719, 274, 264>>();
#elif defined(EVEN_BLOCK_WEIGHT)                 // w/2 must be odd
template void run_exchange<TestParams<12323, 140, 134>>();
#elif defined(ODD_ROW_WEIGHT)                    // w is the weight of a whole row
template void run_exchange<TestParams<12323, 71, 134>>();
#elif defined(NO_ERRORS)                         // t, the error weight
template void run_exchange<TestParams<12323, 142, 0>>();
#elif defined(NO_ITERATIONS)                     // iterations must be between
template void run_exchange<TestParams<12323, 142, 134, 0>>();
#elif defined(BAD_M_MAX)                         // m_max must be between
struct CustomParams : TestParams<12323, 142, 134> {
  static constexpr std::size_t m_max = 1;
};
template void run_exchange<CustomParams>();
#elif defined(THRESHOLDS_WITHOUT_RULE_TYPE)      // `thresholds` must name its rule
struct CustomParams : TestParams<12323, 142, 134> {
  static constexpr qcmdpc::Line thresholds{0.0069722, 13.53};
};
template void run_exchange<CustomParams>();
#elif defined(HQC_CODE_TOO_LONG)                 // must fit in r
struct CustomParams {
  static constexpr std::size_t r = 12323, w = 67, wr = 76, k = 16, n1 = 46, copies = 3;
};
const auto keys = qcmdpc::Hqc<CustomParams>::generate();
#elif defined(NO_SUCH_LEDA_SET)                  // LEDAcrypt has the categories
const auto keys = qcmdpc::Leda<qcmdpc::params::Leda<1, 2, 192>>::generate();
#elif defined(REUSABLE_CAKE)                     // fall to chosen ciphertexts
struct CustomParams : TestParams<12323, 142, 134> {
  static constexpr bool reusable_keys = true;
};
const auto keys = qcmdpc::Cake<CustomParams>::generate();
#elif defined(HQC_MIXED_REVISIONS)               // the weights of HQC's other revision
static_assert(qcmdpc::Hqc<qcmdpc::params::Hqc<1>, qcmdpc::hqc::V50s>::ciphertext_size > 0);
#elif defined(SINGLE_USE_KEY_AS_RECIPIENT)       // cannot receive messages
const auto sealed = qcmdpc::seal<qcmdpc::QcBits64>(qcmdpc::QcBits64::generate().public_key, {});
#elif defined(SINGLE_USE_KEY_NOT_MOVED)          // so it is single-use
void decaps_with_lvalue_key(const qcmdpc::QcBits64::SecretKey& key,
                            const qcmdpc::QcBits64::Ciphertext& ciphertext) {
  std::ignore = qcmdpc::QcBits64::decapsulate(key, ciphertext);
}
#elif defined(SINGLE_USE_KEY_NOT_MOVED_TO_OPEN)  // pass the secret key with std::move
auto keys = qcmdpc::QcBits64::generate();
const auto message = qcmdpc::open<qcmdpc::QcBits64>(keys.secret_key, {});
#elif defined(FILTERED_KEYS_UNDER_ANOTHER_NAME)  // this engine filters keys
const auto keys = qcmdpc::Bike<qcmdpc::params::Leda<1, 2>, qcmdpc::rules::EngineThresholds,
                               qcmdpc::DefaultInverter, qcmdpc::LedaEngine>::generate();
#elif defined(SEAL_WITH_DEBUG_CONTAINERS)        // _GLIBCXX_DEBUG changes | -D_GLIBCXX_DEBUG
const auto sealed = qcmdpc::seal<qcmdpc::X25519>(qcmdpc::X25519::generate().public_key, {});
#elif defined(KEM_WITHOUT_EXCEPTIONS)            // needs exceptions | -fno-exceptions
#elif defined(STATIC_AVX2)       // add -maes -mpclmul -mbmi -mbmi2 -mfma -mf16c, | -mavx2
#elif defined(STATIC_HASWELL)    // add -maes -mpclmul, | -march=haswell -mno-aes
#elif defined(STATIC_X86_64_V3)  // add -maes -mpclmul, | -march=x86-64-v3
#endif
