#include "relativity/horizon.hpp"

#include <numbers>

#include "base/linear_solve.hpp"

namespace hugoniot::relativity {
namespace {

constexpr int harmonics = Surface::harmonics;
constexpr double full_angle = 4 * std::numbers::pi;

/// Returns a real harmonic with a mean square of 1. It is a sine of phi if m is negative.
SurfaceJet real_harmonic(int l, int m, double theta, double phi) {
  const int order = std::abs(m);
  const double scale = std::sqrt(m == 0 ? full_angle : 2 * full_angle);
  const double sine = std::sin(theta);
  const double cotangent = std::cos(theta) / sine;
  const double p = scale * harmonic(0, l, order, theta);
  const double coupling = l == 0 ? 0 : std::sqrt((2.0 * l + 1) * (l * l - m * m) / (2 * l - 1));
  const double slope =
      l * cotangent * p - coupling * scale * harmonic(0, l - 1, order, theta) / sine;
  const double wave = m < 0 ? std::sin(order * phi) : std::cos(order * phi);
  const double turn = order / sine * (m < 0 ? std::cos(order * phi) : -std::sin(order * phi));
  const double around = (cotangent * slope - m * m * p / (sine * sine)) * wave;
  return {p * wave,
          slope * wave,
          p * turn,
          -l * (l + 1) * p * wave - around,
          (slope - cotangent * p) * turn,
          around};
}

using Basis = std::array<SurfaceJet, harmonics>;

Basis basis_at(double theta, double phi) {
  Basis basis{};
  for (int l = 0; l <= Surface::highest_degree; ++l) {
    for (int m = -l; m <= l; ++m) basis[l * l + l + m] = real_harmonic(l, m, theta, phi);
  }
  return basis;
}

const std::vector<Basis>& bases_at_nodes() {
  static const std::vector<Basis> bases = [] {
    std::vector<Basis> all;
    for (const SphereNode& node : sphere_nodes()) all.push_back(basis_at(node.theta, node.phi));
    return all;
  }();
  return bases;
}

SurfaceJet sum_of(const Basis& basis, std::span<const double> coefficients) {
  SurfaceJet sum{};
  for (int n = 0; n < harmonics; ++n) sum = sum + coefficients[n] * basis[n];
  return sum;
}

/// A surface with the slice on it, which is empty if the surface leaves the domain.
class SampledSurface {
 public:
  SampledSurface(const Surface& surface, const SliceSampler& sample) : surface_(surface) {
    for (std::size_t n = 0; const Basis& basis : bases_at_nodes()) {
      radii_.push_back(sum_of(basis, surface.shape));
      points_.push_back(surface.centre + radii_.back()[0] * sphere_nodes()[n++].frame[0]);
    }
    jets_ = sample(points_);
  }

  bool is_usable(double least_radius) const {
    return !jets_.empty() &&
           std::ranges::all_of(radii_, [=](const SurfaceJet& h) { return h[0] > least_radius; });
  }

  /// Returns what Newton's method subtracts from the coefficients.
  std::vector<double> correction() const {
    std::vector<double> matrix(std::size_t{harmonics} * harmonics);
    std::vector<double> residuals(harmonics);
    for (std::size_t n = 0; n < radii_.size(); ++n) {
      const Basis& basis = bases_at_nodes()[n];
      const double residual = element(n, radii_[n]).residual;
      const SurfaceJet response = response_at(n, residual);
      std::array<double, harmonics> tests{};
      for (int i = 0; i < harmonics; ++i) tests[i] = sphere_nodes()[n].weight * basis[i][0];
      for (int j = 0; j < harmonics; ++j) {
        residuals[j] += tests[j] * residual;
        double change = 0;
        for (int q = 0; q < SurfaceJet::size; ++q) change += response[q] * basis[j][q];
        for (int i = 0; i < harmonics; ++i) matrix[j * harmonics + i] += tests[i] * change;
      }
    }
    return solve_linear(harmonics, matrix, residuals);
  }

