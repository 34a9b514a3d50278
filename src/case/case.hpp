// A case after validation: nothing in it can be wrong, and every default is filled in.
#pragma once

#include <algorithm>
#include <array>
#include <cmath>
#include <cstdint>
#include <cstdlib>
#include <filesystem>
#include <map>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "base/source_file.hpp"
#include "case/expression.hpp"
#include "case/scheme.hpp"
#include "case/tetrahedra.hpp"
#include "case/variables.hpp"
#include "kernels/core/cell_format.hpp"
#include "kernels/core/ranges.hpp"

namespace hugoniot {

/// Where a value was given, as a message begins: "case.toml:12: domain.cells".
using Origin = std::string;

using Position = std::array<double, 3>;
using CellCoordinates = std::array<int, 3>;

inline constexpr std::array<const char*, 6> side_names{"x_lower", "x_upper", "y_lower",
                                                       "y_upper", "z_lower", "z_upper"};

struct Constant {
  std::string name;
  double value = 0;
};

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
  bool integrates_source = false;
  std::optional<double> sea_level;
  std::vector<LevelShare> level_shares;
  Ranges ranges{};
};

/// The parameters of shallow water that the host needs.
struct Water {
  double gravity = 0;
  double manning = 0;
  double dry_depth = 0;
  double sea_level = 0;
};

struct EquationSpec {
  /// The first of them defines `Equation`.
  std::vector<SourceFile> files;
  Variables variables;
  /// Empty if it has no solver of its own.
  std::string riemann_name;
  /// The optional functions that it has, such as "source".
  Names parts;
  bool is_built_in = false;
  std::vector<double> parameters;
  std::vector<OwnBoundary> boundary_kinds;
  /// They join the variables if the output asks for them.
  std::vector<Component> diagnostics;
  /// For each of its fields, the node that names it in expressions.
  std::vector<Expression> fields;
  /// The terms of an inline source.
  std::vector<Expression> source;
  int tracers = 0;
  /// Of a gas whose source is gravity.
  Position acceleration{};
  /// Present if it `is_shallow_water`.
  std::optional<Water> water;
  Origin origin;
  EquationTraits traits;

  bool has(std::string_view part) const { return find_name(parts, part) >= 0; }
  bool may_be_stiff() const { return has("source") && !has("source_is_mild"); }
  /// Whether other terms than the waves limit the step.
  bool has_step_limits() const { return has("gradient_flux") || may_be_stiff(); }
};

/// Axes beyond the dimension have one cell. The nodes of an element count as cells here, while
/// users count the elements.
struct Domain {
  int dim = 1;
  /// Along an axis of an element; 1 without elements.
  int nodes = 1;
  Position lower{};
  Position upper{1, 1, 1};
  CellCoordinates cells{1, 1, 1};
  /// Cells along a patch's edge.
  int patch = 0;
  /// All that would do, as users count.
  std::vector<int> patch_sizes;
  /// How many there may be above the coarsest.
  int levels = 0;
  std::array<bool, 3> periodic{};
  Origin cells_origin;

  // These describe the coarsest level.
  double spacing(int axis) const { return (upper[axis] - lower[axis]) / cells[axis]; }
  double cell_volume() const { return spacing(0) * spacing(1) * spacing(2); }
  /// A double, because a count that is yet to be refused may not fit an integer.
  double cell_count() const { return 1.0 * cells[0] * cells[1] * cells[2]; }
  int patches_along(int axis) const { return axis < dim ? cells[axis] / patch : 1; }

  int patch_cells() const { return patch * (dim > 1 ? patch : 1) * (dim > 2 ? patch : 1); }
  int element_nodes() const { return nodes * (dim > 1 ? nodes : 1) * (dim > 2 ? nodes : 1); }
  int patch_elements() const { return patch_cells() / element_nodes(); }
  int face_cells() const { return patch_cells() / patch; }
  int finest_cells(int axis) const { return axis < dim ? cells[axis] << levels : 1; }
  double finest_spacing(int axis) const { return (upper[axis] - lower[axis]) / finest_cells(axis); }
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
  enum class Kind : unsigned char { periodic, outflow, wall, prescribed, own };

  /// Null if the rule always applies.
  Expression where;
  Kind kind = Kind::outflow;
  /// For one of the equation's own kinds, its values.
  StateSpec state;
  int own_kind = 0;
  Origin origin;
  Origin where_origin;
  /// See `Condition` in `kernels/problem/problem.hpp`.
  int row = 0;
  bool fixes_inflow = false;
};

struct PointSource {
  Position at{};
  /// For each unknown.
  std::vector<double> amplitudes;
  Expression rate;
  bool has_moment = false;
  Origin origin;
};

struct Series {
  std::string name;
  /// The times of its first and last row.
  double first = 0;
  double last = 0;
};

struct Refinement {
  /// Without one, the equation's own indicator decides, if it has one.
  std::optional<NamedVariable> variable;
  /// Whether the equation keeps that variable above zero.
  bool variable_is_positive = false;
  /// Null for none.
  Expression region;
  int every = 0;
  double refine_above = 0;
  double coarsen_below = 0;
  /// Whether the edges of an equation's empty regions stay on the finest level.
  bool follows_edges = true;
  Origin levels_origin;
};

struct Time {
  std::optional<double> end;
  std::optional<std::int64_t> steps;
  std::optional<double> step;
  Origin origin;
};

struct Compute {
  enum class Flavour : unsigned char { fused, patchwise, batched, graph };
  enum class Residency : unsigned char { automatic, resident, offload, stream };

