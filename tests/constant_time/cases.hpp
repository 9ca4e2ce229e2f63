#pragma once

// The operations that must take constant time, each as a function of a source of secrets.

#include <algorithm>
#include <array>
#include <cstdint>
#include <cstring>
#include <functional>
#include <string>
#include <vector>

#include "support/generators.hpp"
#include "support/subjects.hpp"

namespace testing {

/// The interface between a checker and a test case: it supplies the secrets and runs the operation.
class Probe {
 public:
  explicit Probe(std::uint64_t index) : rng(index), run_index(index) {}
  Probe(const Probe&) = delete;
  Probe& operator=(const Probe&) = delete;
  virtual ~Probe() = default;

  /// Runs the operation under test. Everything that a case does outside this call is unchecked
  /// setup.
  virtual void run_checked(const std::function<void()>& operation) = 0;

  /// Returns `N` random bytes that are marked as secret.
  template <std::size_t N>
  qcmdpc::Bytes<N> draw_secret() {
    qcmdpc::Bytes<N> bytes;
    rng.fill(bytes.span());
    classify(bytes);
    return bytes;
  }

  template <class Seed>
  Seed draw_seed() {
    return Seed(draw_secret<Seed::size>());
  }

  SeededRng rng;
  std::uint64_t run_index;

 protected:
  virtual void classify(qcmdpc::ByteView /*bytes*/) {}
};

struct TestCase {
  std::string name;
  void (*body)(Probe&);
};

/// Prevents the optimiser from removing the computation of `value`.
template <class T>
void do_not_optimize(const T& value) {
  asm volatile("" : : "r"(&value) : "memory");
}

template <qcmdpc::Kem K>
struct KemCases {
  using KeySeed = typename K::KeySeed;
  using Seed = typename K::EncapsulationSeed;

  static void run_keygen(Probe& probe) {
    const auto seed = probe.draw_seed<KeySeed>();
    probe.run_checked([&] { do_not_optimize(K::generate_from_seed(seed)); });
  }

  static void run_key_parsing(Probe& probe) {
    const auto keys = K::generate_from_seed(probe.draw_seed<KeySeed>());
    probe.run_checked(
        [&] { do_not_optimize(K::SecretKey::from_bytes(keys.secret_key.to_bytes())); });
  }

  static void run_encaps(Probe& probe) {
    const auto keys = K::generate_from_seed(probe.draw_seed<KeySeed>());
    const auto seed = probe.draw_seed<Seed>();
    probe.run_checked([&] { do_not_optimize(K::encapsulate_from_seed(keys.public_key, seed)); });
  }

  /// Successive runs get a valid, a modified, a zero, an all-ones and a random ciphertext.
  static void run_decaps(Probe& probe) {
    auto keys = K::generate_from_seed(probe.draw_seed<KeySeed>());
    auto ciphertext = K::encapsulate_from_seed(keys.public_key, probe.draw_seed<Seed>()).ciphertext;
    const auto bytes = ciphertext.span();
    if (probe.run_index % 5 == 1) bytes[probe.rng.next_below(bytes.size())] ^= 1;
    if (probe.run_index % 5 == 2) std::ranges::fill(bytes, 0x00);
    if (probe.run_index % 5 == 3) std::ranges::fill(bytes, 0xFF);
    if (probe.run_index % 5 == 4) probe.rng.fill(bytes);
    probe.run_checked(
        [&] { do_not_optimize(K::decapsulate(std::move(keys.secret_key), ciphertext)); });
  }

