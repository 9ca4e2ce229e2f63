// One of several units that tools/check-mixing builds with different settings. Each defines the
// function that UNIT names. With OWN_HIGHWAY it also has a dispatched kernel of its own.

// The precompiled mode parses no Highway header, so qcmdpc may also precede foreach_target.h.
#ifdef QCMDPC_PRECOMPILED
#include "qcmdpc/kem/bike.hpp"
#endif

#ifdef OWN_HIGHWAY
#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "portable/unit.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace user::HWY_NAMESPACE {
namespace hn = hwy::HWY_NAMESPACE;

/// Whether the lanes 0, 1, ... have the right sum.
static bool check_lane_sum() {
  const hn::ScalableTag<std::uint32_t> d;
  const std::size_t n = hn::Lanes(d);
  return hn::GetLane(hn::SumOfLanes(d, hn::Iota(d, 0))) == n * (n - 1) / 2;
}
}  // namespace user::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();
#endif

#if !defined(OWN_HIGHWAY) || HWY_ONCE

#ifndef QCMDPC_PRECOMPILED
#include "qcmdpc/kem/bike.hpp"
#endif

#ifdef OWN_HIGHWAY
namespace user {
HWY_EXPORT(check_lane_sum);
static bool check_user_kernel() { return HWY_DYNAMIC_DISPATCH(check_lane_sum)(); }
}  // namespace user
#endif

/// The same type in every unit, so that the linker is free to merge the templates that are
/// instantiated with it.
struct SharedParams {
  static constexpr std::size_t r = 1019, w = 38, t = 16, iterations = 5;
};

/// A fingerprint of one exchange, one dense product and one error, or 0 if a check fails.
std::uint64_t UNIT() {  // NOLINT(misc-use-internal-linkage)
  using Kem = qcmdpc::Bike<SharedParams>;
  qcmdpc::Bytes<qcmdpc::Poly<SharedParams>::byte_size> bytes;
  std::memset(bytes.data(), 0xFF, bytes.size());
  const auto ones = qcmdpc::Poly<SharedParams>::from_bytes_truncated(bytes);
  if (ones * ones != ones) return 0;
  auto [pk, sk] = Kem::generate_from_seed({});
  const auto [ct, secret] = Kem::encapsulate_from_seed(pk, {});
  if (Kem::decapsulate(Kem::SecretKey::from_bytes(sk.to_bytes()), ct) != secret) return 0;
#ifdef OWN_HIGHWAY
  if (!user::check_user_kernel()) return 0;
#endif
  try {
    std::ignore = Kem::PublicKey::from_bytes(secret.span());
  } catch (const qcmdpc::Error&) {
    std::uint64_t fingerprint = 0;
    std::memcpy(&fingerprint, secret.span().data(), sizeof fingerprint);
    return fingerprint;
  }
  return 0;
}

#endif