  // What a case and a command line may say.
  static Names back_ends() { return {"auto", "host", "cuda", "hip", "openmp", "sycl"}; }
  static Names device_types() { return {"any", "gpu", "cpu", "accelerator"}; }
  static Names flavours() { return {"fused", "patchwise", "batched", "graph"}; }
  static Names temporary_orders() { return {"aos", "soa", "aosoa"}; }

  std::string device = "auto";
  std::string device_type = "any";
  std::optional<int> device_number{};
  Flavour flavour = Flavour::fused;
  /// Whether the case names it, so that tuning has no say.
  bool flavour_is_given = false;
  /// The order of the other flavours' temporaries.
  std::string temporaries = "aosoa";
  Origin device_origin;
  bool single_precision = false;
  int mantissa_bits = full_mantissa;
  int threads = 0;
  Residency residency = Residency::automatic;
  std::optional<double> device_memory{};
  std::optional<double> host_memory{};
  // These count only where the state is offloaded; absent for the run's own choice.
  std::optional<int> batch{};
  std::optional<int> queues{};
  // Where the run's own choices begin.
  std::optional<int> first_batch{};
  std::optional<int> first_queues{};
  // Likewise where it is streamed.
  std::optional<int> steps_per_pass{};
  /// Empty for none.
  std::string scratch{};
  bool keep_on_device = true;
  bool skeleton_on_host = false;
  /// Whether messages travel while the enclave is computed.
  bool overlap = true;

  /// Of the arithmetic. A state in f32 may be packed instead; see `analysis/low_waves.hpp`.
  int real_bytes() const { return single_precision && !is_packed() ? 4 : 8; }
  /// About the most that any reading of the state takes on the device at a time. It grows in
  /// few steps, so that a budget which is raised to what a refusal names mostly suffices.
  Index staging_bytes() const {
    const double budget = std::min(device_memory.value_or(0x1p40), host_memory.value_or(0x1p40));
    return Index{1} << std::clamp(std::ilogb(budget / 32), 14, 21);
  }
  bool is_packed() const { return mantissa_bits < full_mantissa; }
};

struct Line {
  std::string name;
  Position from{};
  Position to{};
  int points = 0;
};

struct Probe {
  std::string name;
  Position at{};
};

/// What a running maximum is of: a variable, or the magnitude of several.
struct Tracked {
  std::string name;
  std::vector<int> columns;
  bool is_magnitude = false;
};

struct Output {
  std::optional<double> every;
  bool fields = true;
  bool vectors = true;
  std::vector<NamedVariable> images;
  bool show_patches = false;
  std::vector<Line> lines;
  std::vector<Probe> probes;
  std::optional<double> probe_every;
  std::vector<Tracked> maxima;
  bool diagnostics = false;
  // On tetrahedra.
  bool surface = false;
  bool fault = false;
  int subdivisions = 1;
  std::vector<Probe> fault_probes;
};

struct Checkpoints {
  std::optional<double> every;
  std::optional<std::int64_t> every_steps;
  /// How many of the latest; all if absent.
  std::optional<int> keep;
};

struct ExactSolution {
  NamedVariable variable;
  Expression value;
};

struct Case {
  std::string name;
  /// Expressions refer to them by position.
  std::vector<Constant> constants;
  /// The series and rasters, which follow the constants on a device; see
  /// `kernels/problem/lookup.hpp`.
  std::vector<double> lookups;
  /// These follow in turn; see `kernels/problem/water_tables.hpp`.
  std::vector<double> water_tables;
  std::vector<Series> series;
  EquationSpec equation;
  /// On tetrahedra, their box.
  Domain domain;
  /// Null for patches.
  std::shared_ptr<Tetrahedra> tetrahedra;
  Scheme scheme;
  StateSpec initial;
  std::vector<Addition> additions;
  /// For each side; the first rule that applies holds, and the last always applies.
  std::array<std::vector<BoundaryRule>, 6> boundaries;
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
  /// The same, as the TOML of each `section.key`.
  std::map<std::string, std::string> settings;
  /// Files that the Python package has made for it, named by their contents. A run keeps copies.
  std::set<std::filesystem::path> attachments;
  /// The other files that it names.
  std::set<std::filesystem::path> inputs;

  /// Whether the volume that passes each side is counted.
  bool counts_water() const { return equation.water && scheme.counts_side_flows; }
  /// The name of the rule's kind, if that is one of the equation's own.
  std::string_view own_kind_of(const BoundaryRule& rule) const {
    if (rule.kind != BoundaryRule::Kind::own) return "";
    return equation.boundary_kinds[rule.own_kind].name;
  }
  /// Those that a tuner may choose among.
  Names open_flavours() const {
    if (compute.flavour_is_given) return {};
    return scheme.flavours;
  }
  bool can_offload() const {
    return scheme.can_offload && !output.diagnostics &&
           (scheme.can_share_with_host || !compute.skeleton_on_host);
  }
  bool can_stream() const { return scheme.can_stream && !output.diagnostics && !refinement; }
  /// Whether "auto" weighs streaming. A key of offloading speaks for that instead.
  bool considers_streaming() const {
    return compute.residency == Compute::Residency::automatic && can_stream() && !compute.batch &&
           !compute.queues && compute.keep_on_device && !compute.skeleton_on_host;
  }
  /// "auto" does so only where that changes no bit.
  bool lets_stream() const {
    return compute.residency == Compute::Residency::stream || (considers_streaming() && time.step);
  }
};

}  // namespace hugoniot
