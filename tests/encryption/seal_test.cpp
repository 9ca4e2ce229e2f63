#include "qcmdpc/encryption/seal.hpp"

#include "hybrid/bytes.hpp"
#include "qcmdpc/encryption/stored_key.hpp"
#include "qcmdpc/hybrid/composite.hpp"
#include "qcmdpc/hybrid/x25519.hpp"

using namespace qcmdpc;
using namespace testing;

// The format uses a KEM only through the `Kem` concept, so two KEMs that compile quickly are
// enough. The tests of the program cover the others.

namespace sealing {  // Avoids name clashes in the unity build.

using K = X25519;
using OtherKem = Composite<X25519, X25519>;

constexpr std::size_t chunk_size = 262144, sealed_chunk_size = chunk_size + 16;
constexpr std::size_t header_size = 14 + (1 + 9 + 4 + 32 + 48) + 32;

struct Fixture {
  SeededRng rng;
  K::KeySeed seed = draw<K::KeySeed>(rng);
  K::KeyPair keys = K::generate_from_seed(seed);
  Recipient recipient = Recipient::of<K>(keys.public_key);
  Identity identity = Identity::of<K>(keys.secret_key);

  ByteVector seal_message(const ByteVector& message) {
    return seal<K>(keys.public_key, message, {}, rng);
  }
  [[nodiscard]] ByteVector open_message(const ByteVector& bytes) const {
    return open<K>(keys.secret_key, bytes);
  }
};

Sink make_sink(ByteVector& bytes) {
  return [&bytes](ByteView part) { bytes.insert(bytes.end(), part.begin(), part.end()); };
}

/// Writes `bytes` in pieces of up to `max_piece_size`, some of them empty.
void write_in_pieces(auto& stream, ByteView bytes, std::size_t max_piece_size) {
  for (SeededRng rng; !bytes.empty();) {
    const std::size_t size = std::min(bytes.size(), rng.next_below(max_piece_size + 1));
    stream.write(bytes.first(size));
    bytes = bytes.subspan(size);
  }
  stream.finish();
}

std::string to_pem_string(const StoredKey& key) { return std::string(text_of(key.to_pem())); }

std::string replace_all(std::string text, const std::string& from, const std::string& to) {
  REQUIRE_THAT(text, contains_substring(from));
  for (std::size_t index = 0; (index = text.find(from, index)) != std::string::npos;
       index += to.size()) {
    text.replace(index, from.size(), to);
  }
  return text;
}

TEST_CASE_METHOD(Fixture, "a sealed message opens, at every length near a boundary", "[hybrid]") {
  for (const std::size_t size :
       std::initializer_list<std::size_t>{0, 1, 15, 16, 63, 64, 65, chunk_size - 17, chunk_size - 1,
                                          chunk_size, chunk_size + 1, 2 * chunk_size}) {
    const ByteVector message = rng.next_bytes(size);
    const ByteVector bytes = seal_message(message);
    CHECK(bytes.size() == header_size + size + 16 * (size / chunk_size + 1));
    CHECK((open_message(bytes) == message));
  }
  CHECK(seal_message({1}) != seal_message({1}));
}

TEST_CASE_METHOD(Fixture, "the bytes of format version 1 are frozen", "[hybrid]") {
  const ByteVector message = rng.next_bytes(2 * chunk_size + 5);
  CHECK(compute_sha256_hex(to_hex(seal<K>(keys.public_key, message, text_to_bytes("data"), rng))) ==
        "255f2369b191a0a3764f0f05901f7dcbbff26b334c511bba3e3ef007dba717da");
}

TEST_CASE_METHOD(Fixture, "the output does not depend on the sizes of the writes", "[hybrid]") {
  for (const auto& [size, max_piece_size] :
       {std::pair{300U, 2U}, {600000U, 5000U}, {600000U, 400000U}}) {
    const ByteVector message = rng.next_bytes(size);
    ByteVector bytes, decrypted;
    SeededRng one_shot_rng(size), stream_rng(size);
    Sealer sealer(recipient, make_sink(bytes), text_to_bytes("data"), stream_rng);
    write_in_pieces(sealer, message, max_piece_size);
    CHECK((bytes == seal<K>(keys.public_key, message, text_to_bytes("data"), one_shot_rng)));
    Opener opener(identity, make_sink(decrypted), text_to_bytes("data"));
    write_in_pieces(opener, bytes, max_piece_size);
    CHECK((decrypted == message));
    CHECK_THROWS_WITH(sealer.write(message), contains_substring("has ended"));
    CHECK_THROWS_WITH(sealer.finish(), contains_substring("has ended"));
    CHECK_THROWS_WITH(opener.write(bytes), contains_substring("has ended"));
  }
}

TEST_CASE_METHOD(Fixture, "a message with a flipped bit, truncated or extended is rejected",
                 "[hybrid]") {
  const ByteVector bytes = seal_message(rng.next_bytes(70));
  for (std::size_t i = 0; i < bytes.size(); ++i) {
    CHECK_THROWS_AS(open_message(flip_bits(bytes, i, 0x01)), Error);
    CHECK_THROWS_AS(open_message(flip_bits(bytes, i, 0x80)), Error);
    CHECK_THROWS_WITH(open_message(copy_range(bytes, 0, i)),
                      contains_substring(i == 0 ? "empty" : "truncated"));
  }
  CHECK_THROWS_WITH(open_message(bytes + ByteVector(1)), contains_substring("extended"));
  CHECK_THROWS_WITH(open_message(flip_bits(bytes, 7, 3)),
                    contains_substring("format version 2, expected 1"));
  CHECK_THROWS_WITH(open_message(text_to_bytes("plain text, as it happens")),
                    contains_substring("does not start with the magic"));
}

TEST_CASE_METHOD(Fixture, "an Opener outputs only the chunks before the first corrupted one",
                 "[hybrid]") {
  const ByteVector message = rng.next_bytes(2 * chunk_size + 9);
  const ByteVector bytes = seal_message(message);
  const ByteVector header = copy_range(bytes, 0, header_size);
  const ByteVector a = copy_range(bytes, header_size, sealed_chunk_size);
  const ByteVector b = copy_range(bytes, header_size + sealed_chunk_size, sealed_chunk_size);
  const ByteVector c = copy_range(bytes, header_size + 2 * sealed_chunk_size, 25);
  const ByteVector foreign_chunk =
      copy_range(seal_message(message), header_size + sealed_chunk_size, sealed_chunk_size);
  for (const auto& [body, valid_chunk_count] :
       std::vector<std::pair<ByteVector, std::size_t>>{{b + a + c, 0},
                                                       {a + a + b + c, 1},
                                                       {a + c, 1},
                                                       {a + b, 2},
                                                       {c, 0},
                                                       {a + b + c + c, 2},
                                                       {a + b + c + b, 2},
                                                       {a + foreign_chunk + c, 1}}) {
    ByteVector decrypted;
    Opener opener(identity, make_sink(decrypted));
    CHECK_THROWS_WITH(write_in_pieces(opener, header + body, chunk_size),
                      contains_substring("chunk " + std::to_string(valid_chunk_count)));
    CHECK((decrypted == copy_range(message, 0, valid_chunk_count * chunk_size)));
    CHECK_THROWS_WITH(opener.write(b), contains_substring("failed"));
    CHECK_THROWS_WITH(opener.finish(), contains_substring("failed"));
  }
}

TEST_CASE_METHOD(Fixture, "a Sealer rejects further calls after its sink throws", "[hybrid]") {
  int call_count = 0;
  Sealer sealer(recipient, [&](ByteView /*part*/) {
    if (++call_count == 2) throw std::runtime_error("disk full");
  });
  CHECK_THROWS_WITH(sealer.write(ByteVector(chunk_size)), "disk full");
  CHECK_THROWS_WITH(sealer.finish(), contains_substring("failed"));
}

TEST_CASE_METHOD(Fixture, "a message opens only with its associated data", "[hybrid]") {
  const ByteVector bytes =
      seal<K>(keys.public_key, text_to_bytes("message"), text_to_bytes("data"));
  CHECK(open<K>(keys.secret_key, bytes, text_to_bytes("data")) == text_to_bytes("message"));
  for (const char* wrong_data : {"", "dat", "date", "data "}) {
    CHECK_THROWS_WITH(open<K>(keys.secret_key, bytes, text_to_bytes(wrong_data)),
                      contains_substring("associated data"));
  }
}

TEST_CASE_METHOD(Fixture, "each recipient's key opens a message, and no other key does",
                 "[hybrid]") {
  const auto second = OtherKem::generate(rng);
  const auto third = K::generate(rng);
  const auto non_recipient = K::generate(rng);
  const std::vector recipients{Recipient::of<K>(third.public_key),
                               Recipient::of<OtherKem>(second.public_key), recipient};
  const ByteVector bytes = seal(recipients, text_to_bytes("to all"));
  CHECK(open_message(bytes) == text_to_bytes("to all"));
  CHECK(open<OtherKem>(second.secret_key, bytes) == text_to_bytes("to all"));
  CHECK(open<K>(third.secret_key, bytes) == text_to_bytes("to all"));
  CHECK(open(std::vector{Identity::of<K>(non_recipient.secret_key), identity}, bytes) ==
        text_to_bytes("to all"));
  CHECK_THROWS_WITH(open<K>(non_recipient.secret_key, bytes),
                    contains_substring("for another key"));
  CHECK_THROWS_WITH(
      open<OtherKem>(second.secret_key, seal_message({})),
      contains_substring("it is for X25519 v1, but the key is X25519 v1 + X25519 v1"));
  // The stanzas of the others are authenticated too.
  CHECK_THROWS_WITH(open_message(flip_bits(bytes, 40)), contains_substring("header is corrupted"));
}

TEST_CASE_METHOD(Fixture, "a header that exceeds a limit is rejected from its first bytes",
                 "[hybrid]") {
  CHECK(open_message(seal(std::vector(256, recipient), text_to_bytes("full"))) ==
        text_to_bytes("full"));
  CHECK_THROWS_WITH(seal(std::vector(257, recipient), {}), contains_substring("257 recipients"));
  CHECK_THROWS_WITH(seal({}, {}), contains_substring("0 recipients"));
  const auto write_header_prefix = [&](const ByteVector& fields) {
    Opener(identity, [](ByteView /*part*/) {}).write(text_to_bytes("qcmdpc") + fields);
  };
  CHECK_NOTHROW(write_header_prefix({0, 1, 1, 0, 0, 0x40, 0, 0}));
  CHECK_THROWS_WITH(write_header_prefix({0, 1, 1, 1, 0, 0x40, 0, 0}),
                    contains_substring("257 recipients"));
  CHECK_THROWS_WITH(write_header_prefix({0, 1, 1, 0, 0, 0x40, 0, 1}),
                    contains_substring("the limit is 4194304"));
}

TEST_CASE_METHOD(
    Fixture, "a stored key loads despite changes of line endings, whitespace, case and comments",
    "[hybrid][keys]") {
  const std::string valid_pem = to_pem_string(StoredKey::of<K>(seed));
  for (const std::string& variant :
       {valid_pem, replace_all(valid_pem, "\n", "\r\n"), replace_all(valid_pem, "\n", "\r"),
        "\xEF\xBB\xBF" + valid_pem, replace_all(valid_pem, "\n", " \n\n\t"),
        "My key: keep it\n" + valid_pem + "Bye", valid_pem.substr(0, valid_pem.size() - 1),
        replace_all(valid_pem, "Scheme: X25519 v1", "scheme:x25519 V1"),
        replace_all(valid_pem, "Version", "Comment: mine\nVersion")}) {
    CHECK(StoredKey::from_pem(variant).key_pair<K>().public_key == keys.public_key);
  }
  const std::string public_pem = to_pem_string(StoredKey::of<K>(keys.public_key));
  const auto both = StoredKey::all_from_pem(valid_pem + "\xEF\xBB\xBF" + public_pem);
  REQUIRE(both.size() == 2);
  CHECK(both[1].public_key<K>() == keys.public_key);
  CHECK_THROWS_WITH(StoredKey::from_pem(valid_pem + public_pem), contains_substring("2 keys"));
}

TEST_CASE_METHOD(Fixture, "the error for a malformed key names the cause", "[hybrid][keys]") {
  const std::string valid_pem = to_pem_string(StoredKey::of<K>(seed));
  const std::string base64_prefix = valid_pem.substr(valid_pem.find("\n\n") + 2, 8);
  std::string utf16 = "\xFF\xFE";
  for (const char c : valid_pem) utf16 += {c, '\0'};
  for (const auto& [variant, cause] : std::vector<std::pair<std::string, std::string>>{
           {"", "empty"},
           {"ssh-ed25519 AAAA", "no line -----BEGIN"},
           {utf16, "UTF-16"},
           {to_pem_string(StoredKey::of<K>(keys.public_key)),
            "a public key, but a private key is needed"},
           {to_pem_string(StoredKey::of<OtherKem>(OtherKem::KeySeed())),
            "X25519 v1 + X25519 v1, expected"},
           {replace_all(valid_pem, "Version: 1", "Version: 2"), "format version 2, expected 1"},
           {replace_all(valid_pem, "Version: 1\n", ""), "no Version line"},
           {replace_all(valid_pem, "X25519", "\x1B[2J"), "no Scheme line"},
           {replace_all(valid_pem, " v1", " v2"), "revision or kind than X25519 v2"},
           {replace_all(valid_pem, "PRIVATE", "PUBLIC"), "labels were changed"},
           {replace_all(valid_pem, base64_prefix, "AAAAAAAA"), "checksum"},
           {replace_all(valid_pem, base64_prefix, "????????"), "base64"},
           {replace_all(valid_pem, "END QCMDPC PRIVATE", "END QCMDPC PUBLIC"), "line 6: expected"},
           {valid_pem.substr(0, valid_pem.find("-----END")), "truncated"},
           {valid_pem + valid_pem.substr(1), "BEGIN line is missing"}}) {
    CHECK_THROWS_WITH(StoredKey::from_pem(variant).key_pair<K>(), contains_substring(cause));
  }
  CHECK_THROWS_WITH(StoredKey::from_pem(valid_pem).public_key<K>(),
                    contains_substring("a private key, but"));
}

TEST_CASE_METHOD(Fixture, "an error does not quote a private key that lost line breaks",
                 "[hybrid][keys]") {
  const std::string valid_pem = to_pem_string(StoredKey::of<K>(seed));
  const std::string base64_prefix = valid_pem.substr(valid_pem.find("\n\n") + 2, 8);
  for (unsigned lost_newline_mask = 1; lost_newline_mask < 64; ++lost_newline_mask) {
    std::string variant = valid_pem;
    unsigned bits = lost_newline_mask;
    for (char& c : variant) {
      if (c == '\n' && std::exchange(bits, bits / 2) % 2 != 0) c = ' ';
    }
    try {
      const StoredKey key = StoredKey::from_pem(variant);  // CHECK would catch the exception.
      CHECK(key.key_pair<K>().public_key == keys.public_key);
    } catch (const Error& error) {
      CHECK_THAT(error.what(), !contains_substring(base64_prefix));
    }
  }
  CHECK_THROWS_WITH(StoredKey::from_pem(replace_all(valid_pem, "1\nScheme", "1 Scheme")),
                    contains_substring("were its line breaks lost?"));
}

TEST_CASE_METHOD(Fixture, "a moved-from StoredKey keeps its contents", "[hybrid][keys]") {
  StoredKey key = StoredKey::of<K>(seed);
  // NOLINTBEGIN(bugprone-use-after-move, performance-move-const-arg)
  const StoredKey moved = std::move(key);
  CHECK(to_pem_string(key) == to_pem_string(moved));
  // NOLINTEND(bugprone-use-after-move, performance-move-const-arg)
}

}  // namespace sealing
