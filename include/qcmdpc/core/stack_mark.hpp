#pragma once

// The lowest stack address that may hold a secret. `call_and_zeroize_stack` (core/stack.hpp)
// zeroizes down to it.

#include <cstddef>
#include <cstdint>

#include "qcmdpc/core/abi.hpp"

namespace qcmdpc {

#if defined(__unix__) || defined(__APPLE__)
namespace process {
/// The lowest address that the running `call_and_zeroize_stack` must zeroize, or zero outside one.
/// A program shares it with the precompiled library.
[[gnu::visibility("default")]] inline thread_local std::uintptr_t stack_low_water_mark = 0;
}  // namespace process
#endif

inline namespace QCMDPC_ABI {
namespace detail {

/// An address just below the caller's frame. The stack grows down.
[[gnu::noinline]] inline std::uintptr_t get_stack_position() {
  asm volatile("");  // The result depends on the caller, so calls must not be merged.
  return reinterpret_cast<std::uintptr_t>(__builtin_frame_address(0));
}

#if defined(__unix__) || defined(__APPLE__)
/// Has the running `call_and_zeroize_stack` zeroize the caller's frame and `size` bytes below it.
/// Returns false if none is running.
[[gnu::noinline]] inline bool mark_stack_for_zeroize(std::size_t size) {
  std::uintptr_t& mark = process::stack_low_water_mark;
  if (mark == 0) return false;
  const std::uintptr_t lowest = reinterpret_cast<std::uintptr_t>(__builtin_frame_address(0)) - size;
  mark = lowest < mark ? lowest : mark;  // Not `std::min`, which a Debug build would call.
  return true;
}
#else
inline bool mark_stack_for_zeroize(std::size_t /*size*/) { return false; }
#endif

}  // namespace detail
}  // namespace QCMDPC_ABI
}  // namespace qcmdpc
