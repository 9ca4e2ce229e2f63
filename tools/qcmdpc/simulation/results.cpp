#include "simulation/results.hpp"

#include <algorithm>
#include <cmath>

#include "qcmdpc/analysis/cases.hpp"
#include "simulation/json.hpp"

namespace tool {

namespace {

template <class T>
Json make_nullable_json(const std::optional<T>& value) {
  return value ? Json(*value) : Json();
}

/// The multiplicity of `e.distance` in block 0 of the fixed key, if the errors come in pairs.
std::optional<std::size_t> get_pair_multiplicity(const analysis::Experiment& e) {
  if (!e.fixed_key || e.errors != analysis::Errors::pairs) return std::nullopt;
  return analysis::multiplicity(analysis::Cases(e).block(0), e.distance, e.code.r);
}

Json make_json(const Result& result, Statistics statistics) {
  const auto& [settings, ranges, tally, run] = result;
  const auto [lower, upper] = analysis::clopper_pearson(tally.failures, tally.trials,
                                                        statistics.confidence, statistics.sided);
  const double rate = static_cast<double>(tally.failures) /
                      static_cast<double>(std::max<std::uint64_t>(tally.trials, 1));
  Json json;
  json["format"] = result_format;
  json["settings"] = make_json(settings);
  json["trials"] = tally.trials;
  json["failures"] = tally.failures;
  json["wrong_errors"] = tally.wrong_errors;
  json["rate"] = rate;
  json["log2_rate"] = rate > 0 ? Json(std::log2(rate)) : Json();
  Json& interval = json["interval"];
  interval["method"] = "Clopper-Pearson";
  interval["confidence"] = statistics.confidence;
  interval["sided"] = statistics.sided == analysis::Sided::two ? "two" : "upper";
  interval["lower"] = lower;
  interval["upper"] = upper;
  json["mean_iterations"] = tally.mean_iterations();
  Json::object_t histogram;  // Appending avoids the linear search of `operator[]`.
  for (std::size_t i = 0; i < tally.iterations.size(); ++i) {
    if (tally.iterations[i] != 0) histogram.emplace_back(std::to_string(i), tally.iterations[i]);
  }
  json["histogram"] = std::move(histogram);
  json["multiplicity"] = make_nullable_json(get_pair_multiplicity(settings.experiment));
  json["ranges"] = Json::array();
  for (const auto& [first, end] : ranges) json["ranges"].push_back({first, end});
  Json& run_json = json["run"];
  run_json["trials"] = run.trials;
  run_json["max_failures"] = make_nullable_json(run.max_failures);
  run_json["threads"] = run.threads;
  run_json["ranks"] = run.ranks;
  run_json["target"] = run.target;
  run_json["seconds"] = run.seconds;
  json["failing_trials"] = tally.failing;
  return json;
}

}  // namespace

Json make_json(const Settings& settings) {
  const auto& [e, tuning] = settings;
  Json json;
  json["r"] = e.code.r;
  json["w"] = e.code.n0 * e.code.d;
  json["t"] = e.code.t;
  json["n0"] = e.code.n0;
  json["decoder"] = tuning.decoder;
  json["iterations"] = e.code.iterations;
  json["threshold"] = tuning.line ? Json{tuning.line->slope, tuning.line->intercept} : Json();
  json["fixed"] = tuning.fixed.empty() ? Json() : Json(tuning.fixed);
  json["delta"] = make_nullable_json(tuning.delta);
  json["alpha"] = make_nullable_json(tuning.alpha);
  json["seed"] = e.seed;
  json["keys"] = key_names[static_cast<std::size_t>(e.keys)];
  json["weakness"] = e.weakness;
  json["fixed_key"] = e.fixed_key;
  json["errors"] = error_names[static_cast<std::size_t>(e.errors)];
  json["overlap"] = e.overlap;
  json["distance"] = e.distance;
  return json;
}

Json make_points_json(std::span<const Result> results, Statistics statistics) {
  Json points = Json::array();
  for (const Result& result : results) points.push_back(make_json(result, statistics));
  return points;
}

std::optional<std::string> find_difference(const Settings& a, const Settings& b) {
  const Json first = make_json(a);
  const Json second = make_json(b);
  for (const auto& [name, value] : first.items()) {
    if (value != second[name]) return name + ": " + value.dump() + " and " + second[name].dump();
  }
  return std::nullopt;
}

}  // namespace tool
