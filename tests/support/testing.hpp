#pragma once

// Helpers that all tests use.

#include <botan/hash.h>
#include <botan/hex.h>

#include <string>
#include <vector>

#include "qcmdpc/sampling/random.hpp"
#include "support/catch.hpp"
#include "support/generators.hpp"
#include "support/targets.hpp"

namespace testing {

template <std::size_t R>
struct Ring {
  static constexpr std::size_t r = R;
};

/// Prints the unsupported targets, once per process. The text avoids "Skipped:", which would make
/// CTest report the whole test case as skipped.
inline void report_missing_targets() {
  static bool reported = false;
  if (std::exchange(reported, true)) return;
  for (const qcmdpc::Target target : list_architecture_targets()) {
    if (!is_supported(target)) {
      std::cout << "Per-target tests omit the unsupported target " << name(target) << "\n";
    }
  }
}

/// Selects a configuration for the lifetime of this object, and removes the cap on destruction,
/// also when a test fails.
class TargetScope {
 public:
  explicit TargetScope(Configuration configuration) {
    configuration.apply();
    REQUIRE(qcmdpc::current_target() == configuration.target);
  }
  TargetScope(const TargetScope&) = delete;
  TargetScope& operator=(const TargetScope&) = delete;
  ~TargetScope() { reset_configuration(); }
};

/// Runs `body` on each SIMD target of this processor, with and without its optional features. The
/// first call prints the unsupported targets, and portable/cross_target_test.cpp has a test case
/// that is skipped for each of them.
template <class Body>
void on_each_target(Body body) {
  report_missing_targets();
  for (const Configuration configuration : list_configurations()) {
    INFO("on " << configuration.get_name());
    const TargetScope scope(configuration);
    body();
  }
}

inline ByteVector to_vector(qcmdpc::ByteView bytes) { return {bytes.begin(), bytes.end()}; }

inline ByteVector operator+(ByteVector a, const ByteVector& b) {
  for (const std::uint8_t byte : b) a.push_back(byte);
  return a;
}

/// Returns upper-case hexadecimal digits.
inline std::string to_hex(qcmdpc::ByteView bytes) {
  return Botan::hex_encode(bytes.data(), bytes.size());
}

inline ByteVector from_hex(const std::string& digits) { return Botan::hex_decode(digits); }

/// Hashes `bytes` with the Botan hash function `name`, such as "SHA-3(384)".
inline ByteVector hash_with_botan(const std::string& name, qcmdpc::ByteView bytes) {
  return to_vector(Botan::HashFunction::create_or_throw(name)->process(bytes.data(), bytes.size()));
}

/// Returns the digest in lower-case hexadecimal, as sha256sum prints it.
inline std::string compute_sha256_hex(const std::string& text) {
  return Botan::hex_encode(hash_with_botan("SHA-256", ByteVector(text.begin(), text.end())), false);
}

}  // namespace testing
