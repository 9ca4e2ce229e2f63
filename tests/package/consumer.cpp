// Runs a key exchange with a custom parameter set, and checks that a default build dispatches to
// the best target.

#include <qcmdpc/qcmdpc.hpp>

struct CustomParams {
  static constexpr std::size_t r = 12323, w = 142, t = 120, iterations = 7;
};

int main() {
  using Kem = qcmdpc::Bike<CustomParams>;
  auto [public_key, secret_key] = Kem::generate();
  const auto [ciphertext, secret] = Kem::encapsulate(public_key);
  if (Kem::decapsulate(std::move(secret_key), ciphertext) != secret) return 1;
#ifdef __x86_64__
  using qcmdpc::Target;
  Target best = Target::portable;
  if (__builtin_cpu_supports("avx2")) best = Target::avx2;
  if (__builtin_cpu_supports("avx512bw")) {
    best = __builtin_cpu_supports("vpclmulqdq") ? Target::avx512_clmul : Target::avx512;
  }
  if (qcmdpc::current_target() != best) return 2;
#endif
}
