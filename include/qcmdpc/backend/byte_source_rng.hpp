#pragma once

#include "qcmdpc/backend/botan_runtime.hpp"

// After the checks above.
#include <botan/rng.h>

#include <cstddef>
#include <cstdint>
#include <span>

namespace qcmdpc {
inline namespace QCMDPC_ABI {
namespace detail {

/// Base class of an RNG for Botan 2 and 3 that accepts no entropy input. Subclasses define `fill`.
class ByteSourceRng : public Botan::RandomNumberGenerator {
 public:
  virtual void fill(std::span<std::uint8_t> output) = 0;

  bool accepts_input() const override { return false; }
  bool is_seeded() const override { return true; }
  void clear() override {}

#if BOTAN_VERSION_MAJOR < 3
  void randomize(std::uint8_t* output, std::size_t size) override { fill({output, size}); }
  void add_entropy(const std::uint8_t* /*input*/, std::size_t /*size*/) override {}
#else
 private:
  void fill_bytes_with_input(std::span<std::uint8_t> output,
                             std::span<const std::uint8_t> /*input*/) override {
    fill(output);
  }
#endif
};

}  // namespace detail
}  // namespace QCMDPC_ABI
}  // namespace qcmdpc
