#pragma once

#include <utility>

#include "qcmdpc/backend/primitives.hpp"

namespace qcmdpc {
inline namespace QCMDPC_ABI {
namespace detail {

/// Owns the result of a `backend::create_` function, or is null. Instantiating a
/// `std::unique_ptr` for each type would add compile time to every unit.
template <class Object>
class Handle {
 public:
  Handle() = default;
  explicit Handle(Object* object) : object_(object) {}
  Handle(Handle&& other) noexcept : object_(std::exchange(other.object_, nullptr)) {}
  Handle& operator=(Handle&& other) noexcept {
    Handle source(std::move(other));
    std::swap(object_, source.object_);
    return *this;
  }
  ~Handle() {
    if (object_ != nullptr) backend::destroy(object_);
  }

  explicit operator bool() const { return object_ != nullptr; }
  [[nodiscard]] Object& operator*() const { return *object_; }

 private:
  Object* object_ = nullptr;
};

}  // namespace detail
}  // namespace QCMDPC_ABI
}  // namespace qcmdpc
