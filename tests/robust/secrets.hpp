#pragma once

// What the search of memory.cpp looks for: the secrets of an exchange, as 32-bit words.

#include <algorithm>
#include <cstring>
#include <functional>
#include <stdexcept>
#include <unordered_set>

#include "qcmdpc/qcmdpc.hpp"

namespace testing {

using namespace qcmdpc;

inline std::uint32_t load_word(ByteView bytes, std::size_t offset) {
  std::uint32_t word = 0;
  if (offset + 4 <= bytes.size()) std::memcpy(&word, &bytes[offset], 4);
  return word;
}

class SecretSet {
 public:
  /// Adds the word at each offset of `bytes`, in both byte orders: SHA-2 and AES store big-endian
  /// words.
  void add(ByteView bytes) {
    for (std::size_t i = 0; i + 4 <= bytes.size(); ++i) {
      words_.insert({load_word(bytes, i), __builtin_bswap32(load_word(bytes, i))});
    }
  }

  /// Adds a sparse polynomial, as words and as positions. Each position is also added with the
  /// offset `first_position`, as it occurs in an error vector of several blocks.
  template <class P>
  void add(const Poly<P>& poly, std::size_t first_position = 0) {
    add(poly.bytes());
    for (std::uint32_t i = 0; i < P::r; ++i) {
      if ((poly.bytes()[i / 8] >> (i % 8) & 1) != 0) {
        words_.insert({i, static_cast<std::uint32_t>(first_position + i)});
      }
    }
  }

  template <class P, std::size_t Count>
  void add(const std::array<Poly<P>, Count>& blocks) {
    for (std::size_t i = 0; i < Count; ++i) add(blocks[i], i * P::r);
  }

  void remove_public(ByteView bytes) {
    for (std::size_t i = 0; i + 4 <= bytes.size(); ++i) words_.erase(load_word(bytes, i));
    add_public(bytes);
  }

  /// Bytes that depend on secrets and are sent in the clear.
  void add_public(ByteView bytes) { public_bytes_.append(text_of(bytes)); }

  [[nodiscard]] bool is_public(std::unsigned_integral auto word) const {
    const auto chars = std::bit_cast<std::array<char, sizeof(word)>>(word);
    return word != 0 && public_bytes_.find(chars.data(), 0, chars.size()) != std::string::npos;
  }

  /// Zero is treated as a secret, since most words of a sparse polynomial are zero.
  [[nodiscard]] bool contains(std::uint32_t word) const {
    return word == 0 || words_.contains(word);
  }

  /// Returns the SHAKE256 stream that a sampler draws from, and adds it to the secrets.
  template <std::size_t Size>
  Bytes<Size> expand(const auto&... seed) {
    const auto stream = hash<Size>(shake256(Size), seed...);
    add(stream);
    return stream;
  }

