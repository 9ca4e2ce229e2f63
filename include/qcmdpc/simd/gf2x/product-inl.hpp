// The dense product, by the plan of plan.hpp: Toom-Cook steps, then Karatsuba's. Where one
// instruction multiplies several limbs, the first steps also distribute their subproducts over its
// lanes.
//
// The functions return the end of the part of the scratch that they used.

namespace qcmdpc::simd::QCMDPC_KERNEL_ABI::HWY_NAMESPACE {

/// The factors and the result of an unreduced product.
struct Operands {
  const Word* a;
  const Word* b;
  Word* out;
};

/// The code of a product whose subproducts run in the lanes of `Wide`. Entries that its plan never
/// reaches are null, so that they are not compiled.
template <class Wide>
struct Routines {
  using Step = Word* (*)(const Routines&, std::size_t size, std::span<const Operands> products,
                         std::size_t stride, Word* scratch);

  Leaves<Wide> leaves;
  std::array<Step, step_methods.size()> lane_steps;   ///< On one product in each lane.
  std::array<Step, step_methods.size()> cross_steps;  ///< On narrow products, across the lanes.
};

/// Computes `products`, whose `size` narrow limbs are `stride` words apart, by one step across the
/// lanes of `Wide`.
template <class Wide>
QCMDPC_INLINE Word* split_across_lanes(const Routines<Wide>& table, std::size_t size,
                                       std::span<const Operands> products, std::size_t stride,
                                       Word* scratch) {
  const std::size_t index = choose_step<Wide::words / 2>(size, products.size());
  return table.cross_steps[index](table, size, products, stride, scratch);
}

/// A product of `size` limbs in each lane of `L`.
template <class L>
QCMDPC_INLINE Word* multiply_lanes(const Routines<L>& table, std::size_t size, Operands operands,
                                   Word* scratch) {
  if (lane_plans.uses_toom(size))
    return table.lane_steps[choose_step<1>(size, 1)](table, size, {&operands, 1}, L::words,
                                                     scratch);
  multiply_karatsuba<L>(table.leaves, size, operands.a, operands.b, operands.out, scratch);
  return scratch + get_karatsuba_scratch_size(size) * L::words;
}

/// Computes `products`, whose `size` limbs of type `L` are `stride` words apart, by one step of
/// `M`. With `Paired`, the two `products` are contiguous, and are the lanes of one product of type
/// `L`.
template <Method M, class L, class Wide, bool Paired = false>
QCMDPC_KERNEL Word* apply_method(const Routines<Wide>& table, std::size_t size,
                                 std::span<const Operands> products, std::size_t stride,
                                 Word* scratch) {
  constexpr std::size_t lane_count = Wide::words / L::words;
  const std::size_t product_count = lane_count == 1 ? 1 : products.size();
  const Split split{M, numbers::divide_up(size, M.part_count), product_count, lane_count};
  const std::size_t group_count = split.get_group_count();

  // A subproduct is in the block of its group, and its two factors are in the next block.
  const std::size_t block_words = split.get_block_size() * Wide::words;
  const std::size_t out_offset = M.margin * Wide::words;
  const std::size_t b_offset = block_words + split.get_value_size() * Wide::words;
  const auto locate_subproduct = [&](std::size_t subproduct) QCMDPC_INLINE_LAMBDA {
    return scratch + subproduct / lane_count * block_words + subproduct % lane_count * L::words;
  };
  const auto locate_values = [&](std::size_t product, std::size_t offset) QCMDPC_INLINE_LAMBDA {
    Values<L, Wide::words, M.point_count> values;
    unroll<M.point_count>([&](std::size_t point) QCMDPC_INLINE_LAMBDA {
      values[point] = {locate_subproduct(point * product_count + product) + offset};
    });
    return values;
  };
  const auto locate_operands = [&](std::size_t subproduct) QCMDPC_INLINE_LAMBDA {
    return Operands{locate_subproduct(subproduct) + block_words,
                    locate_subproduct(subproduct) + b_offset,
                    locate_subproduct(subproduct) + out_offset};
  };

  const auto make_view = [&]<class W>(std::size_t product, W* Operands::* operand)
                             QCMDPC_INLINE_LAMBDA {
                               if constexpr (Paired) {
                                 return PairView<L, W>{products[0].*operand, products[1].*operand};
                               } else {
                                 return OperandView<L, W>{products[product].*operand, stride};
                               }
                             };

  for (std::size_t i = 0; i < product_count; ++i) {
    evaluate_factor<M, L, Wide::words>(make_view(i, &Operands::a), size,
                                       locate_values(i, block_words));
    evaluate_factor<M, L, Wide::words>(make_view(i, &Operands::b), size,
                                       locate_values(i, b_offset));
  }

  Word* const inner_scratch = scratch + (group_count + 1) * block_words;
  Word* scratch_end = inner_scratch;
  for (std::size_t group = 0; group < group_count; ++group) {
    const std::size_t factor_size = split.get_factor_size(group);
    const Operands operands = locate_operands(group * lane_count);
    if (group + 1 < group_count || split.get_leftover_count() == 0) {
      scratch_end =
          std::max(scratch_end, multiply_lanes<Wide>(table, factor_size, operands, inner_scratch));
    } else if constexpr (lane_count > 1) {
      std::array<Operands, lane_count - 1> leftovers{};
      for (std::size_t i = 0; i < leftovers.size(); ++i)
        leftovers[i] = locate_operands(group * lane_count + i);
      scratch_end =
          std::max(scratch_end, split_across_lanes(table, factor_size,
                                                   {leftovers.data(), split.get_leftover_count()},
                                                   Wide::words, inner_scratch));
    }
    unroll<M.margin>([&](std::size_t i) QCMDPC_INLINE_LAMBDA {
      Wide::zero().store(operands.out - out_offset, i);
    });
    if (factor_size != split.part_size) continue;
    unroll<2 * M.growth>([&](std::size_t i) QCMDPC_INLINE_LAMBDA {
      Wide::zero().store(operands.out, 2 * factor_size + i);
    });
  }

  for (std::size_t i = 0; i < product_count; ++i) {
    recover_product<L, Wide::words>(locate_values(i, out_offset), split.part_size,
                                    make_view(i, &Operands::out), 2 * size);
  }
  return scratch_end;
}

/// The steps on limbs of type `L` whose bits are set in `Mask`.
template <class L, class Wide, std::uint32_t Mask>
inline constexpr auto steps = []<std::size_t... Index>(std::index_sequence<Index...>) {
  using Step = typename Routines<Wide>::Step;
  return std::array{[] {
    if constexpr ((Mask >> Index & 1) != 0) {
      return Step{apply_method<step_methods[Index], L, Wide>};
    } else {
      return Step{};
    }
  }()...};
}(std::make_index_sequence<step_methods.size()>{});

template <class Wide, std::uint32_t LeafMask, std::uint32_t LaneMask, std::uint32_t CrossMask>
inline constexpr Routines<Wide> routines{leaves<Wide, LeafMask>, steps<Wide, Wide, LaneMask>,
                                         steps<typename Wide::Narrow, Wide, CrossMask>};

/// For `Count` products of `Size` limbs, or of `any_size`.
template <class Wide, std::size_t Size, std::size_t Count>
QCMDPC_INLINE const Routines<Wide>& get_routines() {
  constexpr std::size_t lane_count = Wide::words / 2;
  constexpr ProductResources resources =
      Size == any_size ? get_all_routines(lane_count)
                       : get_product_resources(Size, Count, lane_count, 2 * max_inlined_size<Wide>);
  return routines<Wide, resources.leaf_mask, resources.lane_step_mask, resources.cross_step_mask>;
}

/// Two products of `size` limbs, one in each lane of `Wide`.
template <class Wide, std::size_t Size>
QCMDPC_INLINE Word* multiply_in_two_lanes(const Routines<Wide>& table, std::size_t size,
                                          std::span<const Operands> products, Word* scratch) {
  using Narrow = typename Wide::Narrow;
  if constexpr (Size == any_size || !lane_plans.uses_toom(Size)) {
    if (!lane_plans.uses_toom(size))
      return apply_method<methods::identity, Narrow, Wide>(table, size, products, Narrow::words,
                                                           scratch);
  }
  constexpr Method method = Size == any_size ? methods::toom4 : lane_plans.get_toom_method(Size);
  if constexpr (Size == any_size) {
    if (lane_plans.get_toom_method(size) == methods::toom3)
      return apply_method<methods::toom3, Wide, Wide, true>(table, size, products, 0, scratch);
  }
  return apply_method<method, Wide, Wide, true>(table, size, products, 0, scratch);
}

/// Unreduced products of factors of `size` limbs, which is `Size` unless that is `any_size`.
template <std::size_t Size, std::size_t Count>
QCMDPC_INLINE Word* multiply_unreduced(std::size_t size,
                                       const std::array<Operands, Count>& products, Word* scratch) {
  Word* scratch_end = scratch;
  call_with_fastest_limbs([&]<class Wide>(std::type_identity<Wide> /*type*/) QCMDPC_INLINE_LAMBDA {
    using Narrow = typename Wide::Narrow;
    constexpr std::size_t lane_count = Wide::words / 2;
    if constexpr (lane_count > 1 && (Size == any_size || Size > max_narrow_size)) {
      if (size > max_narrow_size) {
        const Routines<Wide>& table = get_routines<Wide, Size, Count>();
        if constexpr (Count == lane_count) {
          scratch_end = multiply_in_two_lanes<Wide, Size>(table, size, products, scratch);
        } else {
          scratch_end = split_across_lanes(table, size, products, Narrow::words, scratch);
        }
        return;
      }
    }
    if constexpr (lane_count == 1 || Size <= max_narrow_size) {
      const Routines<Narrow>& table = get_routines<Narrow, Size, 1>();
      for (const Operands& operands : products)
        scratch_end = multiply_lanes(table, size, operands, scratch);
    }
  });
  return scratch_end;
}

/// Returns the number of words of `scratch` that it used.
template <std::size_t R, std::size_t Count>
std::size_t multiply(ThisTarget auto tag, std::size_t r, const std::array<Product, Count>& products,
                     Words scratch) {
  const std::size_t product_words = 2 * get_word_count(r);
  std::array<Operands, Count> operands{};
  for (std::size_t i = 0; i < Count; ++i)
    operands[i] = {products[i].a.data(), products[i].b.data(), &scratch[i * product_words]};
  const Word* const scratch_end = multiply_unreduced<numbers::divide_up(R, 128)>(
      numbers::divide_up(r, 128), operands, &scratch[Count * product_words]);
  for (std::size_t i = 0; i < Count; ++i) reduce(tag, r, operands[i].out, products[i].out);
  return static_cast<std::size_t>(scratch_end - scratch.data());
}

/// Squaring moves bit i to 2i.
QCMDPC_KERNEL void square(ThisTarget auto tag, std::size_t r, ConstWords a, Words out,
                          Words scratch) {
  call_with_fastest_limbs([&]<class L>(std::type_identity<L> /*type*/) QCMDPC_INLINE_LAMBDA {
    for (std::size_t i = 0; i < a.size() / L::words; ++i) {
      const L words = L::load(a.data(), i).interleave_halves();
      L::template clmul<false>(words, words).store(scratch.data(), 2 * i);
      L::template clmul<true>(words, words).store(scratch.data(), 2 * i + 1);
    }
  });
  reduce(tag, r, scratch.data(), out);
}

}  // namespace qcmdpc::simd::QCMDPC_KERNEL_ABI::HWY_NAMESPACE
