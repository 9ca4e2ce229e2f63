// Jumps of many division steps (divsteps.hpp), combined by a tree of products. Source: Cacace
// (2021). His Alg. 1 multiplies the matrices in the wrong order. It also applies the first matrix
// to all of f and g; here the first jump has already done that for their lower parts.

namespace qcmdpc::simd::QCMDPC_KERNEL_ABI::HWY_NAMESPACE {

/// sum += x^shift a b, for factors of `N` words and a shift of 0 or 1. `sum` has 2N words.
template <std::size_t N>
QCMDPC_INLINE void add_short_product(const Word* a, const Word* b, int shift, Words sum,
                                     Word* product) {
  using One = Limbs<1>;
  if constexpr (N == 1) {
    One::clmul<false>(One::broadcast(*a), One::broadcast(*b)).store(product, 0);
  } else {
    multiply_base_case<One, N / 2>(a, b, product);
  }
  Word carry = 0;
  unroll<2 * N>([&](std::size_t i) QCMDPC_INLINE_LAMBDA {
    sum[i] ^= (product[i] << shift) | carry;
    carry = (product[i] >> 63) & static_cast<Word>(shift);
  });
}

/// Calls `run(Constant<n>)` if `n` is 1, 2, 4 or 8, and otherwise `run(Constant<any_size>)`. Most
/// nodes of the tree are that short, and a fixed size saves their loops.
QCMDPC_INLINE void call_with_fixed_size(std::size_t n, auto run) {
  unroll<4>([&](auto log_size) QCMDPC_INLINE_LAMBDA {
    if (n == 1U << log_size) run(Constant<(1U << log_size)>{});
  });
  if (n > chunk_words) run(Constant<any_size>{});
}

/// sum += x^shifts[0] row[0] column[0] + x^shifts[1] row[1] column[1], for shifts of 0 or 1. The
/// factors have `n` words, which is `N`, or whole chunks for `any_size`. Words beyond the end of
/// `sum` are dropped.
template <std::size_t N>
QCMDPC_KERNEL void add_inner_product(std::size_t n, const std::array<const Word*, 2>& row,
                                     const std::array<const Word*, 2>& column,
                                     std::array<int, 2> shifts, Words sum, Word* scratch) {
  Word* const product = scratch + chunk_words;
  for (std::size_t k = 0; k < 2; ++k) {
    if constexpr (N % chunk_words != 0) {
      add_short_product<N>(row[k], column[k], shifts[k], sum, product);
    } else {
      multiply_unreduced<N / 2, 1>(n / 2, {{{row[k], column[k], product}}}, product + 2 * n);
      scratch[chunk_words - 1] = 0;
      for (std::size_t i = 0; i < sum.size(); i += lanes) {
        const Vec term =
            shifts[k] == 0 ? hn::Load(d64, product + i) : load_window(product + i - 1, 63);
        hn::Store(hn::Xor(hn::Load(d64, &sum[i]), term), d64, &sum[i]);
      }
    }
  }
}

/// `add_matrix_product_entry`, for entries of `N` words.
template <std::size_t N>
QCMDPC_INLINE void add_entry(TransitionMatrix later, TransitionMatrix earlier, std::size_t row,
                             std::size_t column, Words sum, Word* scratch) {
  add_inner_product<N>(later.words.size() / 4, later.get_row(row), earlier.get_column(column),
                       {1, 0}, sum, scratch);
}

void add_matrix_product_entry(ThisTarget auto /*tag*/, Words later, Words earlier, std::size_t row,
                              std::size_t column, Words sum, Words scratch) {
  call_with_fixed_size(later.size() / 4, [&](auto size) QCMDPC_INLINE_LAMBDA {
    add_entry<size>({later}, {earlier}, row, column, sum, scratch.data());
  });
}

/// What all nodes of a tree share.
struct JumpContext {
  Word& negated_delta;
  Word* product_scratch;
};

/// A node of the tree: two jumps of about half the length of `f`, which is `N` words unless that is
/// `any_size`. `scratch` is for this node and those below it.
template <std::size_t N>
[[gnu::noinline]] void run_jump(const JumpContext& context, Words f, Words g,
                                RequiredOutputs required, TransitionMatrix out, Words scratch) {
  if constexpr (N == 1) {
    take_divsteps(64, context.negated_delta, f[0], g[0], out);
  } else {
    const std::size_t n = N == any_size ? f.size() : N;
    const std::size_t first = get_first_jump_words(n);
    const TransitionMatrix earlier{scratch.first(4 * first)};
    const TransitionMatrix later{scratch.subspan(4 * first, 4 * first)};
    std::fill_n(scratch.begin(), 8 * first, 0);

    // Jumps on the lowest `size` words of f and g, then adds the contribution of their other words.
    const auto jump_and_update = [&](std::size_t size, RequiredOutputs outputs,
                                     TransitionMatrix matrix) QCMDPC_INLINE_LAMBDA {
      const auto jump = [&](auto fixed_size) QCMDPC_INLINE_LAMBDA {
        run_jump<fixed_size>(context, f.first(size), g.first(size), outputs, matrix,
                             scratch.subspan(10 * first));
      };
      if constexpr (N == any_size) {
        call_with_fixed_size(size, jump);
      } else {
        jump(Constant<N / 2>{});
      }
      if (!outputs.remainders) return;
      Word* const upper_f = &scratch[8 * first];
      Word* const upper_g = upper_f + first;
      for (std::size_t i = 0; i < first; ++i) {
        upper_f[i] = size + i < n ? std::exchange(f[size + i], 0) : 0;
        upper_g[i] = size + i < n ? std::exchange(g[size + i], 0) : 0;
      }
      add_inner_product<N / 2>(first, matrix.get_row(0), {upper_f, upper_g}, {1, 1}, f,
                               context.product_scratch);
      add_inner_product<N / 2>(first, matrix.get_row(1), {upper_f, upper_g}, {0, 0}, g,
                               context.product_scratch);
    };
    jump_and_update(first, {true, true, true}, earlier);
    jump_and_update(n - first,
                    {required.remainders, required.remainders || required.bottom_row, true}, later);
    for (std::size_t i = 0; i < (required.bottom_row ? 2U : 1U); ++i) {
      for (std::size_t k = required.left_column ? 0 : 1; k < 2; ++k) {
        add_entry<N / 2>(later, earlier, i, k, out.get_entry(i, k).first(n),
                         context.product_scratch);
      }
    }
  }
}

void jump_divsteps(ThisTarget auto /*tag*/, Word& negated_delta, Words f, Words g,
                   RequiredOutputs required, Words matrix, Words scratch) {
  const JumpContext context{negated_delta, scratch.data()};
  const Words node_scratch = scratch.subspan(get_inner_product_scratch_words(f.size()));
  call_with_fixed_size(f.size(), [&](auto size) QCMDPC_INLINE_LAMBDA {
    run_jump<size>(context, f, g, required, {matrix}, node_scratch);
  });
}

}  // namespace qcmdpc::simd::QCMDPC_KERNEL_ABI::HWY_NAMESPACE
