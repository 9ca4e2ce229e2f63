#include "simulation/mpi/affinity.hpp"

#ifdef __linux__

#include <sched.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cstdlib>
#include <cstring>
#include <format>
#include <fstream>
#include <optional>
#include <string>

namespace tool {

namespace {

/// mpirun exports --bind-to, --cpu-set, --map-by, --rankfile and their synonyms to the ranks.
bool has_default_binding() {
  constexpr std::array placement_variables{
      "OMPI_MCA_hwloc_base_binding_policy", "OMPI_MCA_hwloc_base_bind_to_core",
      "OMPI_MCA_hwloc_base_bind_to_socket", "OMPI_MCA_hwloc_base_cpu_list",
      "OMPI_MCA_hwloc_base_cpu_set",        "OMPI_MCA_rmaps_base_cpus_per_rank",
      "OMPI_MCA_rmaps_rank_file_path",      "OMPI_MCA_orte_rankfile"};
  const auto is_set = [](const char* name) { return std::getenv(name) != nullptr; };
  const char* const mapping = std::getenv("OMPI_MCA_rmaps_base_mapping_policy");
  // A mapping such as node or ppr:1:node only distributes the ranks; PE=N gives each N cores.
  const bool maps_cores = mapping != nullptr && strcasestr(mapping, "pe=") != nullptr;
  return is_set("OMPI_COMM_WORLD_RANK") && !maps_cores &&
         std::ranges::none_of(placement_variables, is_set);
}

/// Open MPI starts each rank in a new process group, so this skips any wrapper script.
std::optional<pid_t> find_launcher_pid() {
  std::ifstream status(std::format("/proc/{}/status", getpgrp()));
  for (std::string line; std::getline(status, line);) {
    if (line.starts_with("PPid:")) return std::stoi(line.substr(5));
  }
  return std::nullopt;
}

}  // namespace

void release_default_binding() {
  if (!has_default_binding()) return;
  const std::optional<pid_t> launcher = find_launcher_pid();
  cpu_set_t allowed;
  if (launcher && sched_getaffinity(*launcher, sizeof allowed, &allowed) == 0) {
    sched_setaffinity(0, sizeof allowed, &allowed);  // On failure the binding stays.
  }
}

int get_first_allowed_cpu() {
  cpu_set_t allowed;
  if (sched_getaffinity(0, sizeof allowed, &allowed) != 0) return 0;
  std::size_t cpu = 0;
  while (cpu + 1 < CPU_SETSIZE && CPU_ISSET(cpu, &allowed) == 0) ++cpu;
  return static_cast<int>(cpu);
}

}  // namespace tool

#else

void tool::release_default_binding() {}

int tool::get_first_allowed_cpu() { return 0; }

#endif
