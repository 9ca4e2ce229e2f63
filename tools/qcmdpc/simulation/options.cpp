// The command-line options of dfr, merge and replay.

#include "common/option_binder.hpp"
#include "common/text.hpp"
#include "simulation/commands.hpp"

namespace tool {

namespace {

std::array<double, 2> parse_threshold(const std::string& text) {
  const std::vector<double> values = parse_double_list("--threshold", text, 2);
  return {values[0], values[1]};
}

Shard parse_shard(const std::string& text) {
  const std::vector<std::string> parts = split(text, '/');
  if (parts.size() != 2) throw_error("--shard takes I/N, such as 3/8, not " + quote(text));
  return {parse_uint("--shard", parts[0]), parse_uint("--shard", parts[1])};
}

void bind_sweep_options(OptionBinder& binder, SweepOptions& options) {
  bind_code_options(binder, options);
  const std::vector<std::string> decoder_names = get_decoder_names();
  binder.add_choice({"--decoder", "NAME", join(decoder_names) + " (the set's own, or bike-flip)"},
                    options.decoder, decoder_names);
  binder.add_parsed(
      {"--threshold", "A,B", "The threshold is A |s| + B, rounded as the decoder does (derived)"},
      options.threshold, parse_threshold);
  binder.add_uint_list(
      {"--fixed", "T1,T2,...", "One threshold for each iteration. The last repeats"},
      options.fixed);
  binder.add_uint({"--delta", "N", "The decoder's margin, gray width, delta, or number of rounds"},
                  options.delta, 0, max_tuning_value);
  binder.add_uint({"--alpha", "N", "Terms that reduced-weight skips (5)"}, options.alpha, 0,
                  max_tuning_value);
  binder.add_uint({"--seed", "N", "A trial depends only on this and its index (0)"}, options.seed);
  binder.add_choice({"--keys", "KIND", join(key_names)}, options.keys, key_names);
  binder.add_uint_list({"--weakness", "N", "The f of a weak key"}, options.weakness);
  binder.add_flag("--fixed-key", "One key for all trials", options.fixed_key);
  binder.add_choice({"--errors", "KIND", join(error_names)}, options.errors, error_names);
  binder.add_uint_list(
      {"--overlap", "N", "Positions that an error shares with its codeword or near-codeword"},
      options.overlap);
  binder.add_uint_list({"--distance", "N", "Between the two errors of a pair"}, options.distance);
}

void bind_report_options(OptionBinder& binder, ReportOptions& options) {
  binder.add_flag("--json", "Print JSON: one object, with a list `points` for a sweep",
                  options.json);
  binder.add_flag("--csv", "Print CSV", options.csv);
  binder.add_double({"--confidence", "P", "Of the intervals (0.95)"}, options.confidence);
  binder.add_flag("--one-sided", "Give upper bounds, not two-sided intervals", options.one_sided);
  binder.add_double({"--extrapolate", "BITS", "Estimate the r at which the rate is 2^-BITS"},
                    options.extrapolation_bits);
}

void bind_dfr_options(OptionBinder& binder, DfrOptions& options) {
  bind_sweep_options(binder, options.sweep);
  binder.add_uint({"--trials", "N", "For each point (1e5, or no limit with --max-failures)"},
                  options.trials, 1, max_trials);
  CLI::Option* const max_failures =
      binder.add_uint({"--max-failures", "N", "Stop each point at this many failures"},
                      options.max_failures, 1, max_trials);
  const CLI::Option* const threads = binder.add_uint(
      {"--threads", "N", "In each process (all cores)"}, options.thread_count, 1, 4096);
  CLI::Option* const shard = binder.add_parsed(
      {"--shard", "I/N", "Run part I of N, for qcmdpc merge. I counts from 0 or 1: N/N is 0/N"},
      options.shard, parse_shard);
  CLI::Option* const checkpoint = binder.add_string(
      {"--checkpoint", "FILE", "Save the totals there, and resume from it if it exists"},
      options.checkpoint_path);
  CLI::Option* const checkpoint_period = binder.add_double(
      {"--checkpoint-every", "SECONDS", "Between saves (30)"}, options.checkpoint_period);
  const CLI::Option* const quiet = binder.add_flag("--quiet", "Show no progress", options.quiet);
  bind_report_options(binder, options.report);

  shard->excludes(max_failures);
  checkpoint_period->needs(checkpoint);
  // CLI11 would list these constraints in the help, and overflow its first column.
  for (CLI::Option* const option : {shard, max_failures, checkpoint_period}) {
    option->option_text(option->get_type_name());
  }
  binder.call_after_parsing([&binder, &options, threads, quiet] {
    options.shared_arguments = binder.describe_arguments({threads, quiet});
  });
}

void bind_merge_options(OptionBinder& binder, MergeOptions& options) {
  bind_report_options(binder, options.report);
  const OptionBinder::Spec files{"files", "FILE", "What dfr --json printed, or checkpoints"};
  binder.add_string_list(files, options.paths)->required();
}

void bind_replay_options(OptionBinder& binder, ReplayOptions& options) {
  const OptionBinder::Spec file{"file", "FILE", "What dfr --json printed, or a checkpoint"};
  binder.add_string(file, options.path)->required();
  binder.add_uint({"--point", "N", "Of a sweep, from 1 (1)"}, options.point_number);
  binder.add_uint({"--trial", "N", "Its index (the first that failed)"}, options.trial_index);
  binder.add_flag("--positions", "List the positions that each step flips",
                  options.print_positions);
}

}  // namespace

void bind_code_options(OptionBinder& binder, SweepOptions& options) {
  const std::vector<std::string> set_names = get_set_names();
  binder.add_choice({"--set", "NAME", "Start from " + join(set_names)}, options.set, set_names);
  binder.add_uint_list({"--r", "N", "Block length"}, options.r);
  binder.add_uint({"--w", "N", "Row weight, shared equally by the blocks"}, options.w);
  binder.add_uint_list({"--t", "N", "Error weight"}, options.t);
  binder.add_uint({"--n0", "N", "Number of blocks (2)"}, options.n0, 1, max_block_count);
  binder.add_uint({"--iterations", "N", "Of the decoder, as its specification counts them"},
                  options.iterations);
}

Command make_dfr_command(Handler<DfrOptions> handler) {
  return {{"dfr", "Measure decoding failure rates",
           "  qcmdpc dfr --r 9901 --w 142 --t 134 --decoder bgf --iterations 5 \\\n"
           "             --threshold 0.0069722,13.53 --trials 1e6 --seed 1 --json\n"
           "  qcmdpc dfr --r 9601:9901:100 --w 142 --t 134 --max-failures 100 --extrapolate 128\n"
           "  qcmdpc dfr --set bike-l1 --keys type1 --weakness 30,35,40\n"
           "--r, --t, --weakness, --overlap and --distance take lists and ranges FIRST:LAST:STEP."},
          bind_dfr_options,
          handler};
}

Command make_merge_command(Handler<MergeOptions> handler) {
  return {{"merge", "Add up the shards of a run, or print one result in another form",
           "  qcmdpc merge shard-*.json --json > whole.json"},
          bind_merge_options,
          handler};
}

Command make_replay_command(Handler<ReplayOptions> handler) {
  return {{"replay", "Run one trial of a result again, step by step",
           "  qcmdpc replay result.json --trial 1234 --positions"},
          bind_replay_options,
          handler};
}

}  // namespace tool
