#pragma once

#include "case/case.hpp"
#include "device/compiler.hpp"

namespace hugoniot::seismic {

/// The faults' expressions, split so that the host evaluates all that it can. The *local* parts
/// vary only in space, and the *common* parts at most in time. A kernel evaluates the rest.
struct FaultInputs {
  explicit FaultInputs(const Case& spec);

  struct OfFault {
    std::vector<Expression> local;
    /// Where the fault's own parts begin in `common`.
    int first_common = 0;
    int program = 0;
  };

  std::vector<OfFault> faults;
  std::vector<Expression> common;
  /// The largest number of local parts of any fault.
  int local_width = 0;
  /// The programs that start and slide the faults. Faults that are alike share one.
  std::vector<Program> programs;
};

}  // namespace hugoniot::seismic
