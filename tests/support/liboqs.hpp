#pragma once

#include <oqs/oqs.h>

#include <cstdint>
#include <memory>
#include <stdexcept>
#include <string>
#include <utility>
#include <vector>

namespace testing {

/// A wrapper around one KEM of liboqs, on byte vectors.
class Liboqs {
 public:
  using ByteVector = std::vector<std::uint8_t>;

  explicit Liboqs(std::string_view name) {
    OQS_init();
    kem_.reset(OQS_KEM_new(std::string(name).c_str()));
    if (!kem_) throw std::runtime_error("liboqs was built without " + std::string(name));
  }

  const OQS_KEM* operator->() const { return kem_.get(); }

  std::pair<ByteVector, ByteVector> generate() const {
    ByteVector pk(kem_->length_public_key), sk(kem_->length_secret_key);
    check_status(kem_->keypair(pk.data(), sk.data()));
    return {pk, sk};
  }

  std::pair<ByteVector, ByteVector> encapsulate(const ByteVector& pk) const {
    ByteVector ciphertext(kem_->length_ciphertext), secret(kem_->length_shared_secret);
    check_status(kem_->encaps(ciphertext.data(), secret.data(), pk.data()));
    return {ciphertext, secret};
  }

  ByteVector decapsulate(const ByteVector& sk, const ByteVector& ciphertext) const {
    ByteVector secret(kem_->length_shared_secret);
    check_status(kem_->decaps(secret.data(), ciphertext.data(), sk.data()));
    return secret;
  }

 private:
  static void check_status(OQS_STATUS status) {
    if (status != OQS_SUCCESS) {
      throw std::runtime_error("liboqs returned status " + std::to_string(status));
    }
  }

  std::unique_ptr<OQS_KEM, decltype(&OQS_KEM_free)> kem_{nullptr, OQS_KEM_free};
};

}  // namespace testing
