#pragma once

// The CPU affinity of an MPI rank. On systems other than Linux the launcher's binding stays.

namespace tool {

/// Replaces the binding that Open MPI applies by default, which is one core for each of up to two
/// ranks, by the affinity of the launcher. A binding that the user or a scheduler chose stays.
/// Threads that start afterwards inherit the result.
void release_default_binding();

/// The lowest CPU that this thread may run on. Ranks with the same value share their CPUs.
[[nodiscard]] int get_first_allowed_cpu();

}  // namespace tool
