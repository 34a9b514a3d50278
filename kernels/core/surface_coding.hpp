// How shallow water is packed, so that a low wave on a deep sea keeps its digits.
#pragma once

#include "kernels/core/packing.hpp"

namespace hugoniot {

/// Where the depth is near that of the still sea, stores the surface's rise above sea level
/// instead. The rise is scaled beyond the range of any depth, so that decoding can tell the two
/// apart.
template <class Physics, int Mantissa>
struct SurfaceCoding {
  using State = typename Physics::State;

  /// Returns the number that is rounded when the first unknown is packed: the rise or the depth.
  static double rounded_part(const State& q) { return is_near_still(q) ? rise(q) : q[0]; }

  static State encoded(State q) {
    // The tiny offset keeps a rise of zero distinct from the zero depth of a dry cell.
    q[0] = is_near_still(q) ? (rise(q) + 0x1p-200) * scale
                            : (q[0] > least_scaled / 2 ? least_scaled / 2 : q[0]);
    return q;
  }

  static State decoded(State q) {
    q[0] = fabs(q[0]) >= least_scaled ? q[0] / scale + still_depth(q) : q[0];
    return q;
  }

  static constexpr double origin_of_carried(int k) {
    return (Physics::Traits::maxima_of_surface >> k & 1U) != 0 ? Physics::Traits::sea_level : 0;
  }

  /// Returns `q` with the fields of `exact`. Near sea level, the surface is kept, not the depth.
  static State with_fields(const State& q, const State& exact) {
    State result = Physics::with_unknowns(exact, q);
    result[0] += is_near_still(q) ? q[bed] - exact[bed] : 0;
    return result;
  }

 private:
  static constexpr int bed = Physics::Equation::bed;
  static constexpr double scale = 0x1p600;
  static constexpr double least_scaled = 0x1p300;

  static double still_depth(const State& q) {
    return shortened<Mantissa>(Physics::Traits::sea_level - shortened<Mantissa>(q[bed]));
  }

  /// Returns the rise above sea level, such that rounding the bed does not move the surface.
  static double rise(const State& q) {
    return (q[0] - still_depth(q)) + (q[bed] - shortened<Mantissa>(q[bed]));
  }

  static bool is_near_still(const State& q) { return fabs(rise(q)) < 0.5 * still_depth(q); }
};

}  // namespace hugoniot
