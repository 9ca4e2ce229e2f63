// Times BIKE in qcmdpc and in liboqs, from bytes to bytes, and prints the speedup over liboqs.
//
// The two implementations alternate in one process, and each figure is the median of its rounds.
// Both use their default RNGs, and inputs change from call to call.

#include <algorithm>
#include <format>
#include <functional>
#include <print>
#include <string>
#include <vector>

#include "qcmdpc/kem/bike.hpp"
#include "support/liboqs.hpp"
#include "support/machine.hpp"
#include "support/stopwatch.hpp"

using qcmdpc::Target;

// The linker redirects the CPU feature queries of liboqs here, so that liboqs obeys `cap_target`
// too.
extern "C" int __real_OQS_CPU_has_extension(OQS_CPU_EXT extension);
extern "C" int __wrap_OQS_CPU_has_extension(OQS_CPU_EXT extension) {
  const Target target = qcmdpc::current_target();
  if (extension == OQS_CPU_EXT_VPCLMULQDQ && target < Target::avx512_clmul) return 0;
  if (extension == OQS_CPU_EXT_AVX512 && target < Target::avx512) return 0;
  return __real_OQS_CPU_has_extension(extension);
}

namespace {

using ByteVector = std::vector<std::uint8_t>;

constexpr std::size_t keygen_batch_size = 100;
constexpr std::size_t encaps_batch_size = 64;

/// The bytes of one exchange, which both implementations read and overwrite.
struct ExchangeBuffers {
  ByteVector pk, sk, ct, encaps_secret, decaps_secret;
};

using BufferSpan = std::span<ExchangeBuffers>;
using Operation = std::function<void(BufferSpan)>;

struct Implementation {
  Operation generate, encapsulate, decapsulate, generate_batch, encapsulate_batch;

