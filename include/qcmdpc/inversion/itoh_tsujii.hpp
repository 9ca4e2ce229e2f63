#pragma once

#include <algorithm>
#include <array>
#include <bit>
#include <cstddef>
#include <cstring>
#include <optional>

#include "qcmdpc/inversion/addition_chain.hpp"
#include "qcmdpc/inversion/inverter.hpp"
#include "qcmdpc/inversion/subfield.hpp"
#include "qcmdpc/ring/frobenius.hpp"

namespace qcmdpc {
inline namespace QCMDPC_ABI {

/// Inversion by raising to the power 2^k - 2, where k is the order of 2 mod r.
///
/// With f(n) = a^(2^n - 1), f(m + n) = f(m)^(2^n) f(n). So an addition chain for k - 1 leads to
/// f(k - 1), whose square is the inverse. Where it can, it inverts the norm
/// a(x) a(1/x) in that way, with k halved, and multiplies by a(1/x). Source: Itoh and Tsujii
/// (1988).
struct ItohTsujii {
  /// Returns the inverse of `a`, or nothing if it has none. Only that fact is made public.
  ///
  /// Constant time in `a`: the chain of squarings and products depends on r alone.
  template <RingParameters P>
  [[nodiscard]] static std::optional<Poly<P>> invert(const Poly<P>& a) {
    constexpr std::size_t r = Poly<P>::r;
    const Poly<P> b = compute_candidate(a);
    if constexpr (numbers::two_is_primitive(r)) {
      // x^r - 1 has two factors: x - 1, which divides the polynomials of even weight, and the
      // all-ones polynomial.
      const std::uint32_t weight = a.weight();
      return detail::inverse_if(ct::Mask::from_bit(weight) & ~ct::Mask::equal(weight, r), b);
    } else {
      return detail::checked_inverse(a, b);
    }
  }

 private:
  /// The steps for one odd r. Values that a later step needs again are kept in numbered slots.
  struct Program {
    static constexpr std::size_t no_slot = AdditionChain::capacity;

    struct Step {
      FrobeniusPlan raise;
      std::size_t save_slot = no_slot;  ///< The slot that saves the value from before this step.
      std::size_t base = no_slot;    ///< The base of the power; without a slot, that value itself.
      std::size_t factor = no_slot;  ///< The other factor, likewise.
    };

    constexpr explicit Program(std::size_t r) : square(r, 1) {
      const AdditionChain chain = AdditionChain::to(detail::get_chain_target(r));
      length = chain.length();
      for (std::size_t i = 0; i < length; ++i) {
        const auto get_slot = [&](std::size_t term) {
          if (term == i) return no_slot;
          if (steps[term].save_slot == no_slot) steps[term].save_slot = slot_count++;
          return steps[term].save_slot;
        };
        const auto [larger, smaller] = chain.addends(i + 1);
        steps[i].raise = FrobeniusPlan(r, chain[smaller]);
        steps[i].base = get_slot(larger);
        steps[i].factor = get_slot(smaller);
      }
    }

    std::array<Step, AdditionChain::capacity> steps{};
    FrobeniusPlan square;
    std::size_t length = 0;
    std::size_t slot_count = 0;
  };

  template <std::size_t R>
  struct Ring {
    static constexpr std::size_t r = R;
  };

  /// The inverse of `a` if it has one.
  template <RingParameters P>
    requires(Poly<P>::r % 2 == 1)
  [[gnu::noinline]] static Poly<P> compute_candidate(const Poly<P>& a) {
    constexpr std::size_t r = Poly<P>::r;
    static constexpr Program program(r);
    Poly<P> f = a;
    constexpr std::size_t words = simd::get_word_count(r);
    // One buffer, so that a chain with many slots goes to the heap.
    Buffer<simd::Word, std::max<std::size_t>(program.slot_count, 1) * words> saved;
    constexpr bool in_subfield = detail::inverts_in_subfield(r);
    constexpr std::size_t scratch_words = std::max(
        simd::get_ring_scratch_words(r), in_subfield ? simd::get_symmetric_scratch_words(r) : 0);
    Scratch<simd::Word, words + scratch_words> workspace(uninitialized);
    const simd::Words raised = workspace.span().first(words);
    const simd::Words scratch = workspace.span().subspan(words);
    const auto multiply_by_conjugate = [&] {
      if constexpr (in_subfield) {
        simd::conjugate(r, a.words(), raised, scratch);
        simd::multiply<simd::size_hint<r>>(r, raised, f.words(), f.words(), scratch);
      }
    };
    const auto get_value = [&](std::size_t slot) {
      return slot == Program::no_slot ? f.words() : simd::Bits<r>(&saved[slot * words], words);
    };
    detail::call_and_zeroize_stack([&] {
      multiply_by_conjugate();
      for (const Program::Step& step : std::span(program.steps).first(program.length)) {
        if (step.save_slot != Program::no_slot) {
          std::memcpy(get_value(step.save_slot).data(), f.words().data(), f.words().size_bytes());
        }
        step.raise.apply(r, get_value(step.base), raised, scratch);
        const simd::ConstWords factor = get_value(step.factor);
        if constexpr (in_subfield) {
          simd::multiply_symmetric<simd::size_hint<r>>(r, raised, factor, f.words(), scratch);
        } else {
          simd::multiply<simd::size_hint<r>>(r, raised, factor, f.words(), scratch);
        }
      }
      program.square.apply(r, f.words(), f.words(), scratch);
      multiply_by_conjugate();
    });
    return f;
  }

  /// For r = 2^s m with m odd, x^r - 1 is (x^m - 1)^(2^s). Invert modulo x^m - 1, then square the
  /// error s times by Newton's step b <- a b^2.
  template <RingParameters P>
    requires(Poly<P>::r % 2 == 0)
  [[gnu::noinline]] static Poly<P> compute_candidate(const Poly<P>& a) {
    constexpr int s = std::countr_zero(Poly<P>::r);
    constexpr std::size_t m = Poly<P>::r >> s;
    Poly<P> b;
    if constexpr (m < min_r) {
      b = a * a;  // Modulo x - 1 and x^3 - 1, the cube of every unit is 1.
    } else {
      Poly<Ring<m>> folded;
      for (std::size_t i = 0; i < Poly<P>::r; ++i) {
        folded.words()[i % m / 64] ^= ((a.words()[i / 64] >> (i % 64)) & 1) << (i % m % 64);
      }
      const Poly<Ring<m>> start = compute_candidate(folded);
      std::copy(start.words().begin(), start.words().end(), b.words().begin());
    }
    for (int i = 0; i < s; ++i) b = a * b * b;
    return b;
  }
};

}  // namespace QCMDPC_ABI
}  // namespace qcmdpc
