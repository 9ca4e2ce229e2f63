// AES-CTR-PRF and ParallelizedHash. The values are those of Drucker and Gueron (2017), Appendices B
// and C, first byte first.

#include "qcmdpc/symmetric/aes_ctr_prf.hpp"
#include "qcmdpc/symmetric/parallelized_hash.hpp"
#include "support/testing.hpp"

using namespace qcmdpc;
using namespace testing;

namespace {

/// Alg. 5, with the longest slices that are 111 bytes more than whole blocks.
ByteVector compute_reference_hash(ByteView message, std::size_t slices) {
  std::size_t slice_size = 0;
  for (std::size_t size = 111; size * slices <= message.size(); size += 128) slice_size = size;
  ByteVector slice_digests;
  for (std::size_t s = 0; s < slices; ++s) {
    slice_digests =
        slice_digests + hash_with_botan("SHA-384", message.subspan(s * slice_size, slice_size));
  }
  return hash_with_botan("SHA-384",
                         slice_digests + to_vector(message.subspan(slices * slice_size)));
}

}  // namespace

TEST_CASE("AES-CTR-PRF gives the published blocks", "[symmetric]") {
  AesCtrPrf prf(ByteVector(32));
  CHECK(to_vector(prf.next<48>()) == from_hex("dc95c078a2408989ad48a21492842087"
                                              "5275f3d86b4fb8684593133ebfa53cd3"
                                              "779b38d15bffb63d8d609d551a5cc98e"));
}

TEST_CASE("AES-CTR-PRF is one stream however it is read", "[symmetric]") {
  SeededRng rng;
  const ByteVector seed = rng.next_bytes(32);
  ByteVector expected(16 * 300);
  for (std::size_t i = 0; i < 300; ++i) {
    expected[16 * i] = static_cast<std::uint8_t>(i);
    expected[16 * i + 1] = static_cast<std::uint8_t>(i / 256);
  }
  const auto aes = Botan::BlockCipher::create_or_throw("AES-256");
  aes->set_key(seed.data(), seed.size());
  aes->encrypt(expected);

  AesCtrPrf prf(seed);
  ByteVector stream(expected.size());
  for (std::span<std::uint8_t> rest = stream; !rest.empty();) {
    const std::size_t size = std::min(rest.size(), rng.next_below(50));
    prf.fill(rest.first(size));
    rest = rest.subspan(size);
  }
  CHECK(stream == expected);
}

TEST_CASE("AES-CTR-PRF rejects a seed of the wrong length, and reads beyond its limit",
          "[symmetric]") {
  CHECK_THROWS_WITH(AesCtrPrf(ByteVector(16)), "AES-CTR-PRF seed: 16 bytes, expected 32");
  AesCtrPrf prf(ByteVector(32), 2);
  CHECK(prf.next<17>()[16] == 0x52);
  CHECK_THROWS_WITH(prf.next<16>(), "AES-CTR-PRF seed: exhausted: 16 bytes requested, 15 remain");
  CHECK(prf.next<15>()[14] == 0xd3);
  CHECK_THROWS_AS(prf.next<1>(), Error);
}

TEST_CASE("a moved-from AES-CTR-PRF throws", "[symmetric]") {
  AesCtrPrf prf(Bytes<32>{});
  const AesCtrPrf moved = std::move(prf);
  // NOLINTNEXTLINE(bugprone-use-after-move)
  CHECK_THROWS_WITH(prf.next<4>(), contains_substring("moved from"));
}

TEST_CASE("ParallelizedHash gives the published digests", "[symmetric]") {
  ByteVector message(2000);
  for (std::size_t j = 0; j < message.size(); ++j) message[j] = static_cast<std::uint8_t>(j % 255);
  const ByteVector slices = from_hex(
      "2556cf077a788c49bb6d600f4a3cee635c4443832d169f76"
      "1537afee2980742b9f34afbc87f598dd0aedc4a826ed6a73"
      "a955c054148af727b2224dd89034fd3e3dd3482da78b2929"
      "6cee37ab128f27b2ced1337194a78c42f44bb6d79f954fa2"
      "955fbdd16bbcd9a5bcdfaff983a83737445d4bb8b259483c"
      "57737c8d7222d2618f64d11d5e555e8e786900fd051f6f9c"
      "40a209d7913dfd2915568860a4cfec6976e5933ea72cfffa"
      "86bdd5e289c83d49d337664239fa969bdb491d04fde8a36e"
      "f6001e02cc0c98d0f2c5d55850379cad7845b6964b904b84"
      "50c1afc6195951844bfadc69b5d43c82f6f04503af35234e"
      "288b1f201c023f227514e59f025bbb939cc0b0940623a87c"
      "56f32efd472ea32be131dff24e7c209921c19cbea036870a"
      "a1b532b8a8766e03d97163ccd014920101d3ccceaa998d95"
      "d6ea573e262926907a7501c504f7d2e6d8878c6927522f19"
      "88149aa2a5184b76635bad3e3f5382ef1436728fa48c746a"
      "db03de39fca93010a988970649b0e3c684f7a6f0ed13d009");
  const ByteVector digest = from_hex(
      "cbcb51e635e512f53508895d9c1dfaa65c30168688da8716"
      "6a48090023d3b5ebbd3e6a4620751d558e5b80c4988e9d44");
  on_each_target([&] {
    Bytes<8 * 48> digests;
    Buffer<simd::Word, simd::sha384_scratch_words> scratch;
    simd::hash_sha384_slices(ByteView(message).first(8 * 239), digests.span(), scratch.span());
    CHECK(to_vector(digests) == slices);
    CHECK(to_vector(parallelized_hash(message)) == digest);
  });
}

TEST_CASE("ParallelizedHash agrees with Botan's SHA-384 at every kind of length", "[symmetric]") {
  const ByteVector bytes = SeededRng().next_bytes(9000);
  on_each_target([&] {
    CHECK(to_vector(parallelized_hash({})) == compute_reference_hash({}, 8));
    for (const unsigned size : {1U, 8U, 887U, 888U, 889U, 1911U, 1912U, 2936U, 4093U, 8192U}) {
      const ByteVector message = to_vector(ByteView(bytes).first(size));
      INFO(size << " bytes");
      CHECK(to_vector(parallelized_hash(message)) == compute_reference_hash(message, 8));
      CHECK(to_vector(parallelized_hash<16>(message)) == compute_reference_hash(message, 16));
    }
  });
}
