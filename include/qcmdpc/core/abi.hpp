#pragma once

// A missing header stops the compiler, which after #error would go on for thousands of lines.
#if __cplusplus < 202002L
#include "qcmdpc needs C++20: compile with -std=c++20, or link the CMake target qcmdpc::qcmdpc"
#endif

#include <bit>

#include "qcmdpc/core/baseline.hpp"

static_assert(std::endian::native == std::endian::little,
              "qcmdpc: only little-endian processors are supported");

// The precompiled library has every target, and chooses one at run time.
#ifdef QCMDPC_PRECOMPILED
#undef QCMDPC_STATIC_DISPATCH
#endif

// The library's kernels and backend have a name of their own, so that they never call a program's
// unoptimised copy of an inline function.
#if defined(QCMDPC_BUILDING_LIBRARY)
#define QCMDPC_DISPATCH library_
#elif defined(QCMDPC_PRECOMPILED)
#define QCMDPC_DISPATCH precompiled_
#elif defined(QCMDPC_STATIC_DISPATCH)
#define QCMDPC_DISPATCH QCMDPC_PASTE(only, QCMDPC_PASTE(QCMDPC_DIGIT(HWY_COMPILE_ONLY_SCALAR), _))
#else
#define QCMDPC_DISPATCH abi_
#endif

#if !defined(__cpp_exceptions)
#define QCMDPC_RUNTIME _aborting
#elif defined(_GLIBCXX_DEBUG)
#define QCMDPC_RUNTIME _debug_containers
#else
#define QCMDPC_RUNTIME
#endif

// The baselines of a compiler that is given no instruction set flag.
#define QCMDPC_IS_DEFAULT_generic 1
#define QCMDPC_IS_DEFAULT_neon_00000000 1

/// Whether this unit shares its types with the schemes in the precompiled library
/// (kem/precompiled.hpp), and so can call them. A taint checker needs its own copy of the schemes,
/// and `QCMDPC_INLINE_SCHEMES` requests one for any other instrumentation.
#if defined(QCMDPC_BUILDING_SCHEMES)
#define QCMDPC_PRECOMPILED_SCHEMES 1
#elif !defined(QCMDPC_PRECOMPILED) || defined(QCMDPC_BUILDING_LIBRARY) || \
    defined(QCMDPC_DECLASSIFY) || defined(QCMDPC_INLINE_SCHEMES)
#define QCMDPC_PRECOMPILED_SCHEMES 0
#elif QCMDPC_DIGIT(QCMDPC_PASTE(QCMDPC_IS_DEFAULT_, QCMDPC_BASELINE)) && \
    defined(__cpp_exceptions) && !defined(_GLIBCXX_DEBUG)
#define QCMDPC_PRECOMPILED_SCHEMES 1
#else
#define QCMDPC_PRECOMPILED_SCHEMES 0
#endif

/// The inline namespace of the library, named for the settings that change its machine code.
///
/// The linker keeps one copy of each inline function. Without this, it could resolve a call in a
/// baseline unit to the copy of a `-march=native` unit, causing SIGILL on older processors.
///
/// The precompiled schemes have one name whatever their flags, because a unit that calls the
/// library needs the library's instruction set in any case.
#if QCMDPC_PRECOMPILED_SCHEMES
#define QCMDPC_ABI precompiled_default
#else
#define QCMDPC_ABI QCMDPC_PASTE(QCMDPC_PASTE(QCMDPC_DISPATCH, QCMDPC_BASELINE), QCMDPC_RUNTIME)
#endif

/// Makes a function or a class a template with an unused parameter. Unlike inline functions, its
/// code is then instantiated only in the units that use it. Clang cannot deduce the address of such
/// a function, so where users may take the address of a member, its class is made lazy instead.
#define QCMDPC_LAZY template <class = void>
