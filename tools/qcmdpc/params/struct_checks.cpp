#include "params/struct_checks.hpp"

#include <algorithm>
#include <array>
#include <format>
#include <string_view>

#include "common/text.hpp"
#include "qcmdpc/analysis/assessment.hpp"
#include "qcmdpc/ring/failure_rate.hpp"
#include "simulation/decoders.hpp"

namespace tool {

namespace {

constexpr double max_log2_overflow_rate = -32;
constexpr double min_log2_attack_cost = 80;
constexpr std::uint64_t probe_trials = 32;
constexpr std::size_t max_probe_iterations = 32;

/// Botan's namespace, and the common macros of X11 that are spelled like types.
constexpr auto reserved_type_names = std::to_array<std::string_view>(
    {"Botan", "Above", "Always", "Below", "Bool", "Complex", "Convex", "Expose", "False", "None",
     "Opposite", "Status", "Success", "True", "Unsorted"});

/// Returns the lowest failure count among the rules that the KEMs use, or the first count that is
/// at most `allowed_failures`.
std::uint64_t count_probe_failures(qcmdpc::Code code, std::uint64_t allowed_failures) {
  // A parity check is biased by about exp(-2 d t / r). Published sets have d t / r below 2; above 4
  // the counters carry no signal, and the simulation would be slow.
  if (code.d * code.t > 4 * code.r) return probe_trials;
  code.iterations = std::min(code.iterations, max_probe_iterations);
  std::uint64_t failures = probe_trials;
  for (const char* decoder : {"bike-flip", "bgf", "qcbits"}) {
    failures =
        std::min(failures, simulate({{.code = code}, {decoder}}, {0, probe_trials}, 1).failures);
    if (failures <= allowed_failures) break;
  }
  return failures;
}

}  // namespace

void check_struct_name(const std::string& name) {
  const auto is_upper = [](char c) { return c >= 'A' && c <= 'Z'; };
  const auto is_lower = [](char c) { return c >= 'a' && c <= 'z'; };
  const auto is_identifier_character = [&](char c) {
    return is_upper(c) || is_lower(c) || (c >= '0' && c <= '9') || c == '_';
  };
  if (!is_upper(name[0]) || !std::ranges::all_of(name, is_identifier_character)) {
    throw_error(std::format(
        "--name {} is not a C++ identifier that starts with a capital, such as Mine", quote(name)));
  }
  // Macros have no lowercase letter before the first underscore (NULL, L_tmpnam), except PRId64
  // and its relatives.
  if (std::ranges::none_of(name.substr(0, name.find('_')), is_lower) || name.starts_with("PRI") ||
      name.starts_with("SCN") || std::ranges::contains(reserved_type_names, name)) {
    throw_error(std::format(
        "--name {} can collide with a macro or a name in system headers; use PascalCase, such as "
        "Mine",
        quote(name)));
  }
}

void check_hw_pa(const qcmdpc::Code& code, std::size_t m_max, std::size_t hw_pa) {
  if (hw_pa >= qcmdpc::never_failing_hw_pa(code.r, code.d, m_max)) return;
  const double log2_rate = qcmdpc::log2_arithmetic_failure_rate(code.r, code.d, m_max, hw_pa);
  if (log2_rate <= max_log2_overflow_rate) return;
  throw_error(std::format(
      "hw_pa = {} overflows for a block of a key with probability 2^{:.2f}, above the limit 2^{}; "
      "give at least {}, or omit --hw-pa",
      hw_pa, log2_rate, max_log2_overflow_rate,
      qcmdpc::least_hw_pa(code.r, code.d, m_max, max_log2_overflow_rate)));
}

void check_decodable(const qcmdpc::Code& code, bool study) {
  const std::uint64_t allowed_failures = study ? probe_trials - 1 : probe_trials / 2;
  const std::uint64_t failures = count_probe_failures(code, allowed_failures);
  if (failures <= allowed_failures) return;
  throw_error(std::format(
      "t = {} errors do not decode with r = {}, w = {} and iterations = {}: {}; qcmdpc dfr finds "
      "values that do",
      code.t, code.r, code.n0 * code.d, code.iterations,
      failures == probe_trials
          ? "the failure rate is close to 1"
          : std::format("{} of {} trials failed (--study admits that)", failures, probe_trials)));
}

void check_attack_costs(const qcmdpc::Code& code) {
  const auto check_cost = [](const char* name, std::size_t value, const char* secret,
                             analysis::IsdCost cost) {
    if (cost.bit_operations >= min_log2_attack_cost) return;
    throw_error(std::format(
        "{} = {} is too small: recovering the {} costs about 2^{:.0f} bit operations, below the "
        "limit 2^{}; --study admits it for research",
        name, value, secret, cost.bit_operations, min_log2_attack_cost));
  };
  check_cost("w", code.n0 * code.d, "key", analysis::key_attack(code));
  check_cost("t", code.t, "message", analysis::message_attack(code));
}

}  // namespace tool