  static void run_batches(Probe& probe) {
    const std::vector key_seeds{probe.draw_seed<KeySeed>(), probe.draw_seed<KeySeed>()};
    const std::vector seeds{probe.draw_seed<Seed>(), probe.draw_seed<Seed>()};
    probe.run_checked([&] {
      const auto pairs = K::generate_batch_from_seeds(key_seeds);
      const std::vector keys{pairs[0].public_key, pairs[1].public_key};
      do_not_optimize(K::encapsulate_batch_from_seeds(keys, seeds));
    });
  }
};

template <class P>
qcmdpc::SparsePoly<P> draw_secret_block(Probe& probe) {
  return qcmdpc::sample_sparse<P>(probe.draw_secret<4 * qcmdpc::block_weight_of<P>>());
}

template <class P>
qcmdpc::Poly<P> draw_secret_poly(Probe& probe) {
  return qcmdpc::Poly<P>::from_bytes_truncated(probe.draw_secret<qcmdpc::Poly<P>::byte_size>());
}

/// Every other run inverts a dense polynomial, of which half have no inverse.
template <class I, class P>
void run_inversion(Probe& probe) {
  const auto a = probe.run_index % 2 == 0 ? draw_secret_block<P>(probe).to_dense()
                                          : draw_secret_poly<P>(probe);
  probe.run_checked([&] { do_not_optimize(qcmdpc::invert<I>(a)); });
}

/// Every other run gets a syndrome that cannot be decoded.
template <class R, class P, template <class> class E = qcmdpc::ConstantTimeEngine>
void run_decoding(Probe& probe) {
  using Decoder = qcmdpc::Decoder<P, R, E>;
  const typename Decoder::Key key(qcmdpc::detail::make_array<qcmdpc::blocks_of<P>>(
      [&](std::size_t /*block*/) { return draw_secret_block<P>(probe); }));
  const auto error = qcmdpc::sample_error<P>(probe.draw_secret<4 * P::t>());
  auto syndrome = probe.run_index % 2 == 0 ? qcmdpc::Poly<P>() : draw_secret_poly<P>(probe);
  for (std::size_t i = 0; i < error.size(); ++i) syndrome += key.times(i, error[i]);
  probe.run_checked([&] { do_not_optimize(Decoder::decode(key, syndrome)); });
}

template <class P>
void run_trapdoors(Probe& probe) {
  using Niederreiter = qcmdpc::hazmat::NiederreiterTrapdoor<P>;
  using McEliece = qcmdpc::hazmat::McElieceTrapdoor<P>;
  const auto keys = McEliece::generate_from_seed(probe.draw_seed<typename McEliece::KeySeed>());
  const auto error = qcmdpc::sample_error<P>(probe.draw_secret<4 * P::t>());
  const typename McEliece::Message message{draw_secret_poly<P>(probe)};
  probe.run_checked([&] {
    do_not_optimize(
        Niederreiter::invert(keys.secret_key, Niederreiter::evaluate(keys.public_key, error)));
    do_not_optimize(
        McEliece::invert(keys.secret_key, McEliece::evaluate(keys.public_key, message, error)));
  });
}

template <class P>
void run_toolbox(Probe& probe) {
  const auto seed = probe.draw_secret<32>();
  const auto message = probe.draw_secret<2000>();
  qcmdpc::AesCtrPrf warm_up_prf(seed);  // The first call computes the draw count in floating point.
  do_not_optimize(qcmdpc::sample_fixed_weight<P::r, P::t>(warm_up_prf));
  probe.run_checked([&] {
    qcmdpc::AesCtrPrf prf(seed);
    do_not_optimize(qcmdpc::sample_odd_weight<P>(prf));
    do_not_optimize(qcmdpc::sample_fixed_weight<P::r, P::t>(prf));
    do_not_optimize(qcmdpc::parallelized_hash(message));
  });
}

inline std::vector<TestCase> list_constant_time_cases() {
  using P = subjects::Params;
  std::vector<TestCase> cases{
      {"absolute rotations",
       run_decoding<qcmdpc::rules::BikeFlip, P, qcmdpc::AbsoluteRotationEngine>},
      {"trapdoors", run_trapdoors<P>},
      {"the toolbox's generator, samplers and hash", run_toolbox<P>}};
  for_each(subjects::Kems{}, [&]<class K>() {
    const std::string name(K::name);
    cases.push_back({name + " key generation", KemCases<K>::run_keygen});
    cases.push_back({name + " secret key to and from bytes", KemCases<K>::run_key_parsing});
    cases.push_back({name + " encapsulation", KemCases<K>::run_encaps});
    cases.push_back({name + " decapsulation", KemCases<K>::run_decaps});
    cases.push_back({name + " batches", KemCases<K>::run_batches});
  });
  for_each(subjects::Inverters{}, [&]<class I>() {
    cases.push_back({std::string(get_type_name<I>()), run_inversion<I, P>});
  });
  for_each(subjects::Rules{}, [&]<class R>() {
    cases.push_back({std::string(get_type_name<R>()), run_decoding<R, P>});
  });
  return cases;
}

/// Deliberately leaks a value that has passed through a sampler and a product. A checker that
/// misses such a leak no longer tracks the secrets.
template <void (*Leak)(std::uint32_t)>
void run_planted_leak(Probe& probe) {
  const auto a = draw_secret_block<subjects::Params>(probe).to_dense();
  const auto value =
      static_cast<std::uint32_t>((a * draw_secret_poly<subjects::Params>(probe)).words()[0]);
  probe.run_checked([&] { Leak(value); });
}

inline volatile std::uint32_t sink = 1;

inline void leak_by_branch(std::uint32_t secret) {
  if (secret % 2 != 0) sink = 3;
}

inline void leak_by_address(std::uint32_t secret) {
  static std::array<volatile std::uint32_t, 256> table{};
  sink = table[secret % 256] + 1;
}

inline void leak_by_division(std::uint32_t secret) { sink = (secret / (sink | 1)) | 1; }

inline void leak_by_vector_store(std::uint32_t secret) {
  using Vector [[gnu::vector_size(16)]] = std::uint32_t;
  static std::array<Vector, 256> table{};
  static_cast<volatile Vector&>(table[secret % 256]) = Vector{1, 2, 3, 4};
}

/// The secret address is dereferenced only inside the C library.
inline void leak_by_library_call(std::uint32_t secret) {
  static std::array<char, 257> text{};
  do_not_optimize(text);
  sink = static_cast<std::uint32_t>(std::strlen(text.data() + secret % 256)) + 1;
}

inline const TestCase planted_branch{"planted branch", run_planted_leak<leak_by_branch>};
inline const TestCase planted_address{"planted address", run_planted_leak<leak_by_address>};
inline const TestCase planted_division{"planted division", run_planted_leak<leak_by_division>};
inline const TestCase planted_vector_store{"planted vector store",
                                           run_planted_leak<leak_by_vector_store>};
inline const TestCase planted_library_call{"planted library call",
                                           run_planted_leak<leak_by_library_call>};

}  // namespace testing
