#pragma once

#include <string_view>

#include "qcmdpc/backend/digests.hpp"
#include "qcmdpc/kem/kem.hpp"
#include "support/testing.hpp"

namespace testing {

inline ByteVector text_to_bytes(std::string_view chars) {
  return to_vector(qcmdpc::bytes_of(chars));
}

ByteVector serialize(const qcmdpc::Serializable auto& value) { return to_vector(value.to_bytes()); }

inline ByteVector copy_range(const ByteVector& bytes, std::size_t offset, std::size_t size) {
  return to_vector(qcmdpc::ByteView(bytes).subspan(offset, size));
}

inline ByteVector flip_bits(ByteVector bytes, std::size_t byte_index, std::uint8_t mask = 1) {
  bytes.at(byte_index) ^= mask;
  return bytes;
}

}  // namespace testing
