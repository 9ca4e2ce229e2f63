#pragma once

#include <cstddef>
#include <cstdint>
#include <new>
#include <span>
#include <vector>

#include "qcmdpc/core/buffer.hpp"

namespace qcmdpc {
inline namespace QCMDPC_ABI {
namespace detail {

template <class T>
struct ZeroizingAllocator {
  using value_type = T;

  ZeroizingAllocator() = default;
  template <class U>
  ZeroizingAllocator(const ZeroizingAllocator<U>& /*other*/) {}

  [[nodiscard]] T* allocate(std::size_t count) {
    return static_cast<T*>(::operator new(count * sizeof(T), std::align_val_t{64}));
  }

  void deallocate(T* data, std::size_t count) {
    wipe(std::span(data, count));
    ::operator delete(data, std::align_val_t{64});
  }

  friend bool operator==(const ZeroizingAllocator&, const ZeroizingAllocator&) = default;
};

/// A `std::vector` whose storage is aligned for SIMD access and zeroized before it is freed.
template <class T>
using ZeroizingVector = std::vector<T, ZeroizingAllocator<T>>;

}  // namespace detail

/// A vector of bytes whose storage is zeroized before it is freed.
using SecureBytes = detail::ZeroizingVector<std::uint8_t>;

}  // namespace QCMDPC_ABI
}  // namespace qcmdpc
