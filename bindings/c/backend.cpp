// The precompiled library: every function of the backend contract.

#undef _GLIBCXX_DEBUG  // It changes the vectors that this unit exchanges with Botan.
#define QCMDPC_BUILDING_LIBRARY
#include "qcmdpc/backend/primitives.hpp"

#ifndef QCMDPC_PRECOMPILED
#error "qcmdpc: compile the library with -DQCMDPC_PRECOMPILED"
#endif
