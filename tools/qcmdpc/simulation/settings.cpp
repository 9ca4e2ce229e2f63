#include "simulation/settings.hpp"

#include <algorithm>
#include <cmath>
#include <format>

#include "common/text.hpp"
#include "qcmdpc/kem/params/bike.hpp"
#include "qcmdpc/kem/params/qcbits.hpp"

namespace tool {

namespace {

using namespace qcmdpc;

struct DecoderInfo {
  std::string name;
  std::size_t iterations;      ///< The default, unless a set or `--iterations` overrides it.
  std::string tuning_options;  ///< The command-line options that apply to it.
};

const std::vector<DecoderInfo> decoder_table{
    {"bike-flip", 7, "--threshold --delta"},  {"bgf", 5, "--threshold --delta"},
    {"black-gray", 5, "--threshold --delta"}, {"qcbits", 11, "--threshold --fixed"},
    {"uniform", 11, "--threshold --fixed"},   {"gallager", 7, "--fixed"},
    {"max-minus-delta", 28, "--delta"},       {"reduced-weight", 28, "--delta --alpha"},
    {"one-round", 7, "--threshold --delta"},  {"maurich", 5, "--fixed --delta"}};

struct NamedSet {
  std::string name;
  Code code;
  std::vector<Tuning> tunings;  ///< The first is the KEM's, and uses `code.iterations`.
};

template <class P>
NamedSet make_bike_set() {
  const auto& [flip, bgf] = P::thresholds;
  return {std::string(P::name),
          code_of<P>,
          {{"bike-flip", flip.line, {}, flip.margin}, {"bgf", bgf.line}, {"black-gray", bgf.line}}};
}

template <class P>
NamedSet make_qcbits_set() {
  const auto& [line, fixed] = P::thresholds;
  const std::vector list(fixed.begin(), fixed.end());
  return {std::string(P::name), code_of<P>, {{"qcbits", line, list}, {"uniform", line, list}}};
}

const std::vector<NamedSet> set_table{
    make_bike_set<params::Bike<1>>(),        make_bike_set<params::Bike<3>>(),
    make_bike_set<params::Bike<5>>(),        make_qcbits_set<params::QcBits<64>>(),
    make_qcbits_set<params::QcBits<96>>(),   make_qcbits_set<params::QcBits<128>>(),
    make_qcbits_set<params::QcBitsStudy80>()};

std::vector<std::string> get_names(const auto& table) {
  std::vector<std::string> names;
  names.reserve(table.size());
  for (const auto& entry : table) names.push_back(entry.name);
  return names;
}

/// Throws unless `name`, the value of the setting `setting`, is among `names`.
std::size_t find_name_index(const char* setting, const std::string& name,
                            const std::vector<std::string>& names) {
  const auto position = std::ranges::find(names, name);
  if (position == names.end()) {
    throw_error(std::format("{}: {} is not one of {}", setting, quote(name), join(names)));
  }
  return static_cast<std::size_t>(position - names.begin());
}

/// Replaces each point by one copy for each of `values`, which come from `option`.
void expand_points(std::vector<Settings>& points, const char* option,
                   const std::vector<std::uint32_t>& values,
                   std::size_t& (*get_field)(analysis::Experiment&)) {
  if (values.empty()) return;
  if (points.size() * values.size() > max_points) {
    throw_error(std::format("the sweep has over {} points", max_points));
  }
  std::vector<std::uint32_t> sorted = values;
  std::ranges::sort(sorted);
  if (const auto duplicate = std::ranges::adjacent_find(sorted); duplicate != sorted.end()) {
    throw_error(std::format("{} repeats a value: {}", option, *duplicate));
  }
  for (const Settings& point : std::exchange(points, {})) {
    for (const std::uint32_t value : values)
      get_field(points.emplace_back(point).experiment) = value;
  }
}

void override_tuning(Tuning& tuning, const SweepOptions& options) {
  if (options.threshold || !options.fixed.empty()) {
    tuning.line =
        options.threshold.transform([](const auto& line) { return Line{line[0], line[1]}; });
    tuning.fixed = options.fixed;
  }
  if (options.delta) tuning.delta = static_cast<std::uint32_t>(*options.delta);
  if (options.alpha) tuning.alpha = static_cast<std::uint32_t>(*options.alpha);
}

void check_settings(const Settings& settings, const DecoderInfo& decoder) {
  const Code code = analysis::checked(settings.experiment).code;
  const auto& [name, line, fixed, delta, alpha] = settings.tuning;
  for (const auto& [option, is_set] : {std::pair{"--threshold", line.has_value()},
                                       {"--fixed", !fixed.empty()},
                                       {"--delta", delta.has_value()},
                                       {"--alpha", alpha.has_value()}}) {
    if (is_set && !decoder.tuning_options.contains(option)) {
      throw_error(std::format("{} does not accept {}; it accepts {}", name, option,
                              decoder.tuning_options));
    }
  }
  if (line && !fixed.empty()) throw_error("give --threshold or --fixed, not both");
  if (line &&
      std::abs(line->slope) * static_cast<double>(code.r) + std::abs(line->intercept) >= 16384) {
    throw_error(std::format(
        "--threshold {},{}: A |s| + B must stay below 16384; A is the slope, such as 0.0069722",
        line->slope, line->intercept));
  }
  for (const std::uint32_t threshold : fixed) {
    if (threshold != 0 && threshold <= code.d) continue;
    throw_error(
        std::format("--fixed: each threshold must be between 1 and the block weight {}, not {}",
                    code.d, threshold));
  }
  if (delta > code.d) {
    throw_error(std::format("--delta must be at most the block weight {}, not {}", code.d, *delta));
  }
  if (alpha >= code.d) {
    throw_error(std::format("--alpha must be below the block weight {}, not {}", code.d, *alpha));
  }
  if (name == "maurich" && delta == 0U) {
    throw_error("--delta is maurich's number of rounds, and must be at least 1, not 0");
  }
}

}  // namespace

std::vector<std::string> get_set_names() { return get_names(set_table); }

std::vector<std::string> get_decoder_names() { return get_names(decoder_table); }

std::vector<Settings> make_sweep(const SweepOptions& options) {
  const NamedSet set =
      options.set ? set_table[find_name_index("set", *options.set, get_set_names())] : NamedSet{};
  for (const auto& [option, is_set] : {std::pair{"--r", !options.r.empty()},
                                       {"--w", options.w.has_value()},
                                       {"--t", !options.t.empty()}}) {
    if (!options.set && !is_set) {
      throw_error(std::format("{} is missing: give --r, --w and --t, or --set", option));
    }
  }
  const std::string default_decoder = options.set ? set.tunings[0].decoder : decoder_table[0].name;
  const DecoderInfo& decoder = decoder_table[find_name_index(
      "decoder", options.decoder.value_or(default_decoder), get_decoder_names())];

  Code code = set.code;
  code.n0 = options.n0.value_or(2);
  const std::uint64_t w = options.w.value_or(set.code.n0 * set.code.d);
  if (w % code.n0 != 0) throw_error(std::format("w = {} is not a multiple of n0 = {}", w, code.n0));
  code.d = w / code.n0;
  if (!options.set || decoder.name != default_decoder) code.iterations = decoder.iterations;
  code.iterations = options.iterations.value_or(code.iterations);

  using analysis::Experiment;
  const Experiment experiment{.code = code,
                              .seed = options.seed.value_or(0),
                              .keys = static_cast<analysis::Keys>(find_name_index(
                                  "keys", options.keys.value_or("random"), key_names)),
                              .fixed_key = options.fixed_key,
                              .errors = static_cast<analysis::Errors>(find_name_index(
                                  "errors", options.errors.value_or("random"), error_names))};
  std::vector<Settings> points{{experiment, {decoder.name}}};
  expand_points(points, "--weakness", options.weakness,
                [](Experiment& e) -> auto& { return e.weakness; });
  expand_points(points, "--overlap", options.overlap,
                [](Experiment& e) -> auto& { return e.overlap; });
  expand_points(points, "--distance", options.distance,
                [](Experiment& e) -> auto& { return e.distance; });
  expand_points(points, "--t", options.t, [](Experiment& e) -> auto& { return e.code.t; });
  expand_points(points, "--r", options.r, [](Experiment& e) -> auto& { return e.code.r; });

  // A set's thresholds were fitted to its own code, so any other code gets derived thresholds.
  const bool has_set_code = std::ranges::all_of(points, [&](const Settings& point) {
    const Code& c = point.experiment.code;
    return c.r == set.code.r && c.n0 == set.code.n0 && c.d == set.code.d && c.t == set.code.t;
  });
  const auto set_tuning = std::ranges::find(set.tunings, decoder.name, &Tuning::decoder);
  for (Settings& point : points) {
    if (has_set_code && set_tuning != set.tunings.end()) point.tuning = *set_tuning;
    override_tuning(point.tuning, options);
    check_settings(point, decoder);
  }
  return points;
}

}  // namespace tool
