#pragma once

#include <atomic>
#include <concepts>
#include <memory>

#include "qcmdpc/core/abi.hpp"

namespace qcmdpc {
inline namespace QCMDPC_ABI {
namespace detail {

/// A cache for one value on the heap. It is thread-safe without a lock: concurrent callers may each
/// compute the value, and all get the one that was stored first.
template <class T>
class OnceCell {
 public:
  OnceCell() = default;
  OnceCell(const OnceCell&) = delete;
  OnceCell& operator=(const OnceCell&) = delete;
  ~OnceCell() { delete value_.load(std::memory_order_relaxed); }

  [[nodiscard]] bool has_value() const { return value_.load(std::memory_order_acquire) != nullptr; }

  /// Requires `has_value()`.
  [[nodiscard]] const T& operator*() const { return *value_.load(std::memory_order_acquire); }

  /// Stores `compute()`, unless there is a value already.
  template <std::invocable Compute>
  void initialize(Compute compute) const {
    if (has_value()) return;
    // `make_unique` would move the result instead of constructing it in place.
    std::unique_ptr<const T> new_value(new T(compute()));  // NOLINT(modernize-make-unique)
    const T* expected = nullptr;
    if (value_.compare_exchange_strong(expected, new_value.get()))
      static_cast<void>(new_value.release());
  }

 private:
  mutable std::atomic<const T*> value_ = nullptr;
};

}  // namespace detail
}  // namespace QCMDPC_ABI
}  // namespace qcmdpc
