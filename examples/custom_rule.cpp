// A flipping rule of your own, on both engines and inside a KEM.

#include <iostream>
#include <qcmdpc/decoder/vartime_engine.hpp>
#include <qcmdpc/qcmdpc.hpp>
#include <utility>

/// Flips a position only if it is suspect twice: it nearly reached the threshold, and still has a
/// majority of unsatisfied checks once the clear cases are flipped.
class SecondLook {
 public:
  constexpr explicit SecondLook(const qcmdpc::Code& code)
      : code_(code), line_(qcmdpc::RoundedLine::ceiling(qcmdpc::CounterModel(code).tangent())) {}

  // Weights, thresholds and sets are secret. A rule that never branches on them is constant time.
  void decode(qcmdpc::Engine auto& engine) const {
    for (std::size_t i = 0; i < code_.iterations; ++i) {
      const auto threshold = qcmdpc::ct::max(line_(engine.syndrome_weight()), code_.majority());
      auto [clear, suspect] = engine.at_least(threshold + 4, threshold);
      suspect ^= clear;
      engine.flip(clear);
      suspect &= engine.at_least(code_.majority() + 1);
      engine.flip(suspect);
    }
  }

 private:
  qcmdpc::Code code_;
  qcmdpc::RoundedLine line_;
};

using Params = qcmdpc::params::Bike<1>;

template <template <class> class Engine>
bool exchange(const char* engine) {
  using Kem = qcmdpc::Bike<Params, SecondLook, qcmdpc::DefaultInverter, Engine>;
  auto [public_key, secret_key] = Kem::generate();
  const auto [ciphertext, secret] = Kem::encapsulate(public_key);
  // Nobody has analysed this rule's failure rate, so a key decapsulates once.
  const bool agree = Kem::decapsulate(std::move(secret_key), ciphertext) == secret;
  std::cout << engine << " engine: the secrets " << (agree ? "agree\n" : "differ\n");
  return agree;
}

int main() {
  // A real system would first measure the rule's failure rate: see docs/failure-rates.md.
  const bool both = exchange<qcmdpc::ConstantTimeEngine>("constant-time") &&
                    exchange<qcmdpc::VartimeEngine>("variable-time");
  return both ? 0 : 1;
}
