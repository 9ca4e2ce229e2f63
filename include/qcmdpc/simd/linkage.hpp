#pragma once

// How the functions of the kernel contract (kernels.hpp) are compiled: inline in each unit that
// calls them, or once, in the precompiled library.

#include "qcmdpc/core/abi.hpp"

/// Whether the vector targets may use a carry-less multiplication instruction: the compiler flags
/// guarantee it, or `get_processor_targets` checks for it.
#if (defined(__x86_64__) || defined(__i386__)) && !defined(HWY_DISABLE_PCLMUL_AES)
#define QCMDPC_NATIVE_CLMUL 1
#elif defined(__aarch64__) && \
    (defined(__ARM_FEATURE_AES) || (defined(__linux__) && !defined(QCMDPC_STATIC_DISPATCH)))
#define QCMDPC_NATIVE_CLMUL 1
#else
#define QCMDPC_NATIVE_CLMUL 0
#endif

/// The namespace of the kernels, named for the settings that change their instructions and the size
/// of their stack frames. Units that differ only in these settings share all other types.
#ifdef __OPTIMIZE__
#define QCMDPC_KERNEL_ABI \
  QCMDPC_PASTE(QCMDPC_PASTE(QCMDPC_ABI, _optimized_clmul), QCMDPC_NATIVE_CLMUL)
#else
#define QCMDPC_KERNEL_ABI \
  QCMDPC_PASTE(QCMDPC_PASTE(QCMDPC_ABI, _unoptimized_clmul), QCMDPC_NATIVE_CLMUL)
#endif

// Header-only, each function is a template with an unused parameter, so that the compiler
// instantiates only the kernels that a unit calls. Inlining them would only add compile time.
#ifdef QCMDPC_PRECOMPILED
#define QCMDPC_CONTRACT_ABI precompiled
#define QCMDPC_EXPORT [[gnu::visibility("default")]]
#define QCMDPC_DECLARE QCMDPC_EXPORT
#define QCMDPC_DEFINE
#else
#define QCMDPC_CONTRACT_ABI QCMDPC_PASTE(QCMDPC_KERNEL_ABI, _inline)
#define QCMDPC_EXPORT [[gnu::noinline]]
#define QCMDPC_DECLARE    \
  template <class = void> \
  QCMDPC_EXPORT
#define QCMDPC_DEFINE template <class>
#endif
