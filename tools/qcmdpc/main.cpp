#include <cstdlib>

#include "common/process.hpp"
#include "encryption/commands.hpp"
#include "keys/commands.hpp"
#include "params/commands.hpp"
#include "simulation/commands.hpp"

namespace {

/// Botan would lock 512 KiB, page by page, which takes longer than encrypting a small file. This
/// runs before qcmdpc/backend/botan_runtime.hpp creates the pool.
[[gnu::constructor(101)]] void limit_botan_pool() { setenv("BOTAN_MLOCK_POOL_SIZE", "16", 0); }

}  // namespace

int main(int argc, char** argv) {
  using namespace tool;
  Command dfr = make_dfr_command(run_dfr);
#ifdef QCMDPC_HAVE_MPI_PROGRAM
  if (is_launched_by_mpi()) dfr.run = [argv]() -> int { exec_mpi_program(argv); };
#endif
  return run_program({make_keygen_command(run_keygen), make_encrypt_command(run_encrypt),
                      make_decrypt_command(run_decrypt), make_list_command(run_list),
                      make_inspect_command(run_inspect), make_params_command(run_params), dfr,
                      make_merge_command(run_merge), make_replay_command(run_replay)},
                     argc, argv);
}
