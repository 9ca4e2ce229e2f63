#pragma once

// The interface through which compare_hqc.cpp checks and times an implementation of HQC.

#include <cstdint>
#include <memory>
#include <span>
#include <string>
#include <vector>

namespace bench::hqc {

using ByteVector = std::vector<std::uint8_t>;

/// The inputs and outputs of one exchange. Each vector already has the size of its encoding.
struct Exchange {
  ByteVector key_seed, encaps_seed, pk, sk, ct, encaps_secret, decaps_secret;

  bool operator==(const Exchange&) const = default;
};

using ExchangeSpan = std::span<Exchange>;

/// One level of HQC. Each function processes all of `exchanges`, from bytes to bytes, and throws on
/// failure. None draws randomness: the seeds are in the exchanges.
///
/// The defaults are for a library that has no parsed keys or no batch calls.
class Implementation {
 public:
  Implementation() = default;
  Implementation(const Implementation&) = delete;
  Implementation& operator=(const Implementation&) = delete;
  virtual ~Implementation() = default;

  virtual void generate(ExchangeSpan exchanges) = 0;
  virtual void encapsulate(ExchangeSpan exchanges) = 0;
  virtual void decapsulate(ExchangeSpan exchanges) = 0;

  /// Parses `pk` and `sk` of each exchange. The `_parsed` functions use those keys, by index.
  virtual void parse_keys(ExchangeSpan /*exchanges*/) {}
  virtual void encapsulate_parsed(ExchangeSpan exchanges) { encapsulate(exchanges); }
  virtual void decapsulate_parsed(ExchangeSpan exchanges) { decapsulate(exchanges); }

  virtual void generate_batch(ExchangeSpan exchanges) { generate(exchanges); }
  virtual void encapsulate_batch(ExchangeSpan exchanges) { encapsulate(exchanges); }
  virtual void encapsulate_parsed_batch(ExchangeSpan exchanges) { encapsulate_parsed(exchanges); }
};

enum class Revision : std::uint8_t { v50s, v51 };

/// Another library that implements HQC.
struct Peer {
  std::string name;
  std::string version;  ///< With the build options that affect its speed.
  Revision revision;
  /// Returns null if the library lacks that `level`, which is 1, 3 or 5.
  std::unique_ptr<Implementation> (*make_implementation)(int level);
};

}  // namespace bench::hqc
