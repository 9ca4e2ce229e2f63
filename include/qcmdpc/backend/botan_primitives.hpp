#pragma once

// The definitions of the backend contract (primitives.hpp), for Botan 2 and 3.

#include "qcmdpc/backend/botan_runtime.hpp"

// After the checks above.
#pragma push_macro("BLOCK_SIZE")  // A name in Botan, and a macro of <sys/mount.h>.
#undef BLOCK_SIZE
#include <botan/block_cipher.h>
#pragma pop_macro("BLOCK_SIZE")
#include <botan/aead.h>
#include <botan/base64.h>
#include <botan/exceptn.h>
#include <botan/hash.h>
#include <botan/mac.h>
#if __has_include(<botan/x25519.h>)
#include <botan/x25519.h>
#else
#include <botan/curve25519.h>
#endif

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <span>
#include <string_view>

#include "qcmdpc/backend/primitives.hpp"
#include "qcmdpc/core/bytes.hpp"
#include "qcmdpc/core/stack.hpp"
#include "qcmdpc/core/zeroizing_vector.hpp"

namespace qcmdpc {
inline namespace QCMDPC_ABI {
namespace detail {

/// The only container that Botan 2's `Cipher_Mode::finish` accepts.
using BotanBuffer = Botan::secure_vector<std::uint8_t>;

/// Calls `operation()`, and returns false if it throws `Exception`.
template <class Exception>
[[nodiscard]] bool try_call(auto operation) {
  try {
    operation();
  } catch (const Exception&) {
    return false;
  }
  return true;
}

[[nodiscard]] constexpr Botan::Cipher_Dir to_botan(backend::Direction direction) {
  const bool is_encryption = direction == backend::Direction::encrypt;
#if BOTAN_VERSION_MAJOR < 3
  return is_encryption ? Botan::ENCRYPTION : Botan::DECRYPTION;
#else
  using enum Botan::Cipher_Dir;
  return is_encryption ? Encryption : Decryption;
#endif
}

inline void digest_parts(Botan::Buffered_Computation& function, backend::Parts parts,
                         backend::Output output) {
  for (const ByteView part : parts) function.update(part.data(), part.size());
  function.final(output.data());
  zeroize_stack_below(botan_stack_size);
}

}  // namespace detail
}  // namespace QCMDPC_ABI
}  // namespace qcmdpc

namespace qcmdpc::backend {
inline namespace QCMDPC_CONTRACT_ABI {

QCMDPC_DEFINE void destroy(Botan::BlockCipher* cipher) noexcept { delete cipher; }
QCMDPC_DEFINE void destroy(Botan::AEAD_Mode* mode) noexcept { delete mode; }

QCMDPC_DEFINE void compute_digest(const char* algorithm, Parts parts, Output output) {
  detail::digest_parts(*Botan::HashFunction::create_or_throw(algorithm), parts, output);
}

QCMDPC_DEFINE void compute_mac(const char* algorithm, Input key, Parts parts, Output output) {
  const auto function = Botan::MessageAuthenticationCode::create_or_throw(algorithm);
  function->set_key(key.data(), key.size());
  detail::digest_parts(*function, parts, output);
}

QCMDPC_DEFINE Botan::BlockCipher* create_aes256(FixedInput<32> key) {
  auto cipher = Botan::BlockCipher::create_or_throw("AES-256");
  cipher->set_key(key.data(), key.size());
  detail::zeroize_stack_below(detail::botan_primitive_stack_size);
  return cipher.release();
}

QCMDPC_DEFINE void encrypt_blocks(const Botan::BlockCipher& cipher, Output blocks) {
  cipher.encrypt_n(blocks.data(), blocks.data(), blocks.size() / aes_block_size);
  detail::zeroize_stack_below(detail::botan_primitive_stack_size);
}

QCMDPC_DEFINE Botan::AEAD_Mode* create_aes256_gcm(FixedInput<32> key, Direction direction) {
  auto mode = Botan::AEAD_Mode::create_or_throw("AES-256/GCM", detail::to_botan(direction));
  mode->set_key(key.data(), key.size());
  detail::zeroize_stack_below(detail::botan_stack_size);
  return mode.release();
}

QCMDPC_DEFINE bool apply_gcm(Botan::AEAD_Mode& mode, Direction direction, FixedInput<12> nonce,
                             Output data) {
  const std::size_t size = data.size() - gcm_tag_size;
  const std::size_t bulk = size - size % mode.update_granularity();
  mode.start(nonce.data(), nonce.size());
  mode.process(data.data(), bulk);
  const auto rest = data.first(direction == Direction::encrypt ? size : data.size()).subspan(bulk);
  detail::BotanBuffer tail(rest.begin(), rest.end());
  const bool valid =
      detail::try_call<Botan::Invalid_Authentication_Tag>([&] { mode.finish(tail); });
  valid ? void(std::copy(tail.begin(), tail.end(), data.subspan(bulk).begin())) : wipe(data);
  detail::zeroize_stack_below(detail::botan_stack_size);
  return valid;
}

QCMDPC_DEFINE bool apply_aes128_cbc(Direction direction, FixedInput<16> key, FixedInput<16> iv,
                                    Output buffer, std::size_t& size) {
  const auto mode =
      Botan::Cipher_Mode::create_or_throw("AES-128/CBC/PKCS7", detail::to_botan(direction));
  mode->set_key(key.data(), key.size());
  mode->start(iv.data(), iv.size());
  detail::BotanBuffer text(buffer.data(), buffer.data() + size);
  const bool valid = detail::try_call<Botan::Decoding_Error>([&] { mode->finish(text); });
  std::copy(text.begin(), text.end(), buffer.begin());
  size = text.size();
  detail::zeroize_stack_below(detail::botan_stack_size);
  return valid;
}

QCMDPC_DEFINE void encode_base64(Input bytes, Output text) {
  std::size_t consumed_size = 0;
  Botan::base64_encode(reinterpret_cast<char*>(text.data()), bytes.data(), bytes.size(),
                       consumed_size, true);
}

QCMDPC_DEFINE bool decode_base64(std::string_view text, Output bytes, std::size_t& size) {
  return detail::try_call<Botan::Invalid_Argument>(
      [&] { size = Botan::base64_decode(bytes.data(), text.data(), text.size()); });
}

QCMDPC_DEFINE void compute_x25519(FixedInput<32> scalar, FixedInput<32> point,
                                  std::span<std::uint8_t, 32> product) {
  // Botan 3 deprecates this function in favour of its key classes, but those do one more scalar
  // multiplication and may throw on an all-zero result.
#pragma GCC diagnostic push
#pragma GCC diagnostic ignored "-Wdeprecated-declarations"
  Botan::curve25519_donna(product.data(), scalar.data(), point.data());
#pragma GCC diagnostic pop
  detail::zeroize_stack_below(detail::botan_stack_size);
}

}  // namespace QCMDPC_CONTRACT_ABI
}  // namespace qcmdpc::backend
