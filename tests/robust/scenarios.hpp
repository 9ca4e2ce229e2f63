#pragma once

// The scenarios that memory.cpp runs. Each has a name, operations, and the secrets that those must
// not leave in memory. It is constructed from an RNG seed, and is stored outside the stack that is
// searched.

#include <functional>
#include <map>
#include <string>

#include "robust/secrets.hpp"
#include "robust/small_thread.hpp"
#include "support/subjects.hpp"

namespace testing {

/// Operations by name. Those whose names start with "planted" deliberately do not zeroize, and must
/// be detected.
using Operations = std::map<std::string, Operation>;

/// An RNG that returns `bytes`, and throws once they are exhausted.
class ReplayRng : public Generator {
 public:
  explicit ReplayRng(ByteView bytes) : remaining_(bytes) {}
  void fill(std::span<std::uint8_t> out) override {
    if (out.size() > remaining_.size()) throw Error("the generator failed");
    std::copy_n(remaining_.begin(), out.size(), out.begin());
    remaining_ = remaining_.subspan(out.size());
  }

 private:
  ByteView remaining_;
};

inline void expect_error(const Operation& operation) {
  try {
    operation();
  } catch (const Error&) {
    return;
  }
  throw std::logic_error("the operation did not throw the expected Error");
}

/// Every operation of a KEM: keygen, encaps, decaps, serialization, batches and the error paths.
template <Kem K>
struct KemScenario {
  static constexpr std::string_view name = K::name;

  explicit KemScenario(std::uint64_t rng_seed) : rng(rng_seed) {
    modified_ciphertext.span()[0] ^= 1;
    secrets.add(K::decapsulate(parse_key(), modified_ciphertext).span());
    add_exchange<K>(secrets, key_seed.span(), seed.span());
  }

  [[nodiscard]] typename K::SecretKey parse_key() const {
    return K::SecretKey::from_bytes(key_bytes);
  }

  /// Runs an exchange as a simple application would: every key, encoding and parsed copy is a local
  /// variable.
  static void run_whole_exchange() {
    SeededRng generator;
    const auto [public_key, secret_key] = K::generate(generator);
    const auto public_bytes = public_key.to_bytes();
    const auto secret_bytes = secret_key.to_bytes();
    const auto parsed_public_key = K::PublicKey::from_bytes(public_bytes);
    auto parsed_secret_key = K::SecretKey::from_bytes(secret_bytes);
    const auto [ciphertext, secret] = K::encapsulate(parsed_public_key, generator);
    const auto ciphertext_bytes = ciphertext.to_bytes();
    const auto parsed_ciphertext = K::Ciphertext::from_bytes(ciphertext_bytes);
    if (K::decapsulate(std::move(parsed_secret_key), parsed_ciphertext) != secret) {
      throw std::logic_error("encaps and decaps returned different shared secrets");
    }
  }

