// The Reed-Muller code RM(1,7), with each codeword of 128 bits repeated `copies` times. Bit j of
// the codeword of b is b_7 + <b, j xor `index_mask`>.

namespace qcmdpc::simd::QCMDPC_KERNEL_ABI::HWY_NAMESPACE {

/// Entry b has the bits whose index has bit b set.
inline constexpr std::array<Word, 7> index_bit_masks{0xAAAAAAAAAAAAAAAA,
                                                     0xCCCCCCCCCCCCCCCC,
                                                     0xF0F0F0F0F0F0F0F0,
                                                     0xFF00FF00FF00FF00,
                                                     0xFFFF0000FFFF0000,
                                                     0xFFFFFFFF00000000,
                                                     0};

/// Each lane encodes one symbol.
QCMDPC_KERNEL void add_reed_muller(ThisTarget auto /*tag*/, std::size_t copies, unsigned index_mask,
                                   std::span<const std::uint8_t> symbols, Words words) {
  std::array<Vec, 7> rows;  // The first words of the codewords of 1, 2, 4, ...
  unroll<7>([&](std::size_t bit) QCMDPC_INLINE_LAMBDA {
    rows[bit] = hn::Set(d64, index_bit_masks[bit] ^ (0 - Word{index_mask >> bit & 1}));
  });
  const auto add_codewords = [&](Word packed, std::size_t count, Word* sum) QCMDPC_INLINE_LAMBDA {
    const Vec symbol = expand_bytes(packed);
    Vec low = broadcast_bit(symbol, 7);
    unroll<7>([&](std::size_t bit) QCMDPC_INLINE_LAMBDA {
      low = hn::Xor(low, hn::And(rows[bit], broadcast_bit(symbol, bit)));
    });
    alignas(64) std::array<Word, 2 * lanes> codewords;
    hn::StoreInterleaved2(low, hn::Xor(low, broadcast_bit(symbol, 6)), d64, codewords.data());
    constexpr std::size_t width = std::min<std::size_t>(2, lanes);
    constexpr hn::CappedTag<Word, width> d;
    for (std::size_t copy = 0; copy < copies; ++copy) {
      unroll<2 * lanes / width>([&](std::size_t piece) QCMDPC_INLINE_LAMBDA {
        const std::size_t i = piece * width;
        if (i >= 2 * count) return;
        Word* const to = sum + 2 * (i / 2 * copies + copy) + i % 2;
        hn::StoreU(hn::Xor(hn::LoadU(d, to), hn::Load(d, &codewords[i])), d, to);
      });
    }
  };
  std::size_t first = 0;
  for (; first + lanes <= symbols.size(); first += lanes) {
    Word packed = 0;
    std::memcpy(&packed, &symbols[first], lanes);
    add_codewords(packed, lanes, &words[2 * copies * first]);
  }
  if (lanes > 1 && first < symbols.size()) {
    Word packed = 0;
    for (std::size_t i = symbols.size(); i-- > first;) packed = packed << 8 | symbols[i];
    add_codewords(packed, symbols.size() - first, &words[2 * copies * first]);
  }
}

/// The Walsh-Hadamard transform, in two's complement.
template <std::size_t N>
QCMDPC_INLINE void transform_hadamard(std::array<Vec16, N>& values) {
  unroll<N / 2 * std::countr_zero(N)>([&](std::size_t butterfly) QCMDPC_INLINE_LAMBDA {
    const std::size_t span = std::size_t{1} << (butterfly / (N / 2));
    const std::size_t i = (butterfly % (N / 2) & ~(span - 1)) * 2 + (butterfly & (span - 1));
    const Vec16 sum = hn::Add(values[i], values[i + span]);
    values[i + span] = hn::Sub(values[i], values[i + span]);
    values[i] = sum;
  });
}

/// Finds the nearest codewords of `lanes16` symbols, one in each lane.
///
/// The vote at an index is the number of copies with a one there, minus `copies` / 2. Entry s of
/// the votes' transform is largest if symbol s + 128 was sent, and smallest if s was. An index is
/// 16 q + 8 h + 4 n + b: bit b of nibble n of byte h of the 16-bit unit q. The transform has two
/// passes that fit the registers. The first is over q and n, and its results fit in a byte, so a
/// lane holds both values of h. The second is over h and b.
template <class V = Vec16>
class ReedMullerDecoder {
 public:
  QCMDPC_INLINE ReedMullerDecoder(std::size_t copies, std::span<std::uint16_t> scratch)
      : copies_(copies), scratch_(scratch.data()) {}

  QCMDPC_INLINE V decode(const std::array<const Word*, lanes16>& received) const {
    for (std::size_t copy = 0; copy < copies_; ++copy) {
      std::array<V, 8> units;
      load_transposed(received, 2 * copy, units);
      unroll<8>([&](std::size_t q) QCMDPC_INLINE_LAMBDA { store(units[q], 64 + 8 * copy + q); });
    }
    for (std::size_t b = 0; b < 4; ++b) transform_bytes(b);
    V best = hn::Zero(d16), best_q = hn::Zero(d16);
    for (std::size_t q = 0; q < 8; ++q) {
      const V score = find_best_score(q);
      // A later q needs a larger magnitude.
      const V is_better = broadcast_sign(hn::Sub(hn::Or(best, set(63)), score));
      best = select_bits(is_better, score, best);
      best_q = select_bits(is_better, set(16 * q), best_q);
    }
    const V index = hn::AndNot(hn::ShiftRight<2>(best), set(15));
    return hn::Or3(hn::And(hn::ShiftLeft<6>(best), set(128)), best_q, index);
  }

