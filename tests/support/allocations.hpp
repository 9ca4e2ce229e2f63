#pragma once

#include <cstddef>

#include "qcmdpc/kem/kem.hpp"
#include "support/testing.hpp"

namespace testing {

/// The number of `operator new` calls in this thread. Only the library's buffers are over-aligned.
struct AllocationCounts {
  std::size_t default_aligned = 0, over_aligned = 0;
};
inline thread_local AllocationCounts allocation_counts;

/// An exchange allocates two decoding keys, a few scratch buffers, and its polynomials if they are
/// too large for the stack. It allocates nothing else.
template <qcmdpc::Kem Kem>
void check_allocations() {
  SeededRng rng;
  on_each_target([&] {
    allocation_counts = {};
    const auto [pk, sk] = Kem::generate(rng);
    const auto [ct, secret] = Kem::encapsulate(Kem::PublicKey::from_bytes(pk.to_bytes()), rng);
    const auto decapsulated = Kem::decapsulate(Kem::SecretKey::from_bytes(sk.to_bytes()), ct);
    const AllocationCounts counts = allocation_counts;
    CHECK(decapsulated == secret);
#ifdef __OPTIMIZE__  // In unoptimised builds all scratch buffers are on the heap.
    constexpr bool polys_on_heap = sizeof(qcmdpc::Poly<typename Kem::Params>) == sizeof(void*);
    CHECK(counts.over_aligned <= (polys_on_heap ? 64U : 10U));  // GCC elides one more copy.
#endif
    CHECK(counts.default_aligned == 0);
  });
}

}  // namespace testing
