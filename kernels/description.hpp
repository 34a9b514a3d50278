// How a compiled equation tells the library about itself. Only the host runs this.
#pragma once

#include <hugoniot/equation.hpp>

namespace hugoniot {

struct EquationFeatures {
  bool wave_speeds;
  bool reflect;
  /// Null if the equation has no solver of its own.
  const char* riemann_name;
};

class DescriptionSink {
 public:
  virtual void unknown(const Variable& variable) = 0;
  virtual void primitive(const Variable& variable) = 0;
  /// A parameter with one value has a `components` of 0.
  virtual void parameter(const char* name, const double* defaults, int components,
                         const Above* bound) = 0;
  virtual void features(const EquationFeatures& features) = 0;

 protected:
  ~DescriptionSink() = default;
};

}  // namespace hugoniot
