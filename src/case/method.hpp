// What a method supplies. docs/architecture.md has the steps for adding one.
#pragma once

#include <memory>
#include <optional>
#include "case/case.hpp"
#include "case/scope.hpp"

namespace hugoniot {

// The layers above define these.
class MethodKernels;
class Queue;
class Runtime;
class Stepper;
class Workspace;
struct MethodPrograms;
enum class Traversal : unsigned char;

/// A numerical method on patches, with the values of its own keys. A run calls its functions in the
/// order of their declarations.
class Method {
 public:
  virtual ~Method() = default;

  /// Reads `[equation]` if the method replaces the equation, and otherwise returns nothing.
  virtual std::optional<EquationSpec> read_equation(const Entry& /*table*/) const { return {}; }
  /// Declares the rest of the scheme, once the equation and its conditions are read.
  virtual void complete(const Entry& /*root*/, Case& /*spec*/) const {}
  /// Throws InputError if the method cannot solve the complete case correctly.
  virtual void check(const Case& /*spec*/) const {}

  virtual MethodPrograms programs(const Case& spec, Traversal traversal) const = 0;
  /// Loads the kernels for one of `count` queues that share the memory for temporaries.
  virtual std::unique_ptr<MethodKernels> load_kernels(const Runtime& runtime, Queue& queue,
                                                      int count) const = 0;
  virtual std::unique_ptr<Stepper> make_stepper(const Workspace& workspace) const = 0;
};

struct RegisteredMethod {
  /// The value of `scheme.method`.
  std::string name;
  /// Reads `[scheme]`, as far as that does not depend on the equation.
  Scheme (*read)(const Entry& table, Scope& scope);
  /// The keys of `[scheme]` that the method reads. It refuses all others.
  Names keys{};
  /// Takes the place of `read` for an equation of second order in space, if the method has that.
  Scheme (*read_second_order)(const Entry& table, Scope& scope) = nullptr;
};

/// Returns the methods that `methods/registry.cpp` lists. The first is the default.
const std::vector<RegisteredMethod>& registered_methods();

// Readers of the keys that several methods share.
double read_cfl(const Entry& table, Scope& scope);
Scheme::Riemann read_riemann(const Entry& table, const EquationSpec& equation);
Scheme::Limiter read_limiter(const Entry& table, Scheme::Limiter usual);

}  // namespace hugoniot
