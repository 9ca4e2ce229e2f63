#pragma once

#include <algorithm>
#include <array>
#include <concepts>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <span>
#include <utility>
#include <vector>

#include "qcmdpc/core/once_cell.hpp"
#include "qcmdpc/kem/detail/parallel_hashes.hpp"
#include "qcmdpc/kem/kem.hpp"
#include "qcmdpc/ring/poly.hpp"
#include "qcmdpc/symmetric/sponges.hpp"

namespace qcmdpc {
inline namespace QCMDPC_ABI {

namespace detail {

template <class Traits>
struct HqcScheme;
template <class Scheme>
class HqcBatch;

}  // namespace detail

/// The public key of HQC and Ouroboros: the seed of a uniform h, and s = x + h y for sparse x and
/// y.
///
/// It computes h and its own digest on first use, so that a batch can hash several keys in
/// parallel, and caches both. Copies share that storage.
template <class Traits>
class SeededPublicKey {
  using P = typename Traits::Params;
  static constexpr std::size_t poly_size = Poly<P>::byte_size;

 public:
  static constexpr std::size_t size = 32 + poly_size;

  /// `h` is the expansion of `seed`, and `compute_s(h)` returns s.
  template <std::invocable<const Poly<P>&> ComputeS>
  SeededPublicKey(std::span<const std::uint8_t, 32> seed, const Bytes<poly_size>& h,
                  ComputeS compute_s)
      : key_(std::make_shared<const Contents>(seed, h, compute_s)) {}

  // There is no move constructor: a moved-from key keeps its contents.
  SeededPublicKey(const SeededPublicKey&) = default;
  SeededPublicKey& operator=(const SeededPublicKey&) = default;
  ~SeededPublicKey() = default;

  /// Throws `Error` if the length is wrong or a padding bit is set.
  [[nodiscard]] static SeededPublicKey from_bytes(ByteView bytes) {
    return detail::call_parse<SeededPublicKey>(bytes);
  }

  [[nodiscard]] Bytes<size> to_bytes() const { return concatenate(key_->seed.span(), s().bytes()); }

  [[nodiscard]] const Poly<P>& h() const {
    if (!key_->h.has_value()) key_->expand();
    return *key_->h;
  }
  [[nodiscard]] const Poly<P>& s() const { return key_->s; }

  /// HQC's H(ek).
  [[nodiscard]] const Bytes<32>& digest() const {
    if (!key_->h.has_value()) key_->expand();
    key_->digest.initialize(
        [&] { return hash<32>(sha3(256), key_->seed, s().bytes(), detail::domain<1>); });
    return *key_->digest;
  }

  /// The input of SHAKE256 that expands `seed`: the seed and the domain separator.
  [[nodiscard]] static auto make_xof_input(std::span<const std::uint8_t, 32> seed) {
    return concatenate(seed, std::span(Traits::xof_domain));
  }

  [[nodiscard]] friend bool operator==(const SeededPublicKey& a, const SeededPublicKey& b) {
    return a.to_bytes() == b.to_bytes();
  }

 private:
  template <class>
  friend struct detail::HqcScheme;
  template <class>
  friend class detail::HqcBatch;
  template <class Key>
  friend Key detail::call_parse(ByteView bytes);

  /// The implementation of `from_bytes`.
  [[nodiscard]] static SeededPublicKey parse(ByteView bytes) {
    constexpr detail::ErrorContext context{Traits::label, "public key"};
    const auto encoding = detail::check_length<size>(bytes, context);
    SeededPublicKey key(uninitialized);
    key.key_ = std::make_shared<const Contents>(encoding, context);
    return key;
  }

  /// A null key, which must be assigned before any other use.
  explicit SeededPublicKey(Uninitialized /*unused*/) {}

  struct Contents {
    template <class ComputeS>
    Contents(std::span<const std::uint8_t, 32> h_seed, const Bytes<poly_size>& stream,
             ComputeS compute_s)
        : s(compute_s(store_h(stream))), seed(concatenate(h_seed)) {
      ct::declassify(s.words());  // The public key.
    }

    Contents(std::span<const std::uint8_t, size> encoding, detail::ErrorContext context)
        : s(Poly<P>::from_bytes(encoding.template last<poly_size>(), context)),
          seed(concatenate(encoding.template first<32>())) {}

    const Poly<P>& store_h(const Bytes<poly_size>& stream) const {
      h.initialize([&] { return Poly<P>::from_bytes_truncated(stream); });
      return *h;
    }

    /// Computes h and, in a parallel sponge, the digest.
    [[gnu::noinline]] void expand() const {
      Bytes<poly_size> stream(uninitialized);
      Bytes<32> result(uninitialized);
      Sponges<2>({shake256(poly_size), sha3(256)})
          .run({make_xof_input(seed), concatenate(seed.span(), s.bytes(), detail::domain<1>)},
               {stream.span(), result.span()});
      digest.initialize([&] { return result; });
      store_h(stream);
    }

    detail::OnceCell<Poly<P>> h;
    detail::OnceCell<Bytes<32>> digest;
    Poly<P> s;
    Bytes<32> seed;
  };

  /// Computes what `keys` have not cached yet, for several keys in parallel.
  static void expand_batch(std::span<const SeededPublicKey> keys) {
    std::vector<Bytes<poly_size>> streams;
    for_each_group_without(&Contents::h, keys, [&](std::span<const Contents* const> group) {
      streams.resize(std::max(streams.size(), group.size()));
      detail::hash_group(
          shake256(poly_size), group.size(), [&](std::size_t i) { return streams[i].span(); },
          [&](std::size_t i) { return group[i]->seed.span(); },
          [](std::size_t /*i*/) { return ByteView(Traits::xof_domain); });
      for (std::size_t i = 0; i < group.size(); ++i) group[i]->store_h(streams[i]);
    });
    for_each_group_without(&Contents::digest, keys, [](std::span<const Contents* const> group) {
      std::array<Bytes<32>, detail::hash_lane_count> digests;
      detail::hash_group(
          sha3(256), group.size(), [&](std::size_t i) { return digests[i].span(); },
          [&](std::size_t i) { return group[i]->seed.span(); },
          [&](std::size_t i) { return group[i]->s.bytes(); }, detail::get_domain<1>);
      for (std::size_t i = 0; i < group.size(); ++i)
        group[i]->digest.initialize([&] { return digests[i]; });
    });
  }

  /// Calls `body` with groups of at most `hash_lane_count` keys whose `cell` is still empty.
  static void for_each_group_without(auto Contents::* cell, std::span<const SeededPublicKey> keys,
                                     auto body) {
    std::array<const Contents*, detail::hash_lane_count> group{};
    std::size_t count = 0;
    for (const SeededPublicKey& key : keys) {
      if (!((*key.key_).*cell).has_value()) group[count++] = key.key_.get();
      if (count == group.size()) body(std::span(group).first(std::exchange(count, 0)));
    }
    if (count != 0) body(std::span(group).first(count));
  }

  std::shared_ptr<const Contents> key_;
};

}  // namespace QCMDPC_ABI
}  // namespace qcmdpc
