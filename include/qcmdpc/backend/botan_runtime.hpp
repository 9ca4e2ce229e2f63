#pragma once

// What Botan requires of a program. Each header that calls Botan includes this one first.

// A missing header is a fatal error. After #error the compiler would also print Botan's errors.
#ifndef __cpp_exceptions
#include "qcmdpc: this header needs exceptions, because Botan does; remove -fno-exceptions"
#endif

#include <botan/mem_ops.h>
#include <botan/secmem.h>

#include <cstddef>

#include "qcmdpc/core/abi.hpp"

namespace qcmdpc {
inline namespace QCMDPC_ABI {
namespace detail {

/// Botan 2 creates its memory pool on first use, and so destroys it before any global object that
/// was constructed earlier. Such an object would crash at exit if it held Botan's memory, or called
/// Botan in its destructor. Creating the pool before all ordinary globals makes it outlive them.
[[gnu::init_priority(200)]] inline const Botan::Allocator_Initializer botan_allocator_initializer;

/// Upper bounds on Botan's stack use: the first for a MAC, a cipher mode or X25519, and the second
/// for a hash or block cipher alone.
inline constexpr std::size_t botan_stack_size = 8 * 1024;
inline constexpr std::size_t botan_primitive_stack_size = 2 * 1024;

}  // namespace detail
}  // namespace QCMDPC_ABI
}  // namespace qcmdpc
