// Repeated squaring mod x^r - 1, which is the public bit permutation out[j] = in[step j mod r].
//
// Let row y of a matrix be the input from bit (step y) on. Then column x, read downwards, is the
// output from bit (x / step mod r) on. So transposing gives the output in pieces of 64 bits, each
// with seven whole bytes. The caller picks enough columns and rows that these leave no gap.

namespace qcmdpc::simd::QCMDPC_KERNEL_ABI::HWY_NAMESPACE {

/// Three of the six rounds of a 64 x 64 transposition in each lane, on eight rows that are
/// `Distance` apart.
template <int Distance>
QCMDPC_INLINE void transpose_rounds(std::array<Vec, 8>& rows) {
  unroll<12>([&](auto swap) QCMDPC_INLINE_LAMBDA {
    constexpr std::size_t distance = 1U << (swap / 4);
    constexpr std::size_t i = swap % 4 / distance * 2 * distance + swap % distance;
    constexpr int shift = Distance * static_cast<int>(distance);
    const Vec low_bits = hn::Set(d64, ~Word{0} / ((Word{1} << shift) + 1));
    const Vec upper = rows[i];
    const Vec lower = rows[i + distance];
    rows[i] = select_bits(low_bits, upper, hn::ShiftLeft<shift>(lower));
    rows[i + distance] = select_bits(low_bits, hn::ShiftRight<shift>(upper), lower);
  });
}

/// Transposes the 64 rows of `source` that start at `first`, `first + step`, ... mod r.
QCMDPC_KERNEL void transpose_tile(ThisTarget auto /*tag*/, const Word* source, std::size_t r,
                                  std::size_t first, std::size_t step, Word* tile) {
  std::array<Vec, 8> rows;
  for (std::size_t group = 0; group < 8; ++group) {
    unroll<8>([&](std::size_t i) QCMDPC_INLINE_LAMBDA {
      rows[i] = load_window(source, first);
      first = std::min(first + step, first + step - r);
    });
    transpose_rounds<1>(rows);
    unroll<8>([&](std::size_t i) QCMDPC_INLINE_LAMBDA {
      hn::Store(rows[i], d64, tile + (8 * group + i) * lanes);
    });
  }
  for (std::size_t group = 0; group < 8; ++group) {
    unroll<8>([&](std::size_t i) QCMDPC_INLINE_LAMBDA {
      rows[i] = hn::Load(d64, tile + (group + 8 * i) * lanes);
    });
    transpose_rounds<8>(rows);
    unroll<8>([&](std::size_t i) QCMDPC_INLINE_LAMBDA {
      hn::Store(rows[i], d64, tile + (group + 8 * i) * lanes);
    });
  }
}

/// `plan` is a copy, since the compiler would reload it after each store of bytes.
QCMDPC_KERNEL void decimate(ThisTarget auto tag, std::size_t r, Decimation plan, ConstWords in,
                            Words out, Words scratch) {
  const std::size_t padded = in.size() + 2 * chunk_words;
  Word* const source = scratch.data();
  Word* const pieces = source + padded;
  Word* const tile = pieces + padded;

  // The input, continued cyclically for one chunk.
  for (std::size_t i = 0; i < in.size(); i += lanes)
    hn::Store(hn::Load(d64, &in[i]), d64, source + i);
  Word carry = r % 64 == 0 ? 0 : in[r / 64];
  for (std::size_t i = 0; i < chunk_words; ++i) {
    source[r / 64 + i] = carry | (in[i] << (r % 64));
    carry = in[i] >> 1 >> (63 - r % 64);
  }
  source[r / 64 + chunk_words] = carry;

  auto* const bytes = reinterpret_cast<std::uint8_t*>(pieces);
  const auto forward = static_cast<std::ptrdiff_t>(plan.inverse_step);
  const auto back = forward - static_cast<std::ptrdiff_t>(r);
  const auto add_mod = [r](std::size_t x, std::size_t y) { return std::min(x + y, x + y - r); };
  for (std::size_t row = 0, start = 0; row < plan.band_count * band_rows;
       row += band_rows, start = add_mod(start, plan.band_step)) {
    auto position = static_cast<std::ptrdiff_t>(row);
    for (std::size_t column = 0; column < plan.column_count; column += 64) {
      const std::size_t lane = column / 64 % lanes;
      if (lane == 0) transpose_tile(tag, source, r, add_mod(start, column), plan.step, tile);
      const Word* const end =
          tile + lane + std::min<std::size_t>(64, plan.column_count - column) * lanes;
      for (const Word* piece = tile + lane; piece < end; piece += lanes) {
        const Word aligned = *piece >> (-position & 7);
        const auto low = static_cast<std::uint32_t>(aligned);
        const auto high = static_cast<std::uint32_t>(aligned >> 24);
        std::memcpy(bytes + ((position + 7) >> 3), &low, 4);
        std::memcpy(bytes + ((position + 7) >> 3) + 3, &high, 4);
        position = position + back < 0 ? position + forward : position + back;
      }
    }
  }
  for (std::size_t i = 0; i < out.size(); i += lanes) {
    hn::Store(hn::Load(d64, pieces + i), d64, &out[i]);
  }
  clear_padding(r, out.data());
}

}  // namespace qcmdpc::simd::QCMDPC_KERNEL_ABI::HWY_NAMESPACE
