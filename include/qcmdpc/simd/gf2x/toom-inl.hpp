// The evaluation and interpolation of the methods of plan.hpp. Toom-Cook's points are those of
// Bodrato (2007), for X = x^128, so multiplying by X moves a polynomial by one limb:
//
//   toom3                        X, 1/X, 1, 0, infinity
//   toom4      Y = X + 1, 1/Y,   X, 1/X, 1, 0, infinity
//
// The value at 1/p is scaled by a power of p, which makes it the value at p of the reversed parts.
// Below, the product of the parts is c0 + c1 t + c2 t^2 + ..., and U_p and V_p are its values at p
// and 1/p. All divisions are exact, so each is a recurrence from the lowest limb up.

namespace qcmdpc::simd::QCMDPC_KERNEL_ABI::HWY_NAMESPACE {

/// A polynomial whose limbs are `Stride` words apart. Indices may be negative, into a margin of
/// zeros.
template <class L, std::size_t Stride>
struct StridedPoly {
  Word* words;

  QCMDPC_INLINE L operator[](std::ptrdiff_t i) const {
    return L::load(words + i * std::ptrdiff_t{Stride}, 0);
  }
  QCMDPC_INLINE void store(std::ptrdiff_t i, L limb) const {
    limb.store(words + i * std::ptrdiff_t{Stride}, 0);
  }
};

/// A factor or a product whose limbs are `stride` words apart. `W` is `Word` or `const Word`.
template <class L, class W>
struct OperandView {
  W* words;
  std::size_t stride;

  [[nodiscard]] QCMDPC_INLINE L load(std::size_t i) const { return L::load(words + i * stride, 0); }
  QCMDPC_INLINE void store(std::size_t i, L limb) const { limb.store(words + i * stride, 0); }
};

/// Two contiguous factors or products, as the two lanes of `L`.
template <class L, class W>
struct PairView {
  W* first;
  W* second;

  [[nodiscard]] QCMDPC_INLINE L load(std::size_t i) const {
    return L::load_halves(first + 2 * i, second + 2 * i);
  }
  QCMDPC_INLINE void store(std::size_t i, L limbs) const {
    limbs.store_halves(first + 2 * i, second + 2 * i);
  }
};

/// Multiplies a stream of limbs by X^Delay: returns the input of `Delay` calls ago.
template <class L, std::size_t Delay = 1>
class DelayLine {
 public:
  QCMDPC_INLINE DelayLine() {
    unroll<Delay>([&](std::size_t k) QCMDPC_INLINE_LAMBDA { history_[k] = L::zero(); });
  }

  /// The input of `age` calls ago, from 1 to `Delay`.
  QCMDPC_INLINE L operator[](std::size_t age) const { return history_[age - 1]; }

  /// Records the next limb, and returns it.
  QCMDPC_INLINE L push(L limb) {
    unroll<Delay - 1>([&](std::size_t k) QCMDPC_INLINE_LAMBDA {
      history_[Delay - 1 - k] = history_[Delay - 2 - k];
    });
    return history_[0] = limb;
  }

 private:
  std::array<L, Delay> history_;
};

/// Horner's rule on streams of limbs, at X or, with `PlusOne`, at X + 1. With `Reversed`, the
/// first part is the leading coefficient.
template <class L, std::size_t PartCount, bool PlusOne, bool Reversed>
class Horner {
 public:
  QCMDPC_INLINE Horner() {
    unroll<PartCount - 1>([&](std::size_t k) QCMDPC_INLINE_LAMBDA { last_sums_[k] = L::zero(); });
  }

  /// Takes the next limb of each part, and returns the next limb of the value.
  QCMDPC_INLINE L evaluate(const std::array<L, PartCount>& parts) {
    L value = parts[Reversed ? 0 : PartCount - 1];
    unroll<PartCount - 1>([&](std::size_t k) QCMDPC_INLINE_LAMBDA {
      const L part = parts[Reversed ? k + 1 : PartCount - 2 - k];
      const L next = PlusOne ? L::sum(part, last_sums_[k], value) : part ^ last_sums_[k];
      last_sums_[k] = value;
      value = next;
    });
    return value;
  }

