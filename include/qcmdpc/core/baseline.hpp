#pragma once

// QCMDPC_BASELINE is a name for the instructions that the compiler may use freely in this unit.

#define QCMDPC_PASTE_EXPANDED(a, b) a##b
#define QCMDPC_PASTE(a, b) QCMDPC_PASTE_EXPANDED(a, b)

/// The digit 1 if `macro` is defined as 1, and otherwise 0.
#define QCMDPC_DIGIT(macro) QCMDPC_SECOND_OF(QCMDPC_PASTE(QCMDPC_COMMA_IF_, macro) 1, 0, 0)
#define QCMDPC_COMMA_IF_1 0,
#define QCMDPC_SECOND_OF(...) QCMDPC_SECOND(__VA_ARGS__)
#define QCMDPC_SECOND(first, second, ...) second

/// `prefix`, followed by a digit for each of four macros.
#define QCMDPC_DIGITS(prefix, a, b, c, d)                                            \
  QCMDPC_PASTE(QCMDPC_PASTE(QCMDPC_PASTE(prefix, QCMDPC_DIGIT(a)), QCMDPC_DIGIT(b)), \
               QCMDPC_PASTE(QCMDPC_DIGIT(c), QCMDPC_DIGIT(d)))

// The compiler's macros are copied, since GCC changes them under a kernel's target pragma.
#if defined(__SSE3__) || defined(__POPCNT__) || defined(__BMI__) || defined(__BMI2__) || \
    defined(__LZCNT__) || defined(__MOVBE__)
#ifdef __SSE3__
#define QCMDPC_HAS_SSE3 1
#endif
#ifdef __SSSE3__
#define QCMDPC_HAS_SSSE3 1
#endif
#ifdef __SSE4_1__
#define QCMDPC_HAS_SSE4_1 1
#endif
#ifdef __SSE4_2__
#define QCMDPC_HAS_SSE4_2 1
#endif
#ifdef __POPCNT__
#define QCMDPC_HAS_POPCNT 1
#endif
#ifdef __LZCNT__
#define QCMDPC_HAS_LZCNT 1
#endif
#ifdef __BMI__
#define QCMDPC_HAS_BMI 1
#endif
#ifdef __BMI2__
#define QCMDPC_HAS_BMI2 1
#endif
#ifdef __MOVBE__
#define QCMDPC_HAS_MOVBE 1
#endif
#ifdef __PCLMUL__
#define QCMDPC_HAS_PCLMUL 1
#endif
#ifdef __AES__
#define QCMDPC_HAS_AES 1
#endif
#ifdef __GFNI__
#define QCMDPC_HAS_GFNI 1
#endif
#ifdef __AVX__
#define QCMDPC_HAS_AVX 1
#endif
#ifdef __AVX2__
#define QCMDPC_HAS_AVX2 1
#endif
#ifdef __FMA__
#define QCMDPC_HAS_FMA 1
#endif
#ifdef __VPCLMULQDQ__
#define QCMDPC_HAS_VPCLMULQDQ 1
#endif
#ifdef __AVX512F__
#define QCMDPC_HAS_AVX512F 1
#endif
#ifdef __AVX512VL__
#define QCMDPC_HAS_AVX512VL 1
#endif
#ifdef __AVX512VBMI__
#define QCMDPC_HAS_AVX512VBMI 1
#endif
#ifdef __AVX512VBMI2__
#define QCMDPC_HAS_AVX512VBMI2 1
#endif
#ifdef __AVX512VPOPCNTDQ__
#define QCMDPC_HAS_AVX512VPOPCNTDQ 1
#endif
#ifdef __AVX512FP16__
#define QCMDPC_HAS_AVX512FP16 1
#endif
#ifdef __AVXVNNI__
#define QCMDPC_HAS_AVXVNNI 1
#endif
#ifdef __APX_F__
#define QCMDPC_HAS_APX_F 1
#endif
#define QCMDPC_X86_1 \
  QCMDPC_DIGITS(x86_, QCMDPC_HAS_SSE3, QCMDPC_HAS_SSSE3, QCMDPC_HAS_SSE4_1, QCMDPC_HAS_SSE4_2)
#define QCMDPC_X86_2 \
  QCMDPC_DIGITS(QCMDPC_X86_1, QCMDPC_HAS_POPCNT, QCMDPC_HAS_LZCNT, QCMDPC_HAS_BMI, QCMDPC_HAS_BMI2)
#define QCMDPC_X86_3 \
  QCMDPC_DIGITS(QCMDPC_X86_2, QCMDPC_HAS_MOVBE, QCMDPC_HAS_PCLMUL, QCMDPC_HAS_AES, QCMDPC_HAS_GFNI)
#define QCMDPC_X86_4                                                           \
  QCMDPC_DIGITS(QCMDPC_X86_3, QCMDPC_HAS_AVX, QCMDPC_HAS_AVX2, QCMDPC_HAS_FMA, \
                QCMDPC_HAS_VPCLMULQDQ)
#define QCMDPC_X86_5                                                                          \
  QCMDPC_DIGITS(QCMDPC_X86_4, QCMDPC_HAS_AVX512F, QCMDPC_HAS_AVX512VL, QCMDPC_HAS_AVX512VBMI, \
                QCMDPC_HAS_AVX512VBMI2)
#define QCMDPC_BASELINE                                                          \
  QCMDPC_DIGITS(QCMDPC_X86_5, QCMDPC_HAS_AVX512VPOPCNTDQ, QCMDPC_HAS_AVX512FP16, \
                QCMDPC_HAS_AVXVNNI, QCMDPC_HAS_APX_F)
#elif defined(__ARM_NEON)
#ifdef __ARM_FEATURE_AES
#define QCMDPC_HAS_AES 1
#endif
#ifdef __ARM_FEATURE_SHA3
#define QCMDPC_HAS_SHA3 1
#endif
#ifdef __ARM_FEATURE_SVE
#define QCMDPC_HAS_SVE 1
#endif
#ifdef __ARM_FEATURE_SVE2
#define QCMDPC_HAS_SVE2 1
#endif
#ifdef __ARM_FEATURE_ATOMICS
#define QCMDPC_HAS_ATOMICS 1
#endif
#ifdef __ARM_FEATURE_DOTPROD
#define QCMDPC_HAS_DOTPROD 1
#endif
#ifdef __ARM_FEATURE_RCPC
#define QCMDPC_HAS_RCPC 1
#endif
#ifdef __ARM_FEATURE_CSSC
#define QCMDPC_HAS_CSSC 1
#endif
#define QCMDPC_ARM_1 \
  QCMDPC_DIGITS(neon_, QCMDPC_HAS_AES, QCMDPC_HAS_SHA3, QCMDPC_HAS_SVE, QCMDPC_HAS_SVE2)
#define QCMDPC_BASELINE                                                                \
  QCMDPC_DIGITS(QCMDPC_ARM_1, QCMDPC_HAS_ATOMICS, QCMDPC_HAS_DOTPROD, QCMDPC_HAS_RCPC, \
                QCMDPC_HAS_CSSC)
#else
#define QCMDPC_BASELINE generic
#endif
