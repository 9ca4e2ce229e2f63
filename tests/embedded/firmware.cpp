// Von Maurich's Niederreiter encryption on a bare Cortex-M4: no heap, exceptions, Botan or
// operating system. tools/check-embedded builds it and runs it under QEMU.

#include <charconv>

#include "qcmdpc/decoder/compact.hpp"
#include "qcmdpc/inversion/invert.hpp"
#include "qcmdpc/sampling/fixed_weight.hpp"

using namespace qcmdpc;

extern "C" std::uint32_t stack_limit[];  // NOLINT(modernize-avoid-c-arrays): from the linker.

namespace {

struct P {
#if SECURITY == 128
  static constexpr std::size_t r = 9857, w = 142, t = 134, iterations = 5;
#else
  static constexpr std::size_t r = 4801, w = 90, t = 84, iterations = 5;
#endif
};

/// Makes a semihosting request to the debugger, here QEMU.
void call_semihosting([[maybe_unused]] std::uint32_t request,
                      [[maybe_unused]] std::uintptr_t argument) {
#ifdef __arm__  // The linter reads this file for the host.
  asm volatile("mov r0, %0\n mov r1, %1\n bkpt 0xAB"
               :
               : "r"(request), "r"(argument)
               : "r0", "r1", "memory");
#endif
}

void print(const char* text) { call_semihosting(0x04, reinterpret_cast<std::uintptr_t>(text)); }

void print(const char* label, std::size_t number) {
  std::array<char, 12> digits{};
  std::to_chars(digits.begin(), digits.end(), number);
  print(label);
  print(digits.data());
}

[[noreturn]] void exit_program(bool passed) {
  print(passed ? "\n" : "\nFAILED\n");
  for (;;) call_semihosting(0x18, passed ? 0x20026 : 0x20023);
}

/// Replaces the device's RNG. It is deterministic, and must not be used for real keys.
template <std::size_t N>
Bytes<N> draw_bytes() {
  static std::uint32_t state = 0x2545F491 + N;
  Bytes<N> bytes;
  for (std::uint8_t& byte : bytes) {
    state ^= state << 13;
    state ^= state >> 17;
    state ^= state << 5;
    byte = static_cast<std::uint8_t>((state * 0x9E3779B9) >> 24);
  }
  return bytes;
}

using Encoding = std::array<std::uint8_t, Poly<P>::byte_size>;
DecBVartime<P>::Key secret_key;
Encoding public_key;
Encoding ciphertext;
std::array<DecBVartime<P>::Position, P::t> sent_error;

bool run_keygen() {
  for (;;) {
    const auto h0 = sample_sparse<P>(draw_bytes<2 * P::w>());
    const auto h1 = sample_sparse<P>(draw_bytes<2 * P::w>());
    const auto inverse = invert(h0.to_dense());
    if (!inverse) continue;
    std::ranges::copy(h0.positions(), secret_key[0].begin());
    std::ranges::copy(h1.positions(), secret_key[1].begin());
    std::ranges::copy((h1.to_dense() * *inverse).bytes(), public_key.begin());
    return true;
  }
}

bool encrypt() {
  const auto error = sample_support<2 * P::r, P::t>(draw_bytes<4 * P::t>());
  std::ranges::copy(error.sorted().positions(), sent_error.begin());
  Poly<P> sum = error.to_poly<P>(1);
  sum *= Poly<P>::from_bytes_truncated(public_key);
  sum += error.to_poly<P>(0);
  std::ranges::copy(sum.bytes(), ciphertext.begin());
  return true;
}

bool run_dec_a() {
  DecAVartime<P> decoder(secret_key, public_key, ciphertext);
  return decoder.decode() && std::ranges::equal(decoder.error(), sent_error);
}

bool run_dec_b() {
  DecBVartime<P> decoder(secret_key, ciphertext);
  return decoder.decode() && std::ranges::equal(decoder.error(), sent_error);
}

/// Multiplies a new secret, and leaves no result.
bool multiply_secret() {
  const Poly<P> secret = sample_sparse<P>(draw_bytes<2 * P::w>()).to_dense();
  const Poly<P> product = secret * secret;
  asm volatile("" : : "r"(&product) : "memory");
  return true;
}

struct MeasuredStep {
  const char* label;
  bool (*volatile run)();
  std::size_t peak_stack_size = 0;
  std::uint32_t dead_stack_digest = 0;  ///< Of what the last run left below the caller.

  /// Stops the program unless the step returns `expected`, and records how much stack it used.
  void measure(bool expected = true) {
    constexpr std::uint32_t fill_pattern = 0xA5A5A5A5;
    std::uint32_t* top = nullptr;
    asm volatile("mov %0, sp" : "=r"(top));
    for (volatile std::uint32_t* word = stack_limit; word < top; ++word) *word = fill_pattern;
    if (run() != expected) exit_program(false);
    const std::uint32_t* lowest = stack_limit;
    while (*lowest == fill_pattern) ++lowest;
    peak_stack_size = std::max(peak_stack_size, 4 * static_cast<std::size_t>(top - lowest));
    dead_stack_digest = 0;
    for (const volatile std::uint32_t* word = lowest; word < top; ++word) {
      dead_stack_digest = dead_stack_digest * 0x01000193 ^ *word;
    }
  }
};

}  // namespace

extern "C" void abort() { exit_program(false); }

extern "C" [[noreturn]] void reset() {
  MeasuredStep keygen{" key generation ", run_keygen};
  MeasuredStep encryption{", encryption ", encrypt};
  MeasuredStep a{", Dec_A ", run_dec_a};
  MeasuredStep b{", Dec_B ", run_dec_b};
  for (int key = 0; key < 3; ++key) {
    keygen.measure();
    for (int message = 0; message < 10; ++message) {
      for (MeasuredStep* step : {&encryption, &a, &b}) step->measure();
    }
  }
  std::ranges::copy(draw_bytes<Poly<P>::byte_size>(), ciphertext.begin());
  for (MeasuredStep* step : {&a, &b}) step->measure(false);
  // The kernels' spills are zeroized, so different secrets leave the same dead stack.
  MeasuredStep product{"", multiply_secret};
  product.measure();
  const std::uint32_t expected_digest = product.dead_stack_digest;
  product.measure();
  if (product.dead_stack_digest != expected_digest) exit_program(false);
  print("30 messages decoded, and a random ciphertext rejected. Stack in bytes:");
  for (const MeasuredStep* step : {&keygen, &encryption, &a, &b}) {
    print(step->label, step->peak_stack_size);
  }
  exit_program(true);
}

/// Reset, and then the two faults that are always enabled.
[[gnu::section(".vectors"), gnu::used]] constexpr std::array<void (*)(), 3> vectors{reset, abort,
                                                                                    abort};
