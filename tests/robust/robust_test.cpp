#include <functional>
#include <future>
#include <mutex>
#include <set>

#include "support/subjects.hpp"
#include "support/testing.hpp"

using namespace qcmdpc;
using namespace testing;

namespace {

struct GeneratorFailure {};

/// After `successful_call_count` calls, fills half of the output and throws.
class FailingRng : public SeededRng {
 public:
  explicit FailingRng(int successful_call_count) : calls_until_failure_(successful_call_count) {}

  void fill(std::span<std::uint8_t> out) override {
    const bool fails = calls_until_failure_-- == 0;
    SeededRng::fill(out.first(fails ? out.size() / 2 : out.size()));
    if (fails) throw GeneratorFailure{};
  }

  [[nodiscard]] bool has_failed() const { return calls_until_failure_ < 0; }

 private:
  int calls_until_failure_;
};

/// Fails each call of the generator in turn, until `operation` makes no more.
void fail_each_call(const std::function<void(Rng&)>& operation, int min_call_count) {
  for (int call = 0;; ++call) {
    FailingRng rng(call);
    try {
      operation(rng);
    } catch (const GeneratorFailure&) {
      continue;
    }
    CHECK_FALSE(rng.has_failed());
    CHECK(call >= min_call_count);
    return;
  }
}

/// Parses `value` from each alignment, at the very end of an allocation whose preceding bytes are
/// 0xFF.
template <class T>
void check_offsets(const T& value) {
  const ByteVector bytes = to_vector(value.to_bytes());
  for (std::size_t offset = 0; offset < 64; ++offset) {
    ByteVector buffer(offset + bytes.size(), 0xFF);
    std::copy(bytes.begin(), bytes.end(), &buffer[offset]);
    REQUIRE(to_vector(T::from_bytes(ByteView(buffer).subspan(offset)).to_bytes()) == bytes);
  }
}

}  // namespace

TEMPLATE_LIST_TEST_CASE("an RNG exception at any call propagates, and no result is returned",
                        "[kem][robust]", subjects::AllKems) {
  using K = TestType;
  const auto keys = K::generate();
  const std::vector recipients(3, keys.public_key);
  fail_each_call([](Rng& rng) { std::ignore = K::generate(rng); }, 1);
  fail_each_call([](Rng& rng) { std::ignore = K::generate_batch(3, rng); }, 3);
  fail_each_call([&](Rng& rng) { std::ignore = K::encapsulate(keys.public_key, rng); }, 1);
  fail_each_call([&](Rng& rng) { std::ignore = K::encapsulate_batch(recipients, rng); }, 3);
}

TEMPLATE_LIST_TEST_CASE("encodings need no alignment or padding", "[kem][robust]",
                        subjects::AllKems) {
  SeededRng rng;
  const auto keys = TestType::generate(rng);
  check_offsets(keys.public_key);
  check_offsets(keys.secret_key);
  check_offsets(TestType::encapsulate(keys.public_key, rng).ciphertext);
}

TEMPLATE_LIST_TEST_CASE("threads share keys and the system's generator while the cap changes",
                        "[kem][robust][threads]", subjects::AllKems) {
  using K = TestType;
  // Botan is not instrumented, so ThreadSanitizer cannot see the synchronisation of its first-use
  // initialisation.
  std::ignore = hash_with_botan("SHA-3(256)", ByteVector(1));
  SeededRng first_rng;
  const auto shared = K::generate(first_rng);
  // The threads also race for the first use of a parsed key, which may fill its caches.
  const auto shared_public_key = K::PublicKey::from_bytes(shared.public_key.to_bytes());
  std::mutex mutex;
  std::set<ByteVector> random_secrets;  // From the system's generator, so no two may be equal.
  const auto exchange = [&](Target cap) {
    SeededRng rng(static_cast<std::uint64_t>(cap));  // A small set may fail on fresh randomness.
    bool agreed = true;
    for (int i = 0; i < 3; ++i) {
      cap_target(cap);
      auto thread_keys = K::generate(rng);
      const auto first = K::encapsulate(thread_keys.public_key, rng);
      agreed &= K::decapsulate(std::move(thread_keys.secret_key), first.ciphertext) == first.secret;
      const ByteVector random_secret =
          to_vector(K::encapsulate(shared.public_key).secret.to_bytes());
      const auto second = K::encapsulate(shared_public_key, rng);
      if constexpr (K::reusable_keys) {
        agreed &= K::decapsulate(shared.secret_key, second.ciphertext) == second.secret;
      } else {
        auto parsed = K::SecretKey::from_bytes(shared.secret_key.to_bytes());
        agreed &= K::decapsulate(std::move(parsed), second.ciphertext) == second.secret;
      }
      const std::scoped_lock lock(mutex);
      random_secrets.insert(random_secret);
    }
    return agreed;
  };
  std::vector<std::future<bool>> threads;
  for (const Target cap : {Target::portable, Target::avx2, Target::avx512, Target::avx512_clmul}) {
    threads.push_back(std::async(std::launch::async, exchange, cap));
  }
  for (auto& thread : threads) CHECK(thread.get());
  CHECK(random_secrets.size() == 3 * threads.size());
  uncap_target();
}
