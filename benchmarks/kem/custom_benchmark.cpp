// A parameter set that the library does not name. tools/benchmark-set replaces it with the user's
// set.

#include "qcmdpc/kem/qcbits.hpp"
#include "support/sets.hpp"

namespace {

using namespace qcmdpc;

#ifndef KEM
struct Mine {
  static constexpr std::size_t r = 11779, w = 142, t = 134, iterations = 9;
};
#define KEM QcBits<Mine>
#endif

const bench::Suite custom_suite([] { bench::add_set<KEM>("custom"); });

}  // namespace
