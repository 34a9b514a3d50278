// The work of gravity between the cells of one level.
#pragma once

#include "kernels/fv/gas_pressure.hpp"
#include "kernels/problem/problem.hpp"

namespace hugoniot::fv {

/// Uniform gravity on a uniform Cartesian mesh, which is the same for all cells.
template <class Physics>
class UniformGravity {
  using Real = typename Physics::Real;
  static constexpr int dim = Physics::dim;

 public:
  struct Site {};

  UniformGravity(const Physics& physics, const Context& context, int level, double /*time*/) {
    if constexpr (Physics::Traits::has_gravity) {
      for (int axis = 0; axis < dim; ++axis) {
        if (Physics::Geometry::chart().varies_along(axis)) continue;
        drop_[axis] = physics.equation.acceleration[axis] *
                      static_cast<Real>(context.grid.spacing[axis] * power_of_two(-level - 1));
      }
    }
  }

  static Site site(const auto& /*q*/, const Coordinates& /*cell*/) { return {}; }
  static Site site_of(const auto& /*sample*/) { return {}; }

  /// Returns the fall from a cell towards its neighbour `way` (-1 or 1) along the axis.
  Fall<Real> fall(const Site& /*from*/, const Site& /*to*/, int way, int axis) const {
    return {Real(way) * drop_[axis], Real(way) * drop_[axis]};
  }

  /// Returns a cell's potential less that of its parent.
  Real above_parent(const Coordinates& cell) const {
    Real drop = 0;
    for (int axis = 0; axis < dim; ++axis) drop += Real(2 * (cell[axis] & 1) - 1) * drop_[axis];
    return -drop;
  }

 private:
  /// The work to the upper face, g h / 2, for each axis.
  Vector<Real, dim> drop_{};
};

/// Gravity from a potential at the cells' centres, whose mean holds at a face. Along an axis of
/// equal cells, which may be periodic, the equation's uniform acceleration stays apart from it.
template <class Physics>
class PotentialGravity {
  using Real = typename Physics::Real;
  using Geometry = typename Physics::Geometry;
  using Uniform = UniformGravity<Physics>;
  static constexpr int dim = Physics::dim;

 public:
  /// What a sample knows of its cell's place.
  struct Site {
    Real potential;
    /// The work over half the cell of gravity, and of all forces. Each is the force that the scheme
    /// applies, divided by the sum of the area factors.
    Vector<Real, dim> drop;
    Vector<Real, dim> effective;
    /// The factor that makes an acceleration of such work.
    Vector<Real, dim> inverse_half_width;
    /// This is 1 beyond the domain, and 0 within it.
    Real outside;
  };

  PotentialGravity(const Physics& physics, const Context& context, int level, double time)
      : uniform_(physics, context, level, time),
        grid_(context.grid),
        constants_(context.parameters.constants),
        level_(level),
        time_(time) {
    for (int axis = 0; axis < dim; ++axis) {
      acceleration_[axis] = physics.equation.acceleration[axis];
    }
  }

  Site site(const typename Physics::State& q, const Coordinates& cell) const {
    const Geometry geometry(grid_, level_, cell);
    const double here = potential(cell, level_);
    Site found{static_cast<Real>(here), {}, {}, {}, 0};
    HUGONIOT_UNROLL
    for (int axis = 0; axis < dim; ++axis) {
      const int angles = Geometry::chart().angles_scaled_by(axis);
      const double spin = angles > 0 ? geometry.entry(axis, metric::spin) : 0;
      const double up = here - potential(moved(cell, axis, 1), level_);
      const double down = here - potential(moved(cell, axis, -1), level_);
      found.drop[axis] = static_cast<Real>(0.25 * ((up - down) + angles * spin * (up + down))) +
                         uniform_.fall({}, {}, 1, axis).of_gravity;
      found.effective[axis] = found.drop[axis] + centrifugal_work(q, static_cast<Real>(spin), axis);
      found.inverse_half_width[axis] =
          static_cast<Real>(grid_.inverse_spacing[axis] * power_of_two(level_) *
                            (geometry.area_factor(axis, 0) + geometry.area_factor(axis, 1)));
      const bool is_beyond = cell[axis] < 0 || cell[axis] >= grid_.cells[axis] << level_;
      found.outside = is_beyond && !grid_.is_periodic[axis] ? 1 : found.outside;
    }
    return found;
  }

  static Site site_of(const auto& sample) { return sample.site; }

  Fall<Real> fall(const Site& from, const Site& to, int way, int axis) const {
    const Real work =
        Real(0.5) * (from.potential - to.potential) + uniform_.fall({}, {}, way, axis).of_gravity;
    return {work, Real(way) * from.effective[axis]};
  }

  Real above_parent(const Coordinates& cell) const {
    const Coordinates parent{cell[0] >> 1, cell[1] >> 1, cell[2] >> 1};
    return static_cast<Real>(potential(cell, level_) - potential(parent, level_ - 1)) +
           uniform_.above_parent(cell);
  }

 private:
  static Real centrifugal_work(const typename Physics::State& q, Real spin, int axis) {
    const auto velocity = (1 / q[0]) * q;
    Real work = 0;
    HUGONIOT_UNROLL
    for (int angle = 0; angle < Physics::vector_dim; ++angle) {
      if (!Geometry::chart().scales(angle, axis)) continue;
      work += spin * velocity[1 + angle] * velocity[1 + angle];
    }
    return work;
  }

  double potential(Coordinates cell, int level) const {
    HUGONIOT_UNROLL
    for (int axis = 0; axis < dim; ++axis) {
      const int period = grid_.is_periodic[axis] ? grid_.cells[axis] << level : 0;
      cell[axis] += cell[axis] < 0 ? period : cell[axis] >= period ? -period : 0;
    }
    const Geometry geometry(grid_, level, cell);
    Place place{{}, time_, constants_};
    double of_acceleration = 0;
    HUGONIOT_UNROLL
    for (int axis = 0; axis < dim; ++axis) {
      place.x[axis] = geometry.centre(grid_, axis);
      // A ghost cell beyond the axis or the origin is a mirror image.
      if (axis == 0 && Geometry::chart().has_radius()) place.x[0] = fabs(place.x[0]);
      if (!Geometry::chart().varies_along(axis)) continue;
      of_acceleration -= acceleration_[axis] * place.x[axis];
    }
    return Physics::Traits::potential(place) + of_acceleration;
  }

  Uniform uniform_;
  Grid grid_;
  const double* constants_;
  int level_;
  double time_;
  Vector<double, dim> acceleration_{};
};

/// A sample of a cell with its site.
template <class Values, class Site>
struct WithSite : Values {
  Site site;
};

}  // namespace hugoniot::fv
