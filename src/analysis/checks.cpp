#include "analysis/checks.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "analysis/jacobian.hpp"
#include "analysis/second_order.hpp"
#include "kernels/core/mesh.hpp"

namespace hugoniot::analysis {
namespace {

/// How far an eigenvalue may exceed its bound, as a fraction of the largest declared value.
constexpr double slack = 0.02;

bool is_inline(const Case& spec) { return spec.equation.files[0].origin.empty(); }

std::string fault_of_speeds(const HostEquation& equation, const State& q, int axis,
                            const Matrix& waves, double tolerance) {
  const HostEquation::Bounds declared = equation.bounds(q, axis);
  const double speed = spectral_radius(square_part(waves));
  const char* name = axis_names[axis];
  if (speed > declared.speed + tolerance) {
    const bool has_key = is_inline(equation.spec());
    return fmt::format("{} is {:.4g}, but a wave along {} has the speed {:.4g}{}",
                       has_key ? fmt::format("speed_{}", name) : "max_speed()", declared.speed,
                       name, speed, has_key ? " (leave the key out, and it is derived)" : "");
  }
  const double middle = (declared.slowest + declared.fastest) / 2;
  if (spectral_radius(square_part(waves, 1, -middle)) > declared.fastest - middle + tolerance) {
    return fmt::format(
        "wave_speeds() gives {:.4g} to {:.4g}, but a wave along {} lies outside that",
        declared.slowest, declared.fastest, name);
  }
  // Diffusion can make a system with complex speeds well-posed.
  if (equation.spec().equation.has("gradient_flux") || speed <= tolerance) return "";
  if (distance_from_real_axis(square_part(waves, 0.5 / speed)) * speed < 2 * tolerance) return "";
  return fmt::format(
      "the system is not hyperbolic, so it would amplify any ripple (is a sign wrong?): a wave "
      "along {} has a complex speed",
      name);
}

std::string fault_of_diffusion(const HostEquation& equation, const State& q, int axis,
                               double tolerance) {
  const Jacobian diffusion = diffusion_matrix(equation, q, axis);
  if (!diffusion.is_reliable) return "";
  tolerance += noise_of(diffusion);
  const double declared = equation.bounds(q, axis).diffusivity;
  const double found = spectral_radius(square_part(diffusion.value));
  if (found > declared + tolerance) {
    const bool has_key = is_inline(equation.spec());
    return fmt::format("{} is {:.4g}, but the gradient flux along {} has the diffusivity {:.4g}{}",
                       has_key ? "diffusivity" : "max_diffusivity()", declared, axis_names[axis],
                       found, has_key ? " (leave the key out, and it is derived)" : "");
  }
  if (spectral_radius(square_part(diffusion.value, 1, -found)) <= found + tolerance) return "";
  return fmt::format(
      "the gradient flux along {} has a negative diffusivity, so it would amplify any ripple (a "
      "diffusion runs against the gradient)",
      axis_names[axis]);
}

/// Returns whether a wall across this axis mirrors the state. A header's own `reflect` need not.
bool has_mirror(const Case& spec, int axis) {
  const auto has_wall = [&](bool upper) {
    return std::ranges::count(spec.boundaries[side_of(axis, upper)], BoundaryRule::Kind::wall,
                              &BoundaryRule::kind) > 0;
  };
  return (has_wall(false) || has_wall(true)) && (is_inline(spec) || !spec.equation.has("reflect"));
}

/// Checks that reflecting the state only reverses the waves: A(R q) = -R A(q) R.
std::string fault_of_wall(const HostEquation& equation, const State& q, int axis,
                          const Jacobian& waves) {
  const Jacobian behind = wave_matrix(equation, equation.term(Term::reflect, q, axis), axis);
  const State signs = equation.term(Term::reflect, State(q.size(), 1), axis);
  const std::vector<Component>& unknowns = equation.spec().equation.variables.unknowns;
  for (int i = 0; behind.is_reliable && i < equation.unknowns(); ++i) {
    for (int j = 0; j < equation.unknowns(); ++j) {
      const double miss = behind.value(i, j) + signs[i] * signs[j] * waves.value(i, j);
      const double noise = 10 * (waves.error(i, j) + behind.error(i, j));
      if (std::abs(miss) <= 1e-3 * std::abs(waves.value(i, j)) + noise) continue;
      return fmt::format(
          "a wall across {} would leak, since the flux of {} does not mirror with {} ({})",
          axis_names[axis], unknowns[i].name, unknowns[j].name,
          is_inline(equation.spec())
              ? "name a vector's components v_x, v_y, ... in a row and a tensor's s_xy, or write a "
                "header with reflect()"
              : "declare its vectors and tensors, or give it a reflect()");
    }
  }
  return "";
}

/// Returns whether the state is nearly dry or a vacuum. A flux that divides by a depth or a density
/// is often regularised there.
bool is_nearly_empty(const HostEquation& equation, const State& q) {
  const EquationSpec& spec = equation.spec().equation;
  for (int k = 0; k < equation.unknowns(); ++k) {
    const Variable::Kind kind = spec.variables.unknowns[k].kind;
    const double share = kind == Variable::Kind::non_negative ? 1e-2
                         : kind == Variable::Kind::positive   ? 1e-4
                                                              : 0;
    if (share > 0 && q[k] > 0 && q[k] < share * spec.traits.ranges.magnitude[k]) return true;
  }
  return false;
}

std::string fault_of_two_point_flux(const HostEquation& equation, const State& q, int axis) {
  const auto between = [&](const State& a, const State& b) {
    return equation.term(Term::two_point_flux, a, axis, equation.term(Term::to_primitives, b));
  };
  const auto differ = [&](const State& a, const State& b) {
    double size = 0;
    double difference = 0;
    for (int k = 0; k < equation.unknowns(); ++k) {
      size += std::abs(a[k]) + std::abs(b[k]);
      difference += std::abs(a[k] - b[k]);
    }
    return difference > 1e-9 * size;
  };
  State other = q;
  for (int k = 0; k < equation.unknowns(); ++k) other[k] *= 1 + 1e-4 * (k + 1);
  if (differ(between(q, q), equation.term(Term::flux, q, axis))) {
    return "two_point_flux() of two equal states differs from flux()";
  }
  return differ(between(q, other), between(other, q))
             ? "two_point_flux() changes if its states are swapped"
             : "";
}

std::string fault_along(const HostEquation& equation, const State& q, int axis,
                        const HostEquation::Bounds& largest) {
  const Jacobian waves = wave_matrix(equation, q, axis);
  if (!waves.is_reliable) return "";
  std::string fault =
      fault_of_speeds(equation, q, axis, waves.value, slack * largest.speed + noise_of(waves));
  if (fault.empty() && equation.spec().equation.has("gradient_flux")) {
    fault = fault_of_diffusion(equation, q, axis, slack * largest.diffusivity);
  }
  if (fault.empty() && equation.spec().scheme.is_split) {
    fault = fault_of_two_point_flux(equation, q, axis);
  }
  if (fault.empty() && has_mirror(equation.spec(), axis)) {
    fault = fault_of_wall(equation, q, axis, waves);
  }
  return fault;
}

std::string fault_at(const HostEquation& equation, const State& q,
                     const HostEquation::Bounds& largest) {
  if (equation.spec().equation.is_second_order()) return fault_of_second_order(equation, q);
  std::string fault;
  for (int axis = 0; fault.empty() && axis < equation.dim(); ++axis) {
    fault = fault_along(equation, q, axis, largest);
  }
  return fault;
}

}  // namespace

std::string fault_in(const HostEquation& equation, const std::vector<State>& states) {
  HostEquation::Bounds largest{};
  std::vector<State> ordinary;
  for (const State& q : states) {
    if (!equation.bounds(q, 0).is_ordinary || is_nearly_empty(equation, q)) continue;
    ordinary.push_back(q);
    for (int axis = 0; axis < equation.dim(); ++axis) {
      largest.speed = std::max(largest.speed, equation.bounds(q, axis).speed);
      largest.diffusivity = std::max(largest.diffusivity, equation.bounds(q, axis).diffusivity);
    }
  }
  for (const State& q : ordinary) {
    const std::string fault = fault_at(equation, q, largest);
    if (!fault.empty()) return fmt::format("{}, where {}", fault, equation.in_words(q));
  }
  return "";
}

std::string fault_of_mild_source(const HostEquation& equation, const std::vector<CellRow>& rows,
                                 double time, double step) {
  const std::size_t count = std::min<std::size_t>(states_to_check(equation.spec()), rows.size());
  for (std::size_t n = 0; n < count; ++n) {
    const CellRow& row = rows[n * rows.size() / count];
    const Jacobian jacobian = source_matrix(equation, row.states[0], row.centres[0], time);
    const double rate = spectral_radius(square_part(jacobian.value)) - noise_of(jacobian);
    // No explicit method here is stable much beyond rate * step = 2.
    if (!jacobian.is_reliable || rate * step <= 2) continue;
    return fmt::format(
        "the source is declared mild, but acts at the rate {:.4g}, which a step of {:.4g} cannot "
        "follow; lower that rate or scheme.cfl, or take source_is_mild away",
        rate, step);
  }
  return "";
}

std::string fault_of_gravity(const HostEquation& equation, const std::vector<PlacedState>& places) {
  const EquationSpec& spec = equation.spec().equation;
  const Time& time = equation.spec().time;
  for (int n = 0; const auto& [x, q] : places) {
    State rest = equation.source(q, x, time.start + time.duration_or(1) * spread(n++, 3));
    double size = 0;
    for (int axis = 0; axis < equation.dim(); ++axis) {
      const double work = q[1 + axis] * spec.acceleration[axis];
      rest[1 + axis] -= q[0] * spec.acceleration[axis];
      rest[1 + equation.dim()] -= work;
      size += std::abs(work) + std::abs(q[0] * spec.acceleration[axis]);
    }
    for (int k = 0; k < equation.unknowns(); ++k) {
      if (!(std::abs(rest[k]) > 1e-9 * size)) continue;
      return fmt::format(
          "the source of {} is more than the gravity of 'acceleration'; take source_is_gravity "
          "away",
          spec.variables.unknowns[k].name);
    }
  }
  return "";
}

int states_to_check(const Case& spec) {
  const int size = spec.equation.variables.state_size();
  return std::clamp(512 / (size * size), 2, 32);
}

}  // namespace hugoniot::analysis
