// A case after validation: nothing in it can be wrong, and every default is filled in.
#pragma once

#include <algorithm>
#include <array>
#include <cmath>
#include <cstdint>
#include <cstdlib>
#include <filesystem>
#include <functional>
#include <map>
#include <optional>
#include <set>
#include <span>
#include <string>
#include <vector>

#include "base/present.hpp"
#include "base/source_file.hpp"
#include "case/compute.hpp"
#include "case/domain.hpp"
#include "case/equation_spec.hpp"
#include "case/expression.hpp"
#include "case/geography.hpp"
#include "case/output.hpp"
#include "case/scheme.hpp"
#include "case/tetrahedra.hpp"
#include "case/variables.hpp"
#include "data/triangles.hpp"
#include "kernels/core/clock.hpp"
#include "kernels/solid/table.hpp"

namespace hugoniot {

struct Constant {
  std::string name;
  double value = 0;
};

/// One expression for each unknown, or for each primitive.
struct StateSpec {
  std::vector<Expression> values;
  bool are_primitives = false;
};

struct Addition {
  int unknown = 0;
  double total = 0;
  Expression shape;
  Origin shape_origin;
};

struct BoundaryRule {
  enum class Kind : unsigned char { periodic, outflow, wall, prescribed, own, axis };

  /// The condition under which the rule applies; null if it always does.
  Expression where;
  Kind kind = Kind::outflow;
  /// The prescribed state, or the values that one of the equation's own kinds takes.
  StateSpec state;
  int own_kind = 0;
  Origin origin;
  Origin where_origin;
  /// Two values for shallow water; see `Condition` in `kernels/problem/problem.hpp`.
  int row = 0;
  bool fixes_inflow = false;
  /// The thickness of the absorbing layer along the side, or 0.
  double layer = 0;
};

struct WallFace {
  Vector3 centre;
  /// It points into the fluid.
  Vector3 normal;
  double area;
};

struct Solid {
  /// Negative within the solid; or null, and then there is a surface.
  Expression distance;
  std::shared_ptr<const ClosedSurface> surface;
  /// Whether the fluid is within the surface.
  bool holds_fluid = false;
  std::vector<BoundaryRule> rules;
  /// The point about which the moment is taken.
  Vector3 pivot{};
  Origin origin;

  // The analysis sets the rest.
  /// The offset of its table among a device's constants.
  int table = 0;
  /// The fluid's volume, in coarsest cells.
  double fluid_cells = 0;
  std::vector<WallFace> wall;
};

struct PointSource {
  Position at{};
  /// The factor of `rate` for each unknown.
  std::vector<double> amplitudes;
  Expression rate;
  bool has_moment = false;
  Origin origin;
  /// Whether the case gives the magnitude, so that the rate must have a unit integral.
  bool has_magnitude = false;
};

struct Series {
  std::string name;
  /// The times of its first and last row.
  double first = 0;
  double last = 0;
};

/// Bounds on the level where a condition on x, y, z and t holds.
struct Zone {
  Expression where;
  int min_level = 0;
  std::optional<int> max_level;
};

/// A ball within which the mesh has at least that level.
struct Ball {
  Position centre;
  double radius;
  int level;
};

struct Refinement {
  /// The variable that drives refinement. If absent, the equation's own indicator does, if any.
  std::optional<NamedVariable> variable;
  /// The variable's expression if it is derived, and else null.
  Expression derived;
  /// Whether the equation keeps that variable above zero.
  bool variable_is_positive = false;
  /// The thresholds of the indicator. They are infinite if it is not used.
  double refine_above = HUGE_VAL;
  double coarsen_below = HUGE_VAL;
  /// How far the variable may be from `rest` without refinement.
  std::optional<double> tolerance;
  Expression rest;
  /// The condition that marks where to refine; null for none.
  Expression region;
  std::vector<Zone> zones;
  /// The balls at the start. If there are any, the run moves them.
  std::vector<Ball> balls;
  /// The conditions under which the sea floor moves. There the mesh is as fine as the zones allow.
  std::vector<Expression> sources;
  /// Whether there are levees or a solid, whose surface lies on the finest level.
  bool has_walls = false;
  /// The steps between regrids. If absent, they follow from the wave speeds and the margin.
  std::optional<int> every;
  /// The number of cells around a tagged cell that are refined with it.
  int margin = 0;
  /// Whether the edges of an equation's empty regions stay on the finest level that is allowed.
  bool follows_edges = true;
  /// Whether regrids conserve the totals. They can only if they never change a patch at an edge.
  bool conserves = true;
  /// Whether the criteria depend on the solution, and on that or the time.
  bool follows_solution = true;
  bool moves = true;
  Origin levels_origin;
  Origin tolerance_origin;

