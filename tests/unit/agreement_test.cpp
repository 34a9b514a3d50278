#include "base/agreement.hpp"

#include <gtest/gtest.h>

#include "base/error.hpp"
#include "base/mpi.hpp"

namespace hugoniot::mpi {
namespace {

TEST(Agreement, ALoneRankKeepsItsOwnException) {
  const auto fails = [] { together([] { throw std::out_of_range("mine"); }); };
  EXPECT_THROW(guarded(fails), std::out_of_range);
}

// Like a program that owns MPI; tests/system/test_ranks.py starts it under mpirun.
TEST(Agreement, DISABLED_TheCallerStartsAndEndsMpi) {
  MPI_Init(nullptr, nullptr);
  guarded([] { EXPECT_TRUE(any(rank() == 1)); });
  MPI_Finalize();
}

// It ends the job, so tests/system/test_ranks.py starts it under mpirun and judges the outcome.
TEST(Agreement, DISABLED_OneRankFailsWhileTheOthersWait) {
  guarded([] {
    if (rank() == 2) fail("out of the blue");
    any(true);
  });
  FAIL() << "the job has gone on";
}

}  // namespace
}  // namespace hugoniot::mpi
