// Every kernel. dispatch.hpp includes this once for each target, so no -inl file has a guard.
// A function with the name of a contract function is documented in kernels.hpp.

#include <hwy/highway.h>

#if HWY_TARGET & QCMDPC_HWY_TARGETS
HWY_BEFORE_NAMESPACE();

// Each of these builds on those before it.
// clang-format off
#include "qcmdpc/simd/ops/vector-inl.hpp"
#include "qcmdpc/simd/ops/blocks-inl.hpp"
#include "qcmdpc/simd/ops/lists-inl.hpp"
#include "qcmdpc/simd/ops/gf256-inl.hpp"
#include "qcmdpc/simd/gf2x/linear-inl.hpp"
#include "qcmdpc/simd/ops/clmul-inl.hpp"
#include "qcmdpc/simd/gf2x/karatsuba-inl.hpp"
#include "qcmdpc/simd/gf2x/toom-inl.hpp"
#include "qcmdpc/simd/gf2x/product-inl.hpp"
#include "qcmdpc/simd/ops/reverse-inl.hpp"
#include "qcmdpc/simd/gf2x/symmetric-inl.hpp"
#include "qcmdpc/simd/gf2x/wu-inl.hpp"
#include "qcmdpc/simd/gf2x/jump-inl.hpp"
#include "qcmdpc/simd/gf2x/frobenius-inl.hpp"
#include "qcmdpc/simd/sparse/positions-inl.hpp"
#include "qcmdpc/simd/sparse/flip-inl.hpp"
#include "qcmdpc/simd/sampling/fixed_weight-inl.hpp"
#include "qcmdpc/simd/sparse/striped-inl.hpp"
#include "qcmdpc/simd/sparse/gap_rotation-inl.hpp"
#include "qcmdpc/simd/sparse/counters-inl.hpp"
#include "qcmdpc/simd/sparse/barrel_rotation-inl.hpp"
#include "qcmdpc/simd/sparse/window_rotation-inl.hpp"
#include "qcmdpc/simd/sparse/compare-inl.hpp"
#include "qcmdpc/simd/ops/keccak_ops-inl.hpp"
#include "qcmdpc/simd/hash/keccak-inl.hpp"
#include "qcmdpc/simd/vartime/counters-inl.hpp"
#include "qcmdpc/simd/ecc/reed_solomon-inl.hpp"
#include "qcmdpc/simd/ecc/reed_muller-inl.hpp"
#include "qcmdpc/simd/hash/sha384-inl.hpp"
// clang-format on

HWY_AFTER_NAMESPACE();
#endif
