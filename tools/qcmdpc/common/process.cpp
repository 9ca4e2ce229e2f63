#include "common/process.hpp"

#include <sched.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <cstdlib>
#include <cstring>
#include <filesystem>
#include <format>
#include <thread>

#include "common/text.hpp"
#include "qcmdpc/core/version.hpp"

namespace tool {

std::string get_version() {
  return std::format("{}.{}.{}", QCMDPC_VERSION_MAJOR, QCMDPC_VERSION_MINOR, QCMDPC_VERSION_PATCH);
}

std::size_t get_usable_core_count() {
#ifdef __linux__
  cpu_set_t allowed;
  if (sched_getaffinity(0, sizeof allowed, &allowed) == 0) {
    return static_cast<std::size_t>(CPU_COUNT(&allowed));
  }
#endif
  return std::max(std::thread::hardware_concurrency(), 1U);
}

bool is_launched_by_mpi() {
  return std::ranges::any_of(std::array{"OMPI_COMM_WORLD_RANK", "PMIX_RANK", "PMI_RANK"},
                             [](const char* name) { return std::getenv(name) != nullptr; });
}

void exec_mpi_program(char** arguments) {
  std::error_code error;  // Without /proc the directory is empty, so `execvp` searches PATH.
  const auto self = std::filesystem::read_symlink("/proc/self/exe", error);
  const std::string program = self.parent_path() / "qcmdpc-mpi";
  execvp(program.c_str(), arguments);
  const char* const cause = std::strerror(errno);
  throw_error("under MPI this needs " + quote(program) + ": " + cause);
}

}  // namespace tool
