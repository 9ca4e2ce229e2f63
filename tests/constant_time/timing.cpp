// Times the first KEM of support/subjects.hpp on this processor, and compares classes of inputs by
// Welch's t-test. Source: Reparaz, Balasch and Verbauwhede, "Dude, is my code constant time?"
// (2017).
//
// Usage: timing MEASUREMENTS [TARGET...]      MEASUREMENTS is for each comparison.

#include <chrono>
#include <cmath>
#include <future>
#include <iostream>
#include <random>
#include <thread>

#include "constant_time/cases.hpp"
#include "support/targets.hpp"

using namespace qcmdpc;
using namespace testing;

namespace {

constexpr double t_limit = 4.5;

template <class First, class... Rest>
First get_first_type(List<First, Rest...>);
using K = decltype(get_first_type(subjects::Kems{}));

enum InputClass : std::uint8_t { fixed, randomized, invalid };
using Times = std::array<std::vector<double>, 3>;

double compute_welch_t(const std::vector<double>& a, const std::vector<double>& b, double cutoff) {
  const auto get_mean_and_its_variance = [&](const std::vector<double>& times) {
    double n = 0, sum = 0, squares = 0;
    for (const double time : times) {
      if (time > cutoff) continue;
      n += 1;
      sum += time;
      squares += time * time;
    }
    return std::pair{sum / n, (squares - sum * sum / n) / (n - 1) / n};
  };
  const auto [mean_a, variance_a] = get_mean_and_its_variance(a);
  const auto [mean_b, variance_b] = get_mean_and_its_variance(b);
  const double t = std::abs(mean_a - mean_b) / std::sqrt(variance_a + variance_b);
  return std::isnan(t) ? INFINITY : t;  // All times of one class exceed `cutoff`.
}

/// Prints and returns the largest |t|, over all times and over those below three percentiles.
/// Interrupts add a long tail, which would hide a small difference.
double compare_timings(std::string_view label, const std::vector<double>& a,
                       const std::vector<double>& b) {
  std::vector<double> all_times = a;
  all_times.insert(all_times.end(), b.begin(), b.end());
  std::ranges::sort(all_times);
  double max_t = 0;
  for (const std::size_t percent : {50U, 90U, 99U, 100U}) {
    max_t =
        std::max(max_t, compute_welch_t(a, b, all_times[(all_times.size() - 1) * percent / 100]));
  }
  const auto get_median = [](std::vector<double> times) {
    std::ranges::sort(times);
    return times[times.size() / 2];
  };
  std::cout << name(current_target()) << ", " << label << ": n = " << all_times.size()
            << ", median " << all_times[all_times.size() / 2] / 1000 << " us, medians differ by "
            << get_median(b) - get_median(a) << " ns, |t| = " << max_t << "\n"
            << std::flush;
  return max_t;
}

/// Times `run` on inputs from `make_input(class, rng)`. All classes are stored alike, and
/// `stage_input` moves each input to the same address, so that they differ only in their values.
///
/// Each pool holds the classes in equal numbers, so the class of a measurement is independent of
/// when it is taken. Otherwise a drift in the machine's speed would be mistaken for a difference
/// between the classes.
Times measure(std::uint64_t seed, std::size_t count_per_class, std::size_t class_count,
              auto make_input, auto stage_input, auto run) {
  constexpr std::size_t pool_size = 240;
  SeededRng rng(seed);
  std::mt19937_64 order_rng(~seed);
  std::vector<InputClass> input_classes(pool_size);
  for (std::size_t i = 0; i < pool_size; ++i) {
    input_classes[i] = static_cast<InputClass>(i % class_count);
  }
  Times times;
  std::vector<std::pair<InputClass, decltype(make_input(fixed, rng))>> pool;
  for (std::size_t i = 0; i < count_per_class * class_count; ++i) {
    if (i % (16 * pool_size) == 0) {
      pool.clear();
      std::ranges::shuffle(input_classes, order_rng);
      for (const InputClass input_class : input_classes) {
        pool.emplace_back(input_class, make_input(input_class, rng));
      }
    }
    const auto& [input_class, input] = pool[order_rng() % pool_size];
    auto staged = stage_input(input);
    std::atomic_thread_fence(std::memory_order_seq_cst);  // The copy is complete.
    const auto start = std::chrono::steady_clock::now();
    run(staged);
    const std::chrono::duration<double, std::nano> time = std::chrono::steady_clock::now() - start;
    times[input_class].push_back(time.count());
  }
  return times;
}

/// Runs `measure` on every core, each with its own inputs, and concatenates the times.
Times measure_on_all_cores(std::size_t count_per_class, auto... rest) {
  const unsigned core_count = std::max(std::thread::hardware_concurrency(), 1U);
  std::vector<std::future<Times>> futures(core_count);
  for (unsigned i = 0; i < core_count; ++i) {
    futures[i] = std::async(std::launch::async, [=] {
      return measure(i + 2, numbers::divide_up(count_per_class, core_count), rest...);
    });
  }
  Times times;
  for (auto& future : futures) {
    const Times core_times = future.get();
    for (std::size_t k = 0; k < core_times.size(); ++k) {
      times[k].insert(times[k].end(), core_times[k].begin(), core_times[k].end());
    }
  }
  return times;
}

template <class Seed>
Seed make_seed(InputClass input_class, SeededRng& rng) {
  SeededRng fixed_rng(1);
  return draw<Seed>(input_class == fixed ? fixed_rng : rng);
}

struct DecapsInput {
  Bytes<K::secret_key_size> key;
  K::Ciphertext ciphertext;
};

/// An invalid ciphertext is either random bytes, on which decoding fails, or a valid one with one
/// bit flipped.
DecapsInput make_decaps_input(InputClass input_class, SeededRng& rng) {
  const auto keys = K::generate_from_seed(make_seed<K::KeySeed>(input_class, rng));
  auto encapsulation =
      K::encapsulate_from_seed(keys.public_key, make_seed<K::EncapsulationSeed>(input_class, rng));
  const auto bytes = encapsulation.ciphertext.span();
  if (input_class == invalid) {
    rng.next_below(2) == 0 ? rng.fill(bytes) : void(bytes[rng.next_below(bytes.size())] ^= 1);
  }
  return {keys.secret_key.to_bytes(), encapsulation.ciphertext};
}

bool check_current_target(std::size_t count) {
  const auto copy = [](const auto& seed) { return seed; };
  const auto recipient = K::generate().public_key;
  const auto run_keygen = [](const auto& seed) { do_not_optimize(K::generate_from_seed(seed)); };
  const auto run_encaps = [&](const auto& seed) {
    do_not_optimize(K::encapsulate_from_seed(recipient, seed));
  };
  const auto parse = [](const DecapsInput& input) {
    return std::pair{K::SecretKey::from_bytes(input.key), input.ciphertext};
  };
  const auto run_decaps = [](auto& in) {
    do_not_optimize(K::decapsulate(std::move(in.first), in.second));
  };
  // Half of the secrets cost a few hundred more stores.
  const auto run_leaky_encaps = [&](const auto& seed) {
    run_encaps(seed);
    volatile int stores = 400 * (seed.span()[0] % 2);
    while (stores > 0) stores = stores - 1;
  };
  const auto compare_fixed_and_random = [&](std::string_view label, auto make_input, auto run) {
    const Times times = measure_on_all_cores(count / 2, 2U, make_input, copy, run);
    return compare_timings(label, times[fixed], times[randomized]);
  };

  if (compare_fixed_and_random("planted leak", make_seed<K::EncapsulationSeed>, run_leaky_encaps) <
      t_limit) {
    std::cout << "FAILED: too few measurements, or too much noise, to detect the planted leak\n";
    return false;
  }
  const Times decaps_times =
      measure_on_all_cores(count / 2 + count / 500, 3U, make_decaps_input, parse, run_decaps);
  const double worst_t =
      std::max({compare_timings("decapsulation, fixed or fresh", decaps_times[fixed],
                                decaps_times[randomized]),
                compare_timings("decapsulation, valid or not", decaps_times[randomized],
                                decaps_times[invalid]),
                compare_fixed_and_random("encapsulation, fixed or fresh",
                                         make_seed<K::EncapsulationSeed>, run_encaps),
                compare_fixed_and_random("key generation, fixed or fresh", make_seed<K::KeySeed>,
                                         run_keygen)});
  if (worst_t >= t_limit) std::cout << "FAILED: the running time depends on the input class\n";
  return worst_t < t_limit;
}

}  // namespace

int main(int argc, char** argv) try {
  const std::vector<std::string> arguments(argv + 1, argv + argc);
  if (arguments.empty() || arguments[0].find_first_not_of("0123456789") != std::string::npos ||
      arguments[0].size() < 4) {
    std::cerr << "Usage: timing MEASUREMENTS [TARGET...], with at least 1000 measurements\n";
    return 2;
  }
  std::cout.precision(3);
  std::cout << K::name << "\n";
  bool passed = true;
  for (const Target target : select_targets({arguments.begin() + 1, arguments.end()})) {
    cap_target(target);
    passed = check_current_target(std::stoul(arguments[0])) && passed;
  }
  return passed ? 0 : 1;
} catch (const std::exception& error) {
  std::cerr << "timing: " << error.what() << "\n";
  return 2;
}