 private:
  std::array<L, PartCount - 1> last_sums_;  ///< The previous limb of each partial sum.
};

template <class L, std::size_t Stride, std::size_t PointCount>
using Values = std::array<StridedPoly<L, Stride>, PointCount>;

/// Takes limb after limb of the parts of a factor, and returns that limb of each value.
template <Method M, class L>
class Evaluator {
 public:
  QCMDPC_INLINE Evaluator() = default;  // Under Clang, an implicit one lacks the target.

  QCMDPC_INLINE std::array<L, M.point_count> evaluate(const std::array<L, M.part_count>& a) {
    if constexpr (M == methods::identity) {
      return a;
    } else if constexpr (M == methods::karatsuba_twice) {
      const L low = a[0] ^ a[1], high = a[2] ^ a[3];
      return {a[0], a[1], low, a[2], a[3], high, a[0] ^ a[2], a[1] ^ a[3], low ^ high};
    } else if constexpr (M == methods::toom3) {
      return {at_x_.evaluate(a), at_inverse_x_.evaluate(a), L::sum(a[0], a[1], a[2]), a[0], a[2]};
    } else {
      return {at_y_.evaluate(a),
              at_inverse_y_.evaluate(a),
              at_x_.evaluate(a),
              at_inverse_x_.evaluate(a),
              L::sum(a[0], a[1], a[2]) ^ a[3],
              a[0],
              a[3]};
    }
  }

 private:
  Horner<L, M.part_count, false, false> at_x_;
  Horner<L, M.part_count, false, true> at_inverse_x_;
  Horner<L, M.part_count, true, false> at_y_;
  Horner<L, M.part_count, true, true> at_inverse_y_;
};

/// Writes the values of `a`, a view of a factor of `size` limbs. Each value
/// gets `M.growth` limbs more than a part.
template <Method M, class L, std::size_t Stride>
QCMDPC_KERNEL void evaluate_factor(auto a, std::size_t size,
                                   const Values<L, Stride, M.point_count>& outputs) {
  const Values<L, Stride, M.point_count> values = outputs;  // A copy, which stores cannot alias.
  const std::size_t part_size = numbers::divide_up(size, M.part_count);
  Evaluator<M, L> evaluator;
  const auto evaluate_limb = [&](std::size_t i, auto load_limb) QCMDPC_INLINE_LAMBDA {
    std::array<L, M.part_count> parts;
    unroll<M.part_count>([&](std::size_t k)
                             QCMDPC_INLINE_LAMBDA { parts[k] = load_limb(k * part_size + i); });
    const std::array<L, M.point_count> limbs = evaluator.evaluate(parts);
    unroll<M.point_count>([&](std::size_t k) QCMDPC_INLINE_LAMBDA {
      values[k].store(static_cast<std::ptrdiff_t>(i), limbs[k]);
    });
  };
  std::size_t i = 0;
  for (; (M.part_count - 1) * part_size + i < size; ++i) {
    evaluate_limb(i, [&](std::size_t j) QCMDPC_INLINE_LAMBDA { return a.load(j); });
  }
  for (; i < part_size + M.growth; ++i) {
    evaluate_limb(i, [&](std::size_t j) QCMDPC_INLINE_LAMBDA {
      return i < part_size && j < size ? a.load(j) : L::zero();
    });
  }
}

// Each `interpolate` replaces the values of the product, and returns where c0, c1, ... now are.
// Each of those has `size` limbs.

/// (U_X + c0 + X^4 c4) / X = c1 + X c2 + X^2 c3, and V_X gives the same with the indices reversed.
template <class L, std::size_t Stride>
QCMDPC_INLINE Values<L, Stride, 5> interpolate(Values<L, Stride, 5> values, std::ptrdiff_t size) {
  const auto [u, v, at_one, c0, c4] = values;
  DelayLine<L, 2> c1, c3;
  L c2 = L::zero();
#pragma GCC unroll 2
  for (std::ptrdiff_t i = 0; i < size; ++i) {
    const L next_c1 = L::sum(L::sum(u[i + 1], c0[i + 1], c4[i - 3]), c3[2], c2);
    const L next_c3 = L::sum(L::sum(v[i + 1], c4[i + 1], c0[i - 3]), c1[2], c2);
    c2 = L::sum(L::sum(at_one[i], c0[i], c4[i]), next_c1, next_c3);
    u.store(i, c1.push(next_c1));
    at_one.store(i, c2);
    v.store(i, c3.push(next_c3));
  }
  return {c0, u, at_one, v, c4};
}

/// Solves d_p = (1 + p^2) s + p t, at p = X and p = Y, for streams of limbs. Their sum is s + t,
/// and d_X + X (s + t) = (1 + X + X^2) s.
template <class L>
class PairSolver {
 public:
  struct Solution {
    L s, t;
  };

