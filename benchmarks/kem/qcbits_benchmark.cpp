#include "qcmdpc/kem/qcbits.hpp"

#include "support/sets.hpp"

namespace {

const bench::Suite qcbits_suite([] {
  bench::add_kem<qcmdpc::QcBitsStudy80>();
  bench::add_kem<qcmdpc::QcBits64>();
  bench::add_kem<qcmdpc::QcBits96>();
  bench::add_set<qcmdpc::QcBits128>("QcBits-128");
  bench::add_decoder<qcmdpc::params::QcBits<128>, qcmdpc::rules::QcBits>("qcbits");
});

}  // namespace
