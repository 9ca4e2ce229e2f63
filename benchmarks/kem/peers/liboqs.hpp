#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <format>
#include <memory>
#include <optional>
#include <span>
#include <stdexcept>
#include <utility>

#include "kem/peers/implementation.hpp"

#ifdef QCMDPC_HAVE_LIBOQS
#include <oqs/oqs.h>
#endif

namespace bench::hqc {

#ifdef QCMDPC_HAVE_LIBOQS

/// liboqs has no seeded calls for HQC, so its generator is replaced by one that returns the seed.
class LiboqsImplementation final : public Implementation {
 public:
  using KemPointer = std::unique_ptr<OQS_KEM, decltype(&OQS_KEM_free)>;

  /// Returns null if liboqs lacks `level`. Before version 0.16 it has an older HQC, by other names.
  static KemPointer find_kem(int level) {
    return {OQS_KEM_new(std::format("HQC-{}", level).c_str()), OQS_KEM_free};
  }

  static std::unique_ptr<Implementation> make(int level) {
    KemPointer kem = find_kem(level);
    return kem ? std::make_unique<LiboqsImplementation>(std::move(kem)) : nullptr;
  }

  explicit LiboqsImplementation(KemPointer kem) : kem_(std::move(kem)) {
    OQS_randombytes_custom_algorithm(read_seed);
  }

  void generate(ExchangeSpan exchanges) override {
    for (Exchange& exchange : exchanges) {
      unread_seed_ = exchange.key_seed;
      check_status(kem_->keypair(exchange.pk.data(), exchange.sk.data()));
    }
  }

  void encapsulate(ExchangeSpan exchanges) override {
    for (Exchange& exchange : exchanges) {
      unread_seed_ = exchange.encaps_seed;
      check_status(
          kem_->encaps(exchange.ct.data(), exchange.encaps_secret.data(), exchange.pk.data()));
    }
  }

  void decapsulate(ExchangeSpan exchanges) override {
    for (Exchange& exchange : exchanges) {
      check_status(
          kem_->decaps(exchange.decaps_secret.data(), exchange.ct.data(), exchange.sk.data()));
    }
  }

 private:
  /// Returns zeros after the end of the seed, since an exception must not unwind through C code.
  static void read_seed(std::uint8_t* output, std::size_t size) {
    const std::size_t available_size = std::min(size, unread_seed_.size());
    std::fill_n(std::copy_n(unread_seed_.data(), available_size, output), size - available_size, 0);
    unread_seed_ = unread_seed_.subspan(available_size);
  }

  static void check_status(OQS_STATUS status) {
    if (status == OQS_SUCCESS) return;
    throw std::runtime_error(std::format("liboqs returned status {}", static_cast<int>(status)));
  }

  static inline std::span<const std::uint8_t> unread_seed_;
  KemPointer kem_;
};

inline std::optional<Peer> find_liboqs() {
  OQS_init();
  for (const int level : {1, 3, 5}) {
    const auto kem = LiboqsImplementation::find_kem(level);
    if (!kem) continue;
    // Only in revision 5.1 is the secret key its seed.
    const Revision revision = kem->length_secret_key == 32 ? Revision::v51 : Revision::v50s;
    return Peer{"liboqs", OQS_version(), revision, LiboqsImplementation::make};
  }
  return std::nullopt;
}

#else

inline std::optional<Peer> find_liboqs() { return std::nullopt; }

#endif

}  // namespace bench::hqc
