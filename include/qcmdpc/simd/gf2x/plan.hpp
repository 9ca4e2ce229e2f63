#pragma once

// The plan of a dense product: how it is split at each length, and the scratch that this takes.
// Lengths are in limbs of 128 bits. Costs are cycles that were measured on a Zen 3, and serve for
// all targets.

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>

#include "qcmdpc/core/numbers.hpp"

namespace qcmdpc::simd {
inline namespace QCMDPC_ABI {

/// A way to reduce a product to subproducts (toom-inl.hpp). Each factor is cut into `part_count`
/// parts, which are evaluated at `point_count` points.
struct Method {
  std::size_t part_count;
  std::size_t point_count;
  std::size_t growth;  ///< How much longer than a part the values are, except at the last 3 points.
  std::size_t margin;  ///< The number of zeros that interpolation reads before each subproduct.
  std::size_t cost_per_limb;  ///< Of evaluation and interpolation.

  friend constexpr bool operator==(const Method&, const Method&) = default;
};

namespace methods {
inline constexpr Method identity{1, 1, 0, 0, 4};  ///< Only moves the products into lanes.
inline constexpr Method karatsuba_twice{4, 9, 0, 0, 10};
inline constexpr Method toom3{3, 5, 2, 3, 18};
inline constexpr Method toom4{4, 7, 3, 7, 26};
}  // namespace methods

/// The methods between which a step chooses at run time.
inline constexpr std::array step_methods{methods::karatsuba_twice, methods::toom3, methods::toom4};

[[nodiscard]] constexpr std::size_t get_step_index(const Method& method) {
  std::size_t index = 0;
  while (step_methods[index] != method) ++index;
  return index;
}

/// The cost of one step of `method` on `size` limbs, whose subproducts share `lane_count` lanes.
[[nodiscard]] constexpr std::size_t estimate_step_cost(const Method& method, std::size_t size,
                                                       std::size_t lane_count,
                                                       const auto& get_cost) {
  const std::size_t part_size = numbers::divide_up(size, method.part_count);
  const std::size_t subproducts =
      3 * get_cost(part_size) + (method.point_count - 3) * get_cost(part_size + method.growth);
  return subproducts / lane_count + method.cost_per_limb * (size + 6);
}

/// The cheapest way to multiply in one lane, for each length. The costs are irregular in the
/// length, so thresholds cannot select the method.
class LanePlans {
 public:
  /// Below this length, Karatsuba's method is always the cheapest.
  static constexpr std::size_t min_toom_size = 32;

  constexpr LanePlans() {
    std::array<std::uint32_t, table_size> karatsuba{0, 12, 24, 50, 74, 115, 140, 195, 218};
    const auto get_known_cost = [&](std::size_t size) -> std::size_t { return costs_[size]; };
    for (std::size_t size = 1; size < table_size; ++size) {
      if (karatsuba[size] == 0) {
        karatsuba[size] = 2 * karatsuba[(size + 1) / 2] + karatsuba[size / 2] +
                          static_cast<std::uint32_t>(3 * size + 20);
      }
      costs_[size] = karatsuba[size];
      for (const Method& method : {methods::toom3, methods::toom4}) {
        if (size < min_toom_size) break;
        const auto cost =
            static_cast<std::uint32_t>(estimate_step_cost(method, size, 1, get_known_cost));
        if (cost >= costs_[size]) continue;
        costs_[size] = cost;
        part_counts_[size] = static_cast<std::uint8_t>(method.part_count);
      }
    }
  }

  [[nodiscard]] constexpr bool uses_toom(std::size_t size) const {
    return size >= table_size || part_counts_[size] != 0;
  }
  [[nodiscard]] constexpr Method get_toom_method(std::size_t size) const {
    if (size < table_size) return part_counts_[size] == 3 ? methods::toom3 : methods::toom4;
    const bool prefers_three = estimate_step_cost(methods::toom3, size, 1, *this) <
                               estimate_step_cost(methods::toom4, size, 1, *this);
    return prefers_three ? methods::toom3 : methods::toom4;
  }

  /// The cost of the cheapest way, or above the table an upper bound.
  [[nodiscard]] constexpr std::size_t operator()(std::size_t size) const {
    return size < table_size ? costs_[size] : estimate_step_cost(methods::toom4, size, 1, *this);
  }

 private:
  static constexpr std::size_t table_size = 192;

  std::array<std::uint32_t, table_size> costs_{};
  std::array<std::uint8_t, table_size> part_counts_{};  ///< Of the Toom-Cook step, or 0 for none.
};

inline constexpr LanePlans lane_plans;

/// One step of `method` on `product_count` products at once.
///
/// The subproducts are numbered point by point. Each *group* of `lane_count` consecutive ones is
/// interleaved in one *block* of the scratch, and multiplied in the lanes of a vector.
struct Split {
  Method method;
  std::size_t part_size;
  std::size_t product_count;
  std::size_t lane_count;

  [[nodiscard]] constexpr std::size_t get_value_size() const { return part_size + method.growth; }
  [[nodiscard]] constexpr std::size_t get_subproduct_count() const {
    return method.point_count * product_count;
  }
  [[nodiscard]] constexpr std::size_t get_group_count() const {
    return numbers::divide_up(get_subproduct_count(), lane_count);
  }

  /// The length of the factors in `group`.
  [[nodiscard]] constexpr std::size_t get_factor_size(std::size_t group) const {
    return group * lane_count + 3 * product_count < get_subproduct_count() ? get_value_size()
                                                                           : part_size;
  }

  /// In vectors.
  [[nodiscard]] constexpr std::size_t get_block_size() const {
    return method.margin + 2 * get_value_size();
  }

  /// The number of subproducts that do not fill a vector, and are split again. It is 0 if they are
  /// so short that leaving lanes idle is cheaper.
  [[nodiscard]] constexpr std::size_t get_leftover_count() const {
    return part_size <= 12 ? 0 : get_subproduct_count() % lane_count;
  }
};

/// With one lane, this requires `lane_plans.uses_toom(size)`.
[[nodiscard]] constexpr Method choose_method(std::size_t size, std::size_t product_count,
                                             std::size_t lane_count) {
  if (lane_count == 1) return lane_plans.get_toom_method(size);
  if (product_count == lane_count) return methods::identity;
  const auto estimate_cost = [&](const Method& method) {
    return estimate_step_cost(method, size, lane_count, lane_plans);
  };
  const Method toom = estimate_cost(methods::toom3) < estimate_cost(methods::toom4)
                          ? methods::toom3
                          : methods::toom4;
  return size >= LanePlans::min_toom_size &&
                 estimate_cost(toom) < estimate_cost(methods::karatsuba_twice)
             ? toom
             : methods::karatsuba_twice;
}

/// The index of that method in `step_methods`. All kernels share this copy of the cost model.
template <std::size_t LaneCount>
[[nodiscard, gnu::noinline, gnu::flatten]] std::size_t choose_step(std::size_t size,
                                                                   std::size_t product_count) {
  return get_step_index(choose_method(size, product_count, LaneCount));
}

[[nodiscard]] constexpr Split choose_split(std::size_t size, std::size_t product_count,
                                           std::size_t lane_count) {
  const Method method = choose_method(size, product_count, lane_count);
  return {method, numbers::divide_up(size, method.part_count), product_count, lane_count};
}

/// The most limbs that one instruction multiplies, on any processor of this architecture.
#if defined(__x86_64__) || defined(__i386__)
inline constexpr std::size_t max_clmul_lanes = 4;
#else
inline constexpr std::size_t max_clmul_lanes = 1;
#endif

/// Up to this length, a product uses one lane, however wide the instruction is.
inline constexpr std::size_t max_narrow_size = 12;

/// An upper bound on the scratch of `multiply_karatsuba`.
[[nodiscard]] constexpr std::size_t get_karatsuba_scratch_size(std::size_t size) {
  return 2 * size + 16;
}

/// Bit i is set if `multiply_karatsuba` reaches the leaf for i + 1 limbs.
[[nodiscard]] constexpr std::uint32_t get_karatsuba_leaf_mask(std::size_t size,
                                                              std::size_t max_leaf_size) {
  if (size <= max_leaf_size) return std::uint32_t{1} << (size - 1);
  return get_karatsuba_leaf_mask(size / 2, max_leaf_size) |
         (size % 2 == 0 ? 0 : get_karatsuba_leaf_mask(size / 2 + 1, max_leaf_size));
}

/// What a product needs.
struct ProductResources {
  std::size_t scratch_size = 0;  ///< In limbs.
  std::uint32_t leaf_mask = 0;   ///< Bit i is set if it reaches the leaf for i + 1 limbs.
  /// Bit i is set if it applies `step_methods[i]` inside each lane, and across lanes.
  std::uint32_t lane_step_mask = 0, cross_step_mask = 0;
};

/// The masks of a product of any length.
[[nodiscard]] constexpr ProductResources get_all_routines(std::size_t lane_count) {
  constexpr std::uint32_t all = ~std::uint32_t{0};
  return {.leaf_mask = all,
          .lane_step_mask = all ^ (std::uint32_t{1} << get_step_index(methods::karatsuba_twice)),
          .cross_step_mask = lane_count > 1 ? all : 0};
}

/// For the subproducts of `split`.
[[nodiscard]] constexpr ProductResources get_split_resources(const Split& split,
                                                             std::size_t max_leaf_size);

/// The same, with the step of `split` itself in the masks.
[[nodiscard]] constexpr ProductResources get_step_resources(const Split& split,
                                                            std::size_t max_leaf_size) {
  ProductResources resources = get_split_resources(split, max_leaf_size);
  (split.lane_count == 1 ? resources.lane_step_mask : resources.cross_step_mask) |=
      std::uint32_t{1} << get_step_index(split.method);
  return resources;
}

/// For a product of `size` limbs in each lane. The scratch size is that of one lane.
[[nodiscard]] constexpr ProductResources get_lane_resources(std::size_t size,
                                                            std::size_t max_leaf_size) {
  if (lane_plans.uses_toom(size))
    return get_step_resources(choose_split(size, 1, 1), max_leaf_size);
  return {get_karatsuba_scratch_size(size), get_karatsuba_leaf_mask(size, max_leaf_size)};
}

/// There is one more block than groups: each group's product replaces the previous group's factors.
constexpr ProductResources get_split_resources(const Split& split, std::size_t max_leaf_size) {
  ProductResources resources;
  const auto include = [&](ProductResources part, std::size_t lane_count) {
    resources.scratch_size = std::max(resources.scratch_size, part.scratch_size * lane_count);
    resources.leaf_mask |= part.leaf_mask;
    resources.lane_step_mask |= part.lane_step_mask;
    resources.cross_step_mask |= part.cross_step_mask;
  };
  const std::size_t leftover_count = split.get_leftover_count();
  const std::size_t full_count = split.get_group_count() - (leftover_count != 0 ? 1 : 0);
  for (std::size_t group = 0; group < full_count; ++group) {
    const std::size_t size = split.get_factor_size(group);
    if (group == 0 || size != split.get_factor_size(group - 1))
      include(get_lane_resources(size, max_leaf_size), split.lane_count);
  }
  if (leftover_count != 0) {
    include(get_step_resources(choose_split(split.part_size, leftover_count, split.lane_count),
                               max_leaf_size),
            1);
  }
  resources.scratch_size +=
      (split.get_group_count() + 1) * split.get_block_size() * split.lane_count;
  return resources;
}

/// For `product_count` products of `size` limbs, on an instruction that multiplies `lane_count`
/// limbs.
[[nodiscard]] constexpr ProductResources get_product_resources(std::size_t size,
                                                               std::size_t product_count,
                                                               std::size_t lane_count,
                                                               std::size_t max_leaf_size) {
  if (lane_count == 1 || size <= max_narrow_size) return get_lane_resources(size, max_leaf_size);
  const Split split = choose_split(size, product_count, lane_count);
  if (product_count != lane_count) return get_step_resources(split, max_leaf_size);
  if (!lane_plans.uses_toom(size)) return get_split_resources(split, max_leaf_size);
  // The first step reads the products into the lanes itself.
  ProductResources resources = get_split_resources(choose_split(size, 1, 1), max_leaf_size);
  resources.scratch_size *= lane_count;
  return resources;
}

}  // namespace QCMDPC_ABI
}  // namespace qcmdpc::simd
