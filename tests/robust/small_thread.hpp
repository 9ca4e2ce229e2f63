#pragma once

// Runs an operation in a thread with a stack of 128 KiB, and takes a snapshot of its memory.
// It replaces `malloc` and `free`, so only one unit of a program may include it.

#include <malloc.h>
#include <pthread.h>
#include <sys/mman.h>

#include <algorithm>
#include <cstdlib>
#include <functional>
#include <stdexcept>
#include <utility>
#include <vector>

#include "qcmdpc/core/stack.hpp"
#include "support/generators.hpp"

namespace testing {

using Operation = std::function<void()>;

/// The stack, and then each block that was freed.
using MemorySnapshot = std::vector<ByteVector>;
inline thread_local MemorySnapshot* active_snapshot = nullptr;

inline constexpr std::size_t stack_size = 128 * 1024;
inline constexpr std::uint8_t stack_fill_byte = 0xA5;

/// The lowest address of the thread's stack. An overflow hits a guard page and ends the program.
inline std::uint8_t* get_stack() {
  constexpr std::size_t guard_size = 1024 * 1024;
  static std::uint8_t* const stack = [] {
    auto* pages = static_cast<std::uint8_t*>(
        mmap(nullptr, guard_size + stack_size, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0));
    mprotect(pages + guard_size, stack_size, PROT_READ | PROT_WRITE);
    return pages + guard_size;
  }();
  return stack;
}

/// The offset of the lowest byte of `stack` that was written.
inline std::size_t find_lowest_write(const std::uint8_t* stack) {
  std::size_t offset = 0;
  while (stack[offset] == stack_fill_byte) ++offset;
  return offset;
}

inline void run_in_small_thread(Operation body) {
  std::fill_n(get_stack(), stack_size, stack_fill_byte);
  pthread_attr_t attributes;
  pthread_attr_init(&attributes);
  pthread_t thread{};
  const auto start = [](void* call) -> void* {
    qcmdpc::detail::zeroize_registers();  // A new thread inherits those of the scenario's setup.
    return (*static_cast<Operation*>(call))(), nullptr;
  };
  if (pthread_attr_setstack(&attributes, get_stack(), stack_size) != 0 ||
      pthread_create(&thread, &attributes, start, &body) != 0) {
    throw std::runtime_error("cannot create a thread");
  }
  pthread_join(thread, nullptr);
}

inline MemorySnapshot take_snapshot(const Operation& operation) {
  MemorySnapshot snapshot{ByteVector(stack_size)};
  run_in_small_thread([&] {
    active_snapshot = &snapshot;
    operation();
    active_snapshot = nullptr;
    // Before the thread's exit overwrites it, and without the thread's own data above this frame.
    const auto* const frame = static_cast<const std::uint8_t*>(__builtin_frame_address(0));
    std::memcpy(snapshot[0].data(), get_stack(), static_cast<std::size_t>(frame - get_stack()));
  });
  return snapshot;
}

/// How many bytes `operation` writes below the part of the stack that the library zeroizes after
/// it. Inside `call_and_zeroize_stack` zeroization is deferred, so all writes so far are those of
/// real frames.
inline std::size_t measure_unzeroized_depth(const Operation& operation) {
  std::uintptr_t lowest_write = 0, lowest_zeroized = 0;
  run_in_small_thread([&] {
    qcmdpc::detail::call_and_zeroize_stack([&] {
      operation();
      lowest_write = reinterpret_cast<std::uintptr_t>(get_stack()) + find_lowest_write(get_stack());
      lowest_zeroized =
          qcmdpc::process::stack_low_water_mark - qcmdpc::detail::lazy_binding_stack_size;
    });
  });
  return lowest_zeroized - std::min(lowest_zeroized, lowest_write);
}

}  // namespace testing

// These replace the C library's. A new block is cleared: it could hold another operation's secrets,
// or old chunk sizes, which look like positions.
// NOLINTBEGIN(readability-inconsistent-declaration-parameter-name, misc-definitions-in-headers)
extern "C" void* __libc_memalign(std::size_t alignment, std::size_t size);
extern "C" void __libc_free(void* block);

extern "C" void* aligned_alloc(std::size_t alignment, std::size_t size) noexcept {
  void* block = __libc_memalign(alignment, size);
  qcmdpc::wipe(std::span(static_cast<std::uint8_t*>(block), malloc_usable_size(block)));
  return block;
}

extern "C" void* malloc(std::size_t size) noexcept { return aligned_alloc(16, size); }

extern "C" void free(void* block) noexcept {
  if (block == nullptr) return;
  const std::span bytes(static_cast<std::uint8_t*>(block), malloc_usable_size(block));
  if (testing::MemorySnapshot* snapshot = std::exchange(testing::active_snapshot, nullptr)) {
    // Byte by byte: `memcpy` would leave the block in vector registers, for lazy binding to save.
    const volatile std::uint8_t* source = bytes.data();
    for (std::uint8_t& byte : snapshot->emplace_back(bytes.size())) byte = *source++;
    testing::active_snapshot = snapshot;
  }
  qcmdpc::wipe(bytes);
  __libc_free(block);
}
// NOLINTEND(readability-inconsistent-declaration-parameter-name, misc-definitions-in-headers)
