// The matrices of isotropic elasticity in velocity-stress form, and of its exact upwind (Godunov)
// flux. They multiply a row of quantities from the right, and are appended to a list column by
// column.
//
//   d stress/dt = lambda div(v) I + mu (grad v + grad v^T),   density dv/dt = div(stress)
//
// The *wave* o = stress n - Z v is the characteristic variable that leaves through a face with the
// outward normal n, where Z is the impedance. With the neighbour's wave o' and impedance Z', the
// face moves at the velocity -(Z + Z')^-1 (o + o').
#pragma once

#include "data/raw_mesh.hpp"
#include "kernels/tet/arguments.hpp"

namespace hugoniot::seismic {

inline constexpr int first_velocity = 6;

/// An impedance matrix, which scales a vector's normal part by `along` and the rest by `across`.
struct Impedance {
  double along = 0;
  double across = 0;

  Impedance operator+(const Impedance& other) const {
    return {along + other.along, across + other.across};
  }
  Impedance operator*(const Impedance& other) const {
    return {along * other.along, across * other.across};
  }
  Impedance operator-() const { return {-along, -across}; }
  /// Returns the inverse. Fluids transmit no shear, so a tangential part of zero stays zero.
  Impedance inverse() const { return {1 / along, across > 0 ? 1 / across : 0}; }

  Vector3 times(const Vector3& vector, const Vector3& normal) const {
    return across * vector + (along - across) * dot(vector, normal) * normal;
  }
  void append_to(std::vector<double>& list, const Vector3& normal) const;
};

inline constexpr int field_count = 3;

struct Material {
  double density;
  double p_speed;
  double s_speed;

  std::array<double, field_count> fields() const { return {density, p_speed, s_speed}; }
  double rigidity() const { return density * s_speed * s_speed; }
  double bulk_modulus() const { return density * p_speed * p_speed - 4 * rigidity() / 3; }
  Impedance impedance() const { return {density * p_speed, density * s_speed}; }

  /// Appends the star matrix, which maps the derivatives along a reference coordinate with that
  /// gradient to time derivatives.
  void append_star(std::vector<double>& list, const Vector3& gradient) const;
  /// Appends two matrices that act on a face's quantities. The first gives the outgoing wave, and
  /// the second the change of the face's velocity if no wave came in.
  void append_departure(std::vector<double>& list, const Vector3& normal,
                        const Impedance& beyond) const;
  /// Appends two matrices. The first maps the incoming wave to the further change of the face's
  /// velocity, and the second maps the whole change to the element's update. The normal is scaled
  /// by area over volume.
  void append_arrival(std::vector<double>& list, const Vector3& scaled_normal,
                      const Impedance& beyond) const;
};

/// The quality factors of P and S waves.
struct Quality {
  double of_p;
  double of_s;
};

/// The numbers of entries that the three functions above append.
inline constexpr int star_size = quantities * quantities;
inline constexpr int departure_size = 2 * quantities * 3;
inline constexpr int arrival_size = 3 * 3 + 3 * quantities;

/// Return the sparsity patterns of the star matrices, and of the matrices that give the wave.
std::vector<bool> star_pattern();
std::vector<bool> wave_pattern();

}  // namespace hugoniot::seismic
