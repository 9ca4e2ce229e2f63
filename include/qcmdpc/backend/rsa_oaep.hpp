#pragma once

// Botan's RSA with OAEP and SHA-256, on byte strings, and with its randomness as arguments.

#include "qcmdpc/backend/botan_runtime.hpp"

// After the checks above.
#include <botan/numthry.h>
#include <botan/pubkey.h>
#include <botan/rsa.h>

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <span>
#include <string>

#include "qcmdpc/backend/digests.hpp"
#include "qcmdpc/backend/random.hpp"
#include "qcmdpc/backend/vector_abi.hpp"

namespace qcmdpc {
inline namespace QCMDPC_ABI {
namespace detail {

/// An RNG that returns the given 32 bytes. It makes Botan's OAEP calls deterministic.
class FixedOutputRng final : public ByteSourceRng {
 public:
  explicit FixedOutputRng(std::span<const std::uint8_t, 32> bytes) : bytes_(bytes) {}

  std::string name() const override { return "fixed output"; }

  void fill(std::span<std::uint8_t> out) override {
    if (out.size() != bytes_.size()) {
      throw_error({"RSA", "padding"}, "this version of Botan requests ", out.size(),
                  " random bytes, expected 32");
    }
    std::copy(bytes_.begin(), bytes_.end(), out.begin());
  }

 private:
  std::span<const std::uint8_t, 32> bytes_;
};

/// For a modulus of `Size` bytes and the exponent 65537. Numbers are big-endian.
template <std::size_t Size>
class RsaOaep {
  static_assert(check_botan_vector_abi<RsaOaep>());

 public:
  using Number = std::span<const std::uint8_t, Size>;
  using Prime = std::span<const std::uint8_t, Size / 2>;
  using Block = std::span<const std::uint8_t, 32>;
  using Public = std::shared_ptr<const Botan::RSA_PublicKey>;
  using Private = std::shared_ptr<const Botan::RSA_PrivateKey>;

  /// Whether `candidate` is a prime p with p - 1 coprime to the exponent. Takes variable time.
  [[nodiscard]] static bool is_suitable_prime_vartime(Prime candidate) {
    const Botan::BigInt p = to_bigint(candidate);
    if (p.is_even()) return false;
    for (Botan::word divisor = 3; divisor < 1000; divisor += 2) {
      if (p % divisor == 0) return false;
    }
    const bool is_suitable = p % exponent != 1 && Botan::is_prime(p, system_rng(), 128, true);
    zeroize_stack_below(stack_size);
    return is_suitable;
  }

  [[nodiscard]] static Public make_public_key(Number modulus) {
    auto key =
        std::make_shared<const Botan::RSA_PublicKey>(to_bigint(modulus), Botan::BigInt(exponent));
    cache_word_counts(key->get_n(), key->get_e());
    return key;
  }

  [[nodiscard]] static Private make_private_key(Prime p, Prime q) {
    auto key = std::make_shared<const Botan::RSA_PrivateKey>(to_bigint(p), to_bigint(q),
                                                             Botan::BigInt(exponent));
    cache_word_counts(key->get_n(), key->get_e(), key->get_d(), key->get_p(), key->get_q(),
                      key->get_d1(), key->get_d2(), key->get_c());
    zeroize_stack_below(stack_size);
    return key;
  }

  [[nodiscard]] static Bytes<Size> encode_modulus(const Botan::RSA_PublicKey& key) {
    Bytes<Size> bytes;
    for (std::size_t i = 0; i < Size; ++i) bytes[i] = key.get_n().byte_at(Size - 1 - i);
    return bytes;
  }

  [[nodiscard]] static Bytes<Size> encrypt(const Public& key, Block message, Block coins) {
    FixedOutputRng rng(coins);
    const auto result = Botan::PK_Encryptor_EME(*key, system_rng(), padding)
                            .encrypt(message.data(), message.size(), rng);
    zeroize_stack_below(stack_size);
    return concatenate(check_length<Size>(result, {"RSA", "ciphertext"}));
  }

  /// Returns the message, or `fallback` if the padding or length is invalid. Botan selects without
  /// a branch. It blinds with the system's generator, which does not change the result.
  [[nodiscard]] static Bytes<32> decrypt_or(const Private& key, Number ciphertext, Block fallback) {
    const Botan::BigInt c = to_bigint(ciphertext);
    // Botan throws if c is 0 or at least n. The branch depends only on public values.
    if (c.is_zero() || c >= key->get_n()) return concatenate(fallback);
    FixedOutputRng rng(fallback);
    const auto result = Botan::PK_Decryptor_EME(*key, system_rng(), padding)
                            .decrypt_or_random(ciphertext.data(), Size, Block::extent, rng);
    zeroize_stack_below(stack_size);
    return concatenate(check_length<32>(result, {"RSA", "message"}));
  }

 private:
  static constexpr Botan::word exponent = 65537;
  static constexpr const char* padding = "OAEP(SHA-256)";
  static constexpr std::size_t stack_size = 2 * botan_stack_size;

  static Botan::BigInt to_bigint(ByteView bytes) { return {bytes.data(), bytes.size()}; }

  /// Botan caches a `BigInt`'s word count on first read, which is a data race if threads share the
  /// number. Reading it here makes all later accesses read-only.
  static void cache_word_counts(const auto&... numbers) {
    (static_cast<void>(numbers.sig_words()), ...);
  }
};

}  // namespace detail
}  // namespace QCMDPC_ABI
}  // namespace qcmdpc
