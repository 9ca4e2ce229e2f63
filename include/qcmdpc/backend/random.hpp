#pragma once

#include <sys/random.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <new>
#include <span>
#include <string>

#include "qcmdpc/backend/byte_source_rng.hpp"
#include "qcmdpc/core/bytes.hpp"
#include "qcmdpc/core/registers.hpp"

namespace qcmdpc {
inline namespace QCMDPC_ABI {

/// Any Botan generator. If it fails, its exception reaches the caller.
using Rng = Botan::RandomNumberGenerator;

namespace detail {

/// The kernel's generator, through `getentropy`. Botan 2's own keeps a descriptor of /dev/urandom,
/// and reads from whichever file has that number after a daemon closes its descriptors.
class SystemRng final : public ByteSourceRng {
 public:
  std::string name() const override { return "getentropy"; }

  void fill(std::span<std::uint8_t> output) override {
    constexpr std::size_t max_request_size = 256;
    for (std::size_t offset = 0; offset < output.size(); offset += max_request_size) {
      if (getentropy(&output[offset], std::min(max_request_size, output.size() - offset)) != 0) {
        throw_error({"qcmdpc", "system_rng"}, "getentropy failed: ", std::strerror(errno));
      }
    }
  }
};

QCMDPC_LAZY [[nodiscard]] Rng& get_system_rng() {
  alignas(SystemRng) static std::array<std::byte, sizeof(SystemRng)> storage;
  static Rng* const rng = new (storage.data()) SystemRng;
  return *rng;
}

}  // namespace detail

/// The operating system's generator, which throws `Error` if the system call fails. It has no state
/// and is never destroyed, so it works in any thread, after `fork`, and in global destructors.
[[nodiscard]] inline Rng& system_rng() { return detail::get_system_rng(); }

namespace detail {

/// Fills `bytes` with one call of `rng`.
QCMDPC_LAZY void randomize(Rng& rng, std::span<std::uint8_t> bytes) {
  rng.randomize(bytes.data(), bytes.size());
  zeroize_registers();  // The generator may have copied its output through them.
}

template <std::size_t N>
[[nodiscard]] Bytes<N> draw_bytes(Rng& rng) {
  Bytes<N> bytes(uninitialized);
  randomize(rng, bytes.span());
  return bytes;
}

}  // namespace detail

/// Returns a random `ByteString`, filled by one call of `rng`.
template <class Seed>
[[nodiscard]] Seed draw(Rng& rng) {
  Seed seed;
  detail::randomize(rng, seed.span());
  return seed;
}

}  // namespace QCMDPC_ABI
}  // namespace qcmdpc
