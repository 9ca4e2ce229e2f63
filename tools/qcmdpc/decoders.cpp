#include "simulation/decoders.hpp"

#include <variant>

#include "common/text.hpp"
#include "qcmdpc/analysis/replay.hpp"
#include "qcmdpc/decoder/rules.hpp"

namespace tool {

namespace {

using namespace qcmdpc::rules;

/// Any of the rules as one type, so that the simulator is compiled once.
class AnyRule {
 public:
  explicit AnyRule(const qcmdpc::Code& code) : rule_(BikeFlip(code)) {}

  /// `settings` must outlive the rule.
  explicit AnyRule(const Settings& settings)
      : rule_(make_rule(settings.experiment.code, settings.tuning)) {}

  void decode(qcmdpc::Engine auto& engine) const {
    std::visit([&](const auto& rule) { rule.decode(engine); }, rule_);
  }

  [[nodiscard]] std::size_t iterations_in(std::size_t steps) const {
    return std::visit([&](const auto& rule) { return analysis::iterations_in(rule, steps); },
                      rule_);
  }

 private:
  using Variant =
      std::variant<BikeFlip, Bgf, BlackGray, QcBits, UniformVartime, Gallager, MaxMinusDelta,
                   ReducedWeightVartime, OneRoundVartime, MaurichVartime>;

  static Variant make_rule(const qcmdpc::Code& code, const Tuning& tuning) {
    const auto& [name, line, fixed, delta, alpha] = tuning;
    const Bgf::Thresholds gray_thresholds{line, code.iterations,
                                          delta.value_or(Bgf::Thresholds{}.gray_width)};
    const MaxMinusDelta::Thresholds max_counter_thresholds{delta, code.iterations};
    if (name == "bike-flip") return BikeFlip(code, {line, delta});
    if (name == "bgf") return Bgf(code, gray_thresholds);
    if (name == "black-gray") return BlackGray(code, gray_thresholds);
    if (name == "qcbits") return QcBits(code, {line, fixed});
    if (name == "uniform") return UniformVartime(code, {line, fixed});
    if (name == "gallager") return Gallager(code, {fixed});
    if (name == "max-minus-delta") return MaxMinusDelta(code, max_counter_thresholds);
    if (name == "reduced-weight") {
      return ReducedWeightVartime(
          code, {max_counter_thresholds, alpha.value_or(ReducedWeightVartime::Thresholds{}.alpha)});
    }
    if (name == "one-round") {
      return OneRoundVartime(code, {line, delta.value_or(OneRoundVartime::Thresholds{}.delta)});
    }
    if (name == "maurich") {
      return MaurichVartime(
          code, {fixed, code.iterations, delta.value_or(MaurichVartime::Thresholds{}.rounds)});
    }
    throw_error("there is no decoder named " + quote(name));
  }

  Variant rule_;
};

}  // namespace

analysis::Tally simulate(const Settings& settings, analysis::TrialRange range,
                         std::size_t threads) {
  return analysis::simulate(settings.experiment, AnyRule(settings), range, threads);
}

analysis::Replay replay(const Settings& settings, std::uint64_t index) {
  return analysis::replay(settings.experiment, AnyRule(settings), index);
}

std::uint64_t get_max_iterations(const Settings& settings) {
  const std::uint64_t iterations = settings.experiment.code.iterations;
  const Tuning& tuning = settings.tuning;
  if (tuning.decoder == "maurich") {
    return iterations * tuning.delta.value_or(MaurichVartime::Thresholds{}.rounds);
  }
  if (tuning.decoder == "one-round") {
    // The first flip, delta + 1 levels in each iteration, the estimate, and 8 t single flips.
    const std::uint64_t level_count =
        tuning.delta.value_or(OneRoundVartime::Thresholds{}.delta) + 1;
    return 2 + iterations * level_count + 8 * std::uint64_t{settings.experiment.code.t};
  }
  return iterations;
}

std::string get_target_name() { return std::string(name(qcmdpc::current_target())); }

}  // namespace tool
