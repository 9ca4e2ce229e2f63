#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <span>

#include "qcmdpc/core/error.hpp"
#include "qcmdpc/core/zeroizing_vector.hpp"
#include "qcmdpc/decoder/code.hpp"
#include "qcmdpc/simd/vartime/folding.hpp"

namespace qcmdpc {
inline namespace QCMDPC_ABI {

/// Returns `code`. Throws `Error` unless the variable-time engine can take it. r need not be prime.
inline Code checked(const Code& code) {
  const auto require = [](bool holds, const char* name, std::size_t value, const auto&... rule) {
    if (!holds) detail::throw_error({"qcmdpc", "code"}, name, " = ", value, rule...);
  };
  require(code.r >= 2 && code.r <= 1U << 22, "r", code.r, " must be between 2 and 4194304");
  require(code.n0 >= 1 && code.n0 <= 64, "n0", code.n0, " must be between 1 and 64");
  require(code.d >= 1 && code.d < code.r && code.d <= detail::param_limits::max_block_weight,
          "the block weight d", code.d, " must be at least 1, below r and below ",
          detail::param_limits::max_block_weight + 1);
  require(code.t >= 1 && code.t <= code.n0 * code.r, "t", code.t,
          " must be between 1 and the length of the code, n0 r");
  require(code.iterations >= 1 && code.iterations <= detail::param_limits::max_iterations,
          "iterations", code.iterations, " must be between 1 and ",
          detail::param_limits::max_iterations);
  return code;
}

/// A parity-check matrix of run-time size, prepared for the variable-time engine.
///
/// With `Fakes`, counting also reads at fake positions and masks them off (Drucker and Gueron 2017,
/// Alg. 8). That hides nothing: the public key and the padded lists give the key by linear algebra.
template <bool Fakes = false>
class VartimeKey {
 public:
  /// `exponents` holds the d exponents of h_0, then those of h_1, and so on. Throws `Error` if the
  /// code is impossible, or if an exponent is missing, repeated or not below r.
  VartimeKey(const Code& code, std::span<const std::uint32_t> exponents, std::size_t fakes = 0)
      : code_(checked(code)),
        shape_(code.r),
        fakes_(Fakes ? std::min(fakes, code.r - code.d) : 0),
        terms_per_block_(numbers::round_up(code.d + fakes_, simd::terms_per_tree)),
        terms_(code.n0 * terms_per_block_, padding()),
        columns_(code.n0 * shape_.unrolled / sizeof(simd::Word)) {
    assign(exponents);
  }

  /// Replaces the key by that of `exponents`, for the same code, without reallocating.
  void assign(std::span<const std::uint32_t> exponents) {
    if (exponents.size() != code_.n0 * code_.d)
      throw_error(exponents.size(), " exponents, expected n0 d = ", code_.n0 * code_.d);
    wipe(std::span(columns_));
    const simd::Folding shape = shape_;
    for (std::size_t block = 0; block < code_.n0; ++block) {
      const auto h = exponents.subspan(block * code_.d, code_.d);
      auto* const bytes = reinterpret_cast<std::uint8_t*>(columns_.data()) + block * shape.unrolled;
      for (std::size_t j : h) {
        if (j >= shape.r || bytes[j] % 2 != 0)
          throw_error("exponent ", j, " is repeated, or is not below r = ", shape.r);
#pragma GCC unroll 8
        for (unsigned k = 0; k < 8; ++k) {
          bytes[j] |= static_cast<std::uint8_t>(1U << k);
          j = std::min(j - shape.row,
                       j - shape.row + shape.r);  // j - row mod r, by unsigned wrap-around.
        }
      }
      for (std::size_t j = 0; j < shape.width; j += shape.r) {
        std::memcpy(bytes + shape.r + j, bytes, std::min(shape.r, shape.width - j));
      }
      const auto terms = std::span(terms_).subspan(block * terms_per_block_, code_.d + fakes_);
      std::copy(h.begin(), h.end(), terms.begin());
      if constexpr (Fakes) add_fakes(terms);
    }
  }

  [[nodiscard]] const Code& code() const { return code_; }
  [[nodiscard]] const simd::Folding& shape() const { return shape_; }

  [[nodiscard]] std::span<const std::uint32_t> exponents(std::size_t block) const
    requires(!Fakes)
  {
    return terms().subspan(block * terms_per_block_, code_.d);
  }

  /// Where counting reads the unrolled syndrome: equally many offsets for each block. They
  /// are its exponents, any fakes, and then `padding()`, at which the engine keeps zeros.
  [[nodiscard]] std::span<const std::uint32_t> terms() const { return terms_; }
  [[nodiscard]] std::uint32_t padding() const {
    return static_cast<std::uint32_t>(shape_.unrolled);
  }

  /// The unrolled blocks, and the byte of them at which the folded x^i h_block starts.
  [[nodiscard]] simd::ConstWords columns() const { return columns_; }
  [[nodiscard]] std::uint32_t column(std::size_t block, std::size_t i) const {
    return static_cast<std::uint32_t>(block * shape_.unrolled + shape_.r - i);
  }

 private:
  [[noreturn]] static void throw_error(const auto&... cause) {
    detail::throw_error({"qcmdpc", "key"}, cause...);
  }

  /// Fills `terms` after the exponents, and sorts it. The fakes are a function of the key, since
  /// two different lists would show it in their intersection.
  void add_fakes(std::span<std::uint32_t> terms) const {
    std::uint64_t state = 0;
    const auto next = [&](std::uint64_t input) {
      state = (state + input) * 6364136223846793005U + 1442695040888963407U;
      return static_cast<std::uint32_t>((state >> 32) * code_.r >> 32);
    };
    for (const std::uint32_t exponent : terms.first(code_.d)) next(exponent);
    const auto get_position = [](std::uint32_t term) { return term & ~simd::fake_term; };
    for (auto end = terms.begin() + static_cast<std::ptrdiff_t>(code_.d); end != terms.end();) {
      const std::uint32_t fake = next(0);
      if (std::none_of(terms.begin(), end, [&](auto term) { return get_position(term) == fake; })) {
        *end++ = fake | simd::fake_term;
      }
    }
    std::sort(terms.begin(), terms.end(),
              [&](auto a, auto b) { return get_position(a) < get_position(b); });
  }

  Code code_;
  simd::Folding shape_;
  std::size_t fakes_;
  std::size_t terms_per_block_;
  detail::ZeroizingVector<std::uint32_t> terms_;
  detail::ZeroizingVector<simd::Word> columns_;
};

}  // namespace QCMDPC_ABI
}  // namespace qcmdpc
