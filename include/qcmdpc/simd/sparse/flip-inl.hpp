// Flips the bits at secret positions. The output is a matrix, and a position is a row, a column and
// a bit of that entry. Every position is compared with every entry, so no address depends on one.

namespace qcmdpc::simd::QCMDPC_KERNEL_ABI::HWY_NAMESPACE {

/// One vector of `list` from `index`, with `padding` in the lanes beyond its end.
QCMDPC_INLINE Vec32 load_or_pad(ConstList list, std::size_t index, std::uint32_t padding) {
  if (index + lanes32 <= list.size()) return hn::LoadU(d32, &list[index]);
  Vec32 v = hn::Set(d32, padding);
  for (auto i = static_cast<std::uint32_t>(index); i < list.size(); ++i) {
    v = select_if_equal(get_list_indices(index), hn::Set(d32, i), hn::Set(d32, list[i]), v);
  }
  return v;
}

/// Adds positions in groups of 16, with one byte shuffle for each group and output vector. Each
/// block of a vector prepares one group.
///
/// The entries are bytes. A *tile* is 8 consecutive vectors, and block j of all of them is one row
/// of 128 columns. In a group, the first position in a column is its *head*, and each position is
/// linked to the next one in its column. For each row, a table holds the bits of the positions that
/// lie in that row. Summing along the links collects those of a column at its head, and so each
/// output byte is the table's entry for the head of its column.
template <class V = Vec8>
class PositionGroups {
 public:
  static constexpr std::size_t max_bits = 256 * 128 * 8;  ///< A row index is one byte.

  /// Takes `lanes8` positions from `index`. Those outside [first, first + bit_count) are ignored.
  QCMDPC_INLINE PositionGroups(ConstList positions, std::size_t index, std::uint32_t first,
                               std::uint32_t bit_count) {
    const V columns = split_positions(positions, index, first, bit_count);
    find_heads(columns);
    link_columns(columns);
  }

  QCMDPC_INLINE void add_group(std::size_t group, Words out) const {
    const auto load = [&](const Field& field) QCMDPC_INLINE_LAMBDA {
      return broadcast_block(&field[group * block_bytes]);
    };
    const V rows = load(rows_), bits = load(bits_);
    std::array<V, link_levels> links;
    std::array<V, tile_size> heads;
    unroll<link_levels>([&](std::size_t n) QCMDPC_INLINE_LAMBDA { links[n] = load(links_[n]); });
    unroll<tile_size>([&](std::size_t k) QCMDPC_INLINE_LAMBDA { heads[k] = load(heads_[k]); });

    V tile_rows = hn::ShiftRight<4>(hn::Iota(d8, 0));
    const auto make_next_table = [&]() QCMDPC_INLINE_LAMBDA {
      V table = hn::IfThenElseZero(hn::Eq(rows, tile_rows), bits);
      unroll<link_levels>([&](std::size_t n) QCMDPC_INLINE_LAMBDA {
        table = hn::Xor(table, lookup_bytes(table, links[n]));
      });
      tile_rows = hn::Add(tile_rows, hn::Set(d8, block_count));
      return table;
    };
    const auto add_tile = [&](V table, Word* tile, std::size_t word_count) QCMDPC_INLINE_LAMBDA {
      unroll<tile_size>([&](std::size_t k) QCMDPC_INLINE_LAMBDA {
        if (k * lanes >= word_count) return;
        const Vec flips = hn::BitCast(d64, lookup_bytes(table, heads[k]));
        hn::Store(hn::Xor(hn::Load(d64, tile + k * lanes), flips), d64, tile + k * lanes);
      });
    };
    // A table is one chain of dependent instructions, so it is made a tile ahead.
    V table = make_next_table();
    for (; out.size() > tile_size * lanes; out = out.subspan(tile_size * lanes)) {
      const V next = make_next_table();
      add_tile(table, out.data(), tile_size * lanes);
      table = next;
    }
    add_tile(table, out.data(), out.size());
  }

