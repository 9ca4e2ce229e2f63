// SHA-384 (FIPS 180-4, section 6.5) of several messages at once, one in each lane.

namespace qcmdpc::simd::QCMDPC_KERNEL_ABI::HWY_NAMESPACE {

/// The functions Sigma of FIPS 180-4, section 4.1.3, or sigma if the last term is a shift.
template <int A, int B, int C, bool Shift = false>
QCMDPC_INLINE Vec sha512_sigma(Vec x) {
  return hn::Xor3(hn::RotateRight<A>(x), hn::RotateRight<B>(x),
                  Shift ? hn::ShiftRight<C>(x) : hn::RotateRight<C>(x));
}

/// The sum of the terms, from left to right.
template <class... Vecs>
QCMDPC_INLINE Vec add_in_order(Vec sum, Vecs... terms) {
  ((sum = value_barrier(hn::Add(sum, terms))), ...);
  return sum;
}

/// Reads a block of 16 big-endian words from each of `Count` messages, which start `stride` bytes
/// apart. Word i of message s goes to i Count + s.
template <std::size_t Count>
QCMDPC_KERNEL void interleave_big_endian(ThisTarget auto /*tag*/, const std::uint8_t* first,
                                         std::size_t stride, std::span<Word, 16 * Count> blocks) {
  for (std::size_t i = 0; i < 16; ++i) {
    unroll<Count>([&](auto s) QCMDPC_INLINE_LAMBDA {
      Word word = 0;
      std::memcpy(&word, first + s * stride + 8 * i, 8);
      blocks[i * Count + s] = __builtin_bswap64(word);
    });
  }
}

/// Compresses one block into each of `Count` states, which are interleaved like the blocks.
template <std::size_t Count>
  requires(Count % chunk_words == 0)
QCMDPC_KERNEL void sha512_compress(ThisTarget auto /*tag*/, std::span<Word, 8 * Count> states,
                                   std::span<const Word, 16 * Count> blocks) {
  const auto& constants = sha512_round_constants;
  for (std::size_t s = 0; s < Count; s += lanes) {
    std::array<Vec, 8> v;   // The variables a to h. Their indices rotate by one in each round.
    std::array<Vec, 16> w;  // The next words of the message schedule.
    unroll<8>([&](auto i) QCMDPC_INLINE_LAMBDA { v[i] = hn::Load(d64, &states[i * Count + s]); });
    unroll<16>([&](auto i) QCMDPC_INLINE_LAMBDA { w[i] = hn::Load(d64, &blocks[i * Count + s]); });
    for (std::size_t first = 0; first < constants.size(); first += 16) {
      unroll<16>([&](auto t) QCMDPC_INLINE_LAMBDA {
        constexpr std::size_t a = 16 - t, e = a + 4;
        Vec& d = v[(a + 3) % 8];
        Vec& h = v[(a + 7) % 8];
        // A round depends on the new e and a, so their terms are added last.
        const Vec early = add_in_order(w[t], hn::Set(d64, constants[first + t]), h);
        const Vec chosen = select_bits(v[e % 8], v[(e + 1) % 8], v[(e + 2) % 8]);
        const Vec sigma = sha512_sigma<14, 18, 41>(v[e % 8]);
        const Vec most = compute_majority(v[a % 8], v[(a + 1) % 8], v[(a + 2) % 8]);
        d = add_in_order(d, early, chosen, sigma);
        h = add_in_order(early, chosen, sigma, most, sha512_sigma<28, 34, 39>(v[a % 8]));
        if (first + 16 == constants.size()) return;
        w[t] = hn::Add(hn::Add(w[t], sha512_sigma<1, 8, 7, true>(w[(t + 1) % 16])),
                       hn::Add(w[(t + 9) % 16], sha512_sigma<19, 61, 6, true>(w[(t + 14) % 16])));
      });
    }
    unroll<8>([&](auto i) QCMDPC_INLINE_LAMBDA {
      Word* const word = &states[i * Count + s];
      hn::Store(hn::Add(hn::Load(d64, word), v[i]), d64, word);
    });
  }
}

void hash_sha384_slices(ThisTarget auto tag, std::span<const std::uint8_t> slices,
                        std::span<std::uint8_t> digests, Words scratch) {
  constexpr std::size_t count = chunk_words;
  const std::size_t size = slices.size() / count;
  const std::size_t tail_size = size % sha384_block_size;
  const auto states = scratch.first<8 * count>();
  const auto blocks = scratch.subspan<8 * count, 16 * count>();
  auto* const last_blocks = reinterpret_cast<std::uint8_t*>(&scratch[24 * count]);
  for (std::size_t i = 0; i < 8; ++i)
    std::fill_n(&states[i * count], count, sha384_initial_state[i]);

  std::fill_n(last_blocks, count * sha384_block_size, 0);
  const Word bit_length = __builtin_bswap64(Word{size} * 8);
  for (std::size_t s = 0; s < count; ++s) {
    std::uint8_t* const block = last_blocks + s * sha384_block_size;
    *std::copy_n(slices.subspan((s + 1) * size - tail_size).begin(), tail_size, block) = 0x80;
    std::memcpy(block + sha384_block_size - 8, &bit_length, 8);
  }

  const auto compress = [&](const std::uint8_t* first, std::size_t stride) QCMDPC_INLINE_LAMBDA {
    interleave_big_endian<count>(tag, first, stride, blocks);
    sha512_compress<count>(tag, states, blocks);
  };
  for (std::size_t i = 0; i < size - tail_size; i += sha384_block_size) compress(&slices[i], size);
  compress(last_blocks, sha384_block_size);

  for (std::size_t s = 0; s < count; ++s) {
    for (std::size_t i = 0; i < sha384_digest_size / 8; ++i) {
      const Word word = __builtin_bswap64(states[i * count + s]);
      std::memcpy(&digests[s * sha384_digest_size + 8 * i], &word, 8);
    }
  }
}

}  // namespace qcmdpc::simd::QCMDPC_KERNEL_ABI::HWY_NAMESPACE