 private:
  std::unordered_set<std::uint32_t> words_;
  std::string public_bytes_;
};

/// Throws unless `ciphertext` starts with `poly`. This confirms that the search looks for the error
/// vector that encaps really used.
template <class P>
void check_ciphertext_prefix(const Poly<P>& poly, ByteView ciphertext) {
  if (!std::ranges::equal(poly.bytes(), ciphertext.first(poly.bytes().size()))) {
    throw std::logic_error("the error that was derived is not the one in the ciphertext");
  }
}

/// u = r1 + h r2, and the noise e, of a sender of HQC.
template <class P>
void add_hqc_error(SecretSet& secrets, const auto& key, ByteView seed, ByteView ciphertext) {
  const auto k_and_theta = hash<64>(sha3(512), key.digest(), seed, detail::domain<0>);
  secrets.add(k_and_theta);
  const auto random_bytes =
      secrets.expand<12 * P::wr>(key.make_xof_input(k_and_theta.span().template last<32>()));
  detail::ByteReader fields(random_bytes.span());
  const auto r2_e_r1 = detail::make_array<3>([&](std::size_t /*part*/) {
    return sample_support<P::r, P::wr, DrawOrder::first_first>(fields.template next<4 * P::wr>())
        .template to_poly<P>();
  });
  for (const Poly<P>& part : r2_e_r1) secrets.add(part);
  check_ciphertext_prefix(r2_e_r1[2] + key.h() * r2_e_r1[0], ciphertext);
}

template <class P>
void add_ouroboros_error(SecretSet& secrets, const auto& key, ByteView seed, ByteView ciphertext) {
  const auto stream = secrets.expand<4 * (P::t + P::we / 2)>(seed);
  detail::ByteReader fields(stream.span());
  const auto r2 = sample_sparse<P, P::t / 2>(fields.template next<2 * P::t>()).to_dense();
  const auto r1 = sample_sparse<P, P::t / 2>(fields.template next<2 * P::t>()).to_dense();
  const auto epsilon =
      sample_sparse<P, P::we / 2>(fields.template next<4 * (P::we / 2)>()).to_dense();
  for (const Poly<P>* part : {&r2, &r1, &epsilon}) secrets.add(*part);
  check_ciphertext_prefix(r1 + key.h() * r2, ciphertext);
}

template <class P>
void add_cake_error(SecretSet& secrets, const auto& key, ByteView seed, ByteView ciphertext) {
  const auto error = sample_error<P>(secrets.expand<4 * P::t>(seed, detail::domain<0>));
  const auto m = secrets.expand<Poly<P>::byte_size>(seed, detail::domain<1>);
  secrets.add(error);
  check_ciphertext_prefix(error[0] + Poly<P>::from_bytes_truncated(m) * key.generator()[0],
                          ciphertext);
}

/// BIKE, QcBits and LEDAcrypt.
template <class P>
void add_niederreiter_error(SecretSet& secrets, const auto& key, ByteView seed,
                            ByteView ciphertext) {
  const auto error = sample_error<P>(secrets.expand<4 * P::t>(seed, key.binding()));
  secrets.add(error);
  check_ciphertext_prefix(key.encrypt(error), ciphertext);
}

/// The seeds, the secret key in each of its forms, the error and the shared secret.
template <Kem K>
void add_exchange(SecretSet& secrets, ByteView key_seed, ByteView seed) {
  const auto [public_key, key] = K::generate_from_seed(K::KeySeed::from_bytes(key_seed));
  const auto encapsulation =
      K::encapsulate_from_seed(public_key, K::EncapsulationSeed::from_bytes(seed));
  const ByteView ciphertext = encapsulation.ciphertext.span();
  secrets.add(key_seed);
  secrets.add(seed);
  secrets.add(key.to_bytes());
  secrets.add(encapsulation.secret.span());

  if constexpr (requires { typename K::Second; }) {
    using A = typename K::First;
    add_exchange<A>(secrets, key_seed.first(A::KeySeed::size),
                    seed.first(A::EncapsulationSeed::size));
    add_exchange<typename K::Second>(secrets, key_seed.subspan(A::KeySeed::size),
                                     seed.subspan(A::EncapsulationSeed::size));
  } else if constexpr (requires { key.y(); }) {
    using P = typename K::Params;
    Poly<P> one;
    one.words()[0] = 1;
    secrets.add(key.y() * one);
    secrets.add(key.y() * public_key.h() + public_key.s());  // x
    secrets.add(key.sigma());
    add_hqc_error<P>(secrets, public_key, seed, ciphertext);
  } else if constexpr (requires { key.blocks(); }) {
    using P = typename K::Params;
    for (const auto& block : key.blocks()) secrets.add(block.to_dense());
    secrets.add(key.sigma());
    if constexpr (requires { public_key.generator(); }) {
      add_cake_error<P>(secrets, public_key, seed, ciphertext);
    } else if constexpr (requires { public_key.s(); }) {
      add_ouroboros_error<P>(secrets, public_key, seed, ciphertext);
    } else {
      add_niederreiter_error<P>(secrets, public_key, seed, ciphertext);
    }
  }
  secrets.remove_public(public_key.to_bytes());
  secrets.add_public(ciphertext);
}

}  // namespace testing
