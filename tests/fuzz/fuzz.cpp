// The libFuzzer targets: three over every KEM of support/subjects.hpp, and two for the file
// formats. tools/fuzz runs them.
//
// An input is three bytes that choose the KEM, the SIMD target and a mode, and then a payload.
// Random bytes would almost never be a valid key, so the payload is usually a list of changes to a
// valid encoding.

#include <csignal>
#include <cstdlib>
#include <ctime>
#include <iostream>
#include <optional>
#include <string>
#include <vector>

#include "support/generators.hpp"
#include "support/subjects.hpp"
#include "support/targets.hpp"

using namespace qcmdpc;
using namespace testing;

namespace {

void require(bool condition, std::string_view invariant) {
  if (condition) return;
  std::cerr << "Invariant violated: " << invariant << "\n";
  std::abort();
}

struct Input {
  std::uint8_t mode;
  ByteView payload;

  /// The payload itself, or repeated to the right length, or applied to `valid` as triples of a
  /// 16-bit offset and a byte to add. The allocation is exact, so AddressSanitizer detects an
  /// overrun.
  [[nodiscard]] ByteVector to_test_bytes(ByteView valid) const {
    if (mode % 8 == 0 || (mode % 8 == 1 && payload.empty())) {
      return {payload.begin(), payload.end()};
    }
    ByteVector result(valid.begin(), valid.end());
    if (mode % 8 == 1) {
      for (std::size_t i = 0; i < result.size(); ++i) result[i] = payload[i % payload.size()];
      return result;
    }
    for (std::size_t i = 0; i + 3 <= payload.size(); i += 3) {
      const std::size_t offset = (payload[i] + 256U * payload[i + 1]) % result.size();
      result[mode % 2 == 0 ? offset : result.size() - 1 - offset] ^= payload[i + 2];
    }
    return result;
  }
};

/// Parses the input, and checks that what is accepted has no other encoding.
template <Serializable T>
std::optional<T> parse(const Input& input, const T& valid) {
  const ByteVector bytes = input.to_test_bytes(valid.to_bytes());
  try {
    T value = T::from_bytes(bytes);
    require(std::ranges::equal(value.to_bytes(), bytes), "a value has one encoding");
    return value;
  } catch (const Error&) {
    require(!std::ranges::equal(valid.to_bytes(), bytes), "a valid encoding is accepted");
    return std::nullopt;
  }
}

template <Kem K>
struct KemFuzzTargets {
  SeededRng rng;
  typename K::KeyPair keys = K::generate(rng);
  typename K::Encapsulation encapsulation = K::encapsulate(keys.public_key, rng);

  void fuzz_public_key(const Input& input) const {
    const auto key = parse(input, keys.public_key);
    if (key) std::ignore = K::encapsulate_from_seed(*key, {});
    parse(input, typename K::KeySeed{});
    parse(input, typename K::EncapsulationSeed{});
    parse(input, encapsulation.secret);
  }

  void fuzz_secret_key(const Input& input) const {
    auto key = parse(input, keys.secret_key);
    if (key) std::ignore = K::decapsulate(std::move(*key), encapsulation.ciphertext);
  }

  void fuzz_ciphertext(const Input& input) const {
    const auto received = parse(input, encapsulation.ciphertext);
    require(received || input.to_test_bytes(encapsulation.ciphertext.to_bytes()).size() !=
                            K::ciphertext_size,
            "a ciphertext of the right length gives no error");
    if (!received) return;
    const auto run_decaps = [&] {
      return K::decapsulate(K::SecretKey::from_bytes(keys.secret_key.to_bytes()), *received);
    };
    const auto secret = run_decaps();
    require((secret == encapsulation.secret) == (*received == encapsulation.ciphertext),
            "the sender's ciphertext, and no other, gives the sender's secret");
    testing::reset_configuration();
    require(run_decaps() == secret, "all targets agree");
  }
};

/// Key files, and messages that are sealed to two recipients.
struct FileFuzzTargets {
  struct Reusable : Small {
    static constexpr bool reusable_keys = true;
  };
  using K = Bike<Reusable>;

  SeededRng rng;
  K::KeySeed seed = draw<K::KeySeed>(rng);
  K::KeyPair keys = K::generate_from_seed(seed);
  std::array<StoredKey, 2> stored{StoredKey::of<K>(seed), StoredKey::of<K>(keys.public_key)};
  std::array<Recipient, 2> recipients{Recipient::of<K>(K::generate(rng).public_key),
                                      Recipient::of<K>(keys.public_key)};
  ByteVector message = ByteVector(100, 'x');
  ByteVector sealed = seal(recipients, message, {}, rng);

