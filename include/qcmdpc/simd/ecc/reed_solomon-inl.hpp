// Kernels for Reed-Solomon codes over GF(256). Each byte of a word is an element.

namespace qcmdpc::simd::QCMDPC_KERNEL_ABI::HWY_NAMESPACE {

QCMDPC_KERNEL void combine_rows(ThisTarget auto /*tag*/, bool use_gfni, std::size_t column_count,
                                std::span<const std::uint8_t> scalars, std::size_t step,
                                ConstWords rows, Words out) {
  call_with_multiplier(use_gfni, [&]<class Multiplier>(Multiplier) QCMDPC_INLINE_LAMBDA {
    for (std::size_t j = 0; j < out.size(); j += lanes) {
      ProductSum<Multiplier> sum;
      for (std::size_t i = 0; i < scalars.size() && 8 * j < column_count; i += step) {
        sum.add(Multiplier::prepare(broadcast_byte(scalars[i])),
                hn::LoadU(d64, &rows[i * out.size() + j]));
      }
      hn::Store(sum.reduce(), d64, &out[j]);
    }
  });
}

/// Without inversions or inner products. Source: Sarwate and Shanbhag (2001), algorithm RiBM.
QCMDPC_KERNEL void solve_key_equation(ThisTarget auto /*tag*/, bool use_gfni, std::size_t t,
                                      Words delta, Words theta) {
  call_with_multiplier(use_gfni, [&]<class Multiplier>(Multiplier) QCMDPC_INLINE_LAMBDA {
    Vec gamma = Multiplier::prepare(broadcast_byte(1));
    Vec first = hn::Load(d64, delta.data());  // A copy, which spares each step a load's latency.
    Word slack = 0;  // The step index minus twice the length of the register; it may be negative.
    for (std::size_t step = 0; step < 2 * t; ++step) {
      const Vec discrepancy = Multiplier::prepare(broadcast_first_byte(first));
      const ct::Mask grows =
          ~(ct::Mask::is_zero(hn::GetLane(first) & 0xFF) | ct::Mask::from_bit(slack >> 63));
      const Vec replaced = hn::Set(d64, grows.select(~Word{0}, Word{0}));
      const auto update = [&](std::size_t j, Vec current) QCMDPC_INLINE_LAMBDA {
        const Vec shifted = align_right_8(current, hn::Load(d64, &delta[j + lanes]));
        const Vec old = hn::Load(d64, &theta[j]);
        ProductSum<Multiplier> sum;
        sum.add(gamma, shifted);
        sum.add(discrepancy, old);
        hn::Store(select_bits(replaced, shifted, old), d64, &theta[j]);
        return sum.reduce();
      };
      first = update(0, first);
      for (std::size_t j = lanes; 8 * j <= 3 * t; j += lanes) {
        hn::Store(update(j, hn::Load(d64, &delta[j])), d64, &delta[j]);
      }
      gamma = select_bits(replaced, discrepancy, gamma);
      slack = grows.select(~slack, slack + 1);
    }
    hn::Store(first, d64, delta.data());
  });
}

QCMDPC_KERNEL void compute_error_values(ThisTarget auto /*tag*/, std::size_t count, ConstWords even,
                                        ConstWords odd, Words values) {
  for (std::size_t j = 0; 8 * j < count; j += lanes) {
    const Vec divisor = hn::Load(d64, &odd[j]);
    const Vec locator = hn::Xor(hn::Load(d64, &even[j]), divisor);
    const Vec low = broadcast_byte(0x7F);
    const Vec nonzero = hn::Or(locator, hn::Add(hn::And(locator, low), low));  // In bit 7.
    const Vec dividend = hn::AndNot(broadcast_bit(nonzero, 7), hn::Load(d64, &values[j]));
    hn::Store(multiply_bytes(dividend, invert_bytes(divisor)), d64, &values[j]);
  }
}

}  // namespace qcmdpc::simd::QCMDPC_KERNEL_ABI::HWY_NAMESPACE
