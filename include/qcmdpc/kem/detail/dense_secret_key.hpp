#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <utility>

#include "qcmdpc/core/stack.hpp"
#include "qcmdpc/kem/detail/mdpc_keys.hpp"
#include "qcmdpc/ring/find_support.hpp"

namespace qcmdpc {
inline namespace QCMDPC_ABI {

/// Encoded as in BIKE's specification: each block densely; `Traits::binding_size` bytes from the
/// front of the public key; and sigma, the secret of implicit rejection.
template <class Traits, class DecodingKey, bool Reusable = false>
class DenseSecretKey {
  using P = typename Traits::Params;
  static constexpr std::size_t n0 = blocks_of<P>;
  static constexpr std::size_t binding_size = Traits::binding_size;

 public:
  using Sparse = SparseBlocks<P>;

  static constexpr std::size_t sigma_size = detail::MdpcSizes::sigma;
  static constexpr std::size_t size = n0 * Poly<P>::byte_size + binding_size + sigma_size;

  /// The parts are not checked for consistency.
  DenseSecretKey(const Sparse& h, const DecodingKey& key, const auto& public_key,
                 std::span<const std::uint8_t, sigma_size> sigma)
      : key_(std::in_place, h, key, concatenate(get_binding(public_key), sigma)) {}

  /// Throws `Error` if the length is wrong, a padding bit is set, a block has the wrong weight or
  /// the key fails its filter. Only the outcome of each check is made public. The bytes of the
  /// public key are not checked, which would take an inversion; if they are wrong, decapsulation
  /// rejects every ciphertext.
  [[nodiscard]] static DenseSecretKey from_bytes(ByteView bytes) {
    return detail::call_and_zeroize_stack([&] {
      constexpr detail::ErrorContext context{Traits::label, "secret key"};
      constexpr std::size_t weight = block_weight_of<P>;
      detail::ByteReader reader(detail::check_length<size>(bytes, context));
      const Sparse h = detail::make_array<n0>([&](std::size_t block) {
        const auto dense = Poly<P>::from_bytes(reader.template next<Poly<P>::byte_size>(), context);
        // The result may be public: it only distinguishes a valid key from a malformed one.
        if (!ct::Mask::equal(dense.weight(), weight).declassify()) {
          detail::throw_error(context, "block h", block, " does not have weight ", weight);
        }
        return SparsePoly<P>(detail::find_support<weight>(dense));
      });
      const DecodingKey key(h);
      if constexpr (detail::FilteredKey<DecodingKey>) {
        // The result may be public for the same reason.
        if (!key.acceptable().declassify()) {
          detail::throw_error(context,
                              "the key fails the weak-key filter: its columns overlap too much");
        }
      }
      return DenseSecretKey(h, key, concatenate(reader.template next<Tail::size()>()));
    });
  }

  [[nodiscard]] Bytes<size> to_bytes() const {
    return detail::call_and_zeroize_stack([&] {
      const auto dense = qcmdpc::to_bytes(
          detail::make_array<n0>([&](std::size_t block) { return key_->h[block].to_dense(); }));
      return concatenate(dense.span(), key_->tail.span());
    });
  }

  [[nodiscard]] const Sparse& blocks() const { return key_->h; }
  [[nodiscard]] const DecodingKey& decoding_key() const { return key_->decoding_key; }
  [[nodiscard]] ByteView binding() const { return key_->tail.span().first(binding_size); }
  [[nodiscard]] std::span<const std::uint8_t, sigma_size> sigma() const {
    return key_->tail.span().template last<sigma_size>();
  }

  /// Zeroizes the key now. Any later use throws `Error`.
  void spend() { key_.spend(); }

 private:
  using Tail = Bytes<binding_size + sigma_size>;

  struct Contents {
    Contents(const Sparse& blocks, const DecodingKey& key, const Tail& rest)
        : h(blocks), decoding_key(key), tail(rest) {}

    Sparse h;
    DecodingKey decoding_key;
    Tail tail;
  };

  DenseSecretKey(const Sparse& h, const DecodingKey& key, const Tail& tail)
      : key_(std::in_place, h, key, tail) {}

  static std::span<const std::uint8_t, binding_size> get_binding(
      [[maybe_unused]] const auto& public_key) {
    if constexpr (binding_size == 0) {
      return {};
    } else {
      return public_key.binding();
    }
  }

  detail::SecretKeyStorage<Contents, Traits, Reusable> key_;
};

}  // namespace QCMDPC_ABI
}  // namespace qcmdpc
