// Answers one request on each line, in hexadecimal, for tools/schemes/HqcExchange.java:
//   LEVEL generate         ->  PUBLIC_KEY SECRET_KEY
//   LEVEL encapsulate PK   ->  CIPHERTEXT SECRET
//   LEVEL decapsulate SK CIPHERTEXT  ->  SECRET

#include <botan/hex.h>

#include <iostream>
#include <string>

#include "qcmdpc/kem/hqc.hpp"

namespace {

template <class T>
T read_hex() {
  std::string hex;
  std::cin >> hex;
  return T::from_bytes(Botan::hex_decode(hex));
}

void write_hex(const auto&... values) {
  const auto encode_hex = [](qcmdpc::ByteView bytes) {
    return Botan::hex_encode(bytes.data(), bytes.size());
  };
  ((std::cout << encode_hex(values.to_bytes()) << ' '), ...) << '\n' << std::flush;
}

template <class Kem>
void handle_request(const std::string& request) {
  if (request == "generate") {
    const auto [public_key, secret_key] = Kem::generate();
    write_hex(public_key, secret_key);
  } else if (request == "encapsulate") {
    const auto [ciphertext, secret] = Kem::encapsulate(read_hex<typename Kem::PublicKey>());
    write_hex(ciphertext, secret);
  } else if (request == "decapsulate") {
    const auto key = read_hex<typename Kem::SecretKey>();
    write_hex(Kem::decapsulate(key, read_hex<typename Kem::Ciphertext>()));
  } else {
    throw qcmdpc::Error("unknown request '" + request + "'");
  }
}

}  // namespace

int main() try {
  for (std::string level, request; std::cin >> level >> request;) {
    if (level == "1") {
      handle_request<qcmdpc::Hqc1>(request);
    } else if (level == "3") {
      handle_request<qcmdpc::Hqc3>(request);
    } else if (level == "5") {
      handle_request<qcmdpc::Hqc5>(request);
    } else {
      throw qcmdpc::Error("unknown level '" + level + "'");
    }
  }
} catch (const std::exception& error) {
  std::cerr << "hqc_peer: " << error.what() << '\n';
  return 1;
}
