#pragma once

// The named KEMs whose operations are in the precompiled library. A unit that includes this header
// calls them there if `QCMDPC_PRECOMPILED_SCHEMES` (core/abi.hpp), and otherwise instantiates them.

#include <cstdint>
#include <initializer_list>
#include <span>

#include "qcmdpc/kem/bike.hpp"
#include "qcmdpc/kem/hqc.hpp"

#if QCMDPC_PRECOMPILED_SCHEMES

// bindings/c/schemes.cpp turns these declarations into exported definitions.
#ifdef QCMDPC_BUILDING_SCHEMES
#define QCMDPC_EXTERN
#define QCMDPC_VISIBLE __attribute__((visibility("default")))
#else
#define QCMDPC_EXTERN extern
#define QCMDPC_VISIBLE
#endif

namespace qcmdpc {
inline namespace QCMDPC_ABI {
namespace detail {

template <int Level>
using NamedHqcScheme = HqcScheme<HqcTraits<params::Hqc<Level>, hqc::V51>>;

template <int Level, class P = params::Bike<Level>>
using NamedBikeScheme =
    BikeScheme<BikeTraits<P>, Decoder<P, rules::BikeFlip>, DefaultInverter, /*Reusable=*/true>;

// What every KEM calls.
QCMDPC_EXTERN template QCMDPC_VISIBLE void throw_message<>(std::initializer_list<MessagePiece>);
QCMDPC_EXTERN template QCMDPC_VISIBLE Rng& get_system_rng<>();
QCMDPC_EXTERN template QCMDPC_VISIBLE void randomize<>(Rng&, std::span<std::uint8_t>);

QCMDPC_EXTERN template struct QCMDPC_VISIBLE SchemeCalls<NamedHqcScheme<1>>;
QCMDPC_EXTERN template struct QCMDPC_VISIBLE SchemeCalls<NamedHqcScheme<3>>;
QCMDPC_EXTERN template struct QCMDPC_VISIBLE SchemeCalls<NamedHqcScheme<5>>;
QCMDPC_EXTERN template QCMDPC_VISIBLE NamedHqcScheme<1>::PublicKey call_parse(ByteView);
QCMDPC_EXTERN template QCMDPC_VISIBLE NamedHqcScheme<3>::PublicKey call_parse(ByteView);
QCMDPC_EXTERN template QCMDPC_VISIBLE NamedHqcScheme<5>::PublicKey call_parse(ByteView);

QCMDPC_EXTERN template struct QCMDPC_VISIBLE SchemeCalls<NamedBikeScheme<1>>;
QCMDPC_EXTERN template struct QCMDPC_VISIBLE SchemeCalls<NamedBikeScheme<3>>;
QCMDPC_EXTERN template struct QCMDPC_VISIBLE SchemeCalls<NamedBikeScheme<5>>;

}  // namespace detail
}  // namespace QCMDPC_ABI
}  // namespace qcmdpc

#undef QCMDPC_EXTERN
#undef QCMDPC_VISIBLE

#endif
