// The pieces from which a case's programs are written.
#pragma once

#include "case/case.hpp"
#include "case/emitter.hpp"
#include "device/compiler.hpp"

namespace hugoniot {

/// Whether kernels clip their work to their context's extent, as streaming needs. Kernels that clip
/// work with any residency.
enum class Clips : bool { no, yes };

/// Returns the lines that define the case's equation as `hugoniot::program::Chosen<Dim, Real>`.
std::string equation_source(const EquationSpec& equation);
/// Returns an emitter for expressions of the variables `q`, to which `place.cell` points too.
Emitter emitter_of_variables(const EquationSpec& equation);

/// Makes a program from headers in `kernels` and a body, which may use the types `Model` and
/// `Patches`. Those have the case's floating-point type, unless `real` names another.
Program make_program(const Case& spec, Clips clips, const Names& headers, const std::string& body,
                     std::string_view real = {});

/// Returns the flavour that the case runs with on a device of that traversal.
Compute::Flavour flavour_of(const Case& spec, Traversal traversal);

/// The line that exports a type as a kernel.
std::string kernel(std::string_view name, std::string_view type);
Names kernels_of(const Program& program);

/// Some kernels, with the headers of `kernels` that they need.
struct KernelList {
  Names headers;
  std::string text;

  void include(const std::string& header);
  void add(const std::string& header, std::string_view name, std::string_view type);
};

/// A method's kernels, by the program that they go into.
struct MethodPrograms {
  KernelList step;
  /// These kernels are compiled only for an adaptive mesh.
  KernelList levels;
  /// These kernels may use the class `Fields`. An adaptive mesh needs the kernel "transfer" here.
  KernelList fields;
  /// These kernels may use the class `Problem`.
  KernelList problem;
  /// These kernels are compiled only if the levels may take their own steps.
  KernelList local_steps{};
  /// These kernels serve the output, and take long enough to compile for a program of their own.
  KernelList output{};
};

}  // namespace hugoniot
