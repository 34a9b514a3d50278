// The terms that arise because a vector's components lie along axes that turn. If lengths along the
// angle j scale with the coordinate i, the lines along j have a curvature κ, and a derivative along
// j of a vector v gains
//
//   (∇_j v)_j += κ v_i,   (∇_j v)_i -= κ v_j.
//
// So a flux F_j of the vector adds -κ F_j[j] to the divergence's component i, which is the hoop
// stress or the centrifugal force. Component j is advanced as a moment about the axis: its flux
// along i is weighted by the lever arm, and only κ (F_j[i] - F_i[j]) remains. That is zero for a
// symmetric stress, which thus conserves the angular momentum.
#pragma once

#include "kernels/core/components.hpp"
#include "kernels/geometry/curvilinear.hpp"

namespace hugoniot {

/// `Vectors` has a bit for the first component of each vector among the values.
template <class Geometry, Bits Vectors>
struct Curvature {
  /// Whether there are any such terms.
  static constexpr bool matters() { return Geometry::chart().is_curved() && Vectors != 0; }

  /// Returns the mask of the components along the angles that the axis scales.
  static constexpr Bits levered(int axis) {
    constexpr Bits by_first = along_angles_of(0);
    constexpr Bits by_second = along_angles_of(1);
    return axis == 0 ? by_first : axis == 1 ? by_second : 0;
  }

  /// Weights a flux with the area of the cell's lower (0) or upper (1) face.
  template <class Real, int Size>
  static Vector<Real, Size> through(const Geometry& geometry, int axis, int face,
                                    Vector<Real, Size> flux) {
    const auto area = static_cast<Real>(geometry.area_factor(axis, face));
    if constexpr (matters()) {
      const auto moment = static_cast<Real>(geometry.moment_factor(axis, face));
      HUGONIOT_UNROLL_ALL
      for (int k = 0; k < Size; ++k) flux[k] *= Components::has(levered(axis), k) ? moment : area;
      return flux;
    } else {
      return area * flux;
    }
  }

  /// Returns each value's weight in a cell, in the totals that the scheme conserves.
  template <class Real, int Size>
  static Vector<Real, Size> weights(const Geometry& geometry) {
    Vector<Real, Size> found{};
    for (Real& each : found.values) each = static_cast<Real>(geometry.volume_factor());
    if constexpr (matters()) {
      for (int angle = 0; angle < Geometry::chart().vector_dim(); ++angle) {
        for_vectors<Size>(
            [&](int v) { found[v + angle] *= static_cast<Real>(geometry.lever(angle)); });
      }
    }
    return found;
  }

  /// Adds the terms to the differences of the fluxes along each axis. `flux(axis)` is the flux at
  /// the cell's centre. A uniform pressure cancels exactly.
  template <class Flux, int Dim>
  static void add_to(Vector<Flux, Dim>& differences, const Geometry& geometry, const auto& flux) {
    using Real = decltype(+Flux{}.values[0]);
    for_axes([&]<int Axis, int First, int Last>() {
      const auto upper = static_cast<Real>(geometry.area_factor(Axis, 1));
      const auto lower = static_cast<Real>(geometry.area_factor(Axis, 0));
      const Real turn = Real(1.0 / (Last - First + 1)) * (upper - lower);
      // No moment along theta is conserved, so it gives up what the lever arms have added exactly.
      const auto by_arms =
          static_cast<Real>(geometry.moment_factor(Axis, 1) - geometry.moment_factor(Axis, 0)) -
          (upper - lower);
      const auto own = flux(Axis);
      const auto first = flux(First);
      const auto last = First == Last ? first : flux(Last);
      Flux& sum = differences[Axis];
      for_vectors<Flux::size>([&](int v) {
        const Real hoop =
            First == Last ? first[v + First] : Real(0.5) * (first[v + First] + last[v + Last]);
        sum[v + Axis] -= upper * hoop - lower * hoop;
        sum[v + Last] += turn * (last[v + Axis] - own[v + Last]);
        if (First != Last) sum[v + First] += turn * first[v + Axis] - by_arms * own[v + First];
      });
    });
  }

  /// Adds the terms of a non-conservative product, `product(change, axis)`, in the state `q`.
  template <class Flux, int Dim, class State>
  static void add_product_to(Vector<Flux, Dim>& differences, const Geometry& geometry,
                             const State& q, const auto& product) {
    using Real = decltype(+Flux{}.values[0]);
    for_axes([&]<int Axis, int First, int Last>() {
      const auto turn = static_cast<Real>(
          (geometry.area_factor(Axis, 1) - geometry.area_factor(Axis, 0)) / (Last - First + 1));
      HUGONIOT_UNROLL
      for (int angle = First; angle <= Last; ++angle) {
        differences[Axis] = differences[Axis] + product(turned(q, turn, angle, Axis), angle);
      }
    });
  }

  /// Turns the derivatives of `values` by the mesh's own coordinates into covariant ones by length.
  /// They are taken at the lower (0) or upper (1) face along `normal`, or else at the centre.
  template <class Real, int Size, int Dim>
  static void make_covariant(Vector<Vector<Real, Size>, Dim>& gradient,
                             const Vector<Real, Size>& values, const Geometry& geometry,
                             int normal = none, int face = 0) {
    if constexpr (!Geometry::is_uniform()) {
      const Frame<Real> frame = geometry.template frame<Real>(normal, face);
      HUGONIOT_UNROLL
      for (int axis = 0; axis < Geometry::chart().dim; ++axis) {
        gradient[axis] = frame.inverse_width[axis] * gradient[axis];
      }
      for_axes([&]<int Axis, int First, int Last>() {
        HUGONIOT_UNROLL
        for (int angle = First; angle <= Last; ++angle) {
          gradient[angle] = gradient[angle] + turned(values, frame.curvature[Axis], angle, Axis);
        }
      });
    }
  }

 private:
  static constexpr Bits along_angles_of(int axis) {
    Bits mask = 0;
    for (int angle = 0; angle < 3; ++angle) {
      if (Geometry::chart().scales(angle, axis)) mask |= Vectors << angle;
    }
    return mask;
  }

  template <int Size>
  static void for_vectors(const auto& body) {
    constexpr int last = Size - Geometry::chart().vector_dim();
    HUGONIOT_UNROLL_ALL
    for (int v = 0; v <= last; ++v) {
      if (Components::has(Vectors, v)) body(v);
    }
  }

  /// Calls `body` with each axis that scales angles, and with the first and the last of these.
  static void for_axes(const auto& body) {
    if constexpr (matters()) {
      constexpr int azimuth = Geometry::chart().azimuth();
      if constexpr (Geometry::chart().scales(azimuth, 0)) {
        body.template operator()<0, Geometry::chart().scales(1, 0) ? 1 : azimuth, azimuth>();
      }
      if constexpr (Geometry::chart().scales(azimuth, 1)) {
        body.template operator()<1, azimuth, azimuth>();
      }
    }
  }

  /// Returns the change of the components when the axes turn by that much along the angle.
  template <class State, class Real>
  static State turned(const State& values, Real turn, int angle, int axis) {
    State change{};
    for_vectors<State::size>([&](int v) {
      change[v + angle] = turn * values[v + axis];
      change[v + axis] = -turn * values[v + angle];
    });
    return change;
  }
};

}  // namespace hugoniot
