#include "qcmdpc/symmetric/sponges.hpp"

#include "qcmdpc/symmetric/shake_stream.hpp"
#include "support/testing.hpp"

using namespace qcmdpc;
using namespace testing;

TEST_CASE("a request for more than the output size is rejected", "[symmetric]") {
  on_each_target([] {
    CHECK_THROWS_WITH(hash<100>(shake256(32), Bytes<1>()),
                      contains_substring("100 bytes requested"));
  });
}

TEST_CASE("messages of any length, fed in uneven pieces, hash as in Botan", "[symmetric]") {
  const std::vector<std::pair<Fips202, std::string>> functions{{sha3(256), "SHA-3(256)"},
                                                               {sha3(384), "SHA-3(384)"},
                                                               {sha3(512), "SHA-3(512)"},
                                                               {shake256(136), "SHAKE-256(1088)"},
                                                               {shake256(301), "SHAKE-256(2408)"}};
  on_each_target([&] {
    SeededRng rng;
    for (std::size_t first = 0; first < functions.size(); ++first) {
      const auto get_function = [&](std::size_t s) {
        return functions[(first + s / 2) % functions.size()];
      };
      for (std::size_t length = 0; length < 300; length += 5) {
        std::array<ByteVector, 5> messages, digests;
        Inputs<5> heads, tails;
        Outputs<5> early_outputs, late_outputs;
        for (std::size_t s = 0; s < 5; ++s) {
          messages[s] = rng.next_bytes(s == 4 ? 4 * length : length + s);
          const std::size_t split_offset = rng.next_below(messages[s].size() + 1);
          heads[s] = ByteView(messages[s]).first(split_offset);
          tails[s] = ByteView(messages[s]).subspan(split_offset);
          digests[s].resize(get_function(s).first.output_size());
          (s % 2 == 0 ? early_outputs : late_outputs)[s] = digests[s];
        }
        Sponges<5> sponges(
            detail::make_array<5>([&](std::size_t s) { return get_function(s).first; }));
        sponges.run(heads, {});
        sponges.run(tails, early_outputs);
        sponges.run({}, late_outputs);
        for (std::size_t s = 0; s < 5; ++s) {
          REQUIRE(digests[s] == hash_with_botan(get_function(s).second, messages[s]));
        }

        sponges.run(tails, early_outputs);  // A finalised sponge is reset.
        REQUIRE(digests[2] == hash_with_botan(get_function(2).second, tails[2]));
      }
    }
  });
}

TEMPLATE_TEST_CASE("a sponge keeps its state while any subset of the others permutes",
                   "[symmetric]", (std::integral_constant<std::size_t, 4>),
                   (std::integral_constant<std::size_t, 9>)) {
  constexpr std::size_t count = TestType::value;
  on_each_target([] {
    SeededRng rng;
    Sponges<count> sponges(shake256(500));
    std::array<ByteVector, count> messages, pieces, digests;
    for (std::size_t subset = 0; subset < (1U << count); ++subset) {
      Inputs<count> inputs;
      for (std::size_t s = 0; s < count; ++s) {
        pieces[s] = rng.next_bytes((subset >> s & 1) * (136 + rng.next_below(200)));
        messages[s].insert(messages[s].end(), pieces[s].begin(), pieces[s].end());
        inputs[s] = pieces[s];
      }
      sponges.absorb(inputs);
    }
    Outputs<count> outputs;
    for (std::size_t s = 0; s < count; ++s) {
      digests[s].resize(500 - 61 * s);
      outputs[s] = digests[s];
    }
    sponges.finish(outputs);
    for (std::size_t s = 0; s < count; ++s) {
      ByteVector expected = hash_with_botan("SHAKE-256(4000)", messages[s]);
      expected.resize(digests[s].size());
      CHECK(digests[s] == expected);
    }
  });
}

TEST_CASE("a stream continues beyond its window", "[symmetric]") {
  on_each_target([&] {
    SeededRng rng;
    const Bytes<32> seed = detail::draw_bytes<32>(rng);
    const ByteVector expected = hash_with_botan("SHAKE-256(2800)", seed);
    ShakeStream<32, 50> stream(seed);
    ByteVector actual;
    const auto append = [&](std::uint32_t word, int size) {
      for (int i = 0; i < size; ++i) actual.push_back(static_cast<std::uint8_t>(word >> (8 * i)));
      CHECK(std::uint64_t{word} >> (8 * size) == 0);
    };
    while (actual.size() < expected.size()) {
      append(stream.next<3>(), 3);
      append(stream.next<4>(), 4);
    }
    CHECK(actual == expected);
  });
}

TEST_CASE("only the functions of FIPS 202 can be constructed", "[symmetric]") {
  STATIC_REQUIRE_FALSE(std::is_aggregate_v<Fips202>);
  STATIC_REQUIRE_FALSE(std::is_constructible_v<Fips202, bool, std::size_t>);
  for (const std::size_t bits : {0U, 128U, 257U, 800U, 1024U}) {
    CHECK_THROWS_WITH(sha3(bits),
                      contains_substring("bits = " + std::to_string(bits) + ", expected 224"));
  }
  CHECK_THROWS_WITH(shake256(0), contains_substring("output_size = 0"));
  CHECK_THROWS_AS(shake256(Fips202::max_output_size + 1), Error);
  on_each_target([] {
    Bytes<28> digest;
    Sponges<2>(sha3(224)).run({bytes_of("abc")}, {digest.span()});
    CHECK(to_vector(digest) == hash_with_botan("SHA-3(224)", bytes_of("abc")));
  });
}

TEST_CASE("the system's generator fills a request that takes several system calls", "[symmetric]") {
  ByteVector bytes(1000);
  system_rng().randomize(bytes.data(), bytes.size());
  std::set<std::uint64_t> words;
  for (std::size_t i = 0; i < bytes.size(); i += 8) {
    std::uint64_t word = 0;
    std::memcpy(&word, &bytes[i], 8);
    words.insert(word);
  }
  CHECK(words.size() == 125);
  CHECK_FALSE(words.contains(0));
}