 private:
  static constexpr std::size_t tile_size = 8;  ///< In vectors.
  static constexpr std::size_t link_levels = 4;
  static constexpr int block_index_bits = lane_index_bits - 1;

  /// Stores the rows and the bits, and returns the columns. An ignored position has no bit.
  QCMDPC_INLINE V split_positions(ConstList positions, std::size_t index, std::uint32_t first,
                                  std::uint32_t bit_count) {
    const Vec32 limit = hn::Set(d32, bit_count);
    alignas(64) std::array<std::uint32_t, lanes8> packed;
    for (std::size_t j = 0; j < lanes8; j += lanes32) {
      const Vec32 loaded = load_or_pad(positions, index + j, first + bit_count);
      // A position below `first` wraps around, and so it becomes `limit` too.
      const Vec32 p = hn::Min(hn::Sub(loaded, hn::Set(d32, first)), limit);
      const Vec32 column = select_bits(hn::Set(d32, block_bytes - 1), hn::ShiftRight<3>(p),
                                       hn::ShiftRight<3 + block_index_bits>(p));
      const Vec32 row =
          select_bits(hn::Set(d32, block_count - 1), hn::ShiftRight<7>(p), hn::ShiftRight<10>(p));
      const Vec32 bit = hn::Shl(hn::Set(d32, 1 << 8), hn::And(p, hn::Set(d32, 7)));
      hn::Store(hn::Or3(hn::And(column, hn::Set(d32, 127)),
                        hn::IfThenZeroElse(hn::Eq(p, limit), bit), hn::ShiftLeft<16>(row)),
                d32, &packed[j]);
    }
    V columns, bits, rows, unused;
    hn::LoadInterleaved4(d8, reinterpret_cast<const std::uint8_t*>(packed.data()), columns, bits,
                         rows, unused);
    hn::Store(bits, d8, bits_.data());
    hn::Store(rows, d8, rows_.data());
    return columns;
  }

  /// For byte b of vector k, position i in byte b of vector n has the key 16 (n - k) + i mod 256.
  /// A position in another byte has 255 - 16 k. So the smallest key is the head, if it is below 16.
  QCMDPC_INLINE void find_heads(V columns) {
    const V low_nibble = hn::Set(d8, 15);
    const V keys = select_bits(low_nibble, get_byte_indices(), columns);
    const V bytes = hn::And(columns, low_nibble);
    std::array<V, tile_size> heads;
    unroll<tile_size>([&](std::size_t k) QCMDPC_INLINE_LAMBDA { heads[k] = hn::Set(d8, 255); });
    V source = hn::Zero(d8);
    for (std::size_t i = 0; i < block_bytes; ++i, source = hn::Add(source, hn::Set(d8, 1))) {
      const auto differs = hn::Ne(lookup_bytes(bytes, source), get_byte_indices());
      V key = hn::Or(lookup_bytes(keys, source), hn::VecFromMask(d8, differs));
      unroll<tile_size>([&](std::size_t k) QCMDPC_INLINE_LAMBDA {
        heads[k] = hn::Min(heads[k], key);
        key = value_barrier(hn::Sub(key, hn::Set(d8, 16)));
      });
    }
    unroll<tile_size>([&](std::size_t k) QCMDPC_INLINE_LAMBDA {
      hn::Store(clamp_indices(heads[k]), d8, heads_[k].data());
    });
  }

  /// The link of level n leads 2^n positions further in the same column, or is 255.
  QCMDPC_INLINE void link_columns(V columns) {
    const V marked = hn::Or(columns, hn::Set(d8, 128));  // Unlike the zeros that are shifted in.
    const V next_byte = clamp_indices(hn::Add(get_byte_indices(), hn::Set(d8, 1)));
    V later = marked, source = get_byte_indices(), link = hn::Set(d8, 255);
    for (std::size_t distance = 1; distance < block_bytes; ++distance) {
      later = lookup_bytes(later, next_byte);
      source = hn::Add(source, hn::Set(d8, 1));
      link = hn::Min(link, hn::Or(source, hn::VecFromMask(d8, hn::Ne(later, marked))));
    }
    unroll<link_levels>([&](std::size_t n) QCMDPC_INLINE_LAMBDA {
      hn::Store(link, d8, links_[n].data());
      link = hn::Not(lookup_bytes(hn::Not(link), link));
    });
  }