  /// Returns the most that a correction changes a radius, relative to it.
  double size_of(const std::vector<double>& correction) const {
    double most = 0;
    for (std::size_t n = 0; n < radii_.size(); ++n) {
      const double share = std::abs(sum_of(bases_at_nodes()[n], correction)[0] / radii_[n][0]);
      most = std::isfinite(share) ? std::max(most, share) : HUGE_VAL;
    }
    return most;
  }

  /// Measures a surface that is very near this one. Returns nothing if it is no horizon, but only
  /// has an expansion that the harmonics miss.
  std::optional<Horizon> measure(const Surface& near) const {
    double area = 0;
    double misfit = 0;
    Vector3 moment{};
    Vector3 force{};
    Vector3 torque{};
    for (std::size_t n = 0; const SphereNode& node : sphere_nodes()) {
      const SurfaceJet h = sum_of(bases_at_nodes()[n], near.shape);
      const SurfaceElement found = element(n++, h);
      const double share = node.weight * found.area;
      area += share;
      misfit += node.weight / full_angle * std::pow(found.residual / h[0], 2);
      moment = moment + share * h[0] * node.frame[0];
      force = force + share * found.traction;
      torque = torque + share * h[0] * cross(node.frame[0], found.traction);
    }
    if (!(std::sqrt(misfit) < 0.2)) return {};
    const Vector3 offset = 1 / area * moment;
    return Horizon{near, surface_.centre + offset, std::sqrt(area / (4 * full_angle)),
                   0.5 / full_angle * (torque - cross(offset, force))};
  }

 private:
  SurfaceElement element(std::size_t n, const SurfaceJet& h) const {
    const std::size_t size = jets_.size() / radii_.size();
    return surface_element(sphere_nodes()[n], h, std::span(jets_).subspan(n * size, size),
                           radii_[n][0]);
  }

  /// Returns the derivatives of a node's residual by the radius and its derivatives.
  SurfaceJet response_at(std::size_t n, double residual) const {
    const double step = 1e-7 * radii_[n][0];
    SurfaceJet response{};
    for (int q = 0; q < SurfaceJet::size; ++q) {
      SurfaceJet moved = radii_[n];
      moved[q] += step;
      response[q] = (element(n, moved).residual - residual) / step;
    }
    return response;
  }

  Surface surface_;
  std::vector<SurfaceJet> radii_;
  std::vector<Vector3> points_;
  std::vector<Jet> jets_;
};

}  // namespace

bool Surface::encloses(const Vector3& x) const {
  const Vector3 way = x - centre;
  const double theta = std::atan2(std::hypot(way[0], way[1]), way[2]);
  const Basis basis =
      basis_at(std::clamp(theta, 1e-6, std::numbers::pi - 1e-6), std::atan2(way[1], way[0]));
  return norm(way) < sum_of(basis, shape)[0];
}

double Horizon::mass() const {
  return std::hypot(irreducible_mass, norm(angular_momentum) / (2 * irreducible_mass));
}

std::optional<Horizon> find_horizon(Surface guess, const SliceSampler& sample,
                                    double least_radius) {
  constexpr int most_rounds = 25;
  constexpr double largest_change = 0.2;
  // The error after a correction is about its square.
  constexpr double last_change = 1e-3;
  for (int round = 0; round < most_rounds; ++round) {
    const SampledSurface surface(guess, sample);
    if (!surface.is_usable(least_radius)) return {};
    const std::vector<double> correction = surface.correction();
    const double size = surface.size_of(correction);
    if (std::isinf(size)) return {};
    for (int n = 0; n < harmonics; ++n) {
      guess.shape[n] -= correction[n] * std::min(1.0, largest_change / size);
    }
    if (size < last_change) return surface.measure(guess);
  }
  return {};
}

}  // namespace hugoniot::relativity
