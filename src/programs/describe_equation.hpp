#pragma once

#include "case/read_case.hpp"

namespace hugoniot {

/// Compiles an equation's header for the host, whatever the device, and asks what it declares.
Declarations describe_equation(const std::vector<SourceFile>& files, int dim);
/// Likewise for a friction law.
Declarations describe_friction_law(const std::vector<SourceFile>& files);

}  // namespace hugoniot
