// Times HQC in qcmdpc and in each installed peer, and prints the speedup over the faster peer.
//
// All implementations read the same seeds and encodings, and write their results as bytes. Before a
// peer is timed, each of its operations must give the bytes that qcmdpc gives. The implementations
// alternate in one process, each figure is the median of its rounds, and inputs change from call to
// call.
//
// With --self-test it needs no peer, and checks that a wrong bit in any operation is detected.

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdio>
#include <ctime>
#include <format>
#include <memory>
#include <print>
#include <stdexcept>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "kem/peers/liboqs.hpp"
#include "kem/peers/qcmdpc.hpp"
#include "kem/peers/wolfssl.hpp"
#include "support/machine.hpp"

namespace {

using namespace bench::hqc;

constexpr std::size_t call_count = 16, batch_size = 64, round_count = 41;

struct Row {
  std::string_view title;
  void (Implementation::*operation)(ExchangeSpan);
  std::size_t exchange_count;
  std::vector<ByteVector Exchange::*> outputs;
};

const std::vector key_outputs{&Exchange::pk, &Exchange::sk};
const std::vector encaps_outputs{&Exchange::ct, &Exchange::encaps_secret};
const std::vector decaps_outputs{&Exchange::decaps_secret};

const std::array<Row, 8> rows{{
    {"key generation", &Implementation::generate, call_count, key_outputs},
    {"encapsulation", &Implementation::encapsulate, call_count, encaps_outputs},
    {"decapsulation", &Implementation::decapsulate, call_count, decaps_outputs},
    {"encapsulation, parsed key", &Implementation::encapsulate_parsed, call_count, encaps_outputs},
    {"decapsulation, parsed key", &Implementation::decapsulate_parsed, call_count, decaps_outputs},
    {"batch key generation, 64 keys, per key", &Implementation::generate_batch, batch_size,
     key_outputs},
    {"batch encapsulation, 64 at once, each", &Implementation::encapsulate_batch, batch_size,
     encaps_outputs},
    {"batch encapsulation, 64 parsed keys, each", &Implementation::encapsulate_parsed_batch,
     batch_size, encaps_outputs},
}};

/// One level of a peer, and of qcmdpc in the peer's revision.
struct Comparison {
  std::string peer_name;
  std::unique_ptr<Implementation> ours, peer;
  std::vector<Exchange> exchanges;
};

template <class Kem>
Comparison make_comparison(std::string peer_name, std::unique_ptr<Implementation> peer) {
  return {std::move(peer_name), std::make_unique<QcmdpcImplementation<Kem>>(), std::move(peer),
          QcmdpcImplementation<Kem>::make_exchanges(batch_size)};
}

/// Throws unless `sender` and `receiver` derive the same secrets.
void check_exchange(Implementation& receiver, Implementation& sender,
                    std::vector<Exchange> exchanges, std::string_view context) {
  receiver.generate(exchanges);
  sender.encapsulate(exchanges);
  receiver.decapsulate(exchanges);
  for (const Exchange& exchange : exchanges) {
    if (exchange.encaps_secret == exchange.decaps_secret) continue;
    throw std::runtime_error(std::format("{}: the shared secrets of an exchange differ", context));
  }
}

/// Throws unless the operation of `row` restores its outputs in `expected` after they are erased.
void check_row(Implementation& implementation, const Row& row,
               const std::vector<Exchange>& expected, std::string_view context) {
  std::vector<Exchange> actual = expected;
  for (Exchange& exchange : actual) {
    for (const auto output : row.outputs) std::ranges::fill(exchange.*output, 0);
  }
  (implementation.*row.operation)(actual);
  if (actual == expected) return;
  throw std::runtime_error(std::format("{}: different bytes from {}", context, row.title));
}

/// Throws unless both sides agree in every byte. Leaves valid exchanges, and their keys parsed.
void check_agreement(Comparison& comparison, int level) {
  auto& [peer_name, ours, peer, exchanges] = comparison;
  const std::string context = std::format("HQC-{} of {} and qcmdpc", level, peer_name);
  check_exchange(*ours, *peer, exchanges, context);
  check_exchange(*peer, *ours, exchanges, context);

  ours->generate(exchanges);
  ours->encapsulate(exchanges);
  ours->decapsulate(exchanges);
  // The implicit rejection secrets of modified ciphertexts must agree too.
  std::vector<Exchange> rejected = exchanges;
  for (std::size_t i = 0; i < rejected.size(); ++i) {
    rejected[i].ct[i * rejected[i].ct.size() / rejected.size()] ^= 1;
  }
  ours->decapsulate(rejected);

  for (Implementation* implementation : {ours.get(), peer.get()}) {
    implementation->parse_keys(exchanges);
    for (const Row& row : rows) {
      check_row(*implementation, row, exchanges, context);
      if (row.outputs == decaps_outputs) check_row(*implementation, row, rejected, context);
    }
  }
}

/// The thread's CPU time, which excludes the time slices of other processes on the same core.
double get_cpu_microseconds() {
  timespec time{};
  clock_gettime(CLOCK_THREAD_CPUTIME_ID, &time);
  return 1e6 * static_cast<double>(time.tv_sec) + 1e-3 * static_cast<double>(time.tv_nsec);
}

/// Returns the microseconds for each exchange in one call of the operation of `row`.
double time_row(Implementation& implementation, const Row& row, ExchangeSpan exchanges) {
  const double start = get_cpu_microseconds();
  (implementation.*row.operation)(exchanges.first(row.exchange_count));
  return (get_cpu_microseconds() - start) / static_cast<double>(row.exchange_count);
}

double get_median(std::vector<double> samples) {
  std::ranges::sort(samples);
  return samples[samples.size() / 2];
}

struct Timing {
  std::string peer_name;
  double qcmdpc_us, peer_us;
};

/// Returns one timing for each peer, the fastest peer first.
std::vector<Timing> time_cell(std::vector<Comparison>& comparisons, const Row& row) {
  std::vector<std::vector<double>> our_samples(comparisons.size()),
      peer_samples(comparisons.size());
  for (std::size_t round = 0; round < round_count; ++round) {
    for (std::size_t i = 0; i < comparisons.size(); ++i) {
      our_samples[i].push_back(time_row(*comparisons[i].ours, row, comparisons[i].exchanges));
      peer_samples[i].push_back(time_row(*comparisons[i].peer, row, comparisons[i].exchanges));
    }
  }
  std::vector<Timing> timings;
  timings.reserve(comparisons.size());
  for (std::size_t i = 0; i < comparisons.size(); ++i) {
    timings.push_back(
        {comparisons[i].peer_name, get_median(our_samples[i]), get_median(peer_samples[i])});
  }
  std::ranges::sort(timings, {}, &Timing::peer_us);
  return timings;
}

/// The rows of a Markdown table, without their titles.
using Table = std::array<std::string, rows.size()>;

template <int Level>
void add_column(const std::vector<Peer>& peers, Table& ratios, Table& peer_times) {
  using qcmdpc::hqc::V50s;
  std::vector<Comparison> comparisons;
  for (const Peer& peer : peers) {
    auto implementation = peer.make_implementation(Level);
    if (!implementation) continue;
    const auto make = peer.revision == Revision::v51
                          ? make_comparison<qcmdpc::Hqc<qcmdpc::params::Hqc<Level>>>
                          : make_comparison<qcmdpc::Hqc<qcmdpc::params::Hqc<Level, V50s>, V50s>>;
    check_agreement(comparisons.emplace_back(make(peer.name, std::move(implementation))), Level);
  }
  for (std::size_t i = 0; i < rows.size(); ++i) {
    const std::vector<Timing> timings = time_cell(comparisons, rows[i]);
    if (timings.empty()) {
      ratios[i] += " no peer";
    } else {
      const Timing& fastest = timings.front();
      ratios[i] += std::format(" **{:.2f}** ({:.1f}, {:.1f})", fastest.peer_us / fastest.qcmdpc_us,
                               fastest.qcmdpc_us, fastest.peer_us);
    }
    for (const Timing& timing : timings) {
      const std::string_view separator = &timing == timings.data() ? "" : ",";
      peer_times[i] += std::format("{} {} {:.1f}", separator, timing.peer_name, timing.peer_us);
    }
    ratios[i] += " |";
    peer_times[i] += " |";
  }
}

void print_table(std::string_view caption, const Table& table) {
  std::println("{}\n\n| | Level 1 | Level 3 | Level 5 |\n|---|---|---|---|", caption);
  for (std::size_t i = 0; i < rows.size(); ++i) std::println("| {} |{}", rows[i].title, table[i]);
}

void compare_with_peers() {
  std::vector<Peer> peers;
  std::string versions;
  for (const auto& peer : {find_wolfssl(), find_liboqs()}) {
    if (!peer) continue;
    peers.push_back(*peer);
    versions += std::format("; {} {}, HQC {}", peer->name, peer->version,
                            peer->revision == Revision::v51 ? "5.1" : "5.0s");
  }
  if (peers.empty()) {
    throw std::runtime_error(
        "no peer is installed: found neither wolfSSL 5.9.6 or later nor liboqs 0.16 or later with "
        "HQC enabled. Install one, and add its prefix to CMAKE_PREFIX_PATH or its .pc file's "
        "directory to PKG_CONFIG_PATH");
  }
  Table ratios, peer_times;
  add_column<1>(peers, ratios, peer_times);
  add_column<3>(peers, ratios, peer_times);
  add_column<5>(peers, ratios, peer_times);

  std::println("{}; target {}; {}{}", bench::get_processor_name(), name(qcmdpc::current_target()),
               bench::build_description, versions);
  const std::string peer_name = peers.size() == 1 ? peers[0].name : "the faster peer";
  print_table(std::format("Times faster than {0} (microseconds in qcmdpc, and in {0})", peer_name),
              ratios);
  if (peers.size() > 1) print_table("\nMicroseconds in each peer", peer_times);
}

/// qcmdpc's HQC-1, except that one bit of one output of one operation is flipped.
class FaultyImplementation final : public Implementation {
 public:
  FaultyImplementation(const Row& row, ByteVector Exchange::* output)
      : row_(row), output_(output) {}

