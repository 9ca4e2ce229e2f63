#include "qcmdpc/hybrid/maurich.hpp"

#include <botan/mac.h>

#include "hybrid/bytes.hpp"

using namespace qcmdpc;
using namespace testing;

namespace {

/// A reference model of sealing, from the 32 bytes of `keys` and a message that is already padded
/// to whole blocks.
ByteVector seal_with_keys(const ByteVector& s, const ByteVector& keys, const ByteVector& iv,
                          const ByteVector& padded) {
  const auto aes = Botan::BlockCipher::create_or_throw("AES-128");
  aes->set_key(keys.data(), 16);
  ByteVector body, block = iv;
  for (std::size_t i = 0; i < padded.size(); ++i) {
    block[i % 16] ^= padded[i];
    if (i % 16 < 15) continue;
    aes->encrypt(block.data());
    body = body + block;
  }
  const auto cmac = Botan::MessageAuthenticationCode::create_or_throw("CMAC(AES-128)");
  cmac->set_key(&keys[16], 16);
  cmac->update(s + iv + body);
  return s + body + to_vector(cmac->final()) + iv;
}

}  // namespace

TEMPLATE_TEST_CASE("von Maurich's suite has the documented bytes, and rejects forged messages",
                   "[hybrid][maurich]", params::MaurichStudy<80>, params::MaurichStudy<128>) {
  using P = TestType;
  using Suite = MaurichStudyVartime<P>;
  constexpr std::size_t size = Poly<P>::byte_size;
  SeededRng rng;
  const auto keys = Suite::generate(rng);
  const auto check_rejected = [&](const ByteVector& sealed) {
    CHECK_THROWS_WITH(
        Suite::open(keys.secret_key, sealed),
        std::string(P::name) + " message: decryption failed: wrong key or modified ciphertext");
  };
  for (const std::size_t length : {0U, 1U, 15U, 16U, 17U, 1000U}) {
    const ByteVector message = rng.next_bytes(length);
    CHECK(Suite::open(keys.secret_key, Suite::seal(keys.public_key, message, rng)) == message);
  }

  SeededRng seal_rng(2), model_rng(2);
  const ByteVector message = text_to_bytes("seventeen letters"),
                   padded = message + ByteVector(15, 15);
  const ByteVector sealed = Suite::seal(keys.public_key, message, seal_rng);
  const auto error = random_error<P>(model_rng);
  const ByteVector iv = model_rng.next_bytes(16),
                   s = to_vector(keys.public_key.encrypt(error).to_bytes());
  const auto kdf = [](const ByteVector& input) { return hash_with_botan("SHA-256", input); };
  const ByteVector prefixed_error = ByteVector{1} + to_vector(to_bytes(error));
  CHECK(sealed == seal_with_keys(s, kdf(prefixed_error + s), iv, padded));

  // Flip a bit in the syndrome, the encrypted text, the tag and the IV; then truncate the message.
  for (const std::size_t byte : {std::size_t{0}, size, size + 32, size + 48}) {
    check_rejected(flip_bits(sealed, byte));
  }
  for (const std::size_t length : {std::size_t{0}, size, size + 32, size + 48, size + 63}) {
    check_rejected(copy_range(sealed, 0, length));
  }
  // A valid tag over invalid padding, and over a syndrome with an unused bit set.
  check_rejected(seal_with_keys(s, kdf(prefixed_error + s), iv, ByteVector(16, 17)));
  const ByteVector padded_syndrome = flip_bits(s, size - 1, 0x80);
  check_rejected(
      seal_with_keys(padded_syndrome, kdf(prefixed_error + padded_syndrome), iv, padded));
  // The zero syndrome, which decodes to a known error.
  const ByteVector zero(size);
  check_rejected(seal_with_keys(zero, kdf(ByteVector{1} + zero + zero + zero), iv, padded));
  // The keys that the paper derives after a decoding failure are rejected. The rejection keys
  // depend on sigma, which only the owner of the secret key knows.
  const ByteVector random_syndrome = to_vector(random_poly<P>(rng).to_bytes());
  check_rejected(seal_with_keys(random_syndrome, kdf(random_syndrome), iv, padded));
  const ByteVector secret =
      kdf(ByteVector{0} + to_vector(keys.secret_key.sigma()) + random_syndrome);
  CHECK(Suite::open(keys.secret_key, seal_with_keys(random_syndrome, secret, iv, padded)) ==
        message);
}
