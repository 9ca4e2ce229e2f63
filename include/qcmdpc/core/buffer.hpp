#pragma once

#include <array>
#include <cstddef>
#include <cstdlib>
#include <cstring>
#include <span>
#include <type_traits>
#include <utility>

#include "qcmdpc/core/stack_mark.hpp"

namespace qcmdpc {
inline namespace QCMDPC_ABI {

namespace detail {

/// Sets `size` bytes to zero, even if nothing reads them again.
inline void zeroize(void* data, std::size_t size) {
  // For a size that it knows, GCC emits `rep stos`, which is slower than the C library's loop.
  if (size > 64) asm("" : "+r"(size));
  std::memset(data, 0, size);
  asm volatile("" : : "r"(data) : "memory");
}

/// The same, and marks the caller's frame for zeroizing: it may hold spilled copies of the data.
[[gnu::noinline]] inline void zeroize_and_mark_stack(void* data, std::size_t size) {
  mark_stack_for_zeroize(0);
  zeroize(data, size);
}

}  // namespace detail

/// Zeroizes `data`, even if nothing reads it again.
template <class T, std::size_t N>
  requires std::is_trivially_copyable_v<T>
void wipe(std::span<T, N> data) {
  if (!data.empty()) detail::zeroize(data.data(), data.size_bytes());
}

/// Requests a buffer that the caller fills.
struct Uninitialized {};
inline constexpr Uninitialized uninitialized;

namespace detail {

/// A larger `Buffer` is on the heap, unless this is a bare microcontroller, which may have none.
#if defined(__unix__) || defined(__APPLE__)
inline constexpr std::size_t max_inline_bytes = 4608;
#else
inline constexpr std::size_t max_inline_bytes = 50 * 1024;
#endif

}  // namespace detail

/// `N` elements, aligned for any vector, that start as zero and are zeroized on destruction.
///
/// Up to `InlineBytes` they are part of the object. Larger buffers are on the heap, so that large
/// parameter sets do not overflow the stack. There is no move constructor: a moved-from `Buffer`
/// keeps its contents.
template <class T, std::size_t N, std::size_t InlineBytes = detail::max_inline_bytes>
  requires std::is_trivially_copyable_v<T>
class Buffer {
 public:
  explicit Buffer(Uninitialized /*unused*/) {
    if constexpr (on_heap) storage_ = new Elements;
  }
  Buffer() : Buffer(uninitialized) { detail::zeroize(data(), N * sizeof(T)); }
  Buffer(const Buffer& other) : Buffer(uninitialized) { *this = other; }
  ~Buffer() {
    if constexpr (on_heap) {
      if (storage_ == nullptr) return;
    }
    detail::zeroize_and_mark_stack(data(), N * sizeof(T));
    if constexpr (on_heap) delete storage_;
  }

  /// Ends the use of an uninitialized buffer, of which only the first `written_count` elements were
  /// written. If it is on the heap, only those are zeroized.
  void discard([[maybe_unused]] std::size_t written_count) && {
    if constexpr (on_heap) {
      detail::zeroize_and_mark_stack(data(), written_count * sizeof(T));
      delete std::exchange(storage_, nullptr);
    }
  }

  Buffer& operator=(const Buffer& other) {
    if (this != &other) std::memcpy(data(), other.data(), N * sizeof(T));
    return *this;
  }

  [[nodiscard]] static constexpr std::size_t size() { return N; }
  [[nodiscard]] T* data() { return get_elements(storage_); }
  [[nodiscard]] const T* data() const { return get_elements(storage_); }
  [[nodiscard]] T* begin() { return data(); }
  [[nodiscard]] const T* begin() const { return data(); }
  [[nodiscard]] T* end() { return data() + N; }
  [[nodiscard]] const T* end() const { return data() + N; }
  [[nodiscard]] T& operator[](std::size_t i) { return data()[i]; }
  [[nodiscard]] const T& operator[](std::size_t i) const { return data()[i]; }
  [[nodiscard]] std::span<T, N> span() { return std::span<T, N>(data(), N); }
  [[nodiscard]] std::span<const T, N> span() const { return std::span<const T, N>(data(), N); }

 private:
  static constexpr bool on_heap = N * sizeof(T) > InlineBytes;

  // A program has hundreds of buffer types. `std::array` and `std::unique_ptr` would be
  // instantiated for each, which costs compile time, and run time in a Debug build.
  struct alignas(N * sizeof(T) >= 64 ? 64 : 8) Elements {
    T values[N == 0 ? 1 : N];  // NOLINT(modernize-avoid-c-arrays)
  };

  [[gnu::always_inline]] static auto* get_elements(auto& storage) {
    if constexpr (on_heap) {
      return storage->values;
    } else {
      return storage.values;
    }
  }

  std::conditional_t<on_heap, Elements*, Elements> storage_;
};

/// Working memory, of which an operation holds one large piece at a time. The limits keep every
/// operation within 48 KiB of stack, of which unoptimised code needs more for its frames. So the
/// type differs between units, and a class that has such a member takes it as a template argument.
template <class T, std::size_t N>
#if !defined(__unix__) && !defined(__APPLE__)
using Scratch = Buffer<T, N>;
#elif defined(__OPTIMIZE__)
using Scratch = Buffer<T, N, 12 * 1024>;
#else
using Scratch = Buffer<T, N, 2 * 1024>;
#endif

namespace detail {

/// Tells the allocator that about `size` bytes will be allocated and freed, in small blocks.
///
/// glibc returns free memory to the kernel above twice the largest block that it has seen freed.
/// Without this, each batch of large keys would fault its pages in again, and take 10% longer.
inline void hint_heap_usage(std::size_t size) {
  constexpr std::size_t max_size = std::size_t{16} << 20;  // glibc ignores blocks above 32 MiB.
  void* block = std::malloc(size < max_size ? size : max_size);
  asm volatile("" : "+r"(block));
  std::free(block);
}

/// {make(0), make(1), ...}, each element built in place.
template <std::size_t N, class Make>
[[nodiscard]] auto make_array(Make make) {
  return [&]<std::size_t... Index>(std::index_sequence<Index...>) {
    return std::array<decltype(make(std::size_t{0})), N>{make(Index)...};
  }(std::make_index_sequence<N>{});
}

}  // namespace detail

}  // namespace QCMDPC_ABI
}  // namespace qcmdpc
