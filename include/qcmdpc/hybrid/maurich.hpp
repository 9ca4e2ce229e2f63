#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <string_view>
#include <tuple>
#include <vector>

#include "qcmdpc/backend/codecs.hpp"
#include "qcmdpc/decoder/rules/maurich.hpp"
#include "qcmdpc/decoder/vartime_engine.hpp"
#include "qcmdpc/kem/trapdoors.hpp"
#include "qcmdpc/sampling/random.hpp"

namespace qcmdpc {
inline namespace QCMDPC_ABI {

namespace params {

/// Von Maurich's sets for 80 and 128 bits of classical security. In both, x^r - 1 has more than two
/// factors.
template <int Bits>
struct MaurichStudy {
  static_assert(Bits == 128, "qcmdpc: von Maurich has sets for 80 and 128 bits");
  using Origin = detail::NamedSet<MaurichStudy, "Maurich">;
  static constexpr std::string_view name = "Maurich-study-128";
  static constexpr std::size_t r = 9857, w = 142, t = 134, iterations = 5;
  static constexpr bool study = true;
};

template <>
struct MaurichStudy<80> {
  using Origin = detail::NamedSet<MaurichStudy, "Maurich">;
  static constexpr std::string_view name = "Maurich-study-80";
  static constexpr std::size_t r = 4801, w = 90, t = 84, iterations = 5;
  static constexpr bool study = true;
};

}  // namespace params

/// The hybrid encryption of von Maurich, Heberle and Gueneysu (2016), with their decoder. **For
/// study only.** It is not IND-CCA: a sender chooses the error freely, and learns the key from
/// which messages decrypt and how long they take (Guo, Johansson and Stankovski 2016).
///
/// An error e gives the syndrome s and the keys k1, k2 = SHA-256(1, e0, e1, s). The result is s,
/// T = AES-128-CBC(k1, IV, message), CMAC(k2, s, IV, T) and the IV. Unlike in the paper:
/// - the MAC covers s and the IV. Without that, anyone can flip bits of the first block;
/// - the keys depend on s, and decoding succeeds only if the error has weight t;
/// - a failed decoding gives the keys SHA-256(0, sigma, s), instead of keys that an attacker can
/// compute.
template <CodeParameters P>
class MaurichStudyVartime
    : public detail::TrapdoorKeys<P, typename VartimeEngine<CheckedKeys<P>>::Key, DefaultInverter> {
  using Trapdoor =
      hazmat::NiederreiterTrapdoor<P, rules::MaurichVartime, DefaultInverter, VartimeEngine>;
  using Syndrome = Poly<typename Trapdoor::Params>;
  using Block = std::span<const std::uint8_t, 16>;
  static_assert(detail::check_botan_vector_abi<P>());

 public:
  [[nodiscard]] static std::vector<std::uint8_t> seal(const typename Trapdoor::PublicKey& key,
                                                      ByteView message, Rng& rng = system_rng()) {
    const auto error = random_error<typename Trapdoor::Params>(rng);
    const Bytes<16> iv = detail::draw_bytes<16>(rng);
    const auto s = Trapdoor::evaluate(key, error).to_bytes();
    const Bytes<32> keys = detail::sha256({detail::domain<1>, to_bytes(error), s});
    SecureBytes text(message.begin(), message.end());
    std::ignore = detail::aes128_cbc(detail::Direction::encrypt, keys.span().first<16>(), iv, text);
    const Bytes<16> tag = detail::cmac_aes128(keys.span().last<16>(), {s, iv, text});
    std::vector<std::uint8_t> sealed;
    sealed.reserve(overhead + text.size());
    for (const ByteView part : detail::Parts{s, text, tag, iv}) {
      sealed.insert(sealed.end(), part.begin(), part.end());
    }
    return sealed;
  }

  /// Throws the same `Error` for every invalid input, so that the message does not reveal the
  /// cause.
  [[nodiscard]] static std::vector<std::uint8_t> open(const typename Trapdoor::SecretKey& key,
                                                      ByteView sealed) {
    if (sealed.size() <= overhead || (sealed.size() - overhead) % 16 != 0) throw_decryption_error();
    const auto s = sealed.first<Syndrome::byte_size>();
    const ByteView body = sealed.subspan(s.size(), sealed.size() - overhead);
    const Block tag = sealed.last<32>().first<16>(), iv = sealed.last<16>();

    const auto [error, success] = Trapdoor::invert(key, Syndrome::from_bytes_truncated(s));
    Bytes<32> keys = detail::sha256({detail::domain<1>, to_bytes(error), s});
    const Bytes<32> rejection = detail::sha256({detail::domain<0>, key.sigma(), s});
    (~(success & Syndrome::padding_is_clear(s))).copy(rejection.span(), keys.span());

    if (detail::cmac_aes128(keys.span().last<16>(), {s, iv, body}) != concatenate(tag))
      throw_decryption_error();
    SecureBytes text(body.begin(), body.end());
    if (!detail::aes128_cbc(detail::Direction::decrypt, keys.span().first<16>(), iv, text))
      throw_decryption_error();
    return {text.begin(), text.end()};
  }

 private:
  static constexpr std::size_t overhead = Syndrome::byte_size + 32;

  [[noreturn]] static void throw_decryption_error() {
    detail::throw_error({detail::TrapdoorTraits<P>::label, "message"},
                        "decryption failed: wrong key or modified ciphertext");
  }
};

using MaurichStudyVartime80 = MaurichStudyVartime<params::MaurichStudy<80>>;
using MaurichStudyVartime128 = MaurichStudyVartime<params::MaurichStudy<128>>;

}  // namespace QCMDPC_ABI
}  // namespace qcmdpc
