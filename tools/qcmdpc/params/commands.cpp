#include "params/commands.hpp"

#include <cmath>
#include <format>
#include <iostream>

#include "common/text.hpp"
#include "params/struct_checks.hpp"
#include "qcmdpc/analysis/assessment.hpp"
#include "qcmdpc/decoder/rules/bike_flip.hpp"
#include "qcmdpc/decoder/thresholds/counter_model.hpp"
#include "qcmdpc/kem/detail/mdpc_sizes.hpp"
#include "qcmdpc/ring/failure_rate.hpp"
#include "simulation/settings.hpp"

namespace tool {

namespace {

using namespace qcmdpc;

std::string format_overflow_rate(const Code& code, std::size_t m_max, std::size_t hw_pa) {
  const double log2_rate = log2_arithmetic_failure_rate(code.r, code.d, m_max, hw_pa);
  return std::isinf(log2_rate) ? "0" : std::format("2^{:.2f}", log2_rate);
}

void print_ring(const Code& code) {
  std::cout << std::format("r = {} is ", code.r);
  if (numbers::is_prime(code.r)) {
    std::cout << "prime";
  } else {
    std::cout << "not prime: " << numbers::least_factor(code.r) << " divides it";
  }
  if (code.r % 2 != 0) std::cout << "; 2 has order " << numbers::order_of_two(code.r) << " mod r";
  std::cout << "\nNearby r that are fit for keys:";
  for (const std::size_t r : analysis::nearby_r(code.r)) std::cout << ' ' << r;
  std::cout << std::format("\n{} blocks of weight {}, and {} errors\n", code.n0, code.d, code.t);
}

void print_thresholds(const Code& code) {
  const CounterModel model(code);
  const auto [slope, intercept] = model.tangent();
  const Line bgf_line = model.tangent_at_mean_excess();
  std::cout << "\nDerived thresholds, for a syndrome of weight S\n"
            << std::format("  bike-flip          {:.9f} S + {:.6f}, margin {}\n", slope, intercept,
                           rules::BikeFlip::margin_for(code))
            << std::format("  bgf, qcbits        {:.9f} S + {:.6f}\n", bgf_line.slope,
                           bgf_line.intercept)
            << std::format("  majority           {}\n", code.majority());
}

void print_products(const Code& code) {
  std::cout << "\nSparse products: the chance that one block of a key overflows hw_pa\n"
            << "  m_max   hw_pa for 0   least for 2^-128   its rate\n";
  for (std::size_t m_max = 256; m_max <= 4096; m_max *= 2) {
    const std::size_t min_hw_pa = least_hw_pa(code.r, code.d, m_max);
    std::cout << std::format(
        "  {:5}   {:11}   {:16}   {}{}\n", m_max, never_failing_hw_pa(code.r, code.d, m_max),
        min_hw_pa, format_overflow_rate(code, m_max, min_hw_pa),
        m_max == fastest_m_max(code.r, code.d) ? "   (the default m_max)" : "");
  }
}

void print_sizes(const Code& code) {
  const detail::MdpcSizes sizes(code.r, code.n0, code.d);
  std::cout << std::format(
      "\nBytes: public key {}, secret key {} (or a seed of {}), ciphertext {} (Bike) or {} "
      "(QcBits)\n",
      sizes.public_key, sizes.secret_key, detail::MdpcSizes::key_seed, sizes.bike_ciphertext,
      sizes.qcbits_ciphertext);
}

void print_attacks(const Code& code) {
  std::cout << "\nEstimated cost of classical information-set decoding (no security claim)\n";
  for (const auto& [name, cost] : {std::pair{"message", analysis::message_attack(code)},
                                   {"key", analysis::key_attack(code)}}) {
    std::cout << std::format(
        "  {:<8} leading term 2^{:.1f}; Dumer's algorithm 2^{:.1f} bit operations\n", name,
        cost.exponent, cost.bit_operations);
  }
}

/// Throws if the struct would not compile, or would not give a usable KEM.
std::string make_struct(const Code& code, const ParamsOptions& options) {
  const bool study = options.study;
  if (const auto objections = analysis::objections(code, study); !objections.empty()) {
    throw_error(
        "no KEM takes this set: " + join(objections, "; ") +
        (analysis::objections(code, true).empty() ? "; --study admits it for research" : ""));
  }
  const std::string& name = options.struct_name;
  check_struct_name(name);
  if (!study) check_attack_costs(code);
  check_decodable(code, study);
  const std::size_t m_max = options.m_max.value_or(fastest_m_max(code.r, code.d));
  const std::size_t hw_pa = options.hw_pa.value_or(never_failing_hw_pa(code.r, code.d, m_max));
  check_hw_pa(code, m_max, hw_pa);
  // These members select gap rotations on every target, so they appear only on request.
  const std::string rotation_members =
      !options.m_max && !options.hw_pa
          ? ""
          : std::format(
                "  static constexpr std::size_t m_max = {}, hw_pa = {};  // Arithmetic failure "
                "rate {}.\n",
                m_max, hw_pa, format_overflow_rate(code, m_max, hw_pa));
  return std::format(
             "#include <cstddef>\n\nstruct {} {{\n"
             "  static constexpr std::size_t r = {}, w = {}, t = {}, iterations = {};\n",
             name, code.r, code.n0 * code.d, code.t, code.iterations) +
         (code.n0 == 2 ? "" : std::format("  static constexpr std::size_t n0 = {};\n", code.n0)) +
         rotation_members + (study ? "  static constexpr bool study = true;\n" : "") + "};\n";
}

}  // namespace

int run_params(const ParamsOptions& options) {
  const std::vector<Settings> points = make_sweep(options.code);
  if (points.size() != 1)
    throw_error(std::format("params takes one r and one t, not {} combinations", points.size()));
  const Code& code = points[0].experiment.code;
  if (!options.print_only_struct) {
    print_ring(code);
    if (code.n0 >= 2 && code.r <= max_r && code.t < code.r) {
      print_thresholds(code);
      print_products(code);
      print_sizes(code);
      print_attacks(code);
    }
    std::cout << "\nOnly qcmdpc dfr can tell how often this set fails to decode.\n\n";
  }
  std::cout << make_struct(code, options);
  return 0;
}

}  // namespace tool
