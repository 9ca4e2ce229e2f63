#pragma once

// The backend contract: every symmetric primitive and X25519, as functions on spans. Like the
// kernels, they are compiled in each unit that calls them, or once, in the precompiled library.
//
// The hashes, ciphers and X25519 zeroize the stack that Botan used. Invalid input gives `false`. An
// exception means that Botan lacks the algorithm or is out of memory.

#include <cstddef>
#include <cstdint>
#include <initializer_list>
#include <span>
#include <string_view>

#include "qcmdpc/simd/linkage.hpp"

namespace Botan {
class AEAD_Mode;
class BlockCipher;
}  // namespace Botan

namespace qcmdpc::backend {

using Input = std::span<const std::uint8_t>;
using Output = std::span<std::uint8_t>;
template <std::size_t N>
using FixedInput = std::span<const std::uint8_t, N>;
/// Byte strings that are hashed as their concatenation.
using Parts = std::initializer_list<Input>;

enum class Direction : std::uint8_t { encrypt, decrypt };

inline constexpr std::size_t aes_block_size = 16;
inline constexpr std::size_t gcm_tag_size = 16;

inline namespace QCMDPC_CONTRACT_ABI {

// The caller owns the result of each `create_` function, and frees it with `destroy`.
QCMDPC_DECLARE void destroy(Botan::BlockCipher* cipher) noexcept;
QCMDPC_DECLARE void destroy(Botan::AEAD_Mode* mode) noexcept;

// `algorithm` is Botan's name, and `output` has that algorithm's output size.
QCMDPC_DECLARE void compute_digest(const char* algorithm, Parts parts, Output output);
QCMDPC_DECLARE void compute_mac(const char* algorithm, Input key, Parts parts, Output output);

QCMDPC_DECLARE [[nodiscard]] Botan::BlockCipher* create_aes256(FixedInput<32> key);

/// Encrypts whole blocks in place, without a mode.
QCMDPC_DECLARE void encrypt_blocks(const Botan::BlockCipher& cipher, Output blocks);

QCMDPC_DECLARE [[nodiscard]] Botan::AEAD_Mode* create_aes256_gcm(FixedInput<32> key,
                                                                 Direction direction);

/// `data` is the plaintext or ciphertext, followed by `gcm_tag_size` bytes for the tag, and
/// `direction` is that of `mode`. If the tag does not verify, zeroizes `data` and returns false.
QCMDPC_DECLARE [[nodiscard]] bool apply_gcm(Botan::AEAD_Mode& mode, Direction direction,
                                            FixedInput<12> nonce, Output data);

/// AES-128-CBC with PKCS #7 padding, in place on the first `size` bytes of `buffer`. Encryption
/// needs room for one more block. Sets `size` to that of the output, and returns false if the
/// padding is invalid.
QCMDPC_DECLARE [[nodiscard]] bool apply_aes128_cbc(Direction direction, FixedInput<16> key,
                                                   FixedInput<16> iv, Output buffer,
                                                   std::size_t& size);

/// In constant time. `text` has 4 characters for each started group of 3 bytes.
QCMDPC_DECLARE void encode_base64(Input bytes, Output text);

/// In constant time. `bytes` has 3 bytes for each started group of 4 characters, and `size` is set
/// to the number written.
QCMDPC_DECLARE [[nodiscard]] bool decode_base64(std::string_view text, Output bytes,
                                                std::size_t& size);

/// The function X25519 of RFC 7748, in constant time. A point of low order gives zeros.
QCMDPC_DECLARE void compute_x25519(FixedInput<32> scalar, FixedInput<32> point,
                                   std::span<std::uint8_t, 32> product);

}  // namespace QCMDPC_CONTRACT_ABI
}  // namespace qcmdpc::backend

#if !defined(QCMDPC_PRECOMPILED) || defined(QCMDPC_BUILDING_LIBRARY)
#include "qcmdpc/backend/botan_primitives.hpp"
#endif