  void parse_keys(ExchangeSpan exchanges) override { correct_.parse_keys(exchanges); }
  void generate(ExchangeSpan exchanges) override { run_row(rows[0], exchanges); }
  void encapsulate(ExchangeSpan exchanges) override { run_row(rows[1], exchanges); }
  void decapsulate(ExchangeSpan exchanges) override { run_row(rows[2], exchanges); }
  void encapsulate_parsed(ExchangeSpan exchanges) override { run_row(rows[3], exchanges); }
  void decapsulate_parsed(ExchangeSpan exchanges) override { run_row(rows[4], exchanges); }
  void generate_batch(ExchangeSpan exchanges) override { run_row(rows[5], exchanges); }
  void encapsulate_batch(ExchangeSpan exchanges) override { run_row(rows[6], exchanges); }
  void encapsulate_parsed_batch(ExchangeSpan exchanges) override { run_row(rows[7], exchanges); }

 private:
  void run_row(const Row& row, ExchangeSpan exchanges) {
    (correct_.*row.operation)(exchanges);
    if (&row == &row_) (exchanges.back().*output_)[0] ^= 1;
  }

  QcmdpcImplementation<qcmdpc::Hqc1> correct_;
  const Row& row_;
  ByteVector Exchange::* output_;
};

bool is_accepted(std::unique_ptr<Implementation> peer) {
  Comparison comparison = make_comparison<qcmdpc::Hqc1>("the self-test", std::move(peer));
  try {
    check_agreement(comparison, 1);
  } catch (const std::runtime_error&) {
    return false;
  }
  return true;
}

void run_self_test() {
  if (!is_accepted(std::make_unique<QcmdpcImplementation<qcmdpc::Hqc1>>())) {
    throw std::runtime_error("self-test: a correct implementation was rejected");
  }
  for (const Row& row : rows) {
    for (const auto output : row.outputs) {
      if (!is_accepted(std::make_unique<FaultyImplementation>(row, output))) continue;
      throw std::runtime_error(std::format("self-test: missed a fault in {}", row.title));
    }
  }
  std::println("every planted fault was detected");
}

}  // namespace

int main(int argc, char** argv) try {
  const bool self_test = argc == 2 && std::string_view(argv[1]) == "--self-test";
  if (argc > 1 && !self_test) throw std::runtime_error("the only option is --self-test");
  self_test ? run_self_test() : compare_with_peers();
  return 0;
} catch (const std::exception& error) {
  std::println(stderr, "compare_hqc: {}", error.what());
  return 1;
}
