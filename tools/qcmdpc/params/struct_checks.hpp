#pragma once

// Checks of `qcmdpc params` on a struct that would compile, but not give a usable KEM.

#include <cstddef>
#include <string>

#include "qcmdpc/decoder/code.hpp"

namespace tool {

/// Throws unless `name` is an identifier that common system headers do not define.
void check_struct_name(const std::string& name);

/// Throws if a block of a key overflows `hw_pa` with a probability above 2^-32.
void check_hw_pa(const qcmdpc::Code& code, std::size_t m_max, std::size_t hw_pa);

/// Throws if the rules of the KEMs fail in every trial of a short simulation or, unless `study`,
/// in more than half of them.
void check_decodable(const qcmdpc::Code& code, bool study);

/// Throws if recovering the key or the message is estimated to cost under 2^80 bit operations.
void check_attack_costs(const qcmdpc::Code& code);

}  // namespace tool
