#pragma once

#include <filesystem>
#include <functional>

#include "case/case.hpp"
#include "kernels/description.hpp"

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
};

/// Finds that out, which takes a compiler.
using Describer = std::function<Declarations(const std::vector<SourceFile>& files, int dim)>;

/// Reads and validates a case; throws InputError. Each setting is `section.key=value`.
Case read_case(const std::filesystem::path& file, const std::vector<std::string>& settings,
               const Describer& describe);

}  // namespace hugoniot