  Operations get_operations() {
    const auto make_decaps = [this](const typename K::Ciphertext& ciphertext) {
      return [&ciphertext, secret_key_copy = std::make_shared<typename K::SecretKey>(parse_key())] {
        std::ignore = K::decapsulate(std::move(*secret_key_copy), ciphertext);
      };
    };
    const auto make_corrupted_parse = [this](std::size_t offset) {
      ByteVector bytes(key_bytes.begin(), key_bytes.end());
      bytes[offset] ^= 0x10;
      return [bytes] {
        try {  // A scheme whose key is only a seed accepts any bytes.
          std::ignore = K::SecretKey::from_bytes(bytes);
        } catch (const Error&) {  // NOLINT(bugprone-empty-catch)
        }
      };
    };
    const auto with_rng_output = [](ByteView bytes, auto function) {
      return [=] {
        ReplayRng replay(bytes);
        function(replay);
      };
    };
    Operations operations{
        {"generate",
         with_rng_output(key_seed.span(), [](Rng& r) { std::ignore = K::generate(r); })},
        {"encapsulate",
         with_rng_output(seed.span(),
                         [this](Rng& r) { std::ignore = K::encapsulate(keys.public_key, r); })},
        {"generate from a seed", [this] { std::ignore = K::generate_from_seed(key_seed); }},
        {"encapsulate from a seed",
         [this] { std::ignore = K::encapsulate_from_seed(keys.public_key, seed); }},
        {"decapsulate", make_decaps(encapsulation.ciphertext)},
        {"reject", make_decaps(modified_ciphertext)},
        {"store", [this] { std::ignore = keys.secret_key.to_bytes(); }},
        {"parse", [this] { std::ignore = parse_key(); }},
        {"parse, bad start", make_corrupted_parse(3)},
        {"parse, bad middle", make_corrupted_parse(K::secret_key_size / 2)},
        {"parse, bad end", make_corrupted_parse(K::secret_key_size * 7 / 8)},
        {"generate batch",
         with_rng_output(key_seed.span(), [](Rng& r) { std::ignore = K::generate_batch(1, r); })},
        {"encapsulate batch",
         [recipients = std::vector(2, keys.public_key), seeds = std::vector(2, seed)] {
           std::ignore = K::encapsulate_batch_from_seeds(recipients, seeds);
         }},
        {"failing generator",
         with_rng_output(
             key_seed.span(),
             [](Rng& r) { expect_error([&] { std::ignore = K::generate_batch(2, r); }); })},
        {"planted on the stack",
         [this] {
           std::array<std::uint8_t, 8192> frame;
           std::copy_n(encapsulation.secret.span().begin(), 4, frame.begin());
           asm volatile("" : : "r"(frame.data()) : "memory");
         }},
        {"planted in another form",
         [this] {
           std::array<std::uint64_t, 1024> frame;
           frame[0] = std::rotl(
               std::uint64_t{load_word(encapsulation.secret.span(), 0)} * 0x9E3779B97F4A7C15, 13);
           asm volatile("" : : "r"(frame.data()) : "memory");
         }},
        {"planted on the heap",
         [this] {
           const ByteVector copy(seed.span().begin(), seed.span().end());
           asm volatile("" : : "r"(copy.data()) : "memory");
         }},
    };
    if constexpr (requires { keys.secret_key.blocks(); }) {
      operations["planted position"] = [this] {
        std::array<std::uint32_t, 2048> frame;
        frame[0] = keys.secret_key.blocks()[1].support().positions()[0];
        asm volatile("" : : "r"(frame.data()) : "memory");
      };
    }
    return operations;
  }

  SeededRng rng;
  typename K::KeySeed key_seed = draw<typename K::KeySeed>(rng);
  typename K::EncapsulationSeed seed = draw<typename K::EncapsulationSeed>(rng);
  typename K::KeyPair keys = K::generate_from_seed(key_seed);
  Bytes<K::secret_key_size> key_bytes = keys.secret_key.to_bytes();
  typename K::Encapsulation encapsulation = K::encapsulate_from_seed(keys.public_key, seed);
  typename K::Ciphertext modified_ciphertext = encapsulation.ciphertext;
  SecretSet secrets;
};

/// Key files and sealed messages.
struct MessageScenario {
  static constexpr std::string_view name = "Key files and sealed messages";
  using K = X25519;

  explicit MessageScenario(std::uint64_t rng_seed) : rng(rng_seed) {
    const ByteView seed = ByteView(rng_output).last(K::EncapsulationSeed::size);
    add_exchange<K>(secrets, key_seed.span(), seed);
    const auto encapsulation =
        K::encapsulate_from_seed(keys.public_key, K::EncapsulationSeed::from_bytes(seed));
    secrets.add(detail::derive_wrap_key(encapsulation.secret.span()).span().first<32>());
    secrets.add(rng_output);
    secrets.add_public(sealed);
    const Identity identity = Identity::of<K>(keys.secret_key);
    secrets.add(Header(sealed).open({&identity, 1}, {}));
    secrets.add(ByteView(pem).subspan(text_of(pem).find("\n\n") + 2, 40));
  }

  [[nodiscard]] ByteVector seal_message() const {
    ReplayRng replay(rng_output);
    return seal<K>(keys.public_key, ByteVector(1000), {}, replay);
  }

