#pragma once

// The definitions of this directory's functions of the contract, which kernels.hpp documents.

#include "qcmdpc/simd/dispatch.hpp"

namespace qcmdpc::simd {
inline namespace QCMDPC_CONTRACT_ABI {

template <std::size_t Width>
void run_sponges(std::span<Sponge> sponges, Words states) noexcept {
  dispatch<Extensions::unused>([&](auto tag) { run_sponges<Width>(tag, sponges, states); });
}

QCMDPC_DEFINE void hash_sha384_slices(std::span<const std::uint8_t> slices,
                                      std::span<std::uint8_t> digests, Words scratch) noexcept {
  dispatch<Extensions::unused>(
      [&](auto tag) { hash_sha384_slices(tag, slices, digests, scratch); });
}

}  // namespace QCMDPC_CONTRACT_ABI
}  // namespace qcmdpc::simd
