#include <array>
#include <format>
#include <iostream>

#include "common/text.hpp"
#include "simulation/commands.hpp"
#include "simulation/decoders.hpp"
#include "simulation/result_file.hpp"

namespace tool {

namespace {

std::string format_numbers(std::span<const std::uint32_t> numbers) {
  std::string text;
  for (const std::uint32_t number : numbers)
    text.append(text.empty() ? "" : " ").append(std::to_string(number));
  return text;
}

}  // namespace

int run_replay(const ReplayOptions& options) {
  const std::vector<Result> results = load_results(options.path);
  const std::uint64_t point_number = options.point_number.value_or(1);
  if (point_number < 1 || point_number > results.size()) {
    throw_error(
        std::format("--point must be between 1 and {}, not {}", results.size(), point_number));
  }
  const Result& result = results[point_number - 1];
  if (!options.trial_index && result.tally.failing.empty())
    throw_error("no trial failed at this point; choose one with --trial");
  const std::uint64_t index = options.trial_index ? *options.trial_index : result.tally.failing[0];
  const analysis::Replay trace = replay(result.settings, index);

  const qcmdpc::Code& code = result.settings.experiment.code;
  std::cout << "trial " << index << ", r = " << code.r
            << "; bit i of block b is position b r + i\n";
  for (std::size_t b = 0; b < code.n0; ++b) {
    std::cout << 'h' << b << ": "
              << format_numbers(std::span(trace.key).subspan(b * code.d, code.d)) << '\n';
  }
  constexpr const char* row_format = "{:4}  {:<8} {:<12} {:7} {:9} {:7} {:9}\n";
  std::cout << "error: " << format_numbers(trace.error) << "\n\n"
            << "step  action   thresholds   flipped  syndrome  missed  spurious\n"
            << std::format(row_format, 0, "start", "", 0, trace.syndrome_weight, code.t, 0);
  std::size_t number = 0;
  for (const analysis::Step& step : trace.steps) {
    std::cout << std::format(row_format, ++number, step.action, format_numbers(step.thresholds),
                             step.flipped.size(), step.syndrome_weight, step.missed, step.spurious);
    if (options.print_positions) std::cout << "      " << format_numbers(step.flipped) << '\n';
  }
  constexpr std::array verdicts{"decoded", "failed: the syndrome is not zero",
                                "failed: another error has this syndrome"};
  std::cout << '\n'
            << verdicts[static_cast<std::size_t>(trace.outcome.verdict)]
            << " (iterations: " << trace.outcome.iterations << ")\n";
  return 0;
}

}  // namespace tool
