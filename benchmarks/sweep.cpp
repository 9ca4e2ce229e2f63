// Looks for performance cliffs: times the products, the counters and the inversion over a range of
// r, and compares each point with a curve fitted to the others. Fails if a point takes more than
// 1.3 times the fitted time.
//
// Usage: sweep [TARGET]

#include <algorithm>
#include <array>
#include <chrono>
#include <cmath>
#include <print>
#include <string>
#include <vector>

#include "qcmdpc/decoder/engines/constant_time.hpp"
#include "qcmdpc/inversion/invert.hpp"
#include "qcmdpc/sampling/random.hpp"
#include "support/machine.hpp"
#include "support/stopwatch.hpp"

namespace {

// Primes of which 2 is a primitive root, among them the first above each power of two.
using Sizes =
    std::index_sequence<2027, 2053, 2621, 3307, 4099, 5227, 6547, 8219, 10301, 13037, 16421, 20611,
                        26003, 32771, 41333, 52021, 65539, 82613, 104003, 131213, 149021>;

constexpr std::array operations{"dense product", "sparse product", "counters", "inversion"};

/// The weight grows as in BIKE, with the square root of r.
template <std::size_t R>
struct SweepParams {
  static constexpr std::size_t r = R, t = 1, iterations = 1, w = [] {
    std::size_t d = 1;
    while (12 * d * d < 5 * R) d += 2;
    return 2 * d;
  }();
};

struct Point {
  double r;
  std::array<double, operations.size()> microseconds;
};

/// The minimum time per call, over three rounds of at least a millisecond each.
template <class Run>
double measure_microseconds(Run run) {
  using Clock = std::chrono::steady_clock;
  double best = 1e30;
  for (int round = 0; round < 3; ++round) {
    const auto start = Clock::now();
    std::chrono::duration<double, std::micro> elapsed{};
    int call_count = 0;
    for (; elapsed.count() < 1000; call_count += 4, elapsed = Clock::now() - start) {
      for (int i = 0; i < 4; ++i) bench::do_not_optimize(run());
    }
    best = std::min(best, elapsed.count() / call_count);
  }
  return best;
}

template <class P>
Point measure() {
  using Engine = qcmdpc::ConstantTimeEngine<P>;
  const std::array h{qcmdpc::random_sparse<P>(), qcmdpc::random_sparse<P>()};
  const auto a = qcmdpc::random_poly<P>();
  const auto b = h[0].to_dense();
  const auto rotations = h[0].prepare();
  const typename Engine::Key key(h);
  Engine engine(key, a);
  return {P::r,
          {measure_microseconds([&] { return a * b; }),
           measure_microseconds([&] { return rotations * a; }),
           measure_microseconds([&] { return engine.at_least(P::w / 4); }),
           measure_microseconds([&] { return qcmdpc::invert(b); })}};
}

/// Fits a least-squares parabola of log time against log r to all points except `excluded`, and
/// returns the time that it predicts at `excluded.r`.
double fit_curve(const std::vector<Point>& points, std::size_t operation, const Point& excluded) {
  std::array<double, 5> x{};  // Sums of the powers of x, and of y times them.
  std::array<double, 3> y{};
  for (const Point& point : points) {
    for (std::size_t k = 0; k < x.size() && &point != &excluded; ++k) {
      const double power = std::pow(std::log(point.r / excluded.r), k);
      x[k] += power;
      if (k < y.size()) y[k] += power * std::log(point.microseconds[operation]);
    }
  }
  const auto determinant = [&](double a, double b, double c) {
    return a * (x[2] * x[4] - x[3] * x[3]) - b * (x[1] * x[4] - x[2] * x[3]) +
           c * (x[1] * x[3] - x[2] * x[2]);
  };
  return std::exp(determinant(y[0], y[1], y[2]) / determinant(x[0], x[1], x[2]));
}

}  // namespace

int main(int argc, char** argv) {
  for (const qcmdpc::Target target : qcmdpc::supported_targets()) {
    if (argc > 1 && name(target) == argv[1]) qcmdpc::cap_target(target);
  }
  const auto measure_all = []<std::size_t... R>(std::index_sequence<R...>) {
    return std::vector{measure<SweepParams<R>>()...};
  };
  // Takes the minimum over many passes, so that a drift in the machine's speed is not mistaken for
  // a cliff.
  std::vector<Point> points = measure_all(Sizes{});
  for (int round = 1; round < 40; ++round) {
    const std::vector<Point> new_points = measure_all(Sizes{});
    for (std::size_t i = 0; i < points.size(); ++i) {
      auto& best = points[i].microseconds;
      std::ranges::transform(best, new_points[i].microseconds, best.begin(), std::ranges::min);
    }
  }

  std::print("{}; target {}; {}\nMicroseconds (times the curve through the other points)\n\n| r |",
             bench::get_processor_name(), name(qcmdpc::current_target()), bench::build_description);
  for (const char* operation : operations) std::print(" {} |", operation);
  std::print("\n|---|---|---|---|---|");
  double worst = 0;
  for (const Point& point : points) {
    std::print("\n| {:.0f} |", point.r);
    for (std::size_t i = 0; i < operations.size(); ++i) {
      const double ratio = point.microseconds[i] / fit_curve(points, i, point);
      worst = std::max(worst, ratio);
      std::print(" {:.2f} ({:.2f}) |", point.microseconds[i], ratio);
    }
  }
  std::print("\n| exponent of r |");
  for (std::size_t i = 0; i < operations.size(); ++i) {
    std::print(" {:.2f} |",
               std::log(points.back().microseconds[i] / points.front().microseconds[i]) /
                   std::log(points.back().r / points.front().r));
  }
  std::println("\n\nThe worst point is {:.2f} times its curve.", worst);
  return worst <= 1.3 ? 0 : 1;
}