  bool bounds_levels() const {
    return !zones.empty() || !balls.empty() || !sources.empty() || has_walls;
  }
};

struct Time {
  /// Whether each level takes its own steps. `automatic` decides by the initial mesh.
  enum class Stepping : unsigned char { global, local, automatic };

  double start = 0;
  std::optional<double> end;
  std::optional<std::int64_t> steps;
  std::optional<double> step;
  Stepping stepping = Stepping::global;
  /// In the search for a steady state, the residual at which it ends.
  std::optional<double> residual;
  /// Whether the case itself limits the steps of that search.
  bool limits_search = false;
  Origin origin;

  /// Returns the length of the run, or `otherwise` if it has no end.
  double duration_or(double otherwise) const { return end ? *end - start : otherwise; }
  /// Returns the time after that share of the run. Without an end, that is the start.
  double at_share(double share) const { return start + share * duration_or(0); }
};

struct Checkpoints {
  std::optional<double> every;
  std::optional<std::int64_t> every_steps;
  /// The number of latest checkpoints to keep; all are kept if it is absent.
  std::optional<int> keep;
};

struct ExactSolution {
  NamedVariable variable;
  Expression value;
};

struct Spacetime;

struct Case {
  std::string name;
  /// The named constants, to which expressions refer by position.
  std::vector<Constant> constants;
  /// The series and rasters, which follow the constants on a device; see
  /// `kernels/problem/lookup.hpp`.
  std::vector<double> lookups;
  /// The tables that follow the lookups on a device: those of water, and that of a solid.
  std::vector<double> kernel_tables;
  /// Where the fields are sampled; see `kernels/amr/sampling.hpp`. It is empty if that is on the
  /// finest level everywhere.
  std::vector<int> sampling_tree;
  std::vector<Series> series;
  /// The coordinate reference system of a flat domain, from the case or its rasters; or empty.
  std::string map_system;
  /// The tables, each with its path in the case.
  std::vector<std::pair<std::string, std::shared_ptr<const FunctionTable>>> tables;
  EquationSpec equation;
  /// On tetrahedra, the domain is the mesh's bounding box.
  Domain domain;
  /// Null for a case on patches.
  std::shared_ptr<Tetrahedra> tetrahedra;
  std::shared_ptr<const Geography> geography;
  /// Null unless the equation is Einstein's; see `case/spacetime.hpp`.
  std::shared_ptr<const Spacetime> spacetime;
  Scheme scheme;
  StateSpec initial;
  /// If present, it replaces some of the initial unknowns at a point. Threads call it at once.
  std::function<void(const Position&, std::span<double> unknowns)> computed_initial;
  std::vector<Addition> additions;
  /// The rules of each side. The first that applies is used, and the last always applies.
  std::array<std::vector<BoundaryRule>, 6> boundaries;
  std::optional<Solid> solid;
  std::vector<PointSource> point_sources;
  /// Present if the domain has levels.
  std::optional<Refinement> refinement;
  Time time;
  Compute compute;
  Output output;
  std::optional<Checkpoints> checkpoints;
  std::vector<ExactSolution> exact;
  /// TOML that gives this same case from any folder.
  std::string resolved_text;
  /// The resolved case as a map from each `section.key` to its value in TOML.
  std::map<std::string, std::string> settings;
  /// The files that the Python package made for the case, named by content. A run keeps copies.
  std::set<std::filesystem::path> attachments;
  /// The other files that the case names.
  std::set<std::filesystem::path> inputs;

