// qcmdpc-mpi, which `qcmdpc dfr` executes when an MPI launcher has started it.

#include "simulation/commands.hpp"

int main(int argc, char** argv) {
  return tool::run_program({tool::make_dfr_command(tool::run_dfr)}, argc, argv);
}