  Operations get_operations() {
    const auto corrupt = [](ByteView bytes, std::size_t offset_from_end) {
      ByteVector copy(bytes.begin(), bytes.end());
      copy[copy.size() - offset_from_end] ^= 1;
      return copy;
    };
    const auto open_message = [this](ByteView bytes) {
      std::ignore = open<K>(keys.secret_key, bytes);
    };
    const auto load_key = [](ByteView text) {
      std::ignore = StoredKey::from_pem(text_of(text)).key_pair<K>();
    };
    const auto make_failing_operation = [](auto function, const ByteVector& bytes) {
      return [=] { expect_error([&] { function(bytes); }); };
    };
    return {{"store", [this] { std::ignore = StoredKey::of<K>(key_seed).to_pem(); }},
            {"parse", [=, this] { load_key(pem); }},
            {"parse, corrupted", make_failing_operation(load_key, corrupt(pem, 60))},
            {"seal", [this] { std::ignore = seal_message(); }},
            {"open", [=, this] { open_message(sealed); }},
            {"open, bad header", make_failing_operation(open_message, corrupt(sealed, 1020))},
            {"open, bad chunk", make_failing_operation(open_message, corrupt(sealed, 1))}};
  }

  SeededRng rng;
  K::KeySeed key_seed = draw<K::KeySeed>(rng);
  K::KeyPair keys = K::generate_from_seed(key_seed);
  SecureBytes pem = StoredKey::of<K>(key_seed).to_pem();
  ByteVector rng_output =
      rng.next_bytes(32 + K::EncapsulationSeed::size);  ///< The file key, and the seed.
  ByteVector sealed = seal_message();
  SecretSet secrets;
};

/// The hashes and the generator, when they are called outside a KEM.
struct ToolboxScenario {
  static constexpr std::string_view name = "Hashes and AES-CTR-PRF";

  explicit ToolboxScenario(std::uint64_t rng_seed) : message(SeededRng(rng_seed).next_bytes(2000)) {
    secrets.add(message);
    secrets.add(compute_digest());
    secrets.add(generate_stream());
    secrets.add(parallelized_hash(message));
  }

  [[nodiscard]] Bytes<32> compute_digest() const { return hash<32>(sha3(256), message); }
  [[nodiscard]] Bytes<100> generate_stream() const {
    return AesCtrPrf(ByteView(message).first(32)).next<100>();
  }

  Operations get_operations() {
    return {{"hash", [this] { std::ignore = compute_digest(); }},
            {"stream", [this] { std::ignore = generate_stream(); }},
            {"parallelized hash", [this] { std::ignore = parallelized_hash(message); }}};
  }

  ByteVector message;
  SecretSet secrets;
};

/// The ring, the decoder and HQC's codes, when they are called outside a KEM. No enclosing
/// operation zeroizes the stack then, so each call must cover its own kernels.
struct KernelScenario {
  static constexpr std::string_view name = "Products, codes and decoding";
  using P = subjects::Params;
  using InnerCode = Hqc5::InnerCode;
  using OuterCode = Hqc5::OuterCode;

  explicit KernelScenario(std::uint64_t rng_seed) : rng(rng_seed) {
    rng.fill({reinterpret_cast<std::uint8_t*>(words.data()), words.span().size_bytes()});
    secrets.add(dense.bytes());
    secrets.add(symbols);
    for (const auto& block : blocks) secrets.add(block.to_dense());
  }

  Operations get_operations() {
    return {{"dense product", [this] { std::ignore = dense * dense; }},
            {"sparse product", [this] { std::ignore = blocks[0] * dense; }},
            {"scatter", [this] { std::ignore = blocks[0].to_dense(); }},
            {"inversion", [this] { std::ignore = invert(blocks[0].to_dense()); }},
            {"decoding", [this] { std::ignore = Decoder<P, rules::BikeFlip>::decode(key, dense); }},
            {"Reed-Muller decoding", [this] { std::ignore = InnerCode::decode(words.span()); }},
            {"Reed-Solomon decoding", [this] { std::ignore = OuterCode::decode(symbols); }}};
  }

  SeededRng rng;
  Poly<P> dense = random_poly<P>(rng);
  SparseBlocks<P> blocks = sample_blocks<P>(detail::draw_bytes<4 * P::w>(rng));
  Decoder<P, rules::BikeFlip>::Key key{blocks};
  Bytes<params::Hqc<5>::n1> symbols = detail::draw_bytes<params::Hqc<5>::n1>(rng);
  Buffer<simd::Word, InnerCode::words> words;
  SecretSet secrets;
};

}  // namespace testing
