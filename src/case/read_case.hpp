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
  /// The number of variables if the parameter is a table, and else 0.
  int table_inputs = 0;
};

/// What the header of an equation or a friction law says about itself.
struct Declarations {
  Variables variables;
  std::vector<ParameterDeclaration> parameters;
  std::string riemann_name;
  Names parts;
  std::vector<OwnBoundary> boundary_kinds;
  std::vector<Component> diagnostics;
};

/// Functions that compile a header and return its declarations.
struct Describer {
  std::function<Declarations(const std::vector<SourceFile>& files, int dim)> equation;
  std::function<Declarations(const std::vector<SourceFile>& files)> friction_law;
};

/// Reads and validates a case; throws InputError.
Case read_case(const CaseSource& source, const Describer& describe);

}  // namespace hugoniot
