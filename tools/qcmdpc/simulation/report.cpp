#include "simulation/report.hpp"

#include <algorithm>
#include <cmath>
#include <format>
#include <iostream>

#include "common/text.hpp"
#include "simulation/json.hpp"

namespace tool {

namespace {

/// Groups `results` into curves, whose points differ only in r.
std::vector<std::vector<const Result*>> group_into_curves(std::span<const Result> results) {
  std::vector<std::vector<const Result*>> curves;
  std::map<std::string, std::size_t> curve_indices;
  for (const Result& result : results) {
    Json other_settings = make_json(result.settings);
    other_settings.erase("r");
    const auto [entry, is_new] = curve_indices.emplace(other_settings.dump(), curves.size());
    if (is_new) curves.emplace_back();
    curves[entry->second].push_back(&result);
  }
  return curves;
}

/// Adds the line through `curve` to `json`. Throws if there is none.
void add_line(Json& json, std::span<const Result* const> curve, double log2_target,
              double confidence) {
  std::vector<analysis::Measurement> points;
  points.reserve(curve.size());
  for (const Result* point : curve) {
    points.push_back(
        {point->settings.experiment.code.r, point->tally.failures, point->tally.trials});
  }
  const auto line = analysis::extrapolate(points, log2_target, confidence);
  if (!line) throw_error("it needs two r with failures, and a falling rate");
  json["note"] = "an extrapolation, not a measurement: an error floor would break it";
  json["through_r"] = {line->from_r, line->to_r};
  json["slope"] = line->slope;
  json["r"] = std::ceil(line->r);
  json["cautious_r"] = line->cautious_r ? Json(std::ceil(*line->cautious_r)) : Json();
}

/// One object for each curve. That of a curve without a line has the cause in `note`, and no `r`.
Json extrapolate_curves(std::span<const Result> results, double log2_target, double confidence) {
  Json lines = Json::array();
  for (const auto& curve : group_into_curves(results)) {
    Json& json = lines.emplace_back();
    json["settings"] = make_json(curve[0]->settings);
    json["settings"].erase("r");
    json["log2_target"] = log2_target;
    try {
      add_line(json, curve, log2_target, confidence);
    } catch (const qcmdpc::Error& error) {
      std::string_view cause = error.what();
      if (cause.starts_with("qcmdpc")) cause.remove_prefix(cause.find(": ") + 2);
      json["note"] = std::format("no extrapolation: {}", cause);
    }
  }
  return lines;
}

/// The names of the settings that differ among `entries`, which are points or extrapolations.
std::vector<std::string> find_varied_settings(const Json& entries) {
  std::vector<std::string> varied;
  for (const auto& item : entries[0]["settings"].items()) {
    const auto differs = [&](const Json& entry) {
      return entry["settings"][item.key()] != item.value();
    };
    if (std::any_of(entries.begin(), entries.end(), differs)) varied.push_back(item.key());
  }
  return varied;
}

/// Formats `json` without quotes or commas, for a table or CSV cell.
std::string format_plain_text(const Json& json) {
  if (json.is_null()) return "";
  if (json.is_string()) return json;
  if (!json.is_structured()) return json.dump();
  std::vector<std::string> parts;
  for (const auto& [name, value] : json.items()) {
    parts.push_back((json.is_object() ? name + ":" : "") + format_plain_text(value));
  }
  return join(parts, " ");
}

void print_csv(const Json& points) {
  for (const Json& point : points) {
    Json row = point["settings"];
    for (const char* name : {"trials", "failures", "wrong_errors", "rate", "log2_rate"})
      row[name] = point[name];
    for (const char* name : {"lower", "upper", "confidence", "sided"})
      row[name] = point["interval"][name];
    for (const char* name : {"mean_iterations", "histogram", "multiplicity"})
      row[name] = point[name];
    std::vector<std::string> names;
    std::vector<std::string> values;
    for (const auto& [name, value] : row.items()) {
      names.push_back(name);
      values.push_back(format_plain_text(value));
    }
    if (&point == &points[0]) std::cout << join(names, ",") << '\n';
    std::cout << join(values, ",") << '\n';
  }
}

/// The settings that all points share are printed above the table. The others are its first
/// columns.
void print_table(const Json& points) {
  const Json& first = points[0];
  const std::vector<std::string> varied = find_varied_settings(points);
  std::vector<std::string> shared;
  for (const auto& [name, value] : first["settings"].items()) {
    const bool zero_is_unset = name == "weakness" || name == "overlap" || name == "distance";
    const bool is_unset = value.is_null() || value == false || (zero_is_unset && value == 0);
    if (!is_unset && !std::ranges::contains(varied, name))
      shared.push_back(name + " " + format_plain_text(value));
  }
  const bool has_multiplicity = !first["multiplicity"].is_null();
  std::cout << join(shared) << "\n\n";
  for (const std::string& name : varied) std::cout << std::format("{:>9} ", name);
  std::cout << (has_multiplicity ? "multiplicity " : "")
            << std::format("{:>12} {:>10} {:>6} {:>11} {:>8}  {:<23} {}\n", "trials", "failures",
                           "wrong", "rate", "log2", "interval", "iterations:trials");
  for (const Json& point : points) {
    for (const std::string& name : varied)
      std::cout << std::format("{:>9} ", format_plain_text(point["settings"][name]));
    if (has_multiplicity)
      std::cout << std::format("{:>12} ", format_plain_text(point["multiplicity"]));
    const double lower = point["interval"]["lower"];
    const double upper = point["interval"]["upper"];
    const double rate = point["rate"];
    const std::string estimate = rate > 0
                                     ? std::format("{:11.3e} {:8.2f}", rate, std::log2(rate))
                                     : std::format("{:>11} {:>8}", std::format("<{:.3e}", upper),
                                                   std::format("<{:.2f}", std::log2(upper)));
    std::cout << std::format(
        "{:>12} {:>10} {:>6} {}  [{:.3e}, {:.3e}]  {}\n", format_plain_text(point["trials"]),
        format_plain_text(point["failures"]), format_plain_text(point["wrong_errors"]), estimate,
        lower, upper, format_plain_text(point["histogram"]));
  }
  std::cout << std::format(
      "\nIntervals: Clopper-Pearson, {:g}%, {}. Wrong: failures with a zero syndrome.\n",
      100 * first["interval"]["confidence"].get<double>(),
      first["interval"]["sided"] == "two" ? "two-sided" : "one-sided upper");
}

/// Labels the line with t and with each of the `varied` settings.
std::string describe_line(const Json& line, const std::vector<std::string>& varied) {
  std::string text = "t = " + format_plain_text(line["settings"]["t"]);
  for (const std::string& name : varied) {
    const Json& value = line["settings"][name];
    if (name != "t")
      text +=
          std::format(", {} = {}", name, value.is_null() ? "default" : format_plain_text(value));
  }
  text += ": ";
  if (line.contains("r")) {
    const Json& cautious_r = line["cautious_r"];
    text += std::format(
        "2^{:g} at r = {:.0f} ({}), from r = {} and {}; ", line["log2_target"].get<double>(),
        line["r"].get<double>(),
        cautious_r.is_null() ? "no cautious r: the intervals overlap"
                             : std::format("cautiously {:.0f}", cautious_r.get<double>()),
        format_plain_text(line["through_r"][0]), format_plain_text(line["through_r"][1]));
  }
  return text + format_plain_text(line["note"]);
}

}  // namespace

Report::Report(const ReportOptions& options, std::span<const Result> points) : options_(options) {
  if (options.json && options.csv) throw_error("give --json or --csv, not both");
  if (options.confidence <= 0 || options.confidence >= 1) {
    throw_error(std::format("--confidence must be between 0 and 1, such as 0.95, not {}",
                            options.confidence));
  }
  const std::optional<double> bits = options.extrapolation_bits;
  if (!bits) return;
  if (*bits <= 0) {
    throw_error(
        std::format("--extrapolate takes a positive number of bits, such as 128, not {}", *bits));
  }
  if (group_into_curves(points).size() == points.size())
    throw_error("--extrapolate needs a sweep over r");
}

void Report::print(std::span<const Result> results) const {
  const Json points = make_points_json(
      results,
      {options_.confidence, options_.one_sided ? analysis::Sided::upper : analysis::Sided::two});
  const Json lines =
      options_.extrapolation_bits
          ? extrapolate_curves(results, -*options_.extrapolation_bits, options_.confidence)
          : Json::array();
  if (options_.json) {
    std::cout << (points.size() == 1 ? points[0]
                                     : Json{{"points", points}, {"extrapolations", lines}})
              << '\n';
  } else if (options_.csv) {
    print_csv(points);
  } else {
    print_table(points);
  }
  if (lines.empty()) return;
  const std::vector<std::string> varied = find_varied_settings(lines);
  std::vector<std::string> errors;
  for (const Json& line : lines) {
    if (!line.contains("r")) {
      errors.push_back(describe_line(line, varied));
    } else if (!options_.json) {
      (options_.csv ? std::cerr : std::cout) << describe_line(line, varied) << '\n';
    }
  }
  if (!errors.empty()) throw_error(join(errors, "\nqcmdpc: "));
}

}  // namespace tool
