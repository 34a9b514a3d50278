#pragma once

#include <functional>

#include "case/case.hpp"
#include "case/source.hpp"
#include "kernels/analysis/description.hpp"

namespace hugoniot {

struct ParameterDeclaration {
  std::string name;
  bool is_list = false;
  std::vector<double> defaults;
  std::optional<LowerBound> bound;
};

/// What an equation's header says about itself.
struct Declarations {
  Variables variables;
  std::vector<ParameterDeclaration> parameters;
  std::string riemann_name;
  Names parts;
  std::vector<OwnBoundary> boundary_kinds;
  std::vector<Component> diagnostics;
};

/// Compiles an equation's header and returns its declarations.
using Describer = std::function<Declarations(const std::vector<SourceFile>& files, int dim)>;

/// Reads and validates a case; throws InputError.
Case read_case(const CaseSource& source, const Describer& describe);

}  // namespace hugoniot
