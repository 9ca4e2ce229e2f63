#pragma once

// The whole library, except the simulator and the statistics in analysis/, and hybrid/rsa.hpp,
// which needs Botan's large headers. Each header also compiles alone.

#include "qcmdpc/core/version.hpp"
#include "qcmdpc/decoder/compact.hpp"
#include "qcmdpc/decoder/rules.hpp"
#include "qcmdpc/decoder/vartime_engine.hpp"
#include "qcmdpc/encryption/seal.hpp"
#include "qcmdpc/encryption/stored_key.hpp"
#include "qcmdpc/hybrid/composite.hpp"
#include "qcmdpc/hybrid/maurich.hpp"
#include "qcmdpc/hybrid/x25519.hpp"
#include "qcmdpc/inversion/shortened_wu.hpp"
#include "qcmdpc/inversion/truncated_wu.hpp"
#include "qcmdpc/inversion/wu.hpp"
#include "qcmdpc/kem/bike.hpp"
#include "qcmdpc/kem/bike_v52.hpp"
#include "qcmdpc/kem/cake.hpp"
#include "qcmdpc/kem/hqc.hpp"
#include "qcmdpc/kem/leda.hpp"
#include "qcmdpc/kem/ouroboros.hpp"
#include "qcmdpc/kem/qcbits.hpp"
#include "qcmdpc/kem/trapdoors.hpp"
#include "qcmdpc/ring/failure_rate.hpp"
#include "qcmdpc/sampling/random.hpp"
#include "qcmdpc/sampling/toolbox.hpp"
#include "qcmdpc/symmetric/parallelized_hash.hpp"