  using Field = std::array<std::uint8_t, lanes8>;

  alignas(64) Field rows_, bits_;
  alignas(64) std::array<Field, link_levels> links_;
  alignas(64) std::array<Field, tile_size> heads_;
};

/// A template, so that the portable target does not compile it.
template <class Groups = PositionGroups<>>
QCMDPC_INLINE void flip_by_shuffles(std::size_t r, ConstList positions, std::uint32_t first,
                                    Words out) {
  for (std::uint32_t start = 0; start < r; start += Groups::max_bits) {
    const auto bit_count = static_cast<std::uint32_t>(std::min(Groups::max_bits, r - start));
    for (std::size_t i = 0; i < positions.size(); i += lanes8) {
      const Groups groups(positions, i, first + start, bit_count);
      for (std::size_t g = 0; g != block_count && i + g * block_bytes < positions.size(); ++g) {
        groups.add_group(g, out.subspan(start / 64, get_word_count(bit_count)));
      }
    }
  }
}

/// All ones if a = b, and else zero. Unlike a `ct::Mask`, it has the width of a word.
QCMDPC_INLINE Word get_equality_mask(std::uint32_t a, std::uint32_t b) {
  return ct::opaque(0 - ((ct::opaque(Word{a ^ b}) - 1) >> 63));
}

/// Without a shuffle the entries are words. A position becomes a row with one bit set, which is
/// added to every row under a mask.
QCMDPC_INLINE void flip_by_masks(std::size_t r, ConstList positions, std::uint32_t first,
                                 Words out) {
  constexpr std::size_t group_size = 4;
  // With 32-bit pointers, `dispatch` zeroizes a smaller frame.
  constexpr std::size_t row_words = sizeof(void*) / 4 * chunk_words;
  for (std::size_t j = 0; j < positions.size(); j += group_size) {
    std::array<std::uint32_t, group_size> rows;
    std::array<std::array<Word, row_words>, group_size> unit_rows;
    for (std::size_t i = 0; i < group_size; ++i) {
      // A position below `first` wraps around to far beyond the end.
      const std::uint32_t p = j + i < positions.size() ? positions[j + i] - first : ~0U;
      const Word bit = hn::GetLane(BitRotation(hn::Set(d64, p))(hn::Set(d64, 1)));
      rows[i] = p / (64 * row_words);
      for (std::uint32_t k = 0; k < row_words; ++k) {
        unit_rows[i][k] = bit & get_equality_mask(p / 64 % row_words, k);
      }
    }
    for (std::uint32_t row = 0; row * row_words < out.size(); ++row) {
      std::array<Word, group_size> masks;
      unroll<group_size>([&](std::size_t i)
                             QCMDPC_INLINE_LAMBDA { masks[i] = get_equality_mask(rows[i], row); });
      for (std::size_t k = 0; k < row_words && row * row_words + k < out.size(); k += chunk_words) {
        Word* const words = &out[row * row_words + k];
        unroll<chunk_words>([&](std::size_t n) QCMDPC_INLINE_LAMBDA {
          Word sum = words[n];
          unroll<group_size>([&](std::size_t i)
                                 QCMDPC_INLINE_LAMBDA { sum ^= masks[i] & unit_rows[i][k + n]; });
          words[n] = sum;
        });
      }
    }
  }
  clear_padding(r, out.data());
}

QCMDPC_KERNEL void flip_positions(ThisTarget auto /*tag*/, std::size_t r, ConstList positions,
                                  std::uint32_t first, Words out) {
  if constexpr (has_byte_shuffle) {
    flip_by_shuffles(r, positions, first, out);
  } else {
    flip_by_masks(r, positions, first, out);
  }
}

}  // namespace qcmdpc::simd::QCMDPC_KERNEL_ABI::HWY_NAMESPACE
