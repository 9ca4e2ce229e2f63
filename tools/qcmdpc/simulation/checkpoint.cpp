#include "simulation/checkpoint.hpp"

#include <csignal>
#include <filesystem>
#include <format>

#include "common/atomic_file.hpp"
#include "common/paths.hpp"
#include "common/text.hpp"
#include "simulation/json.hpp"
#include "simulation/result_file.hpp"

namespace tool {

namespace {

/// Returns `operation()`, and says in any error that the checkpoint cannot be written.
auto with_write_context(auto operation) try {
  return operation();
} catch (const qcmdpc::Error& error) {
  throw_error(std::format("cannot write the checkpoint: {}", error.what()));
}

std::string resolve_checkpoint_path(const std::string& path) {
  std::error_code error;
  const auto status = std::filesystem::status(path, error);
  if (exists(status) && !is_regular_file(status))
    throw_error(quote(path) + " is not a regular file");
  return resolve_output_path(path);
}

}  // namespace

Checkpoint::Checkpoint(const std::string& path)
    : path_(with_write_context([&] { return resolve_checkpoint_path(path); })),
      lock_(with_write_context([&] { return FileLock(path_); })),
      previous_sigpipe_handler_(std::signal(SIGPIPE, SIG_IGN)) {}

Checkpoint::~Checkpoint() { std::signal(SIGPIPE, previous_sigpipe_handler_); }

void Checkpoint::resume(std::span<Result> results, analysis::TrialRange range) const {
  if (!std::filesystem::exists(path_)) return;
  std::vector<Result> saved = load_results(path_);
  const std::string mismatch = "the checkpoint " + quote(path_) + " is from another run: ";
  if (saved.size() != results.size()) {
    throw_error(
        std::format("{}it has {} points, expected {}", mismatch, saved.size(), results.size()));
  }
  for (std::size_t i = 0; i < saved.size(); ++i) {
    auto& [settings, ranges, tally, run] = saved[i];
    if (const auto setting = find_difference(settings, results[i].settings))
      throw_error(mismatch + *setting);
    if (run.max_failures != results[i].run.max_failures)
      throw_error(mismatch + "--max-failures differs");
    if (ranges.size() != 1 || ranges[0].first != range.first || ranges[0].end > range.end) {
      throw_error(mismatch + "it holds another shard, or more trials");
    }
    results[i].ranges = ranges;
    results[i].tally = std::move(tally);
    results[i].run.seconds = run.seconds;
  }
}

void Checkpoint::save(std::span<const Result> results) const {
  const std::string text = Json{{"points", make_points_json(results, {})}}.dump() + '\n';
  with_write_context([&] {
    AtomicFile file(path_, {.replace = true});
    file.write(text);
    file.commit();
  });
}

}  // namespace tool
