#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <utility>

#include "qcmdpc/core/stack.hpp"
#include "qcmdpc/kem/detail/secret_key_storage.hpp"
#include "qcmdpc/kem/detail/seeded_public_key.hpp"
#include "qcmdpc/ring/sparse_factor.hpp"

namespace qcmdpc {
inline namespace QCMDPC_ABI {

/// HQC's decapsulation key: the sparse y, sigma and the public key.
///
/// Encoded as its seed. Revision 5.0s puts the public key, the seed of x and y, and sigma before
/// the seed. Parsing repeats key generation, by calling `Scheme::derive_secret_key`.
template <class Traits, class Scheme>
class HqcSecretKey {
  using P = typename Traits::Params;
  using Revision = typename Traits::Revision;

 public:
  using PublicKey = SeededPublicKey<Traits>;

  static constexpr std::size_t size =
      32 + (Revision::expanded_secret_key ? PublicKey::size + 32 + P::k : 0);

  struct Seeds {
    std::span<const std::uint8_t, 32> kem;  ///< The seed of the key pair.
    std::span<const std::uint8_t, 32> dk;   ///< The seed of x and y.
    std::span<const std::uint8_t, 32> ek;   ///< The seed of h.
    std::span<const std::uint8_t, P::k> sigma;
  };

  /// `h` is the expansion of `seeds.ek`, and `compute_s(h, y)` returns x + h y. The callback lets
  /// y and s be constructed in their final storage. The parts are not checked for consistency.
  template <class ComputeS>
  HqcSecretKey(const Seeds& seeds, const Bytes<Poly<P>::byte_size>& h, const Support<P::w>& y,
               ComputeS compute_s)
      : key_(std::in_place, seeds, h, y, compute_s) {}

  /// Throws `Error` if the length is wrong or the encoded fields do not match the seed.
  [[nodiscard]] static HqcSecretKey from_bytes(ByteView bytes) {
    return detail::call_and_zeroize_stack([&] {
      constexpr detail::ErrorContext context{Traits::label, "secret key"};
      const auto encoding = detail::check_length<size>(bytes, context);
      HqcSecretKey key = Scheme::derive_secret_key(encoding.template last<32>());
      // The result may be public: it only distinguishes a valid key from a malformed one.
      if (!ct::equal(std::span<const std::uint8_t, size>(key.to_bytes()), encoding).declassify()) {
        detail::throw_error(context, "the first ", size - 32,
                            " bytes do not match the seed in the last 32 bytes");
      }
      return key;
    });
  }

  [[nodiscard]] Bytes<size> to_bytes() const {
    return detail::call_and_zeroize_stack([&] {
      if constexpr (Revision::expanded_secret_key) {
        return concatenate(std::span<const std::uint8_t, PublicKey::size>(public_key().to_bytes()),
                           key_->seed_dk.span(), sigma(), key_->seed_kem.span());
      } else {
        return key_->seed_kem;
      }
    });
  }

  [[nodiscard]] const PublicKey& public_key() const { return key_->public_key; }
  [[nodiscard]] const detail::SparseFactor<P, P::w>& y() const { return key_->y; }
  [[nodiscard]] std::span<const std::uint8_t, P::k> sigma() const { return key_->sigma.span(); }

  /// Zeroizes the key now. Any later use throws `Error`.
  void spend() { key_.spend(); }

 private:
  struct Contents {
    template <class ComputeS>
    Contents(const Seeds& seeds, const Bytes<Poly<P>::byte_size>& h_bytes,
             const Support<P::w>& y_support, ComputeS compute_s)
        : y(y_support),
          seed_kem(concatenate(seeds.kem)),
          seed_dk(concatenate(seeds.dk)),
          sigma(concatenate(seeds.sigma)),
          public_key(seeds.ek, h_bytes, [&](const Poly<P>& h) { return compute_s(h, y); }) {}

    detail::SparseFactor<P, P::w> y;
    Bytes<32> seed_kem, seed_dk;
    Bytes<P::k> sigma;
    PublicKey public_key;
  };

  detail::SecretKeyStorage<Contents, Traits, Traits::reusable_keys> key_;
};

}  // namespace QCMDPC_ABI
}  // namespace qcmdpc
