// Replaces the test program's allocator with one that counts.

#include "support/allocations.hpp"

#include <cstdlib>
#include <new>

namespace {

void* throw_if_null(void* block) {
  if (block == nullptr) throw std::bad_alloc();
  return block;
}

}  // namespace

// `noinline`, because GCC otherwise warns that `free` does not match `operator new`.
// NOLINTBEGIN(readability-inconsistent-declaration-parameter-name)
[[gnu::noinline]] void* operator new(std::size_t size) {
  ++testing::allocation_counts.default_aligned;
  return throw_if_null(std::malloc(size + 1));
}
[[gnu::noinline]] void* operator new(std::size_t size, std::align_val_t alignment) {
  ++testing::allocation_counts.over_aligned;
  const auto alignment_bytes = static_cast<std::size_t>(alignment);
  return throw_if_null(
      std::aligned_alloc(alignment_bytes, qcmdpc::numbers::round_up(size + 1, alignment_bytes)));
}
void* operator new(std::size_t size, const std::nothrow_t& /*tag*/) noexcept {
  return std::malloc(size + 1);
}
[[gnu::noinline]] void operator delete(void* block) noexcept { std::free(block); }
[[gnu::noinline]] void operator delete(void* block, std::size_t /*size*/) noexcept {
  std::free(block);
}
[[gnu::noinline]] void operator delete(void* block, std::align_val_t /*alignment*/) noexcept {
  std::free(block);
}
[[gnu::noinline]] void operator delete(void* block, std::size_t /*size*/,
                                       std::align_val_t /*alignment*/) noexcept {
  std::free(block);
}
// NOLINTEND(readability-inconsistent-declaration-parameter-name)

TEST_CASE("a large polynomial makes one heap allocation, which is counted", "[core]") {
  testing::allocation_counts = {};
  const qcmdpc::Poly<testing::Ring<100003>> large;
  const std::size_t allocation_count = testing::allocation_counts.over_aligned;
  CHECK(large.weight() == 0);
  CHECK(allocation_count == 1);
}
