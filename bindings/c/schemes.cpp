// The precompiled library: the operations of the named KEMs that kem/precompiled.hpp lists.

// The units that share this one's types define neither macro.
#undef _GLIBCXX_DEBUG
#undef QCMDPC_DECLASSIFY

#define QCMDPC_BUILDING_SCHEMES
#include "qcmdpc/kem/precompiled.hpp"

#ifndef QCMDPC_PRECOMPILED
#error "qcmdpc: compile the library with -DQCMDPC_PRECOMPILED"
#endif
