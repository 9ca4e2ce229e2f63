// Keccak-f[1600] (FIPS 202, section 3), on one state or on one in each lane of a vector.

namespace qcmdpc::simd::QCMDPC_KERNEL_ABI::HWY_NAMESPACE {

/// A state, or one in each lane, with the operations `Ops` of ops/keccak_ops-inl.hpp.
///
/// If `Ops::spills_state`, the order of the operations saves loads and stores: a round adds each
/// new word to the next round's parity before that word is spilled, and two rounds in an iteration
/// alternate between two sets of stack slots.
template <class Ops>
class KeccakState {
 public:
  using Value = typename Ops::Value;

  /// The word at x + 5y.
  QCMDPC_INLINE Value& operator[](std::size_t i) { return a_[i]; }

  QCMDPC_INLINE void permute() {
    constexpr std::size_t rounds_per_iteration = Ops::spills_state ? 2 : 1;
    if constexpr (Ops::spills_state) compute_parity();
#pragma GCC unroll 1
    for (std::size_t first = 0; first < keccak_iota.size(); first += rounds_per_iteration) {
      unroll<rounds_per_iteration>(
          [&](auto i) QCMDPC_INLINE_LAMBDA { apply_round(keccak_iota[first + i]); });
    }
  }

 private:
  QCMDPC_INLINE void compute_parity() {
    unroll<5>([&](std::size_t x) QCMDPC_INLINE_LAMBDA {
      parity_[x] = Ops::xor3(Ops::xor3(a_[x], a_[x + 5], a_[x + 10]), a_[x + 15], a_[x + 20]);
    });
  }

  /// One round, row by row, so that few words are live at once.
  QCMDPC_INLINE void apply_round(Word constant) {
    if constexpr (!Ops::spills_state) compute_parity();
    std::array<Value, 5> theta;
    unroll<5>([&](std::size_t x) QCMDPC_INLINE_LAMBDA {
      theta[x] = Ops::rotate_and_xor(parity_[(x + 4) % 5], parity_[(x + 1) % 5]);
    });
    std::array<Value, keccak_words> next;
    unroll<5>([&](auto step) QCMDPC_INLINE_LAMBDA {
      constexpr std::size_t y = Ops::spills_state ? 4 - step : step;  // The faster order for each.
      std::array<Value, 5> b;
      unroll<5>([&](auto x) QCMDPC_INLINE_LAMBDA {
        constexpr std::size_t source = keccak_pi[x + 5 * y];
        b[x] = Ops::template xor_and_rotate<keccak_rho[source]>(a_[source], theta[source % 5]);
      });
      unroll<5>([&](std::size_t x) QCMDPC_INLINE_LAMBDA {
        Value word = Ops::chi(b[x], b[(x + 1) % 5], b[(x + 2) % 5]);
        if (x + y == 0) word = Ops::xor_constant(word, constant);
        next[x + 5 * y] = word;
        if constexpr (Ops::spills_state) parity_[x] = step == 0 ? word : parity_[x] ^ word;
      });
    });
    unroll<keccak_words>([&](std::size_t i) QCMDPC_INLINE_LAMBDA { a_[i] = next[i]; });
  }

  std::array<Value, keccak_words> a_;
  std::array<Value, 5> parity_;  ///< Of each column of `a_`.
};

/// Permutes the state whose word i is words[i stride].
template <class Ops>
QCMDPC_KERNEL void permute_scalar(Word* words, std::size_t stride) {
  KeccakState<Ops> state;
  unroll<keccak_words>(
      [&](std::size_t i) QCMDPC_INLINE_LAMBDA { state[i] = Ops::from_word(words[i * stride], i); });
  state.permute();
  stride = ct::opaque(stride);  // Otherwise the compiler keeps the 25 addresses on the stack.
  unroll<keccak_words>([&](std::size_t i)
                           QCMDPC_INLINE_LAMBDA { words[i * stride] = Ops::to_word(state[i]); });
}

/// Permutes those of `Width` states whose entry in `active` is all ones. Word i of state s is
/// states[i stride + s].
template <class Ops, std::size_t Width>
QCMDPC_KERNEL void permute_active_lanes(Word* states, std::size_t stride,
                                        const std::array<Word, Width>& active) {
  const hn::CappedTag<Word, Width> d;
  KeccakState<Ops> state;
  unroll<keccak_words>([&](std::size_t i)
                           QCMDPC_INLINE_LAMBDA { state[i] = hn::Load(d, states + i * stride); });
  state.permute();
  stride = ct::opaque(stride);  // As in `permute_scalar`.
  const auto changed = hn::LoadU(d, active.data());
  unroll<keccak_words>([&](std::size_t i) QCMDPC_INLINE_LAMBDA {
    Word* const word = states + i * stride;
    hn::Store(select_lanes(changed, state[i], hn::Load(d, word)), d, word);
  });
}

/// Runs at most `Width` sponges: together, one block in each step, while `min_keccak_count` of them
/// have work left, and then one by one.
template <std::size_t Width>
void run_sponge_group(std::span<Sponge> sponges, Word* states, std::size_t stride) {
  constexpr std::size_t min_count = get_capabilities(TargetTag::target).min_keccak_count;
  std::array<SpongeLane, Width> group;
  std::array<Word, Width> active{};
  for (std::size_t s = 0; s < sponges.size(); ++s) {
    group[s] = {sponges[s], states + s, stride};
    active[s] = ~Word{0};
  }
  for (;;) {
    std::size_t active_count = 0;
    for (std::size_t s = 0; s < sponges.size(); ++s) {
      if (active[s] != 0 && !group[s].advance()) active[s] = 0;
      active_count += active[s] != 0 ? 1 : 0;
    }
    if (active_count < min_count) break;
    if constexpr (min_count <= Width) {
      call_with_keccak_ops<hn::Vec<hn::CappedTag<Word, Width>>>(
          [&]<class Ops>(Ops /*ops*/)
              QCMDPC_INLINE_LAMBDA { permute_active_lanes<Ops>(states, stride, active); });
    }
  }
  if constexpr (min_count > 1) {
    for (std::size_t s = 0; s < sponges.size(); ++s) {
      for (bool is_active = active[s] != 0; is_active; is_active = group[s].advance()) {
        permute_scalar<ScalarKeccakOps>(states + s, stride);
      }
    }
  }
}

/// Processors run more 256-bit instructions in a cycle than 512-bit ones, so four sponges use
/// those.
template <std::size_t MaxWidth>
void run_sponges(ThisTarget auto /*tag*/, std::span<Sponge> sponges, Words states) {
  constexpr std::size_t width = std::min(MaxWidth, lanes);
  for (std::size_t first = 0; first < sponges.size(); first += width) {
    run_sponge_group<width>(sponges.subspan(first, std::min(width, sponges.size() - first)),
                            &states[first], get_sponge_stride(sponges.size()));
  }
}

}  // namespace qcmdpc::simd::QCMDPC_KERNEL_ABI::HWY_NAMESPACE
