#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <span>

#include "qcmdpc/kem/detail/seeded_public_key.hpp"
#include "qcmdpc/symmetric/sponges.hpp"

namespace qcmdpc {
inline namespace QCMDPC_ABI {
namespace detail {

/// Computes HQC's G, the XOF of theta, and J, with one sponge each.
///
/// J hashes the whole ciphertext and does not depend on the other two. So in decapsulation its
/// sponge absorbs one block each time one of the others permutes, in a SIMD lane that would
/// otherwise be idle.
template <class Traits>
class HqcHashes {
  using P = typename Traits::Params;
  using PublicKey = SeededPublicKey<Traits>;

 public:
  /// The XOF output from which encryption samples r2, e and r1.
  using Coins = Bytes<3 * 4 * P::wr>;

  /// For encapsulation, which does not compute J.
  HqcHashes() = default;

  /// For decapsulation. `ciphertext` must outlive this object.
  HqcHashes(const PublicKey& key, std::span<const std::uint8_t, P::k> sigma, ByteView ciphertext)
      : pending_j_input_(ciphertext) {
    sponges_.absorb({{{}, {}, concatenate(as_span(key.digest()), sigma)}});
  }

  /// Computes (K, theta) = G(H(ek), m, salt). Writes K to `secret`, and returns XOF(theta).
  [[nodiscard]] Coins derive_secret_and_coins(const PublicKey& key,
                                              std::span<const std::uint8_t, P::k> m,
                                              std::span<const std::uint8_t, Traits::salt_size> salt,
                                              std::span<std::uint8_t, 32> secret) {
    const auto input = concatenate(as_span(key.digest()), m, salt, domain<0>);
    Bytes<64> k_and_theta(uninitialized);
    sponges_.run({{input, {}, take_j_blocks(1 + input.size() / g.rate())}}, {{k_and_theta.span()}});
    std::copy_n(k_and_theta.data(), 32, secret.data());
    Coins coins(uninitialized);
    sponges_.run({{{},
                   PublicKey::make_xof_input(k_and_theta.span().template last<32>()),
                   take_j_blocks(numbers::divide_up(Coins::size(), xof.rate()))}},
                 {{{}, coins.span()}});
    return coins;
  }

  /// Returns J(H(ek), sigma, c).
  [[nodiscard]] Bytes<32> derive_rejection_secret() {
    Bytes<32> secret(uninitialized);
    sponges_.absorb({{{}, {}, pending_j_input_}});
    sponges_.run({{{}, {}, domain<3>}}, {{{}, {}, secret.span()}});
    return secret;
  }

 private:
  static constexpr Fips202 g = sha3(512), xof = shake256(Coins::size()), j = sha3(256);

  static std::span<const std::uint8_t, 32> as_span(const Bytes<32>& bytes) { return bytes; }

  ByteView take_j_blocks(std::size_t block_count) {
    const ByteView blocks =
        pending_j_input_.first(std::min(pending_j_input_.size(), block_count * j.rate()));
    pending_j_input_ = pending_j_input_.subspan(blocks.size());
    return blocks;
  }

  Sponges<3> sponges_{{g, xof, j}};
  ByteView pending_j_input_;  ///< The part of the ciphertext that J has not absorbed yet.
};

}  // namespace detail
}  // namespace QCMDPC_ABI
}  // namespace qcmdpc
