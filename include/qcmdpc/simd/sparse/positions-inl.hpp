// Kernels on lists of secret positions. Each compares all pairs of entries, which for a few
// hundred positions is faster than a sorting network. Lists are padded to whole chunks.

namespace qcmdpc::simd::QCMDPC_KERNEL_ABI::HWY_NAMESPACE {

/// Calls `body(first, Constant<N>)` for tiles of N vectors that cover `size` entries, which are
/// whole chunks. The vectors of a tile share each broadcast entry, and their instructions are
/// independent.
template <class Body>
QCMDPC_INLINE void for_each_list_tile(std::size_t size, Body body) {
  constexpr std::size_t chunk_vectors = chunk_bits / 32 / lanes32;
  std::size_t first = 0;
  for (; first + 4 * lanes32 <= size; first += 4 * lanes32) body(first, Constant<4>{});
  if constexpr (chunk_vectors <= 2) {
    if (first + 2 * lanes32 <= size) body(std::exchange(first, first + 2 * lanes32), Constant<2>{});
  }
  if constexpr (chunk_vectors == 1) {
    if (first < size) body(first, Constant<1>{});
  }
}

/// ranks[i] = how many of the first `count` entries of `list` are below list[i].
QCMDPC_KERNEL void compute_ranks(ThisTarget auto /*tag*/, ConstList list, std::size_t count,
                                 List ranks) {
  for_each_list_tile(list.size(),
                     [&]<std::size_t N>(std::size_t first, Constant<N>) QCMDPC_INLINE_LAMBDA {
                       std::array<Vec32, N> values, below;
                       unroll<N>([&](std::size_t k) QCMDPC_INLINE_LAMBDA {
                         values[k] = hn::Load(d32, &list[first + k * lanes32]);
                         below[k] = hn::Zero(d32);
                       });
                       for (const std::uint32_t entry : list.first(count)) {
                         unroll<N>([&](std::size_t k) QCMDPC_INLINE_LAMBDA {
                           below[k] = increment_if_less(below[k], hn::Set(d32, entry), values[k]);
                         });
                       }
                       unroll<N>([&](std::size_t k) QCMDPC_INLINE_LAMBDA {
                         hn::Store(below[k], d32, &ranks[first + k * lanes32]);
                       });
                     });
}

/// out[indices[j]] = values[j] for each j, and `default_value` in the other entries of `out`. No
/// index differs from its j by more than the public `max_distance`.
QCMDPC_KERNEL void oblivious_scatter(ThisTarget auto /*tag*/, ConstList indices, ConstList values,
                                     std::size_t max_distance, std::uint32_t default_value,
                                     List out) {
  for_each_list_tile(
      out.size(), [&]<std::size_t N>(std::size_t first, Constant<N>) QCMDPC_INLINE_LAMBDA {
        std::array<Vec32, N> targets, results;
        unroll<N>([&](std::size_t k) QCMDPC_INLINE_LAMBDA {
          targets[k] = get_list_indices(first + k * lanes32);
          results[k] = hn::Set(d32, default_value);
        });
        const std::size_t end = std::min(indices.size(), first + N * lanes32 + max_distance);
        for (std::size_t j = first - std::min(first, max_distance); j < end; ++j) {
          unroll<N>([&](std::size_t k) QCMDPC_INLINE_LAMBDA {
            results[k] = select_if_equal(targets[k], hn::Set(d32, indices[j]),
                                         hn::Set(d32, values[j]), results[k]);
          });
        }
        unroll<N>([&](std::size_t k) QCMDPC_INLINE_LAMBDA {
          hn::Store(results[k], d32, &out[first + k * lanes32]);
        });
      });
}

}  // namespace qcmdpc::simd::QCMDPC_KERNEL_ABI::HWY_NAMESPACE