  void run_exchange(BufferSpan buffers) const {
    generate(buffers);
    encapsulate(buffers);
    decapsulate(buffers);
  }
};

Operation make_loop(const std::function<void(ExchangeBuffers&)>& operation) {
  return [=](BufferSpan buffers) { std::ranges::for_each(buffers, operation); };
}

template <class Kem>
Implementation make_qcmdpc_implementation() {
  static constexpr auto store = [](const auto& value, ByteVector& destination) {
    std::ranges::copy(value.to_bytes(), destination.begin());
  };
  static constexpr auto store_keys = [](const Kem::KeyPair& pair, ExchangeBuffers& buffer) {
    store(pair.public_key, buffer.pk);
    store(pair.secret_key, buffer.sk);
  };
  static constexpr auto store_encapsulation = [](const Kem::Encapsulation& result,
                                                 ExchangeBuffers& buffer) {
    store(result.ciphertext, buffer.ct);
    store(result.secret, buffer.encaps_secret);
  };
  return {
      make_loop([](ExchangeBuffers& s) { store_keys(Kem::generate(), s); }),
      make_loop([](ExchangeBuffers& s) {
        store_encapsulation(Kem::encapsulate(Kem::PublicKey::from_bytes(s.pk)), s);
      }),
      make_loop([](ExchangeBuffers& s) {
        store(Kem::decapsulate(Kem::SecretKey::from_bytes(s.sk), Kem::Ciphertext::from_bytes(s.ct)),
              s.decaps_secret);
      }),
      [](BufferSpan buffers) {
        const auto pairs = Kem::generate_batch(buffers.size());
        for (std::size_t i = 0; i < buffers.size(); ++i) store_keys(pairs[i], buffers[i]);
      },
      [](BufferSpan buffers) {
        std::vector<typename Kem::PublicKey> keys;
        keys.reserve(buffers.size());
        for (const ExchangeBuffers& s : buffers) keys.push_back(Kem::PublicKey::from_bytes(s.pk));
        const auto results = Kem::encapsulate_batch(keys);
        for (std::size_t i = 0; i < buffers.size(); ++i) {
          store_encapsulation(results[i], buffers[i]);
        }
      }};
}

/// liboqs has no batch calls, so its batch operations are loops.
Implementation make_liboqs_implementation(const testing::Liboqs& liboqs) {
  const Operation generate =
      make_loop([&](ExchangeBuffers& s) { liboqs->keypair(s.pk.data(), s.sk.data()); });
  const Operation encapsulate = make_loop([&](ExchangeBuffers& s) {
    liboqs->encaps(s.ct.data(), s.encaps_secret.data(), s.pk.data());
  });
  return {generate, encapsulate, make_loop([&](ExchangeBuffers& s) {
            liboqs->decaps(s.decaps_secret.data(), s.ct.data(), s.sk.data());
          }),
          generate, encapsulate};
}

struct Row {
  std::string title;
  std::function<void(const Implementation&, BufferSpan)> work;
  std::size_t count = 16;
  Target cap = Target::avx512_clmul;
  std::string cells = {};
};

template <class Kem>
void add_column(std::vector<Row>& rows) {
  const testing::Liboqs liboqs(Kem::Params::name);
  const std::array implementations{make_qcmdpc_implementation<Kem>(),
                                   make_liboqs_implementation(liboqs)};
  std::vector<ExchangeBuffers> buffers(
      keygen_batch_size, {ByteVector(Kem::public_key_size), ByteVector(Kem::secret_key_size),
                          ByteVector(Kem::ciphertext_size), ByteVector(32), ByteVector(32)});
  for (Row& row : rows) {
    qcmdpc::cap_target(row.cap);
    implementations[0].generate(buffers);
    implementations[1].encapsulate(buffers);
    implementations[0].decapsulate(buffers);
    if (!std::ranges::all_of(
            buffers, [](const ExchangeBuffers& s) { return s.encaps_secret == s.decaps_secret; })) {
      throw std::runtime_error("qcmdpc and liboqs derived different shared secrets");
    }
    const BufferSpan used = BufferSpan(buffers).first(row.count);
    const auto [qcmdpc_total, liboqs_total] = bench::time_interleaved(
        [&] { row.work(implementations[0], used); }, [&] { row.work(implementations[1], used); });
    const double qcmdpc_us = qcmdpc_total / static_cast<double>(row.count);
    const double liboqs_us = liboqs_total / static_cast<double>(row.count);
    row.cells +=
        std::format(" **{:.2f}** ({:.1f}, {:.1f}) |", liboqs_us / qcmdpc_us, qcmdpc_us, liboqs_us);
  }
}

}  // namespace

int main() {
  const auto select_operation = [](Operation Implementation::* work) {
    return [=](const Implementation& implementation, BufferSpan buffers) {
      (implementation.*work)(buffers);
    };
  };
  std::vector<Row> rows{{"key generation", select_operation(&Implementation::generate)},
                        {"encapsulation", select_operation(&Implementation::encapsulate)},
                        {"decapsulation", select_operation(&Implementation::decapsulate)},
                        {"batch key generation, 100 keys, per key",
                         select_operation(&Implementation::generate_batch), keygen_batch_size},
                        {"batch encapsulation, 64 at once, each",
                         select_operation(&Implementation::encapsulate_batch), encaps_batch_size}};
  const Target best = qcmdpc::current_target();
  for (const Target cap : {Target::avx512, Target::avx2}) {
    if (cap > best) continue;
    rows.push_back({"whole exchange, both held to " + std::string(name(cap)),
                    &Implementation::run_exchange, 4, cap});
  }
  add_column<qcmdpc::BikeL1>(rows);
  add_column<qcmdpc::BikeL3>(rows);
  add_column<qcmdpc::BikeL5>(rows);

  std::println("{}; target {}; {}; liboqs {}", bench::get_processor_name(), name(best),
               bench::build_description, OQS_version());
  std::println("Times faster than liboqs (microseconds in qcmdpc, and in liboqs)\n");
  std::println("| | Level 1 | Level 3 | Level 5 |\n|---|---|---|---|");
  for (const Row& row : rows) std::println("| {} |{}", row.title, row.cells);
}
