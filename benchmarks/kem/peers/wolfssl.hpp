#pragma once

#include <array>
#include <cstddef>
#include <format>
#include <memory>
#include <optional>
#include <stdexcept>
#include <string>
#include <vector>

#include "kem/peers/implementation.hpp"

#ifdef QCMDPC_HAVE_WOLFSSL
#include <wolfssl/options.h>
// After the build's options, which determine the layout of `HqcKey`.
#include <wolfssl/version.h>
#include <wolfssl/wolfcrypt/wc_hqc.h>
#endif

namespace bench::hqc {

#if defined(QCMDPC_HAVE_WOLFSSL) && defined(WOLFSSL_HAVE_HQC)

/// The calls from bytes reuse one key object, which is wolfSSL's fastest use: initialising and
/// zeroizing it are not timed.
class WolfsslImplementation final : public Implementation {
 public:
  static std::unique_ptr<Implementation> make(int level) {
    const int type =
        std::array{WC_HQC_1, WC_HQC_3, WC_HQC_5}.at(static_cast<std::size_t>(level / 2));
    return make_key(type) ? std::make_unique<WolfsslImplementation>(type) : nullptr;
  }

  explicit WolfsslImplementation(int type) : type_(type), key_(make_key(type)) {}

  void generate(ExchangeSpan exchanges) override {
    for (Exchange& exchange : exchanges) {
      check_status(wc_HqcKey_MakeKeyWithRandom(key_.get(), exchange.key_seed.data(),
                                               static_cast<int>(exchange.key_seed.size())));
      check_status(
          wc_HqcKey_EncodePublicKey(key_.get(), exchange.pk.data(), get_size(exchange.pk)));
      check_status(
          wc_HqcKey_EncodePrivateKey(key_.get(), exchange.sk.data(), get_size(exchange.sk)));
    }
  }

  void encapsulate(ExchangeSpan exchanges) override {
    for (Exchange& exchange : exchanges) {
      parse_public_key(key_, exchange);
      encapsulate_to(key_, exchange);
    }
  }

  void decapsulate(ExchangeSpan exchanges) override {
    for (Exchange& exchange : exchanges) {
      parse_secret_key(key_, exchange);
      decapsulate_with(key_, exchange);
    }
  }

  void parse_keys(ExchangeSpan exchanges) override {
    public_keys_.clear();
    secret_keys_.clear();
    for (const Exchange& exchange : exchanges) {
      parse_public_key(public_keys_.emplace_back(make_key(type_)), exchange);
      parse_secret_key(secret_keys_.emplace_back(make_key(type_)), exchange);
    }
  }

  void encapsulate_parsed(ExchangeSpan exchanges) override {
    for (std::size_t i = 0; i < exchanges.size(); ++i)
      encapsulate_to(public_keys_[i], exchanges[i]);
  }

  void decapsulate_parsed(ExchangeSpan exchanges) override {
    for (std::size_t i = 0; i < exchanges.size(); ++i)
      decapsulate_with(secret_keys_[i], exchanges[i]);
  }

 private:
  struct KeyDeleter {
    void operator()(HqcKey* key) const { wc_HqcKey_Delete(key, nullptr); }
  };
  using KeyPointer = std::unique_ptr<HqcKey, KeyDeleter>;

  /// Returns null if wolfSSL was built without `type`.
  static KeyPointer make_key(int type) {
    return KeyPointer(wc_HqcKey_New(type, nullptr, INVALID_DEVID));
  }

  static word32 get_size(const ByteVector& bytes) { return static_cast<word32>(bytes.size()); }

  static void check_status(int status) {
    if (status != 0) throw std::runtime_error(std::format("wolfSSL returned status {}", status));
  }

  static void parse_public_key(const KeyPointer& key, const Exchange& exchange) {
    check_status(wc_HqcKey_DecodePublicKey(key.get(), exchange.pk.data(), get_size(exchange.pk)));
  }

  static void parse_secret_key(const KeyPointer& key, const Exchange& exchange) {
    check_status(wc_HqcKey_DecodePrivateKey(key.get(), exchange.sk.data(), get_size(exchange.sk)));
  }

  static void encapsulate_to(const KeyPointer& key, Exchange& exchange) {
    check_status(wc_HqcKey_EncapsulateWithRandom(
        key.get(), exchange.ct.data(), exchange.encaps_secret.data(), exchange.encaps_seed.data(),
        static_cast<int>(exchange.encaps_seed.size())));
  }

  static void decapsulate_with(const KeyPointer& key, Exchange& exchange) {
    check_status(wc_HqcKey_Decapsulate(key.get(), exchange.decaps_secret.data(), exchange.ct.data(),
                                       get_size(exchange.ct)));
  }

  int type_;
  KeyPointer key_;
  std::vector<KeyPointer> public_keys_, secret_keys_;
};

inline std::optional<Peer> find_wolfssl() {
  // This selects the assembly for the processor.
  if (const int status = wolfCrypt_Init(); status != 0) {
    throw std::runtime_error(std::format("wolfCrypt_Init returned status {}", status));
  }
  std::string version = LIBWOLFSSL_VERSION_STRING;
#ifdef USE_INTEL_SPEEDUP
  version += " (x86 assembly";
#else
  version += " (no x86 assembly";
#endif
#ifdef WC_HQC_LAZY_HEK
  version += ", lazy H(ek)";
#endif
#ifdef WC_HQC_CACHE_H
  version += ", h cached)";
#else
  version += ", h not cached)";
#endif
  return Peer{"wolfSSL", version, Revision::v51, WolfsslImplementation::make};
}

#else

inline std::optional<Peer> find_wolfssl() { return std::nullopt; }

#endif

}  // namespace bench::hqc
