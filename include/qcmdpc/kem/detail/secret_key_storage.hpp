#pragma once

#include <optional>
#include <utility>

#include "qcmdpc/core/error.hpp"

namespace qcmdpc {
inline namespace QCMDPC_ABI {
namespace detail {

// After the memory barrier in `wipe`, GCC 12 no longer tracks that an `optional` is empty, and
// warns that its contents may be uninitialized.
#pragma GCC diagnostic push
#ifndef __clang__
#pragma GCC diagnostic ignored "-Wmaybe-uninitialized"
#endif

/// Holds the contents of a secret key. Unless `Reusable`, the key is single-use: it cannot be
/// copied, and a move or a decapsulation zeroizes the source.
template <class Contents, class Traits, bool Reusable>
class SecretKeyStorage {
 public:
  template <class... Arguments>
  explicit SecretKeyStorage(std::in_place_t tag, Arguments&&... arguments)
      : contents_(tag, std::forward<Arguments>(arguments)...) {}

  SecretKeyStorage(const SecretKeyStorage&)
    requires Reusable
  = default;
  SecretKeyStorage(const SecretKeyStorage&)  // The key is single-use; pass it with std::move.
    requires(!Reusable)
  = delete;
  SecretKeyStorage& operator=(const SecretKeyStorage&)
    requires Reusable
  = default;
  ~SecretKeyStorage() = default;

  // Not `noexcept`: large contents are copied to a new allocation.
  // NOLINTBEGIN(performance-noexcept-move-constructor)
  SecretKeyStorage(SecretKeyStorage&& other) : contents_(other.contents_) {
    if constexpr (!Reusable) other.spend();
  }
  SecretKeyStorage& operator=(SecretKeyStorage&& other) {
    contents_ = other.contents_;
    if (!Reusable && this != &other) other.spend();
    return *this;
  }
  // NOLINTEND(performance-noexcept-move-constructor)

  /// Throws `Error` after `spend()`, or after a move from a single-use key.
  [[nodiscard]] const Contents* operator->() const {
    if (!contents_) {
      throw_error(
          {Traits::label, "secret key"},
          "already used or moved from; a single-use key decapsulates once, so generate a new key");
    }
    return &*contents_;
  }

  void spend() { contents_.reset(); }

 private:
  std::optional<Contents> contents_;
};

#pragma GCC diagnostic pop

}  // namespace detail
}  // namespace QCMDPC_ABI
}  // namespace qcmdpc
