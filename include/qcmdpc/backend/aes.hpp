#pragma once

#include <cstddef>
#include <cstdint>
#include <span>

#include "qcmdpc/backend/handle.hpp"

namespace qcmdpc {
inline namespace QCMDPC_ABI {
namespace detail {

/// Botan's AES-256 block cipher, without a mode.
class Aes256 {
 public:
  static constexpr std::size_t block_size = backend::aes_block_size;

  QCMDPC_LAZY explicit Aes256(std::span<const std::uint8_t, 32> key)
      : cipher_(backend::create_aes256(key)) {}

  [[nodiscard]] bool is_moved_from() const { return !cipher_; }

  /// Encrypts whole blocks in place.
  QCMDPC_LAZY void encrypt(std::span<std::uint8_t> blocks) const {
    backend::encrypt_blocks(*cipher_, blocks);
  }

 private:
  Handle<Botan::BlockCipher> cipher_;
};

}  // namespace detail
}  // namespace QCMDPC_ABI
}  // namespace qcmdpc
