// The parameters that the OpenMP plugin passes to a kernel's launch.
#pragma once

#include "kernels/core/launch.hpp"

namespace hugoniot::openmp {

struct Target {
  static constexpr int alignment = 256;
  /// The most stack that a kernel's variables may take, with GCC on an NVIDIA GPU.
  static constexpr int lane_stack_bytes = 8192;

  int device;
  int most_teams;
  /// Device memory that stands in for local memory, with an aligned part for each team.
  void* local = nullptr;

  int teams_for(Index groups) const {
    return groups < most_teams ? static_cast<int>(groups) : most_teams;
  }
};

}  // namespace hugoniot::openmp
