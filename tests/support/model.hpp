#pragma once

// A reference model of the ring: unoptimised, with one byte for each coefficient.

#include <algorithm>
#include <cstdint>
#include <numeric>
#include <vector>

#include "support/testing.hpp"

namespace model {

using Bits = std::vector<std::uint8_t>;
using Positions = std::vector<std::uint32_t>;

template <class P>
Bits to_bits(const qcmdpc::Poly<P>& a) {
  Bits bits(P::r);
  for (std::size_t i = 0; i < P::r; ++i) bits[i] = a.coefficient(i) ? 1 : 0;
  return bits;
}

template <class P>
qcmdpc::Poly<P> to_poly(const Bits& bits) {
  qcmdpc::Poly<P> a;
  for (std::size_t i = 0; i < P::r; ++i) {
    if (bits[i] != 0) a.flip(i);
  }
  return a;
}

inline testing::ByteVector encode(const Bits& bits) {
  testing::ByteVector bytes((bits.size() + 7) / 8);
  for (std::size_t i = 0; i < bits.size(); ++i) {
    bytes[i / 8] |= static_cast<std::uint8_t>(bits[i] << (i % 8));
  }
  return bytes;
}

inline Positions to_positions(const Bits& bits) {
  Positions positions;
  for (std::uint32_t i = 0; i < bits.size(); ++i) {
    if (bits[i] != 0) positions.push_back(i);
  }
  return positions;
}

inline std::size_t get_weight(const Bits& bits) { return to_positions(bits).size(); }

/// Adds x^shift a to `sum`.
inline void add_rotated(Bits& sum, const Bits& a, std::size_t shift) {
  const std::size_t r = a.size();
  for (std::size_t i = 0; i < r - shift; ++i) sum[i + shift] ^= a[i];
  for (std::size_t i = r - shift; i < r; ++i) sum[i + shift - r] ^= a[i];
}

inline Bits multiply_sparse(const Positions& h, const Bits& a) {
  Bits sum(a.size());
  for (const std::uint32_t position : h) add_rotated(sum, a, position);
  return sum;
}

/// The number of unsatisfied checks at each position of the block with support `h`.
inline std::vector<std::uint32_t> compute_counters(const Positions& h, const Bits& syndrome) {
  std::vector<std::uint32_t> counts(syndrome.size());
  for (const std::uint32_t position : h) {
    for (std::size_t j = 0; j < counts.size(); ++j) {
      counts[j] += syndrome[(j + position) % counts.size()];
    }
  }
  return counts;
}

/// Supports that are edge cases for the rotation schedule, and three random ones. Each is shuffled.
inline std::vector<Positions> make_edge_case_supports(std::size_t r, std::size_t weight,
                                                      std::size_t m_max, testing::SeededRng& rng) {
  const auto make_progression = [&](std::size_t first, std::size_t gap) {
    Positions positions;
    for (std::size_t i = 0; i < weight; ++i) {
      positions.push_back(static_cast<std::uint32_t>(std::min(first + i * gap, r - weight + i)));
    }
    return positions;
  };
  std::vector<Positions> supports{make_progression(0, 1),
                                  make_progression(r, 1),
                                  make_progression(0, 1),
                                  make_progression(0, r),
                                  make_progression(m_max - 1, m_max - 1),
                                  make_progression(m_max, m_max),
                                  make_progression(0, 64),
                                  make_progression(1, r / weight)};
  supports[2].back() = static_cast<std::uint32_t>(r - 1);  // The most dummy steps.
  for (int i = 0; i < 3; ++i) {
    Positions shuffled(r);
    std::iota(shuffled.begin(), shuffled.end(), 0);
    for (std::size_t j = 0; j < weight; ++j) {
      std::swap(shuffled[j], shuffled[j + rng.next_below(r - j)]);
    }
    shuffled.resize(weight);
    supports.push_back(shuffled);
  }
  for (Positions& support : supports) {
    for (std::size_t j = 0; j < weight; ++j) {
      std::swap(support[j], support[j + rng.next_below(weight - j)]);
    }
  }
  return supports;
}

}  // namespace model
