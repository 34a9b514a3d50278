// How a compiled equation tells the library about itself. Only the host runs this.
#pragma once

#include <hugoniot/table.hpp>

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
  virtual void table(const char* name, int inputs) = 0;
  /// Reports an optional part that the equation has.
  virtual void part(const char* name) = 0;
  virtual void riemann_name(const char* name) = 0;

 protected:
  ~DescriptionSink() = default;
};

/// The `declare` that passes parameters to a sink.
struct ParameterReporter {
  DescriptionSink& sink;

  template <class T>
  void report(const char* name, const T& value, const LowerBound* bound) const {
    static_assert(__is_same(T, double), "a parameter must be a Real or a Vector of them");
    sink.parameter(name, &value, 0, bound);
  }
  template <int Size>
  void report(const char* name, const Vector<double, Size>& values, const LowerBound* bound) const {
    sink.parameter(name, values.values, Size, bound);
  }
  template <int Inputs>
  void operator()(const char* name, Table<Inputs>& /*table*/) const {
    sink.table(name, Inputs);
  }
  void operator()(const char* name, auto& value) const { report(name, value, nullptr); }
  void operator()(const char* name, auto& value, Above above) const {
    const LowerBound bound{above.bound, false};
    report(name, value, &bound);
  }
  void operator()(const char* name, auto& value, AtLeast least) const {
    const LowerBound bound{least.bound, true};
    report(name, value, &bound);
  }
};

}  // namespace hugoniot
