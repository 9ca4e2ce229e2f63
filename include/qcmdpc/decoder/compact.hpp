#pragma once

// Von Maurich's decoders for microcontrollers. They need no heap, exceptions, Botan or Highway.

#include <algorithm>
#include <array>
#include <bit>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <span>
#include <type_traits>

#include "qcmdpc/core/buffer.hpp"
#include "qcmdpc/decoder/rule.hpp"
#include "qcmdpc/decoder/rules/maurich.hpp"

namespace qcmdpc {
inline namespace QCMDPC_ABI {

/// Dec_B of von Maurich, Heberle and Gueneysu (2016): decodes from a sparse key, and stops at a
/// zero syndrome. The object contains all its working memory, and zeroizes it on destruction.
/// Memory addresses depend on the key.
///
/// The ciphertext is e_0 + e_1 h_1 / h_0 + ..., as in this library's KEMs. Unlike in the paper, the
/// key is never rotated: 32 neighbouring columns are counted at once, and again after a flip.
template <CodeParameters P>
class DecBVartime {
  using Params = CheckedCode<P>;

 protected:
  static constexpr std::size_t r = Params::r;
  static constexpr std::size_t n0 = blocks_of<Params>;
  static constexpr std::size_t d = block_weight_of<Params>;

 public:
  static constexpr std::size_t byte_size = numbers::divide_up(r, 8);

  using Position = std::conditional_t<n0 * r <= 65536, std::uint16_t, std::uint32_t>;
  /// The exponents of each block: distinct, below r, and in any order.
  using Key = std::array<std::array<Position, d>, n0>;
  /// A polynomial in the encoding of `Poly`. The unused bits of the last byte are ignored.
  using Dense = std::span<const std::uint8_t, byte_size>;

  /// Both arguments must outlive the decoder.
  DecBVartime(const Key& key, Dense ciphertext) : key_(&key), ciphertext_(ciphertext) {}
  DecBVartime(const DecBVartime&) = delete;
  DecBVartime& operator=(const DecBVartime&) = delete;
  ~DecBVartime() {
    wipe(std::span(syndrome_));
    wipe(std::span(estimate_));
  }

  /// Whether it found an error of weight t, which `error()` then lists.
  [[nodiscard]] bool decode() { return run_rule(*this); }

  /// The estimate in ascending order. Bit i of block b is position b r + i.
  [[nodiscard]] std::span<const Position> error() const { return {estimate_.data(), weight_}; }

  /// The number of sweeps so far, over all rounds.
  [[nodiscard]] std::size_t iterations() const { return sweep_count_; }

  // The remaining public members implement the `SerialEngine` concept for the rule.

  void restart() {
    weight_ = 0;
    for (std::size_t i = 0; i < r; i += 32) {
      std::uint32_t sum = 0;
      for (const Position p : (*key_)[0]) sum ^= load_window(ciphertext_, reduce_mod_r(i + r - p));
      sum &= get_column_mask(i);
      std::memcpy(&syndrome_[i / 8], &sum, sizeof sum);
    }
  }

  /// Flips nothing more once the estimate has 4 t positions: that round has diverged.
  void sweep(std::uint32_t threshold) {
    ++sweep_count_;
    for (std::size_t block = 0; block < n0; ++block) {
      for (std::size_t first = 0; first < r && weight_ < estimate_.size();) {
        const std::uint32_t flip_mask =
            get_threshold_mask(threshold, block, first) & get_column_mask(first);
        first += static_cast<std::size_t>(std::countr_zero(flip_mask));
        if (flip_mask != 0) flip(block, first++);
      }
    }
  }

  [[nodiscard]] bool solved() const {
    return weight_ == Params::t &&
           std::all_of(syndrome_.begin(), syndrome_.end(), [](auto byte) { return byte == 0; });
  }

 protected:
  static bool run_rule(auto& engine) {
    static constexpr auto rule = rule_for<rules::MaurichVartime, Params>();
    engine.restart();
    rule.decode(engine);
    return engine.solved();
  }

  static constexpr std::size_t reduce_mod_r(std::size_t i) { return i < r ? i : i - r; }

  /// Bit k of the result is set if column `first` + k is below r.
  static constexpr std::uint32_t get_column_mask(std::size_t first) {
    return r - first < 32 ? (std::uint32_t{1} << (r - first)) - 1 : ~std::uint32_t{0};
  }

  /// Returns the 32 coefficients that start at index `first`, wrapping around at r.
  static std::uint32_t load_window(Dense bits, std::size_t first) {
    std::uint32_t word = 0;
    if (first + 40 <= r) [[likely]] {
      std::memcpy(&word, &bits[first / 8], sizeof word);
      return word >> (first % 8) | std::uint32_t{bits[first / 8 + 4]} << 1 << (31 - first % 8);
    }
    for (unsigned k = 0; k < 32; ++k, first = reduce_mod_r(first + 1)) {
      word |= (std::uint32_t{bits[first / 8]} >> (first % 8) & 1) << k;
    }
    return word;
  }

  [[nodiscard]] Dense ciphertext() const { return ciphertext_; }

 private:
  /// Bit k is set if the counter of column `first` + k is at least `threshold`.
  [[nodiscard]] std::uint32_t get_threshold_mask(std::uint32_t threshold, std::size_t block,
                                                 std::size_t first) const {
    if (threshold > d) return 0;
    std::array<std::uint32_t, detail::narrow_cast<std::size_t>(std::bit_width(d))> planes{};
    const auto load_checks = [&](std::size_t j) {
      if (j >= d) return std::uint32_t{0};
      return load_window(Dense(syndrome_.data(), byte_size),
                         reduce_mod_r(first + (*key_)[block][j]));
    };
    for (std::size_t j = 0; j < d; j += 2) {
      const std::uint32_t a = load_checks(j);
      const std::uint32_t b = load_checks(j + 1);
      std::uint32_t carry = (a & b) | ((a ^ b) & planes[0]);
      planes[0] ^= a ^ b;
#pragma GCC unroll 12
      for (std::size_t p = 1; p < planes.size(); ++p) {
        planes[p] ^= carry;
        carry &= ~planes[p];
      }
    }
    std::uint32_t flip_mask = ~std::uint32_t{0};
    for (const std::uint32_t plane : planes) {
      flip_mask = threshold % 2 != 0 ? flip_mask & plane : flip_mask | plane;
      threshold /= 2;
    }
    return flip_mask;
  }

  void flip(std::size_t block, std::size_t column) {
    for (const Position p : (*key_)[block]) {
      const std::size_t check = reduce_mod_r(column + p);
      syndrome_[check / 8] ^= static_cast<std::uint8_t>(1U << (check % 8));
    }
    const auto position = static_cast<Position>(block * r + column);
    Position* const end = estimate_.data() + weight_;
    Position* const insertion_point = std::lower_bound(estimate_.data(), end, position);
    if (insertion_point != end && *insertion_point == position) {
      std::copy(insertion_point + 1, end, insertion_point);
      --weight_;
    } else {
      std::copy_backward(insertion_point, end, end + 1);
      *insertion_point = position;
      ++weight_;
    }
  }

  const Key* key_;
  Dense ciphertext_;
  std::size_t weight_ = 0;
  std::size_t sweep_count_ = 0;
  std::array<std::uint8_t, numbers::round_up(byte_size, 4)> syndrome_{};
  std::array<Position, 4 * Params::t> estimate_{};
};

/// Dec_A: the same flips, but it stops when the estimate encrypts to the ciphertext, and so needs
/// the public key. The comparison goes word by word, which takes no memory.
template <CodeParameters P>
class DecAVartime : public DecBVartime<P> {
  using Base = DecBVartime<P>;
  using Base::r;

 public:
  /// h_1 / h_0, h_2 / h_0, ..., as the KEMs encode them.
  using PublicKey = std::span<const std::uint8_t, (Base::n0 - 1) * Base::byte_size>;

  /// All arguments must outlive the decoder.
  DecAVartime(const typename Base::Key& key, PublicKey public_key, typename Base::Dense ciphertext)
      : Base(key, ciphertext), public_key_(public_key) {}

  [[nodiscard]] bool decode() { return Base::run_rule(*this); }

  [[nodiscard]] bool solved() const {
    for (std::size_t i = 0; i < r; i += 32) {
      std::uint32_t sum = Base::load_window(this->ciphertext(), i);
      for (const std::size_t position : this->error()) {
        if (position >= r) {
          const auto quotient = public_key_.subspan((position / r - 1) * Base::byte_size);
          sum ^= Base::load_window(quotient.template first<Base::byte_size>(),
                                   Base::reduce_mod_r(i + r - position % r));
        } else if (position - i < 32) {
          sum ^= std::uint32_t{1} << (position - i);
        }
      }
      if ((sum & Base::get_column_mask(i)) != 0) return false;
    }
    return this->error().size() == CheckedCode<P>::t;
  }

 private:
  PublicKey public_key_;
};

}  // namespace QCMDPC_ABI
}  // namespace qcmdpc
