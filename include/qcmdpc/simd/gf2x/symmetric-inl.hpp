// Conjugation, a(x) -> a(1/x) mod x^r - 1, and products of the symmetric polynomials, which are
// their own conjugates. r is odd.

namespace qcmdpc::simd::QCMDPC_KERNEL_ABI::HWY_NAMESPACE {

/// The vector at word `i` of the conjugate of `a`, without its constant term. `a` has zero padding,
/// and one chunk before it and one word after it are read and ignored.
QCMDPC_INLINE Vec load_conjugate(std::size_t r, const Word* a, std::size_t i) {
  return reverse_bits(
      load_window(a - chunk_words, chunk_bits + r + 1 - vector_bits - std::min(64 * i, r + 1)));
}

QCMDPC_KERNEL void conjugate(ThisTarget auto /*tag*/, std::size_t r, ConstWords a, Words out,
                             Words scratch) {
  Word* const copy = &scratch[chunk_words];
  std::copy(a.begin(), a.end(), copy);
  for (std::size_t i = 0; i < out.size(); i += lanes)
    hn::Store(load_conjugate(r, copy, i), d64, &out[i]);
  out[0] |= copy[0] & 1;
  clear_padding(r, out.data());
}

/// Let A be the terms of a from x to x^((r - 1) / 2), so that a = a_0 + A + conjugate(A). Then
/// a b = a_0 b + A b + conjugate(A b), and A b is two products of half the length.
template <std::size_t R>
QCMDPC_KERNEL void multiply_symmetric(ThisTarget auto tag, std::size_t r, ConstWords a,
                                      ConstWords b, Words out, Words scratch) {
  const std::size_t half_size = numbers::divide_up(r, 256), half_words = 2 * half_size;
  const Words wide = scratch.first(2 * out.size());
  const Words high = scratch.subspan(wide.size(), out.size());
  const Words lower_terms = scratch.subspan(wide.size() + high.size(), get_word_count((r + 1) / 2));
  std::copy_n(a.begin(), lower_terms.size(), lower_terms.begin());
  clear_padding((r + 1) / 2, lower_terms.data());
  lower_terms[0] &= ~Word{1};

  multiply_unreduced<numbers::divide_up(R, 256), 2>(
      half_size,
      {{{lower_terms.data(), b.data(), wide.data()},
        {lower_terms.data(), &b[half_words], high.data()}}},
      std::to_address(lower_terms.end()));
  std::fill(&wide[2 * half_words], std::to_address(wide.end()), 0);
  for_each_vector<Limbs<1>>(
      2 * half_size, [&]<class V>(V /*type*/, std::size_t i) QCMDPC_INLINE_LAMBDA {
        (V::load(&wide[half_words + i], 0) ^ V::load(&high[i], 0)).store(&wide[half_words + i], 0);
      });
  const Words product = high;
  reduce(tag, r, wide.data(), product);

  const Vec constant_term = broadcast_mask(a[0]);
  const Word product_constant = product[0] & 1;  // It cancels that of the conjugate.
  for (std::size_t i = 0; i < out.size(); i += lanes) {
    const Vec scaled = hn::And(constant_term, hn::Load(d64, &b[i]));
    hn::Store(hn::Xor3(scaled, hn::Load(d64, &product[i]), load_conjugate(r, product.data(), i)),
              d64, &out[i]);
  }
  out[0] ^= product_constant;
  clear_padding(r, out.data());
}

}  // namespace qcmdpc::simd::QCMDPC_KERNEL_ABI::HWY_NAMESPACE
