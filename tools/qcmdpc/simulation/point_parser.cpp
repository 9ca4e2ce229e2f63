#include "simulation/point_parser.hpp"

#include <algorithm>
#include <format>
#include <functional>

#include "common/numbers.hpp"
#include "common/text.hpp"
#include "simulation/commands.hpp"
#include "simulation/decoders.hpp"

namespace tool {

namespace {

/// A histogram is stored densely, so a short key can claim many bins. These take 256 MiB.
constexpr std::size_t max_histogram_bins = std::size_t{1} << 25;

const ParsedJson& get_field(const ParsedJson& json, const char* name) {
  if (!json.contains(name)) throw_error(std::format("the field {} is missing", name));
  return json[name];
}

const ParsedJson& get_list(const ParsedJson& json, const char* name) {
  const ParsedJson& list = get_field(json, name);
  if (!list.is_array()) throw_error(std::format("{} is not a list", name));
  return list;
}

std::uint64_t to_count(const ParsedJson& json, const char* name) {
  if (!json.is_number_unsigned() || json.get<std::uint64_t>() > max_trials) {
    throw_error(std::format("{}: expected an integer from 0 to 2^62, got {}", name, json.dump()));
  }
  return json.get<std::uint64_t>();
}

std::uint64_t get_count(const ParsedJson& json, const char* name) {
  return to_count(get_field(json, name), name);
}

[[noreturn]] void throw_invalid_setting(const char* name, const ParsedJson& value) {
  throw_error(std::format("the setting {} has the invalid value {}", name, value.dump()));
}

/// Converts a setting, or an element of one, to an integer from `min` to `max`.
std::uint64_t to_uint_setting(const char* name, const ParsedJson& value, std::uint64_t min,
                              std::uint64_t max) {
  if (!value.is_number_unsigned() || value.get<std::uint64_t>() < min ||
      value.get<std::uint64_t>() > max) {
    throw_error(std::format("the setting {} has the value {}, expected an integer from {} to {}",
                            name, value.dump(), min, max));
  }
  return value.get<std::uint64_t>();
}

/// Returns the options that select the single point `json`. A null leaves its option absent.
SweepOptions parse_sweep_options(const ParsedJson& json) {
  const auto get_uint = [&](const char* name, std::uint64_t min = 0,
                            std::uint64_t max = UINT64_MAX) -> std::optional<std::uint64_t> {
    const ParsedJson& value = get_field(json, name);
    if (value.is_null()) return std::nullopt;
    return to_uint_setting(name, value, min, max);
  };
  const auto to_uint32 = [](const char* name, const ParsedJson& value) {
    return static_cast<std::uint32_t>(to_uint_setting(name, value, 0, UINT32_MAX));
  };
  const auto get_uint32 = [&](const char* name) { return to_uint32(name, get_field(json, name)); };
  const auto get_string = [&](const char* name) {
    const ParsedJson& value = get_field(json, name);
    if (!value.is_string()) throw_invalid_setting(name, value);
    return value.get<std::string>();
  };

  SweepOptions options;
  options.r = {get_uint32("r")};
  options.w = get_uint("w");
  options.t = {get_uint32("t")};
  options.n0 = get_uint("n0", 1, max_block_count);
  options.decoder = get_string("decoder");
  options.iterations = get_uint("iterations");
  if (const ParsedJson& line = get_field(json, "threshold"); !line.is_null()) {
    if (!line.is_array() || line.size() != 2 || !line[0].is_number() || !line[1].is_number()) {
      throw_invalid_setting("threshold", line);
    }
    options.threshold = line.get<std::array<double, 2>>();
  }
  for (const ParsedJson& value : get_field(json, "fixed")) {
    options.fixed.push_back(to_uint32("fixed", value));
  }
  if (options.fixed.size() > max_list_size) {
    throw_error(std::format("the setting fixed has over {} values", max_list_size));
  }
  options.delta = get_uint("delta", 0, max_tuning_value);
  options.alpha = get_uint("alpha", 0, max_tuning_value);
  options.seed = get_uint("seed");
  options.keys = get_string("keys");
  options.weakness = {get_uint32("weakness")};
  options.fixed_key = get_field(json, "fixed_key") == true;
  options.errors = get_string("errors");
  options.overlap = {get_uint32("overlap")};
  options.distance = {get_uint32("distance")};
  return options;
}

/// Applies the same checks as the command line, and requires the form that `make_json` writes.
Settings parse_settings(const ParsedJson& json) {
  const Json known_settings = make_json(Settings{});
  if (!json.is_object()) throw_error("settings is not an object");
  for (const auto& entry : json.items()) {
    if (!known_settings.contains(entry.key())) throw_error("unknown setting " + quote(entry.key()));
  }
  Settings settings = make_sweep(parse_sweep_options(json)).at(0);
  const ParsedJson canonical = ParsedJson::parse(make_json(settings).dump());
  for (const auto& [name, value] : canonical.items()) {
    if (get_field(json, name.c_str()) != value) throw_invalid_setting(name.c_str(), json[name]);
  }
  return settings;
}

Run parse_run(const ParsedJson& json) {
  Run run{.trials = get_count(json, "trials"),
          .threads = get_count(json, "threads"),
          .ranks = get_count(json, "ranks")};
  if (!get_field(json, "max_failures").is_null())
    run.max_failures = get_count(json, "max_failures");
  const ParsedJson& target = get_field(json, "target");
  if (target.is_string()) run.target = target.get<std::string>();
  const auto is_printable = [](char c) { return c >= ' ' && c <= '~'; };
  if (run.target.empty() || run.target.size() > 64 ||
      !std::ranges::all_of(run.target, is_printable)) {
    throw_error("target: expected 1 to 64 printable ASCII characters, got " + target.dump());
  }
  const ParsedJson& seconds = get_field(json, "seconds");
  run.seconds = seconds.is_number() ? seconds.get<double>() : -1;
  if (run.seconds < 0 || run.seconds > 1e18) {
    throw_error("seconds: expected a number from 0 to 1e18, got " + seconds.dump());
  }
  return run;
}

std::vector<analysis::TrialRange> parse_ranges(const ParsedJson& list) {
  std::vector<analysis::TrialRange> ranges;
  for (const ParsedJson& pair : list) {
    if (!pair.is_array() || pair.size() != 2) {
      throw_error("ranges: expected [first, end], got " + pair.dump());
    }
    const analysis::TrialRange range{to_count(pair[0], "ranges"), to_count(pair[1], "ranges")};
    if (range.end < range.first || (!ranges.empty() && range.first < ranges.back().end)) {
      throw_error(std::format("ranges: {} is reversed or out of order", pair.dump()));
    }
    ranges.push_back(range);
  }
  return ranges;
}

void check_totals(const Result& result) {
  const analysis::Tally& tally = result.tally;
  std::uint64_t covered = 0;  // The ranges are disjoint, so this cannot overflow.
  for (const analysis::TrialRange range : result.ranges) covered += range.size();
  if (covered != tally.trials) {
    throw_error(std::format("trials = {}, but ranges cover {}", tally.trials, covered));
  }
  if (tally.failures > tally.trials) {
    throw_error(std::format("failures = {} exceeds trials = {}", tally.failures, tally.trials));
  }
  if (tally.wrong_errors > tally.failures) {
    throw_error(
        std::format("wrong_errors = {} exceeds failures = {}", tally.wrong_errors, tally.failures));
  }
  std::uint64_t decoded = 0;
  for (const std::uint64_t count : tally.iterations) {
    decoded = std::min(decoded + count, max_trials + 1);
  }
  if (decoded != tally.trials - tally.failures) {
    throw_error(std::format("the histogram does not sum to trials - failures = {}",
                            tally.trials - tally.failures));
  }
}

void check_failing_trials(const Result& result) {
  const analysis::Tally& tally = result.tally;
  const auto expected = std::min<std::uint64_t>(tally.failures, analysis::Tally::kept);
  if (tally.failing.size() != expected) {
    throw_error(
        std::format("failing_trials has {} entries, expected {}", tally.failing.size(), expected));
  }
  if (std::ranges::adjacent_find(tally.failing, std::greater_equal{}) != tally.failing.end()) {
    throw_error("failing_trials is not strictly increasing");
  }
  for (const std::uint64_t index : tally.failing) {
    const auto range =
        std::ranges::upper_bound(result.ranges, index, {}, &analysis::TrialRange::end);
    if (range == result.ranges.end() || index < range->first) {
      throw_error(std::format("failing_trials: trial {} is outside the ranges", index));
    }
  }
}

}  // namespace

std::vector<std::uint64_t> PointParser::parse_histogram(const ParsedJson& json,
                                                        const Settings& settings) {
  if (!json.is_object()) throw_error("histogram is not an object");
  const std::uint64_t max_iterations = get_max_iterations(settings);
  std::uint64_t bin_count = 0;
  for (const auto& entry : json.items()) {
    const std::uint64_t iterations = parse_uint("histogram", entry.key());
    if (iterations > max_iterations || entry.key() != std::to_string(iterations)) {
      throw_error(
          std::format("histogram: expected a key from 0 to this decoder's {} iterations, got {}",
                      max_iterations, entry.key()));
    }
    bin_count = std::max(bin_count, iterations + 1);
  }
  if (bin_count > max_histogram_bins - histogram_bin_count_) {
    throw_error(std::format("its histograms span over {} bins in total", max_histogram_bins));
  }
  std::vector<std::uint64_t> histogram(bin_count);
  histogram_bin_count_ += histogram.size();
  for (const auto& [key, count] : json.items()) {
    histogram[std::stoul(key)] = to_count(count, "histogram");
  }
  return histogram;
}

Result PointParser::parse_point(const ParsedJson& json) {
  if (const ParsedJson& format = get_field(json, "format"); format != result_format) {
    throw_error(std::format("format: expected \"{}\", got {}", result_format, format.dump()));
  }
  Result result;
  result.settings = parse_settings(get_field(json, "settings"));
  result.ranges = parse_ranges(get_list(json, "ranges"));
  result.run = parse_run(get_field(json, "run"));
  analysis::Tally& tally = result.tally;
  tally.trials = get_count(json, "trials");
  tally.failures = get_count(json, "failures");
  tally.wrong_errors = get_count(json, "wrong_errors");
  tally.iterations = parse_histogram(get_field(json, "histogram"), result.settings);
  for (const ParsedJson& index : get_list(json, "failing_trials")) {
    tally.failing.push_back(to_count(index, "failing_trials"));
  }
  check_totals(result);
  check_failing_trials(result);
  return result;
}

}  // namespace tool
