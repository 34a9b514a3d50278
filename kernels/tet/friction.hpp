// The kernels that start and slide a fault. `Fault` has its `Law`, the number of its `parameters`,
// and a function that gives their `values` and then those of the stress.
#pragma once

#include "kernels/core/each_item.hpp"
#include "kernels/core/functions.hpp"
#include "kernels/tet/fault_points.hpp"
#include "kernels/tet/friction_law.hpp"

namespace hugoniot::seismic {

/// The `declare` that hands a law its parameters, and objects to the first that breaks a bound.
struct LawFiller {
  const double* values;
  int count = 0;
  Objection objection{Objection::none, false, 0, 0};

  void operator()(const char* /*name*/, double& value) { value = values[count++]; }
  void operator()(const char* /*name*/, double& value, Above above) {
    take(value, above.bound, false);
  }
  void operator()(const char* /*name*/, double& value, AtLeast least) {
    take(value, least.bound, true);
  }

  void take(double& value, double bound, bool is_allowed) {
    value = values[count++];
    if (objection.what != Objection::none || value > bound || (is_allowed && value == bound))
      return;
    objection = {count - 1, is_allowed, value, bound};
  }
};

/// A point's law, and the traction of the fault's stress, at some half tick of the run's step.
template <class Fault>
struct Loading {
  typename Fault::Law law{};
  Vector<double, 3> traction{};
  Objection objection{};

  Loading(const FrictionArguments& arguments, const FaultSide& side, Index item, Index half_tick) {
    const auto values =
        Fault::values(arguments.local + item * arguments.local_width,
                      arguments.common + (half_tick * arguments.common_width + side.first_common));
    LawFiller filler{values.values};
    law.parameters(filler);
    objection = filler.objection;
    for (int n = values.size - 1; n >= 0; --n) {
      if (0 * values[n] != 0) objection = {n, false, values[n], 0};
    }
    const double* stress = values.values + Fault::parameters;
    traction = stress[stresses] * side.strike + stress[stresses + 1] * side.up_dip +
               stress[stresses + 2] * side.normal;
    for (int i = 0; i < 3; ++i) {
      for (int j = 0; j < 3; ++j) traction[i] += stress[tensor_index(3, i, j)] * side.normal[j];
    }
  }
};

/// A traction's parts along the fault and against it.
struct Resolved {
  Vector<double, 3> shear;
  double load;
  double pressure;

  Resolved(const Vector<double, 3>& traction, const Vector<double, 3>& normal)
      : shear(traction - inner(traction, normal) * normal),
        load(sqrt(inner(shear, shear))),
        pressure(max(-inner(traction, normal), 0.0)) {}
};

/// Sets the initial state. An item is a point of a fault.
template <class Fault>
struct StartSlip : EachItem<StartSlip<Fault>, FrictionArguments> {
  static void apply(const FrictionArguments& arguments, Index item) {
    const FaultSide& side = arguments.sides[item / arguments.points_in_face];
    if (side.program != arguments.program) return;
    Loading<Fault> loading(arguments, side, item, 0);
    Slip& point = arguments.slips[item];
    point.traction = loading.traction;
    if constexpr (HasState<typename Fault::Law>) {
      const Resolved parts(loading.traction, side.normal);
      // A pure pressure leaves a shear of round-off.
      const double shear = parts.load > 1e-12 * parts.pressure ? parts.load : 0;
      point.state = loading.law.initial_state(shear, parts.pressure);
      const double strength = loading.law.strength({parts.pressure, 1, 0, point.state, 0});
      if ((0 * point.state != 0 || !(strength > 0)) && loading.objection.what == Objection::none) {
        loading.objection = {Objection::state, false, shear, parts.pressure};
      }
    }
    arguments.objections[item] = loading.objection;
  }
};

/// Solves the friction law for one step. An item is a point of a fault.
template <class Real, class Fault>
struct Slide : EachItem<Slide<Real, Fault>, FrictionArguments> {
  static void apply(const FrictionArguments& arguments, Index item) {
    const FaultSide& side = arguments.sides[item / arguments.points_in_face];
    if (side.program != arguments.program) return;
    const double step = arguments.times->step_of(side.cluster);
    const double time = arguments.times->start + arguments.times->tick * arguments.tick + step / 2;
    const Loading<Fault> loading(arguments, side, item, 2 * arguments.tick + (1 << side.cluster));
    const auto value = values_at<Real>(arguments, item);
    const Vector<double, 3> by_waves{value(0) / step, value(1) / step, value(2) / step};
    const Resolved stuck(loading.traction + by_waves, side.normal);
    Slip& point = arguments.slips[item];
    const Sliding<typename Fault::Law> sliding{
        loading.law,
        {stuck.pressure, 0, max(point.path, 0.0), point.state, time},
        step,
        side.impedance};
    const double rate = sliding.rate_under(stuck.load, sqrt(inner(point.rate, point.rate)));
    point.state = sliding.state_after(rate, step);
    point.rate = rate == 0 ? Vector<double, 3>{} : rate / stuck.load * stuck.shear;
    const Vector<double, 3> change = by_waves - side.impedance * point.rate;
    point.traction = loading.traction + change;
    for (int axis = 0; axis < 3; ++axis) value(axis) = static_cast<Real>(step * point.rate[axis]);
    value(3) = static_cast<Real>(step * rate);
    record_rupture(point, rate, time);
    point.frictional_work += step * inner(point.traction, point.rate);
    point.released_energy -= step * inner(change, point.rate);
    point.static_energy = -inner(change, point.slip + step * point.rate) / 2;
  }

  static void record_rupture(Slip& point, double rate, double time) {
    // A point counts as ruptured above 1 mm/s, in SI units.
    constexpr double rupture_rate = 1e-3;
    if (rate > rupture_rate && point.peak_rate <= rupture_rate) point.rupture_time = time;
    point.peak_rate = max(rate, point.peak_rate);
  }
};

}  // namespace hugoniot::seismic
