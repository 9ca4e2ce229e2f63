// The precompiled library: every function of the kernel contract, for every target.

#define QCMDPC_BUILDING_LIBRARY
#include "qcmdpc/simd/kernels.hpp"

#if !defined(QCMDPC_PRECOMPILED) || !defined(__OPTIMIZE__)
#error "qcmdpc: compile the library with -DQCMDPC_PRECOMPILED and with optimisation"
#endif

namespace qcmdpc::simd {
inline namespace precompiled {

unsigned get_usable_targets() noexcept { return detect_targets(); }
unsigned get_supported_features() noexcept { return detect_features(); }

template std::size_t multiply_pair<any_size>(std::size_t, const std::array<Product, 2>&,
                                             Words) noexcept;
template void multiply_symmetric<any_size>(std::size_t, ConstWords, ConstWords, Words,
                                           Words) noexcept;
template std::size_t multiply<any_size>(std::size_t, ConstWords, ConstWords, Words, Words) noexcept;
template void run_sponges<4>(std::span<Sponge>, Words) noexcept;
template void run_sponges<8>(std::span<Sponge>, Words) noexcept;

#define QCMDPC_INSTANTIATE_ROTATIONS(Schedule)                                                    \
  template void add_rotations(StripedLayout, const Schedule&, ConstWords, Words, Words) noexcept; \
  template void compare_counters(StripedLayout, const Schedule&, ConstWords,                      \
                                 std::span<const Comparison>, Words) noexcept;                    \
  template std::uint32_t find_max_counter(StripedLayout, const Schedule&, ConstWords,             \
                                          Words) noexcept

#define QCMDPC_INSTANTIATE_GAPS(max_shift)                                                \
  QCMDPC_INSTANTIATE_ROTATIONS(GapSchedule<max_shift>);                                   \
  QCMDPC_INSTANTIATE_ROTATIONS(AdaptiveSchedule<max_shift>);                              \
  template void multiply_sparse(Target, const GapSchedule<max_shift>&, ConstWords, Words, \
                                Words) noexcept

QCMDPC_INSTANTIATE_GAPS(512);
QCMDPC_INSTANTIATE_GAPS(1024);
QCMDPC_INSTANTIATE_GAPS(2048);
QCMDPC_INSTANTIATE_GAPS(4096);
QCMDPC_INSTANTIATE_ROTATIONS(ExponentSchedule);

template void compare_counters_vartime<false>(const WindowCounters&, ConstList,
                                              const std::array<Words, 2>&) noexcept;
template void compare_counters_vartime<true>(const WindowCounters&, ConstList,
                                             const std::array<Words, 2>&) noexcept;
template std::uint32_t find_max_counter_vartime<false>(const WindowCounters&,
                                                       std::uint32_t) noexcept;
template std::uint32_t find_max_counter_vartime<true>(const WindowCounters&,
                                                      std::uint32_t) noexcept;

}  // namespace precompiled
}  // namespace qcmdpc::simd
