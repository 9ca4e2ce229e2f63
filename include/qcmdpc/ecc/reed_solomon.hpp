#pragma once

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>
#include <span>

#include "qcmdpc/core/bytes.hpp"
#include "qcmdpc/ecc/field_isomorphism.hpp"
#include "qcmdpc/simd/kernels.hpp"

namespace qcmdpc {
inline namespace QCMDPC_ABI {

/// HQC's outer code: a shortened Reed-Solomon code with the zeros alpha, ..., alpha^(N - K).
///
/// A codeword is N - K parity bytes and then the message. Both directions take constant time.
template <std::size_t N, std::size_t K, ByteField Field>
  requires(K > 0 && K < N && N < 256 && (N - K) % 2 == 0)
class ReedSolomon {
 public:
  /// The number of wrong symbols that are corrected.
  static constexpr std::size_t delta = (N - K) / 2;

  [[nodiscard]] static Bytes<N> encode(std::span<const std::uint8_t, K> message) {
    return detail::call_and_zeroize_stack([&] {
      Row<2 * delta> parity(uninitialized);
      simd::combine_rows(2 * delta, Isomorphism::to_kernel_field(message), 1, remainders,
                         parity.span());
      return concatenate(std::span<const std::uint8_t, 2 * delta>(Isomorphism::from_kernel_field(
                             view_bytes(parity).template first<2 * delta>())),
                         message);
    });
  }

  /// The message, if at most `delta` symbols are wrong. Otherwise the result is unspecified, and no
  /// failure is reported.
  [[nodiscard]] static Bytes<K> decode(std::span<const std::uint8_t, N> received) {
    return detail::call_and_zeroize_stack([&] { return correct_errors(received); });
  }

 private:
  using Isomorphism = detail::FieldIsomorphism<Field>;

  /// The image of `Field`, in which all else is computed.
  static constexpr ByteField field = Isomorphism::image;

  static Bytes<K> correct_errors(std::span<const std::uint8_t, N> received) {
    constexpr std::size_t state_words = get_row_words(3 * delta + 1);

    Buffer<simd::Word, state_words + simd::chunk_words> state;
    Buffer<simd::Word, state_words> previous(uninitialized);
    Row<K> even(uninitialized), odd(uninitialized), errors(uninitialized);
    const auto evaluate = [&](ByteView terms, std::size_t step, std::size_t lowest, Row<K>& out) {
      simd::combine_rows(K, terms, step, std::span(points).subspan(lowest * out.size()),
                         out.span());
    };
    simd::combine_rows(2 * delta, Isomorphism::to_kernel_field(received), 1, checks,
                       state.span().first(get_row_words(2 * delta)));
    state[3 * delta / 8] |= simd::Word{1} << (3 * delta % 8 * 8);
    std::copy_n(state.begin(), state_words, previous.begin());
    simd::solve_key_equation(delta, state.span(), previous.span());

    // The error at a root z of the locator is z^(2 delta + 1) evaluator(z) / odd part(z).
    const ByteView locator = view_bytes(state).subspan(delta, delta + 1);
    evaluate(locator, 2, 0, even);
    evaluate(locator.subspan(1), 2, 1, odd);
    evaluate(view_bytes(state).first(delta), 1, 2 * delta + 1, errors);
    simd::compute_error_values(K, even.span(), odd.span(), errors.span());
    const auto corrections = Isomorphism::from_kernel_field(view_bytes(errors).template first<K>());
    Bytes<K> message(uninitialized);
    for (std::size_t i = 0; i < K; ++i) message[i] = received[2 * delta + i] ^ corrections[i];
    return message;
  }

  static constexpr std::size_t get_row_words(std::size_t symbols) {
    return simd::get_word_count(8 * symbols);
  }

  template <std::size_t Symbols>
  using Row = Buffer<simd::Word, simd::get_word_count(8 * Symbols)>;

  template <std::size_t Words>
  static auto view_bytes(const Buffer<simd::Word, Words>& row) {
    return std::span<const std::uint8_t, 8 * Words>(
        reinterpret_cast<const std::uint8_t*>(row.data()), 8 * Words);
  }

  static constexpr auto powers = [] {
    std::array<unsigned, 255> list{1};
    for (std::size_t i = 1; i < list.size(); ++i) list[i] = field.product(list[i - 1], field.alpha);
    return list;
  }();

  static constexpr unsigned get_power(std::size_t exponent) { return powers[exponent % 255]; }

  /// The rows of entry(i, j), each padded to whole chunks. The entries are requested in order.
  template <std::size_t Rows, std::size_t Columns, class Entry>
  static constexpr auto make_matrix(Entry entry) {
    std::array<simd::Word, Rows * get_row_words(Columns)> words{};
    for (std::size_t i = 0; i < Rows; ++i) {
      simd::Word* row = &words[i * get_row_words(Columns)];
      for (std::size_t j = 0; j < Columns; ++j)
        row[j / 8] |= simd::Word{entry(i, j)} << (j % 8 * 8);
    }
    return words;
  }

  /// Row i is Y^(2 delta + i) mod the generator polynomial.
  static constexpr auto make_parity_rows() {
    std::array<unsigned, 2 * delta + 1> generator{1};
    for (std::size_t i = 1; i <= 2 * delta; ++i) {
      for (std::size_t j = i + 1; j-- > 0;) {
        generator[j] = field.product(generator[j], get_power(i)) ^ (j > 0 ? generator[j - 1] : 0);
      }
    }
    std::array<unsigned, 2 * delta> remainder{};
    remainder.back() = 1;
    return make_matrix<K, 2 * delta>([&](std::size_t /*i*/, std::size_t column) {
      if (column == 0) {  // Multiply by Y.
        const unsigned top = remainder.back();
        for (std::size_t j = 2 * delta; j-- > 0;) {
          remainder[j] = field.product(generator[j], top) ^ (j > 0 ? remainder[j - 1] : 0);
        }
      }
      return remainder[column];
    });
  }

  static constexpr auto remainders = make_parity_rows();
  static constexpr auto checks = make_matrix<N, 2 * delta>(
      [](std::size_t i, std::size_t j) { return get_power(i * (j + 1)); });

  /// Row i holds z^i for the locator z = alpha^-position of each symbol of the message.
  static constexpr auto points = make_matrix<3 * delta + 1, K>(
      [](std::size_t i, std::size_t j) { return get_power(i * (255 - 2 * delta - j)); });
};

}  // namespace QCMDPC_ABI
}  // namespace qcmdpc
