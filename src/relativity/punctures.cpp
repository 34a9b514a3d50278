#include "relativity/punctures.hpp"

#include "base/error.hpp"

namespace hugoniot::relativity {
namespace {

bool is_at_rest(const Puncture& puncture) {
  return norm(puncture.momentum) == 0 && norm(puncture.spin) == 0;
}

void check_places(const std::vector<Puncture>& punctures) {
  for (std::size_t n = 0; n < punctures.size(); ++n) {
    for (std::size_t before = 0; before < n; ++before) {
      if (norm(punctures[n].at - punctures[before].at) > 0) continue;
      fail<InputError>("puncture[{}] and puncture[{}] are at one place", before, n);
    }
  }
}

/// A lone puncture gets a second focus, about as far away as its source reaches.
Vector3 second_focus(const std::vector<Puncture>& punctures) {
  if (punctures.size() > 1) return punctures[1].at;
  const auto& [at, mass, momentum, spin] = punctures[0];
  return at + Vector3{2 * (mass + norm(momentum) + std::sqrt(norm(spin))), 0, 0};
}

double square_of(const std::array<Vector3, 3>& rows) {
  return dot(rows[0], rows[0]) + dot(rows[1], rows[1]) + dot(rows[2], rows[2]);
}

}  // namespace

PunctureData::PunctureData(std::vector<Puncture> punctures) : punctures_(std::move(punctures)) {
  check_places(punctures_);
  if (std::ranges::all_of(punctures_, is_at_rest)) return;
  if (punctures_.size() > 2) {
    fail<InputError>("there are {} punctures; with momentum or spin, there may be two",
                     punctures_.size());
  }
  refine_until_converged();
  if (poisson_) table_ = poisson_->tabulated(coefficients_);
}

void PunctureData::refine_until_converged() {
  // The masses measure u at infinity and at the punctures, where it converges most slowly.
  constexpr double tolerance = 1e-6;
  std::array<double, 3> before{};
  double change = HUGE_VAL;
  for (const int size : {16, 22, 30, 40, 54}) {
    solve(size);
    const std::array masses{adm_mass(), mass_of(0), mass_of(punctures_.size() - 1)};
    change = 0;
    for (std::size_t n = 0; n < masses.size(); ++n) change += std::abs(1 - before[n] / masses[n]);
    if (change < tolerance) return;
    before = masses;
  }
  // The last change is about the error of the size before. Near the highest spins it is larger.
  if (change < 1e-3) return;
  fail<InputError>(
      "the initial data do not converge, and their masses are uncertain by {:.2g}; the bare masses "
      "are too small for the punctures' distance, momenta or spins",
      change);
}

/// Iterates u = -Laplace^-1 source(u). An error in u changes the result by between -7 u / psi and 0
/// times as much, which gives the share of the change that converges fastest.
void PunctureData::solve(int size) {
  const SpheroidalPoisson& poisson =
      poisson_.emplace(punctures_[0].at, second_focus(punctures_), size);
  std::vector<double> bare;
  std::vector<double> squares;
  for (const Vector3& x : poisson.points()) {
    bare.push_back(bare_psi(x));
    squares.push_back(square_of(curvature(x)));
  }
  std::vector<double> u(bare.size());
  std::vector<double> source(bare.size());
  constexpr int most_rounds = 300;
  for (int round = 0; round < most_rounds; ++round) {
    for (std::size_t n = 0; n < u.size(); ++n) {
      source[n] = squares[n] / (8 * std::pow(bare[n] + u[n], 7));
    }
    coefficients_ = poisson.solve(source);
    const std::vector<double> next = poisson.at_points(coefficients_);
    double stiffness = 0;
    double change = 0;
    for (std::size_t n = 0; n < u.size(); ++n) {
      stiffness = std::max(stiffness, 7 * next[n] / (bare[n] + u[n]));
      change = std::max(change, std::abs(next[n] - u[n]) / (1 + std::abs(u[n])));
    }
    if (change < 1e-9) return;
    for (std::size_t n = 0; n < u.size(); ++n) u[n] += 2 / (2 + stiffness) * (next[n] - u[n]);
  }
  fail<InputError>("the initial data do not converge in {} iterations", most_rounds);
}

std::array<Vector3, 3> PunctureData::curvature(const Vector3& x) const {
  std::array<Vector3, 3> rows{};
  for (const auto& [at, mass, momentum, spin] : punctures_) {
    const double r = norm(x - at);
    const Vector3 n = 1 / r * (x - at);
    const double outwards = 1.5 / (r * r) * dot(momentum, n);
    const Vector3 v = 1.5 / (r * r) * momentum + 3 / (r * r * r) * cross(spin, n);
    for (int i = 0; i < 3; ++i) {
      rows[i] = rows[i] + n[i] * v + (v[i] + outwards * n[i]) * n;
      rows[i][i] -= outwards;
    }
  }
  return rows;
}

double PunctureData::bare_psi(const Vector3& x, const Puncture* without) const {
  double sum = 1;
  for (const Puncture& each : punctures_) {
    if (&each != without) sum += each.mass / (2 * norm(x - each.at));
  }
  return sum;
}

double PunctureData::correction(const Vector3& x) const {
  return poisson_ ? poisson_->at(coefficients_, x) : 0;
}

double PunctureData::psi(const Vector3& x) const {
  return bare_psi(x) + (poisson_ ? poisson_->interpolated(table_, x) : 0);
}

double PunctureData::adm_mass() const {
  double sum = poisson_ ? 2 * poisson_->monopole(coefficients_) : 0;
  for (const Puncture& each : punctures_) sum += each.mass;
  return sum;
}

double PunctureData::mass_of(std::size_t puncture) const {
  const Puncture& own = punctures_[puncture];
  return own.mass * (bare_psi(own.at, &own) + correction(own.at));
}

}  // namespace hugoniot::relativity
