// A case's equation: its text, its variables, and what is known about it.
#pragma once

#include <algorithm>
#include <optional>
#include <string>
#include <vector>

#include "base/source_file.hpp"
#include "case/domain.hpp"
#include "case/expression.hpp"
#include "case/variables.hpp"
#include "case/water.hpp"
#include "kernels/core/ranges.hpp"

namespace hugoniot {

/// A kind of boundary that an equation defines.
struct OwnBoundary {
  std::string name;
  bool mirrors = false;
  std::vector<Component> values;
};

/// What `src/analysis` finds out about the equation in this case; see `kernels/core/traits.hpp`.
struct EquationTraits {
  struct LevelShare {
    int unknown;
    int field;
    double share;
  };

  Bits bounded = 0;
  std::vector<Bits> fractions;
  bool is_nonconvex = false;
  bool speed_peaks = false;
  bool has_gravity = false;
  bool has_central_values = false;
  bool has_solid = false;
  bool integrates_source = false;
  /// Whether the scheme balances the equation's own source, which is gravity.
  bool balances_gravity = false;
  std::optional<double> sea_level;
  Bits maxima_of_depth = 0;
  Bits maxima_of_surface = 0;
  bool has_hazard = false;
  std::vector<LevelShare> level_shares;
  Ranges ranges{};
};

struct EquationSpec {
  static constexpr const char* inline_header = "inline_equation.hpp";

  /// The equation's headers, of which the first defines `Equation`.
  std::vector<SourceFile> files;
  Variables variables;
  /// The name of the equation's own Riemann solver; empty if it has none.
  std::string riemann_name;
  /// The names of the optional parts that the equation defines, such as "source".
  Names parts;
  bool is_built_in = false;
  std::vector<double> parameters;
  std::vector<OwnBoundary> boundary_kinds;
  /// The available diagnostics, which join `variables` if the output asks for them.
  std::vector<Component> diagnostics;
  /// For each field of the equation, the node that stands for it in expressions.
  std::vector<Expression> fields;
  /// The terms of the source that the case gives as expressions, inline or in [source].
  std::vector<Expression> source;
  /// The terms of [source] alone, with which `WithSource` wraps the equation.
  std::vector<Expression> added_source;
  /// Whether a header has a source of its own, which is not gravity.
  bool has_coded_source = false;
  int tracers = 0;
  /// Whether `WithLayers` wraps the equation.
  bool has_layers = false;
  /// The gravitational acceleration, if the equation declares `source_is_gravity`.
  Position acceleration{};
  /// Whether the key `potential` is gravity's, and not a parameter of the header's own.
  bool takes_potential = false;
  /// The gravitational potential, or null.
  Expression potential;
  Origin potential_origin;
  /// Present if the equation declares `is_shallow_water`.
  std::optional<Water> water;
  Origin origin;
  EquationTraits traits;

  bool has(std::string_view part) const { return find_name(parts, part) >= 0; }
  bool has_rain() const { return water && (water->rain || water->infiltration); }
  const Seafloor* seafloor() const {
    return water && water->seafloor ? &*water->seafloor : nullptr;
  }
  /// Returns the terms of the source and of water's forcing, which a step must resolve in time.
  std::vector<Expression> driving_terms() const {
    std::vector<Expression> terms = water ? water->forcing() : std::vector<Expression>{};
    terms.insert(terms.begin(), source.begin(), source.end());
    return terms;
  }
  /// Returns what the cells take as their fields, which includes the motion of the sea floor.
  std::vector<Expression> moving_fields() const {
    std::vector<Expression> all = fields;
    if (seafloor() != nullptr) all[0] = make_operation("+", {all[0], seafloor()->displacement});
    return all;
  }
  bool is_inline() const { return files[0].name == inline_header; }
  /// Returns the column of a field among the variables, or -1 if the equation lacks it.
  int column_of(const Expression& field) const {
    const auto found = std::ranges::find(fields, field);
    if (found == fields.end()) return -1;
    return static_cast<int>(variables.unknown_count() + std::ssize(variables.primitives) +
                            (found - fields.begin()));
  }
  /// Returns whether the equation is of second order in space, and so has no flux.
  bool is_second_order() const { return has("time_derivative"); }
  bool may_be_stiff() const { return has("source") && !has("source_is_mild"); }
  /// Returns whether diffusion or a source may limit the step, besides the wave speeds.
  bool has_step_limits() const {
    return has("gradient_flux") || has("max_source_rate") || may_be_stiff();
  }
};

}  // namespace hugoniot
