#include "methods/ader_tet/material.hpp"

#include <span>

namespace hugoniot::seismic {
namespace {

using Quantities = Vector<double, quantities>;

Vector3 velocity_in(const Quantities& q) {
  return {q[first_velocity], q[first_velocity + 1], q[first_velocity + 2]};
}

Vector3 traction_in(const Quantities& q, const Vector3& normal) {
  Vector3 traction{};
  for (int i = 0; i < 3; ++i) {
    for (int j = 0; j < 3; ++j) traction[i] += q[tensor_index(3, i, j)] * normal[j];
  }
  return traction;
}

/// Returns the time derivatives of the quantities, given the derivatives of the velocity and the
/// traction along a direction.
Quantities rates(const Material& material, const Vector3& direction, const Vector3& velocity,
                 const Vector3& traction) {
  const double mu = material.density * material.s_speed * material.s_speed;
  const double lambda = material.density * material.p_speed * material.p_speed - 2 * mu;
  Quantities found{};
  for (int i = 0; i < 3; ++i) {
    for (int j = 0; j <= i; ++j) {
      found[tensor_index(3, i, j)] =
          mu * (direction[i] * velocity[j] + direction[j] * velocity[i]) +
          (i == j ? lambda * dot(direction, velocity) : 0);
    }
    found[first_velocity + i] = traction[i] / material.density;
  }
  return found;
}

/// Appends the matrix of a linear function of vectors with `Rows` entries.
template <int Rows>
void append_matrix(std::vector<double>& list, const auto& function) {
  const std::size_t first = list.size();
  for (int row = 0; row < Rows; ++row) {
    Vector<double, Rows> unit{};
    unit[row] = 1;
    const auto image = function(unit);
    list.resize(first + std::size_t{Rows} * image.size);
    for (int column = 0; column < image.size; ++column) {
      list[first + row + std::size_t{Rows} * column] = image[column];
    }
  }
}

// A generic material and normal, for which no matrix entry vanishes by chance.
constexpr Material any_material{1, 3, 1};
constexpr Vector3 any_normal{0.48, 0.6, 0.64};

std::vector<bool> pattern_of(std::span<const double> entries) {
  return {entries.begin(), entries.end()};
}

}  // namespace

void Impedance::append_to(std::vector<double>& list, const Vector3& normal) const {
  append_matrix<3>(list, [&](const Vector3& vector) { return times(vector, normal); });
}

void Material::append_star(std::vector<double>& list, const Vector3& gradient) const {
  append_matrix<quantities>(list, [&](const Quantities& q) {
    return rates(*this, gradient, velocity_in(q), traction_in(q, gradient));
  });
}

void Material::append_departure(std::vector<double>& list, const Vector3& normal,
                                const Impedance& beyond) const {
  const auto wave = [&](const Quantities& q) {
    return traction_in(q, normal) - impedance().times(velocity_in(q), normal);
  };
  const Impedance response = -(impedance() + beyond).inverse();
  append_matrix<quantities>(list, wave);
  append_matrix<quantities>(
      list, [&](const Quantities& q) { return response.times(wave(q), normal) - velocity_in(q); });
}

void Material::append_arrival(std::vector<double>& list, const Vector3& scaled_normal,
                              const Impedance& beyond) const {
  const double scale = norm(scaled_normal);
  const Vector3 normal = 1 / scale * scaled_normal;
  (-(impedance() + beyond).inverse()).append_to(list, normal);
  append_matrix<3>(list, [&](const Vector3& change) {
    return rates(*this, scaled_normal, change, scale * impedance().times(change, normal));
  });
}

std::vector<bool> star_pattern() {
  std::vector<double> entries;
  any_material.append_star(entries, any_normal);
  return pattern_of(entries);
}

std::vector<bool> wave_pattern() {
  std::vector<double> entries;
  any_material.append_departure(entries, any_normal, {});
  return pattern_of(std::span(entries).first(departure_size / 2));
}

}  // namespace hugoniot::seismic
