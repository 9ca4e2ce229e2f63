#pragma once

#include <algorithm>
#include <cstddef>

#include "qcmdpc/backend/digests.hpp"
#include "qcmdpc/simd/kernels.hpp"

namespace qcmdpc {
inline namespace QCMDPC_ABI {

/// SHA-384 of the digests of `Slices` equal slices of `message` and of the bytes left over. The
/// slices are as long as they can be while each exactly fills its last padded block.
///
/// Constant time in the contents of `message`. Source: Drucker and Gueron (2017), Alg. 5, with
/// s = 8 and srem = 111. Below 888 bytes its slice length is negative; here the slices are empty.
/// A plain hash there would collide with that of the longer message whose digests it lists.
template <std::size_t Slices = 8>
  requires(Slices > 0 && Slices % 8 == 0)
[[nodiscard]] Bytes<48> parallelized_hash(ByteView message) {
  constexpr std::size_t digest_size = simd::sha384_digest_size,
                        tail_size = simd::sha384_max_tail_size;
  const std::size_t share = message.size() / Slices;
  const std::size_t slice =
      share < tail_size ? 0 : share - (share - tail_size) % simd::sha384_block_size;

  Bytes<Slices * digest_size> digests(uninitialized);
  if (Slices >= simd::get_capabilities().min_sha384_count) {
    constexpr std::size_t group = simd::chunk_words;
    Buffer<simd::Word, simd::sha384_scratch_words> scratch(uninitialized);
    for (std::size_t s = 0; s < Slices; s += group) {
      simd::hash_sha384_slices(message.subspan(s * slice, group * slice),
                               digests.span().subspan(s * digest_size, group * digest_size),
                               scratch.span());
    }
  } else {
    for (std::size_t s = 0; s < Slices; ++s) {
      std::copy_n(detail::sha384({message.subspan(s * slice, slice)}).data(), digest_size,
                  &digests[s * digest_size]);
    }
  }

  return detail::sha384({digests, message.subspan(Slices * slice)});
}

}  // namespace QCMDPC_ABI
}  // namespace qcmdpc
