#pragma once

#include <algorithm>
#include <array>
#include <concepts>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <span>
#include <type_traits>
#include <vector>

#include "qcmdpc/ecc/reed_muller.hpp"
#include "qcmdpc/ecc/reed_solomon.hpp"
#include "qcmdpc/kem/basic_kem.hpp"
#include "qcmdpc/kem/detail/hqc_batch.hpp"
#include "qcmdpc/kem/detail/hqc_hashes.hpp"
#include "qcmdpc/kem/detail/hqc_secret_key.hpp"
#include "qcmdpc/kem/detail/parallel_hashes.hpp"
#include "qcmdpc/kem/detail/scheme_identity.hpp"
#include "qcmdpc/kem/params/hqc.hpp"
#include "qcmdpc/sampling/fixed_weight.hpp"
#include "qcmdpc/sampling/unbiased.hpp"
#include "qcmdpc/symmetric/shake_stream.hpp"

namespace qcmdpc {
inline namespace QCMDPC_ABI {

namespace detail {

template <HqcParameters P, class Rev>
struct HqcTraits {
  static_assert(
      !requires { requires P::old != std::same_as<Rev, hqc::V50s>; },
      "qcmdpc: these are the weights of HQC's other revision; use Hqc1 or Hqc1V50s, or "
      "give params::Hqc and Hqc the same revision");
  using Params = std::conditional_t<check_hqc<P>(), P, HqcFallbackParams>;
  using Revision = Rev;

  static constexpr FixedString label = format_label<P, "HQC">(FixedString(
      "r=", P::r, ",w=", P::w, ",wr=", P::wr, ",k=", P::k, ",n1=", P::n1, ",copies=", P::copies));
  static constexpr FixedString name{label, Revision::version};
  static constexpr bool reusable_keys = allows_key_reuse<P, "HQC">;
  static constexpr auto xof_domain = Revision::xof_domain;
  static constexpr std::size_t u_size = Poly<Params>::byte_size;
  static constexpr std::size_t v_size = 16 * Params::copies * Params::n1;
  static constexpr std::size_t salt_size = 16;
  static constexpr std::size_t ciphertext_size = u_size + v_size + salt_size;
  static constexpr std::size_t key_seed_size = 32;
  static constexpr std::size_t encapsulation_seed_size = Params::k + salt_size;  ///< m, then salt.
  static constexpr std::size_t shared_secret_size = 32;
  /// m and the salt come from separate calls of the generator, as the official vectors require.
  static constexpr std::size_t first_draw_size = Params::k;
};

/// HQC-KEM's Keygen, Encaps and Decaps, followed by HQC-PKE's Encrypt and Decrypt.
template <class SchemeTraits>
struct HqcScheme {
  using Traits = SchemeTraits;
  using Params = typename Traits::Params;
  using Revision = typename Traits::Revision;
  using PublicKey = SeededPublicKey<Traits>;
  using SecretKey = HqcSecretKey<Traits, HqcScheme>;
  using KeyPair = qcmdpc::KeyPair<PublicKey, SecretKey>;
  using OuterCode = ReedSolomon<Params::n1, Params::k, Revision::field>;
  using InnerCode = ReedMuller<Params::n1, Params::copies, Revision::index_mask>;
  using PolyBytes = Bytes<Poly<Params>::byte_size>;
  /// Enough of XOF(seed_dk) for x and y with 16 rejected draws.
  using KeyStreamPrefix = Bytes<3 * (2 * Params::w + 16) + 1>;
  using Coins = typename HqcHashes<Traits>::Coins;

  static constexpr bool reusable_keys = Traits::reusable_keys;

  [[nodiscard]] static KeyPair keygen_derand(const KeySeedOf<Traits>& seed) {
    return make_key_pair([&] { return derive_secret_key(seed.span()); });
  }

  /// The steps of Keygen. The secret key contains the public key.
  [[nodiscard]] static SecretKey derive_secret_key(std::span<const std::uint8_t, 32> seed_kem) {
    // 1. (seed_pke, sigma) = XOF(seed_kem).
    const auto pke_and_sigma =
        hash<32 + k>(shake256(32 + k), seed_kem, domain<Revision::key_domain(k)>);
    const auto sigma = pke_and_sigma.span().template last<k>();
    // 2. (seed_dk, seed_ek) = I(seed_pke).
    const Bytes<64> dk_and_ek = hash<64>(sha3(512), pke_and_sigma.span().first(32), domain<2>);
    const auto seed_dk = dk_and_ek.span().first<32>();
    const auto seed_ek = dk_and_ek.span().last<32>();
    ct::declassify(seed_ek);  // It is part of the public key.
    // 3. Expand XOF(seed_ek), which is the uniform h, and XOF(seed_dk).
    PolyBytes h_bytes(uninitialized);
    KeyStreamPrefix prefix(uninitialized);
    expand_two_seeds(PublicKey::make_xof_input(seed_ek), h_bytes.span(),
                     PublicKey::make_xof_input(seed_dk), prefix.span());
    return sample_secret_key({.kem = seed_kem, .dk = seed_dk, .ek = seed_ek, .sigma = sigma},
                             h_bytes, prefix);
  }

  /// The rest of Keygen. `prefix` is the start of XOF(seed_dk).
  [[nodiscard]] static SecretKey sample_secret_key(const typename SecretKey::Seeds& seeds,
                                                   const PolyBytes& h_bytes,
                                                   const KeyStreamPrefix& prefix) {
    // 4. Sample the sparse y and x from XOF(seed_dk).
    ShakeStream stream(PublicKey::make_xof_input(seeds.dk), prefix);
    const Support<Params::w> y_support = sample_distinct<Params::r, Params::w>(stream);
    const Support<Params::w> x = sample_distinct<Params::r, Params::w>(stream);
    // 5. s = x + h y. The public key is (seed_ek, s).
    return SecretKey(seeds, h_bytes, y_support,
                     [&](const Poly<Params>& h, const SparseFactor<Params, Params::w>& y) {
                       Poly<Params> s = y * h;
                       x.add_to(s);
                       return s;
                     });
  }

  [[nodiscard]] static EncapsulationOf<Traits> encaps_derand(
      const PublicKey& key, const EncapsulationSeedOf<Traits>& seed) {
    const auto m = seed.span().template first<k>();
    const auto salt = seed.span().template last<Traits::salt_size>();
    EncapsulationOf<Traits> result;

    // 1. (K, theta) = G(H(ek), m, salt).
    HqcHashes<Traits> hashes;
    const Coins coins = hashes.derive_secret_and_coins(key, m, salt, result.secret.span());
    write_ciphertext(key, seed, coins, result.ciphertext);
    return result;
  }

  /// The rest of Encaps. `coins` is XOF(theta).
  static void write_ciphertext(const PublicKey& key, const EncapsulationSeedOf<Traits>& seed,
                               const Coins& coins, CiphertextOf<Traits>& ciphertext) {
    const auto m = seed.span().template first<k>();
    const auto salt = seed.span().template last<Traits::salt_size>();
    // 2. (u, v) = Encrypt(ek, m, theta).
    const auto [u, v] = encrypt(key, m, coins);
    // 3. c = (u, v, salt).
    std::uint8_t* next = ciphertext.span().data();
    next = std::copy_n(u.bytes().data(), Traits::u_size, next);
    next = std::copy_n(v.bytes().data(), Traits::v_size, next);
    std::copy_n(salt.data(), Traits::salt_size, next);
    ct::declassify(ciphertext.span());  // The ciphertext is public.
  }

  /// A ciphertext with a padding bit set is rejected, and J hashes it unmodified.
  [[nodiscard]] static SharedSecretOf<Traits> decaps(const SecretKey& key,
                                                     const CiphertextOf<Traits>& ciphertext) {
    ByteReader reader(ciphertext.span());
    const auto u_bytes = reader.template next<Traits::u_size>();
    const auto v_bytes = reader.template next<Traits::v_size>();
    const auto salt = reader.template next<Traits::salt_size>();
    PkeCiphertext received{Poly<Params>::from_bytes_truncated(u_bytes)};
    std::memcpy(received[1].words().data(), v_bytes.data(), Traits::v_size);

    // 1. m' = Decrypt(dk, u, v).
    const Bytes<k> m = decrypt(key, received);
    // 2. (K', theta') = G(H(ek), m', salt).
    SharedSecretOf<Traits> secret;
    HqcHashes<Traits> hashes(key.public_key(), key.sigma(), ciphertext.span());
    const Coins coins = hashes.derive_secret_and_coins(key.public_key(), m, salt, secret.span());
    // 3. The ciphertext is valid if Encrypt(ek, m', theta') reproduces it.
    const ct::Mask is_valid = equal(encrypt(key.public_key(), m, coins), received) &
                              Poly<Params>::padding_is_clear(u_bytes);
    // 4. The shared secret is K' if it is valid, and otherwise J(H(ek), sigma, c).
    const Bytes<32> rejection_secret = hashes.derive_rejection_secret();
    (~is_valid).copy(rejection_secret.span(), secret.span());
    return secret;
  }

  [[nodiscard]] static std::vector<KeyPair> keygen_batch(std::span<const KeySeedOf<Traits>> seeds) {
    return HqcBatch<HqcScheme>::keygen(seeds);
  }

  static void encaps_batch(std::span<const PublicKey> keys,
                           std::span<const EncapsulationSeedOf<Traits>> seeds,
                           std::span<EncapsulationOf<Traits>> results) {
    HqcBatch<HqcScheme>::encaps(keys, seeds, results);
  }

  /// Constructs `make_secret_key()` in place, because moving it would copy y.
  [[nodiscard]] static KeyPair make_key_pair(std::invocable auto make_secret_key) {
    KeyPair pair{PublicKey(uninitialized), make_secret_key()};
    pair.public_key = pair.secret_key.public_key();
    return pair;
  }

 private:
  using PkeCiphertext = std::array<Poly<Params>, 2>;  ///< (u, v).

  static constexpr std::size_t k = Params::k;

  /// u = r1 + h r2, and v = Encode(m) + s r2 + e truncated to the length of the code.
  static PkeCiphertext encrypt(const PublicKey& key, std::span<const std::uint8_t, k> m,
                               const Coins& coins) {
    ByteReader reader(coins.span());
    const auto sample_next = [&] {
      return sample_support<Params::r, Params::wr, DrawOrder::first_first>(
          reader.template next<4 * Params::wr>());
    };
    const SparseFactor<Params, Params::wr> r2(sample_next());
    PkeCiphertext result = r2.multiply_pair(key.h(), key.s());
    auto& [u, v] = result;
    sample_next().add_to(v);  // e
    sample_next().add_to(u);  // r1
    InnerCode::add_codeword(OuterCode::encode(m), get_codeword_span(v));
    wipe(v.words().template subspan<InnerCode::words>());
    return result;
  }

  /// m = Decode(v + u y).
  static Bytes<k> decrypt(const SecretKey& key, const PkeCiphertext& received) {
    Poly<Params> noisy_codeword = key.y() * received[0];
    noisy_codeword += received[1];
    return OuterCode::decode(InnerCode::decode(get_codeword_span(noisy_codeword)));
  }

  /// The leading words of `poly`, which hold a codeword.
  static auto get_codeword_span(Poly<Params>& poly) {
    return poly.words().template first<InnerCode::words>();
  }
};

}  // namespace detail

/// HQC, with the encodings of `Revision`. This is not a validated implementation of a FIPS
/// standard.
template <HqcParameters P, class Revision = hqc::V51>
class Hqc : public BasicKem<detail::HqcScheme<detail::HqcTraits<P, Revision>>> {
  using Scheme = detail::HqcScheme<detail::HqcTraits<P, Revision>>;

 public:
  using Params = typename Scheme::Params;
  using OuterCode = typename Scheme::OuterCode;
  using InnerCode = typename Scheme::InnerCode;
};

using Hqc1 = Hqc<params::Hqc<1>>;
using Hqc3 = Hqc<params::Hqc<3>>;
using Hqc5 = Hqc<params::Hqc<5>>;

using Hqc1V50s = Hqc<params::Hqc<1, hqc::V50s>, hqc::V50s>;
using Hqc3V50s = Hqc<params::Hqc<3, hqc::V50s>, hqc::V50s>;
using Hqc5V50s = Hqc<params::Hqc<5, hqc::V50s>, hqc::V50s>;

}  // namespace QCMDPC_ABI
}  // namespace qcmdpc
