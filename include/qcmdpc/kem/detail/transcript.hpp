#pragma once

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>
#include <span>
#include <utility>

#include "qcmdpc/symmetric/sponges.hpp"

namespace qcmdpc {
inline namespace QCMDPC_ABI {
namespace detail {

/// The KDF of the single-use KEMs, over the secret inputs e and the parts c of a ciphertext.
///
/// With G = SHA3-256, the shared secret is G(1, G(e_0), G(e_1), ..., G(c_0), ...). For implicit
/// rejection, 0, sigma and zero padding replace everything before G(c_0). The inner hashes run in
/// parallel.
template <std::size_t SecretCount, std::size_t PublicCount>
  requires(SecretCount > 0)
class Transcript {
 public:
  Transcript(const Inputs<SecretCount>& e, const Inputs<PublicCount>& c) {
    digests_[0] = 1;
    Sponges<count>(sha3(256)).run(
        make_array<count>(
            [&](std::size_t i) { return i < SecretCount ? e[i] : c[i - SecretCount]; }),
        make_array<count>([&](std::size_t i) { return digests_.span().subspan(1 + 32 * i, 32); }));
  }

  [[nodiscard]] Bytes<32> derive_secret() const { return hash<32>(sha3(256), digests_); }

  /// `derive_secret()` if `is_valid` is set, and otherwise the rejection secret.
  [[nodiscard]] Bytes<32> derive_or_reject(ct::Mask is_valid,
                                           std::span<const std::uint8_t, 32> sigma) && {
    Bytes<1 + 32 * SecretCount> rejection;
    std::copy_n(sigma.data(), sigma.size(), &rejection[1]);
    (~is_valid).copy(std::as_const(rejection).span(),
                     digests_.span().template first<1 + 32 * SecretCount>());
    return derive_secret();
  }

 private:
  static constexpr std::size_t count = SecretCount + PublicCount;

  Bytes<1 + 32 * count> digests_{uninitialized};
};

/// Views of the encodings of `polys`.
template <class Poly, std::size_t N>
[[nodiscard]] Inputs<N> get_encodings(const std::array<Poly, N>& polys) {
  return make_array<N>([&](std::size_t i) -> ByteView { return polys[i].bytes(); });
}

}  // namespace detail
}  // namespace QCMDPC_ABI
}  // namespace qcmdpc
