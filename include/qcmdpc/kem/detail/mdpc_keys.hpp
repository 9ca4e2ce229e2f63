#pragma once

// The keys of the QC-MDPC Niederreiter trapdoor. The secret is sparse blocks h_0, h_1, ..., and
// the public key is h_1 / h_0, h_2 / h_0, ...

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <span>
#include <utility>

#include "qcmdpc/core/stack.hpp"
#include "qcmdpc/kem/detail/mdpc_sizes.hpp"
#include "qcmdpc/kem/detail/secret_key_storage.hpp"
#include "qcmdpc/sampling/fixed_weight.hpp"

namespace qcmdpc {
inline namespace QCMDPC_ABI {

namespace detail {

/// A decoding key with a weak-key filter. `acceptable()` is unset if the decoder's bound on the
/// failure rate does not hold for the key.
template <class Key>
concept FilteredKey = requires(const Key key) {
  { key.acceptable() } -> std::same_as<ct::Mask>;
};

/// Reads `N` polynomials. Throws `Error` if the length is wrong or a padding bit is set.
template <RingParameters P, std::size_t N>
[[nodiscard]] std::array<Poly<P>, N> parse_polys(ByteView bytes, ErrorContext context) {
  ByteReader reader(check_length<N * Poly<P>::byte_size>(bytes, context));
  return make_array<N>([&](std::size_t /*block*/) {
    return Poly<P>::from_bytes(reader.template next<Poly<P>::byte_size>(), context);
  });
}

/// The sum of h_i word_i, for the blocks of a decoding key.
template <RingParameters P, std::size_t N>
[[nodiscard]] Poly<P> compute_syndrome(const auto& key, const std::array<Poly<P>, N>& word) {
  Poly<P> sum = key.times(0, word[0]);
  for (std::size_t i = 1; i < N; ++i) sum += key.times(i, word[i]);
  return sum;
}

}  // namespace detail

template <class Traits>
class MdpcPublicKey {
  using P = typename Traits::Params;

 public:
  using Quotients = std::array<Poly<P>, blocks_of<P> - 1>;

  static constexpr std::size_t size = detail::mdpc_sizes<P>.public_key;

  explicit MdpcPublicKey(const Quotients& quotients) : quotients_(quotients) {}

  /// From a decoding key and the inverse of its first block.
  MdpcPublicKey(const auto& key, const Poly<P>& inverse)
      : quotients_(detail::make_array<blocks_of<P> - 1>(
            [&](std::size_t block) { return key.times(block + 1, inverse); })) {
    for (Poly<P>& quotient : quotients_) ct::declassify(quotient.words());  // The public key.
  }

  /// Throws `Error` if the length is wrong or a padding bit is set.
  [[nodiscard]] static MdpcPublicKey from_bytes(ByteView bytes, detail::ErrorContext context = {
                                                                    Traits::label, "public key"}) {
    return MdpcPublicKey(bytes, context);
  }

  [[nodiscard]] Bytes<size> to_bytes() const { return qcmdpc::to_bytes(quotients_); }

  [[nodiscard]] const Quotients& quotients() const { return quotients_; }

  /// The leading bytes of the encoding, which some schemes hash with each message.
  [[nodiscard]] auto binding() const {
    return quotients_[0].bytes().template first<Traits::binding_size>();
  }

  /// e_0 + e_1 h_1 / h_0 + ..., whose product with h_0 is the syndrome of `error`.
  [[nodiscard]] Poly<P> encrypt(const Blocks<P>& error) const {
    Poly<P> sum = error[1] * quotients_[0];
    for (std::size_t i = 2; i < error.size(); ++i) sum += error[i] * quotients_[i - 1];
    sum += error[0];
    return sum;
  }

  [[nodiscard]] friend bool operator==(const MdpcPublicKey&, const MdpcPublicKey&) = default;

 private:
  MdpcPublicKey(ByteView bytes, detail::ErrorContext context)
      : quotients_(detail::parse_polys<P, blocks_of<P> - 1>(bytes, context)) {}

  Quotients quotients_;
};

/// Encoded as in liboqs: the positions of each block as 32-bit words, in the order drawn; each
/// block again, densely; the public key; and sigma, the secret of implicit rejection.
///
/// `DecodingKey` is the decoder engine's representation of the blocks.
template <class Traits, class DecodingKey, bool Reusable = false>
class MdpcSecretKey {
  using P = typename Traits::Params;
  static constexpr std::size_t n0 = blocks_of<P>;
  static constexpr std::size_t list_size = detail::mdpc_sizes<P>.position_list;
  static constexpr std::size_t poly_size = Poly<P>::byte_size;

 public:
  using PublicKey = MdpcPublicKey<Traits>;
  using Sparse = SparseBlocks<P>;

  static constexpr std::size_t sigma_size = detail::MdpcSizes::sigma;
  static constexpr std::size_t size = detail::mdpc_sizes<P>.secret_key;

  /// The parts are not checked for consistency.
  MdpcSecretKey(const Sparse& h, const DecodingKey& key, const PublicKey& public_key,
                std::span<const std::uint8_t, sigma_size> sigma)
      : key_(std::in_place, h, key, public_key, sigma) {}

  /// Throws `Error` if the length is wrong, a padding bit is set, a position is out of range or
  /// repeated, or the fields are inconsistent. Only the outcome of each check is made public.
  [[nodiscard]] static MdpcSecretKey from_bytes(ByteView bytes) {
    return detail::call_and_zeroize_stack([&] {
      detail::ByteReader reader(detail::check_length<size>(bytes, context));
      const Sparse h = detail::make_array<n0>([&](std::size_t /*block*/) {
        Support<block_weight_of<P>> support;
        std::memcpy(support.positions().data(), reader.template next<list_size>().data(),
                    list_size);
        return SparsePoly<P>(support);
      });
      const Blocks<P> dense = detail::make_array<n0>([&](std::size_t block) {
        Poly<P> from_positions = SparsePoly<P>::checked_dense(h[block].support(), context);
        if (from_positions != Poly<P>::from_bytes(reader.template next<poly_size>(), context)) {
          detail::throw_error(context, "block h", block, " does not match its position list");
        }
        return from_positions;
      });
      const auto public_key =
          PublicKey::from_bytes(reader.template next<PublicKey::size>(), context);
      const DecodingKey key(h);
      for (std::size_t block = 1; block < n0; ++block) {
        if (key.times(0, public_key.quotients()[block - 1]) != dense[block]) {
          detail::throw_error(context, "the embedded public key does not match h", block, " / h0");
        }
      }
      return MdpcSecretKey(h, key, public_key, reader.template next<sigma_size>());
    });
  }

  [[nodiscard]] Bytes<size> to_bytes() const {
    return detail::call_and_zeroize_stack([&] {
      Bytes<size> bytes(uninitialized);
      std::uint8_t* next = bytes.data();
      const auto append = [&](const auto& part) {
        std::memcpy(next, part.data(), part.size_bytes());
        next += part.size_bytes();
      };
      for (const SparsePoly<P>& block : key_->h) append(block.positions());
      for (const SparsePoly<P>& block : key_->h) append(block.to_dense().bytes());
      for (const Poly<P>& quotient : public_key().quotients()) append(quotient.bytes());
      append(sigma());
      return bytes;
    });
  }

  [[nodiscard]] const PublicKey& public_key() const { return key_->public_key; }
  [[nodiscard]] ByteView binding() const { return public_key().binding(); }
  [[nodiscard]] const Sparse& blocks() const { return key_->h; }
  [[nodiscard]] const DecodingKey& decoding_key() const { return key_->decoding_key; }
  [[nodiscard]] std::span<const std::uint8_t, sigma_size> sigma() const { return key_->sigma; }

  /// Zeroizes the key now. Any later use throws `Error`.
  void spend() { key_.spend(); }

 private:
  static constexpr detail::ErrorContext context{Traits::label, "secret key"};

  struct Contents {
    Contents(const Sparse& blocks, const DecodingKey& key, const PublicKey& quotients,
             std::span<const std::uint8_t, sigma_size> secret)
        : h(blocks), decoding_key(key), public_key(quotients), sigma(concatenate(secret)) {}

    Sparse h;
    DecodingKey decoding_key;
    PublicKey public_key;
    Bytes<sigma_size> sigma;
  };

  detail::SecretKeyStorage<Contents, Traits, Reusable> key_;
};

}  // namespace QCMDPC_ABI
}  // namespace qcmdpc