  QCMDPC_INLINE PairSolver() = default;  // As for `Evaluator`.

  QCMDPC_INLINE Solution solve(L d_x, L d_y) {
    const L s = s_.push(L::sum(d_x, sum_[1], s_[2]) ^ s_[1]);
    return {s, s ^ sum_.push(d_x ^ d_y)};
  }

 private:
  DelayLine<L> sum_;
  DelayLine<L, 2> s_;
};

/// With s1 = c1 + c5 and s2 = c2 + c4, and since 1 + X^2 = Y^2 and 1 + Y^2 = X^2:
///
///   (U_p + V_p + (1 + p^6)(c0 + c6)) / (p (1 + p^2))                      = (1 + p^2) s1 + p s2
///   (U_p + c0 + p^3 (c3 + p (s2 + p (s1 + p c6)))) / (p (1 + p^2))        = (1 + p^2) c1 + p c2
template <class L, std::size_t Stride>
QCMDPC_INLINE Values<L, Stride, 7> interpolate(Values<L, Stride, 7> values, std::ptrdiff_t size) {
  const auto [u_y, v_y, u_x, v_x, at_one, c0, c6] = values;
  const StridedPoly<L, Stride> s1 = v_x, s2 = v_y, c3 = at_one;
  {
    DelayLine<L, 2> d_x;
    DelayLine<L> d_y;
    PairSolver<L> solver;
#pragma GCC unroll 2
    for (std::ptrdiff_t i = 0; i < size + 2; ++i) {
      const L ends = c0[i] ^ c6[i];
      const L x = d_x.push(L::sum(L::sum(u_x[i + 1], v_x[i + 1], c0[i + 1]),
                                  L::sum(c6[i + 1], c0[i - 5], c6[i - 5]), d_x[2]));
      const L y = d_y.push(L::sum(L::sum(u_y[i + 2], v_y[i + 2], ends),
                                  L::sum(c0[i - 2], c6[i - 2], c0[i - 4]), c6[i - 4]) ^
                           d_y[1]);
      const auto [s, t] = solver.solve(x, y);
      s1.store(i, s);
      s2.store(i, t);
      c3.store(i, L::sum(at_one[i], ends, x ^ y));
    }
  }
  // c5 and c4 replace s1 and s2, behind the lowest limbs of those that are still needed.
  const StridedPoly<L, Stride> c5{s1.words - 4 * Stride}, c4{s2.words - 3 * Stride};
  DelayLine<L, 2> d_x, upper_terms;
  DelayLine<L> lower_terms;
  Horner<L, 4, true, false> at_y;
  PairSolver<L> solver;
#pragma GCC unroll 2
  for (std::ptrdiff_t i = -2; i < size; ++i) {
    const L x = d_x.push(L::sum(L::sum(u_x[i + 1], c0[i + 1], c6[i - 5]),
                                L::sum(c3[i - 2], s2[i - 3], s1[i - 4]), d_x[2]));
    const L upper = at_y.evaluate({c3[i + 2], s2[i + 2], s1[i + 2], c6[i + 2]});
    const L y = L::sum(lower_terms.push(L::sum(u_y[i + 2], c0[i + 2], lower_terms[1])), upper,
                       upper_terms[2]);
    upper_terms.push(upper);
    const auto [c1, c2] = solver.solve(x, y);
    u_x.store(i, c1);
    u_y.store(i, c2);
    c5.store(i, c1 ^ s1[i]);
    c4.store(i, c2 ^ s2[i]);
  }
  return {c0, u_x, u_y, c3, c4, c5, c6};
}

/// One limb of each quarter of a product, from that limb of each half of Karatsuba's subproducts.
template <class L>
QCMDPC_INLINE std::array<L, 4> join_karatsuba(const std::array<L, 2>& low,
                                              const std::array<L, 2>& high,
                                              const std::array<L, 2>& mixed) {
  const L shared = low[1] ^ high[0];
  return {low[0], L::sum(shared, low[0], mixed[0]), L::sum(shared, high[1], mixed[1]), high[1]};
}

// Each `recover_product` writes the `size` limbs of a product to the view `out`, from its values.

template <class L, std::size_t Stride>
QCMDPC_INLINE void recover_product(const Values<L, Stride, 1>& values, std::size_t /*part_size*/,
                                   auto out, std::size_t size) {
  const StridedPoly<L, Stride> product = values[0];
#pragma GCC unroll 2
  for (std::size_t i = 0; i < size; ++i) out.store(i, product[static_cast<std::ptrdiff_t>(i)]);
}

template <class L, std::size_t Stride>
QCMDPC_KERNEL void recover_product(const Values<L, Stride, 9>& inputs, std::size_t part_size,
                                   auto out, std::size_t size) {
  const Values<L, Stride, 9> values = inputs;
  for (std::size_t i = 0; i < part_size; ++i) {
    const auto load_halves = [&](std::size_t point) QCMDPC_INLINE_LAMBDA {
      return std::array{values[point][static_cast<std::ptrdiff_t>(i)],
                        values[point][static_cast<std::ptrdiff_t>(part_size + i)]};
    };
    const auto join_points = [&](std::size_t first) QCMDPC_INLINE_LAMBDA {
      return join_karatsuba(load_halves(first), load_halves(first + 1), load_halves(first + 2));
    };
    const auto low = join_points(0), high = join_points(3), mixed = join_points(6);
    unroll<2>([&](std::size_t half) QCMDPC_INLINE_LAMBDA {
      const auto limbs = join_karatsuba<L>({low[half], low[half + 2]}, {high[half], high[half + 2]},
                                           {mixed[half], mixed[half + 2]});
      unroll<4>([&](std::size_t k) QCMDPC_INLINE_LAMBDA {
        const std::size_t j = (2 * k + half) * part_size + i;
        if (k < 3 || j < size) out.store(j, limbs[k]);  // From 9 limbs, 3 parts are whole.
      });
    });
  }
}

template <class L, std::size_t Stride, std::size_t PointCount>
  requires(PointCount == 5 || PointCount == 7)
QCMDPC_KERNEL void recover_product(const Values<L, Stride, PointCount>& values,
                                   std::size_t part_size, auto out, std::size_t size) {
  const auto half = static_cast<std::ptrdiff_t>(part_size);
  const Values<L, Stride, PointCount> c = interpolate<L, Stride>(values, 2 * half);
  // Each c_k has two parts, and overlaps c_(k + 1) by one.
  const auto write_part = [&](std::size_t k, auto get_limb) QCMDPC_INLINE_LAMBDA {
    const auto count =
        static_cast<std::ptrdiff_t>(std::min(part_size, size - std::min(size, k * part_size)));
#pragma GCC unroll 2
    for (std::ptrdiff_t i = 0; i < count; ++i)
      out.store(k * part_size + static_cast<std::size_t>(i), get_limb(i));
  };
  write_part(0, [first = c.front()](std::ptrdiff_t i) QCMDPC_INLINE_LAMBDA { return first[i]; });
  for (std::size_t k = 1; k < c.size(); ++k) {
    write_part(k, [half, low = c[k - 1], high = c[k]](std::ptrdiff_t i)
                      QCMDPC_INLINE_LAMBDA { return low[half + i] ^ high[i]; });
  }
  write_part(c.size(), [half, last = c.back()](std::ptrdiff_t i)
                           QCMDPC_INLINE_LAMBDA { return last[half + i]; });
}

}  // namespace qcmdpc::simd::QCMDPC_KERNEL_ABI::HWY_NAMESPACE
