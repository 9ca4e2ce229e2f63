#pragma once

// Two searches for secrets in the memory that several runs of one operation leave behind.

#include <functional>
#include <string>
#include <unordered_set>

#include "robust/secrets.hpp"
#include "robust/small_thread.hpp"

namespace testing {

/// The memory after a run, and after a repetition of it. A leaked secret appears in both. The
/// allocator's sizes and indices, which can look like positions, do not.
struct Run {
  MemorySnapshot snapshot, repeated;
  const SecretSet* secrets;
};

/// Such as "stack-1234", in bytes from the top, or "block 2+16".
using Locations = std::vector<std::string>;

inline std::string format_location(std::size_t region, std::size_t offset) {
  return region == 0 ? "stack-" + std::to_string(stack_size - offset)
                     : "block " + std::to_string(region) + "+" + std::to_string(offset);
}

/// Searches the stack and the freed blocks by 32-bit words, which is how positions are stored. A
/// location holds a secret if in each run it holds a word of that run's secrets, and three of those
/// words differ.
inline Locations find_known_secrets(const std::vector<Run>& runs) {
  Locations locations;
  for (std::size_t region = 0; region < runs[0].snapshot.size(); ++region) {
    for (std::size_t offset = 0; offset < runs[0].snapshot[region].size(); offset += 4) {
      const auto load_from = [&](const MemorySnapshot& snapshot) {
        return region < snapshot.size() ? load_word(snapshot[region], offset) : 0;
      };
      const auto get_word = [&](const Run& run) { return load_from(run.snapshot); };
      const auto matches_first_run = [&](const Run& run) {
        return get_word(run) == get_word(runs[0]);
      };
      const auto holds_secret = [&](const Run& run) {
        return run.secrets->contains(get_word(run)) && load_from(run.repeated) == get_word(run);
      };
      if (std::ranges::all_of(runs, matches_first_run) ||
          !std::ranges::all_of(runs, holds_secret)) {
        continue;
      }
      std::unordered_set<std::uint32_t> words;
      for (const Run& run : runs) words.insert(get_word(run));
      if (words.size() >= 3) locations.push_back(format_location(region, offset));
    }
  }
  return locations;
}

inline bool is_mapped_address(std::uint64_t value) {
  constexpr std::uint64_t page_size = 4096;
  unsigned char resident = 0;
  // NOLINTNEXTLINE(performance-no-int-to-ptr)
  return mincore(reinterpret_cast<void*>(value / page_size * page_size), 1, &resident) == 0;
}

/// Compares the dead stacks of the runs by 64-bit words. A word that repeats for the same secrets
/// and takes three values over the runs is a function of them, in whatever form, unless it is a
/// pointer or a copy of public bytes.
inline Locations find_secret_dependent_words(const std::vector<Run>& runs) {
  Locations locations;
  for (std::size_t offset = 0; offset < stack_size; offset += 8) {
    const auto load_from = [&](const MemorySnapshot& snapshot) {
      return std::uint64_t{load_word(snapshot[0], offset + 4)} << 32 |
             load_word(snapshot[0], offset);
    };
    // A 32-bit store may have replaced one half of a public word by the same value in every run.
    const auto is_public_half = [&](const Run& run, std::size_t half) {
      const auto load_other_half = [&](const Run& from) {
        return load_word(from.snapshot[0], offset + 4 - half);
      };
      return run.secrets->is_public(load_word(run.snapshot[0], offset + half)) &&
             std::ranges::all_of(runs, [&](const Run& other) {
               return load_other_half(other) == load_other_half(run);
             });
    };
    const auto is_secret = [&](const Run& run) {
      const std::uint64_t word = load_from(run.snapshot);
      return word == load_from(run.repeated) && !run.secrets->is_public(word) &&
             !is_public_half(run, 0) && !is_public_half(run, 4) && !is_mapped_address(word);
    };
    const auto matches_first_run = [&](const Run& run) {
      return load_from(run.snapshot) == load_from(runs[0].snapshot);
    };
    if (std::ranges::all_of(runs, matches_first_run)) continue;
    std::unordered_set<std::uint64_t> words;
    for (const Run& run : runs) words.insert(load_from(run.snapshot));
    if (words.size() >= 3 && std::ranges::all_of(runs, is_secret)) {
      locations.push_back(format_location(0, offset));
    }
  }
  return locations;
}

}  // namespace testing
