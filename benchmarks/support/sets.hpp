#pragma once

// The benchmarks of one parameter set, layer by layer.

#include <string>
#include <vector>

#include "qcmdpc/decoder/decoder.hpp"
#include "qcmdpc/inversion/invert.hpp"
#include "qcmdpc/kem/kem.hpp"
#include "support/suite.hpp"

namespace bench {

template <qcmdpc::CodeParameters P>
void add_ring() {
  const auto dense = [] { return std::pair{qcmdpc::random_poly<P>(), qcmdpc::random_poly<P>()}; };
  const auto sparse = [] { return qcmdpc::random_sparse<P>(); };
  const auto prepared = [] {
    return std::pair{qcmdpc::random_sparse<P>().prepare(), qcmdpc::random_poly<P>()};
  };
  const auto product = [](const auto& factors) { return factors.first * factors.second; };
  add("ring/dense_product/" + format_block_length<P>(), dense, product);
  add("ring/sparse_product/" + format_block_length<P>(), prepared, product);
  add(
      "ring/absolute_product/" + format_block_length<P>(),
      [] {
        return std::pair{qcmdpc::random_sparse<P>().template prepare<qcmdpc::AbsoluteRotations>(),
                         qcmdpc::random_poly<P>()};
      },
      product);
  add("ring/prepare/" + format_block_length<P>(), sparse,
      [](const auto& h) { return h.prepare(); });
  add("ring/to_dense/" + format_block_length<P>(), sparse,
      [](const auto& h) { return h.to_dense(); });
}

template <qcmdpc::CodeParameters P, class Inverter = qcmdpc::DefaultInverter>
void add_inversion(const std::string& inverter = "default") {
  add(
      "inversion/" + inverter + "/" + format_block_length<P>(),
      [] { return qcmdpc::random_sparse<P>().to_dense(); },
      [](const auto& a) { return qcmdpc::invert<Inverter>(a); });
}

/// A random key, and the syndrome of a random error.
template <qcmdpc::CodeParameters P, class Key>
std::pair<Key, qcmdpc::Poly<P>> make_decoding_problem() {
  const auto h = qcmdpc::detail::make_array<qcmdpc::blocks_of<P>>(
      [](std::size_t /*block*/) { return qcmdpc::random_sparse<P>(); });
  const auto error = qcmdpc::random_error<P>();
  qcmdpc::Poly<P> syndrome;
  for (std::size_t block = 0; block < h.size(); ++block) syndrome += h[block] * error[block];
  return {Key(h), syndrome};
}

/// Times the counters of all blocks, including the comparison with the threshold.
template <qcmdpc::CodeParameters P>
void add_counters() {
  using Engine = qcmdpc::ConstantTimeEngine<P>;
  add("decoder/counters/" + format_block_length<P>(), [](benchmark::State& state) {
    const auto [key, syndrome] = make_decoding_problem<P, typename Engine::Key>();
    Engine engine(key, syndrome);
    std::uint32_t threshold = 0;
    for ([[maybe_unused]] auto iteration : state) {
      auto positions = engine.at_least(threshold++ % 64);
      benchmark::DoNotOptimize(&positions);
    }
  });
}

template <qcmdpc::CodeParameters P, class Rule,
          template <class> class Engine = qcmdpc::ConstantTimeEngine>
void add_decoder(const std::string& rule) {
  using Decoder = qcmdpc::Decoder<P, Rule, Engine>;
  add("decoder/" + rule + "/" + format_block_length<P>(),
      make_decoding_problem<P, typename Decoder::Key>,
      [](const auto& problem) { return Decoder::estimate(problem.first, problem.second); });
}

/// The bytes of one exchange.
template <qcmdpc::Kem Kem>
struct ExchangeBytes {
  using ByteVector = std::vector<std::uint8_t>;

  ExchangeBytes() {
    const auto copy = [](qcmdpc::ByteView bytes) { return ByteVector(bytes.begin(), bytes.end()); };
    const auto [pk, sk] = Kem::generate();
    public_key = copy(pk.to_bytes());
    secret_key = copy(sk.to_bytes());
    ciphertext = copy(Kem::encapsulate(pk).ciphertext.to_bytes());
  }

  ByteVector public_key, secret_key, ciphertext;
};

/// Each operation from bytes to bytes, and with keys that are already parsed.
template <qcmdpc::Kem Kem>
void add_kem(const std::string& name = std::string(Kem::name.substr(0, Kem::name.find(' ')))) {
  const auto no_input = [] { return 0; };
  const auto bytes = [] { return ExchangeBytes<Kem>(); };
  const auto keys = [] { return Kem::generate(); };
  add("kem/generate/" + name, no_input, [](int /*unused*/) {
    const auto [pk, sk] = Kem::generate();
    return std::pair{pk.to_bytes(), sk.to_bytes()};
  });
  add("kem/encapsulate/" + name, bytes, [](const ExchangeBytes<Kem>& input) {
    const auto [ciphertext, secret] =
        Kem::encapsulate(Kem::PublicKey::from_bytes(input.public_key));
    return std::pair{ciphertext.to_bytes(), secret.to_bytes()};
  });
  add("kem/decapsulate/" + name, bytes, [](const ExchangeBytes<Kem>& input) {
    return Kem::decapsulate(Kem::SecretKey::from_bytes(input.secret_key),
                            Kem::Ciphertext::from_bytes(input.ciphertext))
        .to_bytes();
  });
  add("kem/generate_parsed/" + name, no_input, [](int /*unused*/) { return Kem::generate(); });
  add("kem/encapsulate_parsed/" + name, keys,
      [](const auto& pair) { return Kem::encapsulate(pair.public_key); });
  if constexpr (Kem::reusable_keys) {
    add(
        "kem/decapsulate_parsed/" + name,
        [] {
          const auto [pk, sk] = Kem::generate();
          return std::pair{sk, Kem::encapsulate(pk).ciphertext};
        },
        [](const auto& input) { return Kem::decapsulate(input.first, input.second); });
  }
}

/// A KEM, and the layers below it if its set is a QC-MDPC code.
template <qcmdpc::Kem Kem>
void add_set(const std::string& name) {
  if constexpr (qcmdpc::CodeParameters<typename Kem::Params>) {
    add_ring<typename Kem::Params>();
    add_inversion<typename Kem::Params>();
    add_counters<typename Kem::Params>();
  }
  add_kem<Kem>(name);
}

}  // namespace bench
