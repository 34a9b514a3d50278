#pragma once

#include <mpi.h>

namespace hugoniot::mpi {

/// All ranks. Starts MPI on first use, unless the calling program has, and then also ends it.
MPI_Comm world();

int rank();
int size();

}  // namespace hugoniot::mpi
