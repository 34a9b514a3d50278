#pragma once

#include "run/resources.hpp"
#include "run/time_loop.hpp"

namespace hugoniot {

/// A case that is set up on its device, in its initial state. Members are in the order of set-up.
struct Solver {
  /// Throws InputError. Adds the time that compiling takes to `compile_seconds`.
  Solver(const Case& spec, double& compile_seconds);

  std::unique_ptr<Device> device;
  Binaries binaries;
  Workspace workspace;
  FiniteVolume scheme;
  TimeLoop loop;
};

}  // namespace hugoniot
