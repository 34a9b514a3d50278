#include "analysis/second_order.hpp"

#include <fmt/format.h>

#include <numeric>

#include "analysis/given_states.hpp"
#include "analysis/jacobian.hpp"

namespace hugoniot::analysis {
namespace {

std::vector<Jet> uniform_jets(const State& q) {
  std::vector<Jet> jets(q.size());
  std::ranges::transform(q, jets.begin(), [](double value) { return Jet{value, {}, {}}; });
  return jets;
}

/// Returns a place in the domain at which no ordinary equation is singular.
Position some_place(const Domain& domain) {
  Position x{};
  for (int axis = 0; axis < domain.dim; ++axis) {
    x[axis] = std::lerp(domain.lower[axis], domain.upper[axis], spread(1, axis));
  }
  return x;
}

/// Returns the matrix whose eigenvalues are the frequencies of a small wave exp(i k x) on the
/// state. It is complex, and stored as the real matrix of twice its size.
Jacobian frequencies(const HostEquation& equation, const State& q, int axis, double k) {
  const Position x = some_place(equation.spec().domain);
  const auto response = [&](bool is_sine) {
    return differentiate(equation, q, [&](const State& moved) {
      std::vector<Jet> jets = uniform_jets(is_sine ? q : moved);
      for (std::size_t n = 0; n < q.size(); ++n) {
        const double amplitude = moved[n] - q[n];
        jets[n].first[axis] = is_sine ? amplitude * k : 0;
        jets[n].second[axis] = is_sine ? 0 : -amplitude * k * k;
      }
      return equation.time_derivative(jets, x);
    });
  };
  const Jacobian cosine = response(false);
  const Jacobian sine = response(true);
  const int size = equation.unknowns();
  Jacobian all{{2 * size, 2 * size}, {2 * size, 2 * size}, cosine.is_reliable && sine.is_reliable};
  for (int i = 0; i < 2 * size; ++i) {
    for (int j = 0; j < 2 * size; ++j) {
      const Jacobian& part = i / size == j / size ? sine : cosine;
      all.value(i, j) = (i >= size && j < size ? 1 : -1) * part.value(i % size, j % size);
      all.error(i, j) = part.error(i % size, j % size);
    }
  }
  return all;
}

std::string fault_of_waves(const HostEquation& equation, const State& q, int axis, double spacing) {
  const double k = 2.3 / spacing;
  const HostEquation::Bounds declared = equation.bounds(q, axis);
  const Jacobian waves = frequencies(equation, q, axis, k);
  if (!waves.is_reliable) return "";
  const Matrix& matrix = waves.value;
  const double fastest = spectral_radius(matrix);
  const double margin = 2 * declared.source_rate + noise_of(waves);
  const double allowed = declared.speed * k + margin;
  if (fastest > 1.02 * allowed) {
    return fmt::format(
        "max_speed() is {:.4g}, but the shortest waves along {} change as if it were {:.4g}; raise "
        "it, or give max_source_rate() for a mass or a damping (in SymPy, speed and source_rate). "
        "Diffusion needs a gradient flux",
        declared.speed, axis_names[axis], fastest / k);
  }
  if (!(fastest > 0)) return "";
  const double growth = 2 * fastest * distance_from_real_axis(square_part(matrix, 0.5 / fastest));
  if (growth <= 0.3 * declared.speed * k + margin) return "";
  return fmt::format(
      "the shortest waves along {} grow or decay at the rate {:.4g} rather than travel; is a sign "
      "wrong? If a damping is meant, give its rate in max_source_rate()",
      axis_names[axis], growth);
}

/// Checks that mirroring a state with some derivatives mirrors its time derivative.
std::string fault_of_mirror(const HostEquation& equation, const State& q, int side) {
  const Domain& domain = equation.spec().domain;
  const int axis = side / 2;
  const State signs = equation.term(Term::reflect, State(q.size(), 1), axis);
  State distinct(q.size());
  std::iota(distinct.begin(), distinct.end(), 2);
  const State reflected = equation.term(Term::reflect, distinct, axis);
  for (std::size_t k = 0; k < q.size(); ++k) {
    if (reflected[k] != std::copysign(distinct[k], signs[k])) {
      return "with second derivatives, reflect() may only change the signs of values";
    }
  }
  std::vector<Jet> jets = uniform_jets(q);
  std::vector<Jet> images = jets;
  for (int k = 0, count = 0; k < std::ssize(q); ++k) {
    const auto parity = [axis](int along) { return along == axis ? -1 : 1; };
    images[k].value *= signs[k];
    for (int i = 0; i < domain.dim; ++i) {
      jets[k].first[i] = spread(++count, 0);
      images[k].first[i] = signs[k] * parity(i) * jets[k].first[i];
      for (int j = i; j < domain.dim; ++j) {
        const int n = tensor_index(3, i, j);
        jets[k].second[n] = spread(++count, 1);
        images[k].second[n] = signs[k] * parity(i) * parity(j) * jets[k].second[n];
      }
    }
  }
  Position x = some_place(domain);
  x[axis] = domain.plane_of(side);
  const State before = equation.time_derivative(jets, x);
  const State behind = equation.time_derivative(images, x);
  for (int k = 0; k < equation.unknowns(); ++k) {
    if (!(std::abs(behind[k] - signs[k] * before[k]) > 1e-6 * std::abs(before[k]))) continue;
    return fmt::format(
        "the wall at {} is a mirror, but the time derivative of {} has no such symmetry; declare "
        "the equation's vectors and tensors, or give it a reflect()",
        side_names[side], equation.spec().equation.variables.unknowns[k].name);
  }
  return "";
}

}  // namespace

std::string fault_of_second_order(const HostEquation& equation, const State& q) {
  const Case& spec = equation.spec();
  for (int side = 0; side < 2 * spec.domain.dim; ++side) {
    // A mass matters most on the coarsest level, and diffusion on the finest.
    const int axis = side / 2;
    std::string fault = fault_of_waves(
        equation, q, axis,
        side % 2 == 0 ? spec.domain.spacing(axis) : spec.domain.finest_spacing(axis));
    if (fault.empty() && spec.boundaries[side][0].kind == BoundaryRule::Kind::wall) {
      fault = fault_of_mirror(equation, q, side);
    }
    if (!fault.empty()) return fault;
  }
  return "";
}

std::string fault_of_projection(const HostEquation& equation, const State& q) {
  const State projected = equation.term(Term::project, q);
  double size = 0;
  for (int k = 0; k < equation.unknowns(); ++k) size = std::max(size, std::abs(q[k]));
  for (int k = 0; k < equation.unknowns(); ++k) {
    if (std::abs(projected[k] - q[k]) <= 1e-4 * size) continue;
    return fmt::format(
        "the case's values break the equation's algebraic constraints, which would change {} from "
        "{:.6g} to {:.6g}",
        equation.spec().equation.variables.unknowns[k].name, q[k], projected[k]);
  }
  return "";
}

}  // namespace hugoniot::analysis
