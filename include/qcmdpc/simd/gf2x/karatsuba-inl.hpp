// Short dense products. Karatsuba's splits follow the real length, not a power of two, and go
// down to single words where a carry-less multiplication costs as much as eight additions.

namespace qcmdpc::simd::QCMDPC_KERNEL_ABI::HWY_NAMESPACE {

/// The products of the lower words and of the upper words of two limbs.
template <class L>
struct WordProducts {
  L lower, upper;

  QCMDPC_INLINE WordProducts operator^(const WordProducts& other) const {
    return {lower ^ other.lower, upper ^ other.upper};
  }
};

/// The convolution of N limbs under `multiply`, in N (N + 1) / 2 multiplications:
/// a_i b_j + a_j b_i = (a_i + a_j)(b_i + b_j) + a_i b_i + a_j b_j.
template <class Result, class L, std::size_t N>
QCMDPC_INLINE std::array<Result, 2 * N - 1> convolve(const std::array<L, N>& a,
                                                     const std::array<L, N>& b, auto multiply) {
  std::array<Result, N> diagonal;
  std::array<Result, 2 * N - 1> c;
  unroll<N>([&](std::size_t i) QCMDPC_INLINE_LAMBDA {
    diagonal[i] = multiply(a[i], b[i]);
    c[i] = i == 0 ? diagonal[0] : c[i - 1] ^ diagonal[i];
  });
  unroll<N - 1>([&](std::size_t i) QCMDPC_INLINE_LAMBDA {
    c[2 * N - 2 - i] = i == 0 ? diagonal[N - 1] : c[2 * N - 1 - i] ^ diagonal[N - 1 - i];
  });
  unroll<N>([&](std::size_t j) QCMDPC_INLINE_LAMBDA {
    unroll<N>([&](std::size_t i) QCMDPC_INLINE_LAMBDA {
      if (i < j) c[i + j] = c[i + j] ^ multiply(a[i] ^ a[j], b[i] ^ b[j]);
    });
  });
  return c;
}

/// Makes the compiler load values again after this point, instead of spilling them to the stack.
/// With 32 registers it does not need to.
QCMDPC_INLINE void insert_compiler_barrier() {
  if constexpr (!QCMDPC_AVX512 && !HWY_ARCH_ARM_A64) asm volatile("" : : : "memory");
}

/// Sums over the pairs of limbs whose indices add up to one number.
template <class L>
struct Column {
  WordProducts<L> plain;
  L mixed;  ///< Of the products of the limbs' sums of words.
};

/// Writes the product of `N` limbs whose columns `get_column(k)` returns.
template <class L, std::size_t N>
QCMDPC_INLINE void store_columns(auto get_column, Word* out) {
  L last_middle = L::zero();
  L last_upper = L::zero();
  unroll<2 * N - 1>([&](auto k) QCMDPC_INLINE_LAMBDA {
    const Column<L> column = get_column(k);
    const L middle = L::sum(column.mixed, column.plain.lower, column.plain.upper);
    L::sum(column.plain.lower, last_upper, L::align_right_64(last_middle, middle)).store(out, k);
    last_middle = middle;
    last_upper = column.plain.upper;
  });
  (last_upper ^ L::align_right_64(last_middle, L::zero())).store(out, 2 * N - 1);
}

template <class L>
QCMDPC_INLINE WordProducts<L> multiply_words(L x, L y) {
  return {L::template clmul<false>(x, y), L::template clmul<true>(x, y)};
}

/// Up to this length, multiplying all pairs of limbs in registers is faster than Karatsuba's
/// method. That needs PMULL, which costs as much as an addition, and 32 registers.
template <class L>
inline constexpr std::size_t max_schoolbook_size = HWY_ARCH_ARM_A64 && !L::is_emulated ? 6 : 0;

template <class L, std::size_t N>
QCMDPC_INLINE void multiply_schoolbook(const Word* a_words, const Word* b_words, Word* out) {
  std::array<L, N> a, b, a_sums, b_sums;
  unroll<N>([&](std::size_t i) QCMDPC_INLINE_LAMBDA {
    a[i] = L::load(a_words, i);
    b[i] = L::load(b_words, i);
    a_sums[i] = a[i].xor_halves();
    b_sums[i] = b[i].xor_halves();
  });
  store_columns<L, N>(
      [&](auto k) QCMDPC_INLINE_LAMBDA {
        constexpr std::size_t first = k < N ? 0 : k + 1 - N;
        Column<L> sum{{L::zero(), L::zero()}, L::zero()};
        unroll<k + 1 - 2 * first>([&](std::size_t term) QCMDPC_INLINE_LAMBDA {
          const std::size_t i = first + term, j = k - i;
          sum = {sum.plain ^ multiply_words(a[i], b[j]),
                 sum.mixed ^ L::template clmul<false>(a_sums[i], b_sums[j])};
        });
        return sum;
      },
      out);
}

/// The product of at most three limbs, in registers. Each limb is two words, so by Karatsuba this
/// is three convolutions of words. Two of them share the sums of their factors.
template <class L, std::size_t N>
QCMDPC_INLINE void multiply_base_case(const Word* a_words, const Word* b_words, Word* out) {
  std::array<L, N> a, b;
  unroll<N>([&](std::size_t i) QCMDPC_INLINE_LAMBDA {
    a[i] = L::load(a_words, i).xor_halves();
    b[i] = L::load(b_words, i).xor_halves();
  });
  const auto mixed = convolve<L>(
      a, b, [](L x, L y) QCMDPC_INLINE_LAMBDA { return L::template clmul<false>(x, y); });
  insert_compiler_barrier();
  unroll<N>([&](std::size_t i) QCMDPC_INLINE_LAMBDA {
    a[i] = L::load(a_words, i);
    b[i] = L::load(b_words, i);
  });
  const auto plain = convolve<WordProducts<L>>(
      a, b, [](L x, L y) QCMDPC_INLINE_LAMBDA { return multiply_words(x, y); });
  store_columns<L, N>(
      [&](std::size_t k) QCMDPC_INLINE_LAMBDA { return Column<L>{plain[k], mixed[k]}; }, out);
}

/// A whole vector of words at any address, with the interface of `Limbs` for additions.
struct WholeVector {
  Vec v;

