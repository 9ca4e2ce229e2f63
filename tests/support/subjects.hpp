#pragma once

// The types that the checks of docs/security.md cover. To cover a new scheme, inverter or rule, add
// it to the matching list.
//
// To check a set of your own instead, write a header that defines the same lists, and give its
// path to the scripts in QCMDPC_SUBJECTS.

#include "qcmdpc/qcmdpc.hpp"
#include "support/list.hpp"

namespace testing {

/// For checks whose outcome does not depend on the size. Its keys are single-use.
struct Small {
  static constexpr std::size_t r = 1283, w = 34, t = 10, we = 9, iterations = 4;
};

struct SmallHqc {
  static constexpr std::size_t r = 1283, w = 7, wr = 7, k = 4, n1 = 10, copies = 1;
};

}  // namespace testing

#ifdef QCMDPC_SUBJECTS
#include QCMDPC_SUBJECTS

namespace testing::subjects {
using AllKems = Kems;
}

#else
#include "qcmdpc/hybrid/rsa.hpp"

namespace testing::subjects {

using namespace qcmdpc;

struct SmallLeda {
  static constexpr std::size_t n0 = 3, r = 1283, w = 51, t = 5, iterations = 2, tau = 3, b1 = 11;
};

#if defined(__OPTIMIZE__) && !defined(QCMDPC_SMALL_SUBJECTS)
using FullSize = List<BikeL1, Hqc1>;
#else  // Unoptimised under Valgrind, or on an emulator, full-size sets would take hours.
using FullSize = List<Bike<Small>, Hqc<SmallHqc> >;
#endif

/// One set of each scheme. The first is the one that the timing test measures.
using Kems =
    decltype(append_types<Hqc<SmallHqc, hqc::V50s>, BikeV52<Small>, QcBits<Small>, Leda<SmallLeda>,
                          Cake<Small>, Ouroboros<Small>, Composite<QcBits<Small>, X25519> >(
        FullSize{}));

/// `Kems`, and the KEMs that do not claim to run in constant time.
using AllKems = decltype(append_types<RsaVartime<2048> >(Kems{}));

/// The constant-time inverters and rules, and the set that they are checked on.
using Inverters = List<ItohTsujii, BernsteinYang, Wu, ShortenedWu, TruncatedWu>;
using Rules = List<rules::BikeFlip, rules::Bgf, rules::QcBits, rules::BlackGray, rules::Gallager,
                   rules::MaxMinusDelta, rules::Staircase>;
using Params = Small;

}  // namespace testing::subjects

#endif
