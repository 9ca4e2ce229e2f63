#pragma once

#include <botan/block_cipher.h>

#include <algorithm>
#include <array>
#include <cstdint>
#include <random>
#include <span>
#include <string>
#include <vector>

#include "qcmdpc/backend/byte_source_rng.hpp"

namespace testing {

using ByteVector = std::vector<std::uint8_t>;

/// Base class of the test RNGs. A subclass implements only `fill`.
class Generator : public qcmdpc::detail::ByteSourceRng {
 public:
  ByteVector next_bytes(std::size_t size) {
    ByteVector out(size);
    fill(out);
    return out;
  }

  std::string name() const override { return "test"; }
};

/// A fast, deterministic RNG. The multiplication hides the linearity of the Mersenne Twister.
class SeededRng : public Generator {
 public:
  explicit SeededRng(std::uint64_t seed = 1) : engine_(seed) {}

  void fill(std::span<std::uint8_t> out) override {
    for (auto& byte : out) byte = static_cast<std::uint8_t>(next() >> 56);
  }

  std::size_t next_below(std::size_t bound) {
    return static_cast<std::size_t>((next() >> 16) % bound);
  }

 private:
  std::uint64_t next() { return engine_() * 0x9E3779B97F4A7C15; }

  std::mt19937_64 engine_;
};

/// The AES-256 CTR_DRBG, without derivation function, of NIST's known-answer files.
class NistDrbg : public Generator {
 public:
  explicit NistDrbg(const ByteVector& seed) {
    aes_->set_key(std::array<std::uint8_t, 32>{}.data(), 32);
    update(seed);
  }

  void fill(std::span<std::uint8_t> out) override {
    fill_keystream(out);
    update(ByteVector(48));
  }

 private:
  void fill_keystream(std::span<std::uint8_t> out) {
    for (std::size_t i = 0; i < out.size(); i += 16) {
      for (auto digit = counter_.rbegin(); digit != counter_.rend() && ++*digit == 0;) ++digit;
      std::array<std::uint8_t, 16> block{};
      aes_->encrypt(counter_.data(), block.data());
      std::copy_n(block.begin(), std::min<std::size_t>(16, out.size() - i), &out[i]);
    }
  }

  void update(const ByteVector& provided_data) {
    std::array<std::uint8_t, 48> next{};
    fill_keystream(next);
    for (std::size_t i = 0; i < next.size(); ++i) next[i] ^= provided_data[i];
    aes_->set_key(next.data(), 32);
    std::copy_n(&next[32], 16, counter_.begin());
  }

  std::unique_ptr<Botan::BlockCipher> aes_ = Botan::BlockCipher::create_or_throw("AES-256");
  std::array<std::uint8_t, 16> counter_{};
};

}  // namespace testing
