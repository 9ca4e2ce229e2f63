#pragma once

// Information about this process and its environment.

#include <cstddef>
#include <string>

namespace tool {

/// The program's version, such as "1.0.0".
[[nodiscard]] std::string get_version();

/// The number of cores in the affinity mask of this process.
[[nodiscard]] std::size_t get_usable_core_count();

/// Whether an MPI launcher started this process. Otherwise MPI, which is slow to load, is not used.
[[nodiscard]] bool is_launched_by_mpi();

/// Replaces this process by `qcmdpc-mpi`, from the directory of this executable.
[[noreturn]] void exec_mpi_program(char** arguments);

}  // namespace tool
