#pragma once

#include <algorithm>
#include <cstddef>
#include <span>
#include <vector>

#include "kem/peers/implementation.hpp"
#include "qcmdpc/kem/hqc.hpp"

namespace bench::hqc {

/// Constructs, serialises and destroys every object inside the call that is timed.
template <class Kem>
class QcmdpcImplementation : public Implementation {
 public:
  /// Returns `count` exchanges with random seeds, whose other fields are zero.
  static std::vector<Exchange> make_exchanges(std::size_t count) {
    std::vector<Exchange> exchanges(
        count, {ByteVector(KeySeed::size), ByteVector(EncapsulationSeed::size),
                ByteVector(Kem::public_key_size), ByteVector(Kem::secret_key_size),
                ByteVector(Kem::ciphertext_size), ByteVector(Kem::shared_secret_size),
                ByteVector(Kem::shared_secret_size)});
    for (Exchange& exchange : exchanges) {
      store(qcmdpc::draw<KeySeed>(qcmdpc::system_rng()), exchange.key_seed);
      store(qcmdpc::draw<EncapsulationSeed>(qcmdpc::system_rng()), exchange.encaps_seed);
    }
    return exchanges;
  }

  void generate(ExchangeSpan exchanges) override {
    for (Exchange& exchange : exchanges) {
      store_keys(Kem::generate_from_seed(KeySeed::from_bytes(exchange.key_seed)), exchange);
    }
  }

  void encapsulate(ExchangeSpan exchanges) override {
    for (Exchange& exchange : exchanges)
      encapsulate_to(PublicKey::from_bytes(exchange.pk), exchange);
  }

  void decapsulate(ExchangeSpan exchanges) override {
    for (Exchange& exchange : exchanges)
      decapsulate_with(SecretKey::from_bytes(exchange.sk), exchange);
  }

  void parse_keys(ExchangeSpan exchanges) override {
    public_keys_ = parse_each<PublicKey>(exchanges, &Exchange::pk);
    secret_keys_ = parse_each<SecretKey>(exchanges, &Exchange::sk);
  }

  void encapsulate_parsed(ExchangeSpan exchanges) override {
    for (std::size_t i = 0; i < exchanges.size(); ++i)
      encapsulate_to(public_keys_[i], exchanges[i]);
  }

  void decapsulate_parsed(ExchangeSpan exchanges) override {
    for (std::size_t i = 0; i < exchanges.size(); ++i)
      decapsulate_with(secret_keys_[i], exchanges[i]);
  }

  void generate_batch(ExchangeSpan exchanges) override {
    const auto pairs =
        Kem::generate_batch_from_seeds(parse_each<KeySeed>(exchanges, &Exchange::key_seed));
    for (std::size_t i = 0; i < exchanges.size(); ++i) store_keys(pairs[i], exchanges[i]);
  }

  void encapsulate_batch(ExchangeSpan exchanges) override {
    encapsulate_batch_to(parse_each<PublicKey>(exchanges, &Exchange::pk), exchanges);
  }

  void encapsulate_parsed_batch(ExchangeSpan exchanges) override {
    encapsulate_batch_to(std::span(public_keys_).first(exchanges.size()), exchanges);
  }

 private:
  using PublicKey = Kem::PublicKey;
  using SecretKey = Kem::SecretKey;
  using KeySeed = Kem::KeySeed;
  using EncapsulationSeed = Kem::EncapsulationSeed;

  template <class T>
  static std::vector<T> parse_each(ExchangeSpan exchanges, ByteVector Exchange::* field) {
    std::vector<T> values;
    values.reserve(exchanges.size());
    for (const Exchange& exchange : exchanges) values.push_back(T::from_bytes(exchange.*field));
    return values;
  }

  static void store(const auto& value, ByteVector& destination) {
    std::ranges::copy(value.to_bytes(), destination.begin());
  }

  static void store_keys(const Kem::KeyPair& pair, Exchange& exchange) {
    store(pair.public_key, exchange.pk);
    store(pair.secret_key, exchange.sk);
  }

  static void store_encapsulation(const Kem::Encapsulation& result, Exchange& exchange) {
    store(result.ciphertext, exchange.ct);
    store(result.secret, exchange.encaps_secret);
  }

  static void encapsulate_to(const PublicKey& key, Exchange& exchange) {
    store_encapsulation(
        Kem::encapsulate_from_seed(key, EncapsulationSeed::from_bytes(exchange.encaps_seed)),
        exchange);
  }

  static void decapsulate_with(const SecretKey& key, Exchange& exchange) {
    store(Kem::decapsulate(key, Kem::Ciphertext::from_bytes(exchange.ct)), exchange.decaps_secret);
  }

  static void encapsulate_batch_to(std::span<const PublicKey> keys, ExchangeSpan exchanges) {
    const auto results = Kem::encapsulate_batch_from_seeds(
        keys, parse_each<EncapsulationSeed>(exchanges, &Exchange::encaps_seed));
    for (std::size_t i = 0; i < exchanges.size(); ++i)
      store_encapsulation(results[i], exchanges[i]);
  }

  std::vector<PublicKey> public_keys_;
  std::vector<SecretKey> secret_keys_;
};

}  // namespace bench::hqc
