#pragma once

// Clears what the compiler left on the stack: spilled registers, and the temporaries that no
// destructor knows about.

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <span>
#include <utility>

#include "qcmdpc/core/buffer.hpp"
#include "qcmdpc/core/dit.hpp"
#include "qcmdpc/core/registers.hpp"

namespace qcmdpc {
inline namespace QCMDPC_ABI {
namespace detail {

/// More than the stack that the dynamic linker uses to resolve a symbol lazily. It saves the vector
/// registers there, below whichever frame makes the first call of a shared function.
#ifdef __unix__
inline constexpr std::size_t lazy_binding_stack_size = 4 * 1024;
#else
inline constexpr std::size_t lazy_binding_stack_size = 0;
#endif

/// Zeroizes the registers, and `size` bytes of the stack just below the caller.
[[gnu::noinline]] inline void zeroize_stack_now(std::size_t size) {
  zeroize_registers();  // First, because the call of `memset` may be resolved lazily too.
  size += lazy_binding_stack_size;
  wipe(std::span(static_cast<std::uint8_t*>(__builtin_alloca(size)), size));
}

/// Declares that `size` bytes below the caller may hold secrets. They are zeroized now, or inside
/// `call_and_zeroize_stack` when that ends.
inline void zeroize_stack_below(std::size_t size) {
  if (!mark_stack_for_zeroize(size)) zeroize_stack_now(size);
}

/// Returns `operation()`, and then zeroizes the stack down to the lowest byte that
/// `zeroize_stack_below` named meanwhile, also if it throws. Each kernel and each call of Botan
/// names its own, and each `Buffer` the frame that owns it. Arm's DIT bit is set throughout.
///
/// `operation` must not switch to another stack, so it does not call the user's generator,
/// which might. Without thread-local storage, only what `zeroize_stack_below` names is zeroized.
template <class Operation>
auto call_and_zeroize_stack(Operation operation) {
  const DitScope dit_scope;
#if defined(__unix__) || defined(__APPLE__)
  struct Scope {
    std::uintptr_t outer = std::exchange(process::stack_low_water_mark, get_stack_position());

    [[gnu::always_inline]] ~Scope() {
      const std::uintptr_t lowest = std::exchange(process::stack_low_water_mark, outer);
      zeroize_stack_below(get_stack_position() - std::min(lowest, get_stack_position()));
    }
  };
  const Scope scope;
#endif
  return [&]() __attribute__((noinline)) { return operation(); }();
}

}  // namespace detail
}  // namespace QCMDPC_ABI
}  // namespace qcmdpc
