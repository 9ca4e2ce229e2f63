// Checks that Arm's DIT bit is set during a secret operation, and restored after it.
// tools/check-constant-time --neon runs it on a processor with that bit and on one without.
//
// Usage: dit present|absent

#include "qcmdpc/core/dit.hpp"

#include <sys/auxv.h>

#include <cstdint>
#include <iostream>
#include <stdexcept>
#include <string_view>

#include "qcmdpc/core/stack.hpp"

namespace {

using qcmdpc::detail::call_and_zeroize_stack;

constexpr std::uint64_t dit_mask = 1U << 24;  // In the system register, and in AT_HWCAP.
bool has_dit = false;

/// These two raise SIGILL on a processor without DIT.
bool read_dit() {
  std::uint64_t state = 0;
#ifdef __aarch64__
  asm volatile("mrs %0, s3_3_c4_c2_5" : "=r"(state));
#endif
  return (state & dit_mask) != 0;
}

void write_dit([[maybe_unused]] bool is_set) {
#ifdef __aarch64__
  asm volatile("msr s3_3_c4_c2_5, %0" : : "r"(is_set ? dit_mask : 0));
#endif
}

bool check_dit_scope(bool initial_state) {
  bool passed = true;
  const auto expect_dit = [&](bool expected, std::string_view context) {
    if (read_dit() == expected) return;
    std::cout << "FAILED: DIT is " << !expected << " " << context << ", starting from "
              << initial_state << "\n";
    passed = false;
  };

  write_dit(initial_state);
  expect_dit(initial_state, "before an operation");
  call_and_zeroize_stack([&] {
    expect_dit(true, "in an operation");
    call_and_zeroize_stack([&] { expect_dit(true, "in a nested operation"); });
    expect_dit(true, "after a nested operation");
  });
  expect_dit(initial_state, "after an operation");

  try {
    call_and_zeroize_stack([] { throw std::runtime_error("planted failure"); });
  } catch (const std::runtime_error&) {
    expect_dit(initial_state, "after an exception");
  }
  return passed;
}

}  // namespace

// QEMU 7.2 implements DIT but omits it from AT_HWCAP, so the linker redirects the query here.
extern "C" unsigned long __real_getauxval(unsigned long type);
extern "C" unsigned long __wrap_getauxval(unsigned long type) {
  return __real_getauxval(type) | (type == AT_HWCAP && has_dit ? dit_mask : 0);
}

int main(int argc, char** argv) {
  const std::string_view feature = argc == 2 ? argv[1] : "";
  if (feature != "present" && feature != "absent") {
    std::cerr << "usage: dit present|absent\n";
    return 2;
  }
  has_dit = feature == "present";
  const bool passed = has_dit ? check_dit_scope(false) && check_dit_scope(true)
                              : call_and_zeroize_stack([] { return true; });
  std::cout << "DIT " << feature << ": " << (passed ? "passed" : "failed") << "\n";
  return passed ? 0 : 1;
}
