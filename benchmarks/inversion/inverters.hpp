#pragma once

#include <cstddef>

#include "qcmdpc/inversion/bernstein_yang.hpp"
#include "qcmdpc/inversion/truncated_wu.hpp"
#include "support/sets.hpp"

namespace bench {

/// Every inversion algorithm, on keys of `Weight` terms.
template <std::size_t R, std::size_t Weight>
void add_inverters() {
  using P = BenchmarkParams<R, 2 * Weight, 1>;
  add_inversion<P, qcmdpc::Wu>("wu");
  add_inversion<P, qcmdpc::ShortenedWu>("shortened_wu");
  add_inversion<P, qcmdpc::TruncatedWu>("truncated_wu");
  add_inversion<P, qcmdpc::BernsteinYang>("bernstein_yang");
  add_inversion<P, qcmdpc::ItohTsujii>("itoh_tsujii");
}

}  // namespace bench