 private:
  QCMDPC_INLINE static V set(std::size_t value) {
    return hn::Set(d16, static_cast<std::uint16_t>(value));
  }
  QCMDPC_INLINE static V broadcast_sign(V v) {
    return hn::Sub(hn::Zero(d16), hn::ShiftRight<15>(v));
  }

  /// Each byte of a result has a bias of 128, so none borrows from the next.
  QCMDPC_INLINE void transform_bytes(std::size_t b) const {
    std::array<V, 8> counts;  // Of ones, in each nibble.
    unroll<8>([&](std::size_t q) QCMDPC_INLINE_LAMBDA { counts[q] = hn::Zero(d16); });
    for (std::size_t copy = 0; copy < copies_; ++copy) {
      unroll<8>([&](std::size_t q) QCMDPC_INLINE_LAMBDA {
        const V bits = hn::ShiftRightSame(load(64 + 8 * copy + q), static_cast<int>(b));
        counts[q] = hn::Add(counts[q], hn::And(bits, set(0x1111)));
      });
    }
    std::array<V, 16> values;
    unroll<8>([&](std::size_t q) QCMDPC_INLINE_LAMBDA {
      values[2 * q] = hn::And(counts[q], set(0x0F0F));
      values[2 * q + 1] = hn::And(hn::ShiftRight<4>(counts[q]), set(0x0F0F));
    });
    values[0] = hn::Add(values[0], set(0x8080));
    transform_hadamard(values);
    values[0] = hn::Sub(values[0], set(0x0808 * copies_));
    unroll<16>([&](std::size_t qn) QCMDPC_INLINE_LAMBDA { store(values[qn], 4 * qn + b); });
  }

  /// The largest score of the 16 entries with this q. An entry e at index i = 8 h + 4 n + b scores
  /// 32 |e| + 4 (15 - i), plus 2 unless e is negative, plus 32 if e is odd and else 64. All entries
  /// have the same parity, so a difference in magnitude counts at least 64.
  QCMDPC_INLINE V find_best_score(std::size_t q) const {
    V best = hn::Zero(d16), parity;
    unroll<2>([&](std::size_t n) QCMDPC_INLINE_LAMBDA {
      std::array<V, 8> values;
      unroll<4>([&](std::size_t b) QCMDPC_INLINE_LAMBDA {
        const V bytes = load(8 * q + 4 * n + b);
        values[b] = hn::And(hn::ShiftLeft<5>(bytes), set(0xFF << 5));
        values[4 + b] = hn::And(hn::ShiftRight<3>(bytes), set(0xFF << 5));
      });
      values[0] = hn::Add(values[0], set(1));  // It reaches every result, and marks the sign.
      transform_hadamard(values);
      values[0] = hn::Sub(values[0], set(8 * 128 << 5));  // The biases.
      parity = hn::And(values[0], set(32));
      unroll<8>([&](std::size_t hb) QCMDPC_INLINE_LAMBDA {
        const std::size_t i = hb / 4 * 8 + 4 * n + hb % 4;
        best = max_lanes(best, hn::Add(compute_magnitudes(values[hb]), set(4 * (15 - i) + 65)));
      });
    });
    return hn::Sub(best, parity);
  }

  QCMDPC_INLINE V load(std::size_t i) const { return hn::Load(d16, scratch_ + lanes16 * i); }
  QCMDPC_INLINE void store(V v, std::size_t i) const { hn::Store(v, d16, scratch_ + lanes16 * i); }

  std::size_t copies_;
  std::uint16_t* scratch_;  ///< 64 vectors from the first pass, then 8 for each received copy.
};

/// The mask adds <b, index_mask> to every bit of a codeword, as b_7 does.
QCMDPC_INLINE Vec16 apply_index_mask(Vec16 symbols, unsigned index_mask) {
  Vec16 parity = hn::And(symbols, hn::Set(d16, static_cast<std::uint16_t>(index_mask)));
  parity = hn::Xor(parity, hn::ShiftLeft<4>(parity));
  parity = hn::Xor(parity, hn::ShiftLeft<2>(parity));
  parity = hn::Xor(parity, hn::ShiftLeft<1>(parity));
  return hn::Xor(symbols, hn::And(parity, hn::Set(d16, 128)));
}

QCMDPC_KERNEL void decode_reed_muller(ThisTarget auto /*tag*/, std::size_t copies,
                                      unsigned index_mask, ConstWords words,
                                      std::span<std::uint8_t> symbols,
                                      std::span<std::uint16_t> scratch) {
  const ReedMullerDecoder<> decoder(copies, scratch);
  for (std::size_t first = 0; first < symbols.size(); first += lanes16) {
    const std::size_t count = std::min(lanes16, symbols.size() - first);
    std::array<const Word*, lanes16> received;  // The spare lanes repeat the last symbol.
    for (std::size_t i = 0; i < lanes16; ++i)
      received[i] = &words[2 * copies * (first + std::min(i, count - 1))];
    hn::Store(apply_index_mask(decoder.decode(received), index_mask), d16, scratch.data());
    for (std::size_t i = 0; i < count; ++i)
      symbols[first + i] = static_cast<std::uint8_t>(scratch[i]);
  }
}

}  // namespace qcmdpc::simd::QCMDPC_KERNEL_ABI::HWY_NAMESPACE