  QCMDPC_INLINE static WholeVector load(const Word* from, std::size_t /*zero*/) {
    return {hn::LoadU(d64, from)};
  }
  QCMDPC_INLINE void store(Word* to, std::size_t /*zero*/) const { hn::StoreU(v, d64, to); }
  QCMDPC_INLINE WholeVector operator^(WholeVector b) const { return {hn::Xor(v, b.v)}; }
  QCMDPC_INLINE static WholeVector sum(WholeVector a, WholeVector b, WholeVector c) {
    return {hn::Xor3(a.v, b.v, c.v)};
  }
};

/// Calls `add(V{}, offset)` for consecutive word offsets that cover `count` limbs, where `V` is `L`
/// or, for a run-time count, a wider vector.
template <class L, class Count>
QCMDPC_INLINE void for_each_vector(Count count, auto add) {
  if constexpr (std::integral<Count>) {
    std::size_t offset = 0;
    if constexpr (lanes > L::words) {
      for (; offset + lanes <= count * L::words; offset += lanes) add(WholeVector{}, offset);
    }
#pragma GCC unroll 2
    for (; offset < count * L::words; offset += L::words) add(L{}, offset);
  } else {
    unroll<Count::value>([&](std::size_t i) QCMDPC_INLINE_LAMBDA { add(L{}, i * L::words); });
  }
}

/// One Karatsuba step on factors of `low` + `high` limbs, where `high` is `low` or one less, and
/// `top_limbs` is 2 `high` - `low`.
/// `multiply(count, a, b, out, scratch)` multiplies their parts. The counts are `std::size_t` or
/// `Constant`.
template <class L, class Multiply>
QCMDPC_INLINE void split_karatsuba(auto low, auto high, auto top_limbs, const Word* HWY_RESTRICT a,
                                   const Word* HWY_RESTRICT b, Word* HWY_RESTRICT out,
                                   Word* HWY_RESTRICT scratch, Multiply multiply) {
  const std::size_t half = low * L::words;
  for_each_vector<L>(high, [&]<class V>(V /*type*/, std::size_t i) QCMDPC_INLINE_LAMBDA {
    (V::load(a + i, 0) ^ V::load(a + half + i, 0)).store(out + i, 0);
    (V::load(b + i, 0) ^ V::load(b + half + i, 0)).store(out + half + i, 0);
  });
  if (high < low) {
    L::load(a, high).store(out, high);
    L::load(b, high).store(out + half, high);
  }
  multiply(low, out, out + half, scratch, scratch + 2 * half);
  multiply(low, a, b, out, scratch + 2 * half);
  multiply(high, a + half, b + half, out + 2 * half, scratch + 2 * half);

  const auto join = [&]<class V>(V top, std::size_t i) QCMDPC_INLINE_LAMBDA {
    const V shared = V::load(out + half + i, 0) ^ V::load(out + 2 * half + i, 0);
    V::sum(shared, V::load(out + i, 0), V::load(scratch + i, 0)).store(out + half + i, 0);
    V::sum(shared, top, V::load(scratch + half + i, 0)).store(out + 2 * half + i, 0);
  };
  for_each_vector<L>(top_limbs, [&]<class V>(V /*type*/, std::size_t i) QCMDPC_INLINE_LAMBDA {
    join(V::load(out + 3 * half + i, 0), i);
  });
  if (high < low) {
    join(L::zero(), top_limbs * L::words);
    join(L::zero(), (top_limbs + 1) * L::words);
  }
}

/// The longest product that is one piece of straight-line code, in which the additions overlap with
/// the multiplications. Emulated multiplications would not gain from that.
template <class L>
inline constexpr std::size_t max_inlined_size = L::is_emulated ? 3 : 8;

/// The product of `N` limbs, as straight-line code.
template <class L, std::size_t N>
QCMDPC_INLINE void multiply_inlined(const Word* HWY_RESTRICT a, const Word* HWY_RESTRICT b,
                                    Word* HWY_RESTRICT out) {
  if constexpr (N <= max_schoolbook_size<L>) {
    multiply_schoolbook<L, N>(a, b, out);
  } else if constexpr (N <= 3) {
    multiply_base_case<L, N>(a, b, out);
  } else {
    alignas(L) std::array<Word, (N + 1) * L::words> scratch;  // Local, so that it can be registers.
    split_karatsuba<L>(Constant<(N + 1) / 2>{}, Constant<N / 2>{}, Constant<N / 2 - N % 2>{}, a, b,
                       out, scratch.data(),
                       [](auto n, const Word* x, const Word* y, Word* product, Word* /*scratch*/)
                           QCMDPC_INLINE_LAMBDA {
                             insert_compiler_barrier();
                             multiply_inlined<L, n>(x, y, product);
                           });
  }
}

/// The product of `N` limbs, for `N` up to twice `max_inlined_size`.
template <class L, std::size_t N>
QCMDPC_KERNEL void multiply_leaf(const Word* HWY_RESTRICT a, const Word* HWY_RESTRICT b,
                                 Word* HWY_RESTRICT out, Word* HWY_RESTRICT scratch) {
  if constexpr (N <= max_inlined_size<L>) {
    multiply_inlined<L, N>(a, b, out);
  } else {
    split_karatsuba<L>(
        Constant<(N + 1) / 2>{}, Constant<N / 2>{}, Constant<N / 2 - N % 2>{}, a, b, out, scratch,
        [](auto n, auto... pointers) QCMDPC_INLINE_LAMBDA { multiply_leaf<L, n>(pointers...); });
  }
}

/// Entry i is the leaf for i + 1 limbs, or null if the recursion never reaches that count.
using Leaf = void (*)(const Word*, const Word*, Word*, Word*);
template <class L>
using Leaves = std::array<Leaf, 2 * max_inlined_size<L>>;

/// The table that has the leaves whose bits are set in `Mask` (see `ProductResources`).
template <class L, std::uint32_t Mask>
inline constexpr Leaves<L> leaves = []<std::size_t... Index>(std::index_sequence<Index...>) {
  return Leaves<L>{[] {
    if constexpr ((Mask >> Index & 1) != 0) {
      return Leaf{multiply_leaf<L, Index + 1>};
    } else {
      return Leaf{};
    }
  }()...};
}(std::make_index_sequence<2 * max_inlined_size<L>>{});

/// out = a b in each limb position of `L` separately. The factors have `count` limbs and the
/// product twice as many. `scratch` has 2 `count` + 2 log2 `count` limbs.
template <class L>
QCMDPC_INLINE void multiply_karatsuba(const Leaves<L>& table, std::size_t count, const Word* a,
                                      const Word* b, Word* out, Word* scratch);

/// The same for a count above that of the leaves.
template <class L>
QCMDPC_KERNEL void multiply_long(const Leaves<L>& table, std::size_t count, const Word* a,
                                 const Word* b, Word* out, Word* scratch) {
  split_karatsuba<L>((count + 1) / 2, count / 2, count / 2 - count % 2, a, b, out, scratch,
                     [&](std::size_t n, auto... pointers)
                         QCMDPC_INLINE_LAMBDA { multiply_karatsuba<L>(table, n, pointers...); });
}

template <class L>
QCMDPC_INLINE void multiply_karatsuba(const Leaves<L>& table, std::size_t count, const Word* a,
                                      const Word* b, Word* out, Word* scratch) {
  if (count > table.size()) return multiply_long<L>(table, count, a, b, out, scratch);
  table[count - 1](a, b, out, scratch);
}

}  // namespace qcmdpc::simd::QCMDPC_KERNEL_ABI::HWY_NAMESPACE
