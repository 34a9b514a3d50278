// How a compiled equation tells the library about itself. Only the host runs this.
#pragma once

#include <hugoniot/equation.hpp>

namespace hugoniot {

struct LowerBound {
  double value;
  bool is_allowed;
};

class DescriptionSink {
 public:
  virtual void unknown(const Variable& variable) = 0;
  virtual void primitive(const Variable& variable) = 0;
  virtual void field(const Variable& variable) = 0;
  virtual void diagnostic(const Variable& variable) = 0;
  virtual void boundary_kind(const BoundaryKind& kind) = 0;
  /// A parameter with one value has a `components` of 0.
  virtual void parameter(const char* name, const double* defaults, int components,
                         const LowerBound* bound) = 0;
  /// Reports an optional part that the equation has.
  virtual void part(const char* name) = 0;
  virtual void riemann_name(const char* name) = 0;

 protected:
  ~DescriptionSink() = default;
};

}  // namespace hugoniot