  void fuzz_key_file(const Input& input) const {
    const SecureBytes valid = stored[input.mode / 8 % 2].to_pem();
    const ByteVector text = input.to_test_bytes(valid);
    std::vector<StoredKey> parsed_keys;
    try {
      parsed_keys = StoredKey::all_from_pem(text_of(text));
    } catch (const Error&) {
      require(!std::ranges::equal(valid, text), "a valid key file is accepted");
    }
    for (const StoredKey& key : parsed_keys) {
      require(StoredKey::from_pem(text_of(key.to_pem())).to_pem() == key.to_pem(),
              "what was read can be written and read again");
      const StoredKey& original = stored[key.kind() == StoredKey::Kind::public_key ? 1 : 0];
      require(key.is_of(K::name) && std::ranges::equal(key.bytes(), original.bytes()),
              "a corrupted key file yields no other key");
    }
  }

  /// `input.mode` also selects the offset at which the stream is split into two writes.
  void fuzz_encrypted_file(const Input& input) const {
    const ByteVector bytes = input.to_test_bytes(sealed);
    const std::size_t split_offset = std::min<std::size_t>(input.mode / 8, bytes.size());
    ByteVector decrypted;
    bool is_complete = false;
    try {
      Opener opener(Identity::of<K>(keys.secret_key), [&](ByteView part) {
        decrypted.insert(decrypted.end(), part.begin(), part.end());
      });
      opener.write(ByteView(bytes).first(split_offset));
      opener.write(ByteView(bytes).subspan(split_offset));
      opener.finish();
      is_complete = decrypted == message;
    } catch (const Error&) {
      require(decrypted.empty(), "a corrupted chunk yields no plaintext");
    }
    require(is_complete == (bytes == sealed) && is_complete != decrypted.empty(),
            "the sender's bytes, and no others, open");
  }
};

std::string get_option(std::span<char*> arguments, std::string_view prefix) {
  for (const std::string_view argument : arguments) {
    if (argument.starts_with(prefix)) return std::string(argument.substr(prefix.size()));
  }
  return {};
}

double get_cpu_seconds() { return static_cast<double>(std::clock()) / CLOCKS_PER_SEC; }

std::vector<void (*)(const Input&)> fuzz_functions;
double cpu_seconds_limit = 0;

}  // namespace

extern "C" int LLVMFuzzerInitialize(const int* argc, char*** argv) {
  const std::span arguments(*argv, static_cast<std::size_t>(*argc));
  const std::string parser = get_option(arguments, "--parser=");
  cpu_seconds_limit = std::strtod(get_option(arguments, "--cpu-seconds=").c_str(), nullptr);
  for_each(subjects::AllKems{}, [&]<class K>() {
    static const KemFuzzTargets<K> targets;
    if (parser == "public_key") {
      fuzz_functions.push_back([](const Input& in) { targets.fuzz_public_key(in); });
    }
    if (parser == "secret_key") {
      fuzz_functions.push_back([](const Input& in) { targets.fuzz_secret_key(in); });
    }
    if (parser == "ciphertext") {
      fuzz_functions.push_back([](const Input& in) { targets.fuzz_ciphertext(in); });
    }
  });
  static const FileFuzzTargets files;
  if (parser == "key_file") {
    fuzz_functions.push_back([](const Input& in) { files.fuzz_key_file(in); });
  }
  if (parser == "encrypted_file") {
    fuzz_functions.push_back([](const Input& in) { files.fuzz_encrypted_file(in); });
  }
  require(!fuzz_functions.empty(), "--parser= is one of those that tools/fuzz lists");
  return 0;
}

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  if (size < 3) return 0;
  static const auto configurations = testing::list_configurations();
  const double start = get_cpu_seconds();
  configurations[data[1] % configurations.size()].apply();
  fuzz_functions[data[0] % fuzz_functions.size()]({data[2], {data + 3, size - 3}});
  require(get_cpu_seconds() < start + 2, "no input takes two seconds");
  if (cpu_seconds_limit > 0 && start > cpu_seconds_limit) {
    std::raise(SIGUSR1);  // libFuzzer exits cleanly.
  }
  return 0;
}