  /// Returns whether the run sums the volume of water that crosses each side.
  bool counts_water() const { return equation.water && scheme.counts_side_flows; }
  /// Returns the number of flows that the clock counts; see `kernels/core/clock.hpp`.
  int counted_flows() const {
    return counts_water() ? flow::first_section + static_cast<int>(output.sections.size()) : 0;
  }
  /// Returns the volume that a unit of a counted flow stands for.
  double unit_of_flow(int number) const {
    return number < flow::rain ? domain.cell_count() * domain.cell_volume() : domain.cell_volume();
  }
  /// Returns the table of a series, or the mosaic of a raster, by its number among the lookups.
  const double* lookup(int number) const {
    // Numbers and offsets include the constants, which precede the lookups on a device.
    const auto offset = static_cast<std::size_t>(lookups[number - constants.size()]);
    return &lookups[offset - constants.size()];
  }
  /// Appends to the kernels' tables, and returns where the entries begin among a device's
  /// constants.
  int add_kernel_table(const std::vector<double>& entries) {
    // No table is at 0, which stands for none.
    if (kernel_tables.empty()) kernel_tables.push_back(0);
    const auto offset = static_cast<int>(constants.size() + lookups.size() + kernel_tables.size());
    kernel_tables.insert(kernel_tables.end(), entries.begin(), entries.end());
    return offset;
  }
  /// The case must have a solid.
  const solid::Table& solid_table() const {
    const std::size_t offset = present(solid).table - constants.size() - lookups.size();
    return *reinterpret_cast<const solid::Table*>(&kernel_tables[offset]);
  }
  /// Returns whether even a stage of first order reads two layers of cells: for the gradients
  /// between merged groups, or for those beside a solid.
  bool always_reads_two_layers() const {
    return solid || (domain.chart.merged != 0 && equation.has("gradient_flux"));
  }
  /// Returns whether a pass of its own must find the rate of a step's result.
  bool finds_rate_apart() const { return equation.has_step_limits() || time.residual; }
  bool may_step_locally() const { return time.stepping != Time::Stepping::global; }
  /// Returns the name of the rule's kind if the equation defines that kind, and else "".
  std::string_view own_kind_of(const BoundaryRule& rule) const {
    if (rule.kind != BoundaryRule::Kind::own) return "";
    return equation.boundary_kinds[rule.own_kind].name;
  }
  /// Returns the kernel flavours among which the tuner may choose.
  Names open_flavours() const {
    if (compute.flavour_is_given) return {};
    return scheme.flavours;
  }
  bool can_offload() const {
    return scheme.can_offload && equation.variables.diagnostics.empty() &&
           (scheme.can_share_with_host || !compute.skeleton_on_host);
  }
  /// Streaming cuts through patches, and so through their merged cells.
  bool can_stream() const {
    return scheme.can_stream && equation.variables.diagnostics.empty() && !refinement && !solid &&
           !time.residual && domain.chart.merged == 0;
  }
  /// Returns whether residency "auto" considers streaming. Any offloading key rules it out.
  bool considers_streaming() const {
    return compute.residency == Compute::Residency::automatic && can_stream() && !compute.batch &&
           !compute.queues && compute.keep_on_device && !compute.skeleton_on_host;
  }
  /// Returns whether the state may be streamed. "auto" streams only with a fixed time step, so that
  /// the results stay bitwise identical.
  bool lets_stream() const {
    return compute.residency == Compute::Residency::stream || (considers_streaming() && time.step);
  }
};

}  // namespace hugoniot
