#pragma once

// The options that define the points of a sweep. They come from the command line or a result file.

#include <array>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

namespace tool {

class OptionBinder;

inline constexpr std::uint64_t max_block_count = 64;     ///< The limit on `n0`.
inline constexpr std::uint64_t max_tuning_value = 4095;  ///< The limit on `delta` and `alpha`.

/// Each field is named after its option, and is empty if the option is absent.
struct SweepOptions {
  std::optional<std::string> set, decoder, keys, errors;
  std::optional<std::uint64_t> w, n0, iterations, delta, alpha, seed;
  /// The sweep has one point for each combination of these values.
  std::vector<std::uint32_t> r, t, weakness, overlap, distance;
  std::optional<std::array<double, 2>> threshold;  ///< The slope and the intercept.
  std::vector<std::uint32_t> fixed;
  bool fixed_key = false;
};

/// In the order of `analysis::Keys` and `analysis::Errors`.
inline const std::vector<std::string> key_names{"random", "type1", "type2", "type3"};
inline const std::vector<std::string> error_names{"random", "near-codeword", "two-near-codewords",
                                                  "codeword", "pairs"};

[[nodiscard]] std::vector<std::string> get_set_names();
[[nodiscard]] std::vector<std::string> get_decoder_names();

/// Declares only the options that define the code, which `params` shares with `dfr`.
void bind_code_options(OptionBinder& binder, SweepOptions& options);

}  // namespace tool
