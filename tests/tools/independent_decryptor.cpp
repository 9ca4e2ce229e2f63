// A decryptor written from docs/formats.md alone, on liboqs and OpenSSL.
// Usage: independent_decryptor KEY FILE (the plaintext goes to standard output)
#include <openssl/evp.h>
#include <openssl/hmac.h>
#include <oqs/oqs.h>

#include <algorithm>
#include <cctype>
#include <cstdlib>
#include <fstream>
#include <iostream>
#include <iterator>
#include <memory>
#include <string>
#include <string_view>

namespace {

using Bytes = std::string;
template <class T>
using Owned = std::unique_ptr<T, void (*)(T*)>;

void require(bool ok, const char* problem = "a library call failed") {
  if (ok) return;
  std::cerr << "independent_decryptor: " << problem << '\n';
  std::exit(1);
}

uint8_t* get_mutable_data(Bytes& b) { return reinterpret_cast<uint8_t*>(b.data()); }
const uint8_t* get_data(const Bytes& b) { return reinterpret_cast<const uint8_t*>(b.data()); }
int get_int_size(const Bytes& b) { return static_cast<int>(b.size()); }

// Removes bytes from the front of `rest`.
Bytes read_bytes(std::string_view& rest, size_t count) {
  require(count <= rest.size(), "the input is truncated");
  Bytes front(rest.substr(0, count));
  rest.remove_prefix(count);
  return front;
}

size_t read_integer(std::string_view& rest, size_t count) {
  size_t value = 0;
  for (const char byte : read_bytes(rest, count)) value = value << 8 | static_cast<uint8_t>(byte);
  return value;
}

Bytes compute_digest(const EVP_MD* hash, const Bytes& data) {
  Bytes result(32, 0);
  require(EVP_Digest(get_data(data), data.size(), get_mutable_data(result), nullptr, hash,
                     nullptr) == 1);
  return result;
}

Bytes compute_hmac(const Bytes& key, const Bytes& data) {
  Bytes mac(64, 0);
  require(HMAC(EVP_sha512(), get_data(key), get_int_size(key), get_data(data), data.size(),
               get_mutable_data(mac), nullptr) != nullptr);
  return mac;
}

// Empty if the result is all zeros, which OpenSSL reports as an error.
Bytes x25519(const Bytes& k, const Bytes& u) {
  const Owned<EVP_PKEY> private_key(
      EVP_PKEY_new_raw_private_key(EVP_PKEY_X25519, nullptr, get_data(k), 32), EVP_PKEY_free);
  const Owned<EVP_PKEY> peer_key(
      EVP_PKEY_new_raw_public_key(EVP_PKEY_X25519, nullptr, get_data(u), 32), EVP_PKEY_free);
  const Owned<EVP_PKEY_CTX> ctx(EVP_PKEY_CTX_new(private_key.get(), nullptr), EVP_PKEY_CTX_free);
  require(EVP_PKEY_derive_init(ctx.get()) == 1 &&
          EVP_PKEY_derive_set_peer(ctx.get(), peer_key.get()) == 1);
  Bytes z(32, 0);
  size_t size = z.size();
  return EVP_PKEY_derive(ctx.get(), get_mutable_data(z), &size) == 1 ? z : Bytes();
}

struct Key {
  std::string scheme;
  Bytes seed;
  bool composite;
};

Key read_key(const char* path) {
  std::ifstream file(path);
  std::string line, scheme, base64;
  const auto read_line = [&] { return std::getline(file, line).good(); };
  require(read_line() && line == "-----BEGIN QCMDPC PRIVATE KEY-----" && read_line() &&
              line == "Version: 1" && read_line() && line.starts_with("Scheme: "),
          "cannot read a private key of version 1");
  scheme = line.substr(8);
  while (read_line() && line != "-----END QCMDPC PRIVATE KEY-----") base64 += line;
  const std::string bike = scheme.substr(0, 12);
  const bool composite = scheme == bike + " + X25519 v1";
  require((bike == "BIKE-L1 v5.1" || bike == "BIKE-L3 v5.1" || bike == "BIKE-L5 v5.1") &&
              (composite || scheme == bike),
          "unsupported scheme");

  const size_t size = composite ? 96 : 64;
  Bytes body((size + 8 + 2) / 3 * 3, 0);
  require(base64.size() == body.size() / 3 * 4 &&
              EVP_DecodeBlock(get_mutable_data(body), get_data(base64), get_int_size(base64)) ==
                  get_int_size(body),
          "bad base64 in the key");
  const Bytes seed = body.substr(0, size);
  std::string labels = "PRIVATE " + scheme;
  for (char& c : labels) c = static_cast<char>(std::toupper(c));
  require(body.substr(size, 8) ==
              compute_digest(EVP_sha256(), "qcmdpc 1 checksum" + seed).substr(0, 4) +
                  compute_digest(EVP_sha256(), labels).substr(0, 4),
          "wrong checksum in the key");
  return {scheme, seed, composite};
}

Bytes decapsulate(const Key& key, std::string_view ciphertext) {
  static std::string_view randomness;
  randomness = std::string_view(key.seed).substr(0, 64);
  OQS_randombytes_custom_algorithm([](uint8_t* output, size_t count) {
    std::ranges::copy(read_bytes(randomness, count), output);
  });
  const Owned<OQS_KEM> kem(OQS_KEM_new(key.scheme.substr(0, 7).c_str()), OQS_KEM_free);
  require(kem != nullptr);
  require(ciphertext.size() == kem->length_ciphertext + (key.composite ? 32 : 0),
          "wrong ciphertext length");
  const Bytes c_a = read_bytes(ciphertext, kem->length_ciphertext);
  Bytes p_a(kem->length_public_key, 0), secret_key(kem->length_secret_key, 0), s_a(32, 0);
  require(OQS_KEM_keypair(kem.get(), get_mutable_data(p_a), get_mutable_data(secret_key)) ==
              OQS_SUCCESS &&
          OQS_KEM_decaps(kem.get(), get_mutable_data(s_a), get_data(c_a), get_data(secret_key)) ==
              OQS_SUCCESS);
  if (!key.composite) return s_a;

  const Bytes k = key.seed.substr(64), c_b = read_bytes(ciphertext, 32);
  const Bytes p_b = x25519(k, '\x09' + Bytes(31, 0)), z = x25519(k, c_b);
  const Bytes s_b =
      compute_digest(EVP_sha3_256(), "X25519 v1" + (z.empty() ? '\0' + k : '\1' + z) + c_b + p_b);
  const Bytes binding =
      compute_digest(EVP_sha3_256(), "qcmdpc composite 1 keys" + key.scheme + '\0' + p_a + p_b);
  return compute_digest(EVP_sha3_256(),
                        "qcmdpc composite 1 secret" + binding + s_a + s_b + c_a + c_b);
}

// Removes the header from `rest`, and returns the payload key.
Bytes open_header(const Key& key, std::string_view& rest) {
  const std::string_view file = rest;
  require(read_bytes(rest, 6) == "qcmdpc" && read_integer(rest, 2) == 1, "not a file of version 1");
  const size_t recipients = read_integer(rest, 2), size = read_integer(rest, 4);
  require(recipients >= 1 && recipients <= 256 && size <= 4 << 20, "the header exceeds a limit");
  Bytes file_key;
  for (size_t i = 0; i < recipients; ++i) {
    const Bytes name = read_bytes(rest, read_integer(rest, 1));
    const Bytes ciphertext = read_bytes(rest, read_integer(rest, 4));
    const Bytes wrapped = read_bytes(rest, 32), check = read_bytes(rest, 16);
    if (name != key.scheme || !file_key.empty()) continue;
    const Bytes w = compute_hmac(decapsulate(key, ciphertext), "qcmdpc 1 wrap");
    if (w.substr(32, 16) != check) continue;
    for (size_t j = 0; j < 32; ++j) file_key += static_cast<char>(w[j] ^ wrapped[j]);
  }
  const Bytes mac = read_bytes(rest, 32);
  require(size == file.size() - rest.size(), "wrong header length");
  require(!file_key.empty(), "the file is not for this key");
  const Bytes k = compute_hmac(file_key, "qcmdpc 1 keys" + Bytes(file.substr(0, size - 32)));
  require(k.substr(0, 32) == mac, "wrong header MAC");
  return k.substr(32);
}

Bytes open_chunk(const Bytes& key, uint32_t index, bool last, std::string_view chunk) {
  require(chunk.size() >= 16, "the input is truncated");
  Bytes plaintext = read_bytes(chunk, chunk.size() - 16), tag = read_bytes(chunk, 16), nonce(7, 0);
  for (const int shift : {24, 16, 8, 0}) nonce += static_cast<char>(index >> shift);
  nonce += last ? '\1' : '\0';
  const Owned<EVP_CIPHER_CTX> ctx(EVP_CIPHER_CTX_new(), EVP_CIPHER_CTX_free);
  int written = 0;
  require(ctx &&
          EVP_DecryptInit(ctx.get(), EVP_aes_256_gcm(), get_data(key), get_data(nonce)) == 1 &&
          EVP_DecryptUpdate(ctx.get(), get_mutable_data(plaintext), &written, get_data(plaintext),
                            get_int_size(plaintext)) == 1 &&
          EVP_CIPHER_CTX_ctrl(ctx.get(), EVP_CTRL_GCM_SET_TAG, 16, get_mutable_data(tag)) == 1);
  require(EVP_DecryptFinal_ex(ctx.get(), get_mutable_data(plaintext) + written, &written) == 1,
          "wrong chunk tag");
  return plaintext;
}

}  // namespace

int main(int argc, char** argv) {
  require(argc == 3, "usage: independent_decryptor KEY FILE");
  OQS_init();
  std::ifstream stream(argv[2], std::ios::binary);
  stream.peek();
  require(!stream.fail(), "cannot read the file");
  const Bytes file(std::istreambuf_iterator<char>(stream), {});
  std::string_view rest = file;
  const Bytes payload_key = open_header(read_key(argv[1]), rest);
  constexpr size_t sealed_chunk_size = 262'160;
  uint32_t index = 0;
  while (rest.size() >= sealed_chunk_size)
    std::cout << open_chunk(payload_key, index++, false, read_bytes(rest, sealed_chunk_size));
  std::cout << open_chunk(payload_key, index, true, rest) << std::flush;
  require(std::cout.good(), "cannot write the plaintext");
}
