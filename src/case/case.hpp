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

#include "base/source_file.hpp"
#include "case/colour_scale.hpp"
#include "case/domain.hpp"
#include "case/expression.hpp"
#include "case/geography.hpp"
#include "case/scheme.hpp"
#include "case/tetrahedra.hpp"
#include "case/variables.hpp"
#include "kernels/core/cell_format.hpp"
#include "kernels/core/ranges.hpp"

namespace hugoniot {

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
  /// Whether the scheme balances the equation's own source, which is gravity.
  bool balances_gravity = false;
  std::optional<double> sea_level;
  Bits maxima_of_depth = 0;
  Bits maxima_of_surface = 0;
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

  bool bounds_levels() const { return !zones.empty() || !balls.empty(); }
};

struct Time {
  /// Whether each level takes its own steps. `automatic` decides by the initial mesh.
  enum class Stepping : unsigned char { global, local, automatic };

  std::optional<double> end;
  std::optional<std::int64_t> steps;
  std::optional<double> step;
  Stepping stepping = Stepping::global;
  Origin origin;
};

struct Compute {
  enum class Flavour : unsigned char { fused, patchwise, batched, graph };
  enum class Residency : unsigned char { automatic, resident, offload, stream };

  // The values that a case or a command line may give.
  static Names back_ends() { return {"auto", "host", "cuda", "hip", "openmp", "sycl"}; }
  static Names device_types() { return {"any", "gpu", "cpu", "accelerator"}; }
  static Names flavours() { return {"fused", "patchwise", "batched", "graph"}; }
  static Names temporary_orders() { return {"aos", "soa", "aosoa"}; }

  std::string device = "auto";
  std::string device_type = "any";
  std::optional<int> device_number{};
  /// Empty unless the case or the tuner has chosen it; see `flavour_of`.
  std::optional<Flavour> flavour{};
  /// Whether the case fixes the flavour, so that tuning may not change it.
  bool flavour_is_given = false;
  /// The memory layout of the temporaries of the flavours other than `fused`.
  std::string temporaries = "aosoa";
  Origin device_origin;
  bool single_precision = false;
  int mantissa_bits = full_mantissa;
  int threads = 0;
  Residency residency = Residency::automatic;
  std::optional<double> device_memory{};
  std::optional<double> host_memory{};
  // The batch size and the number of queues for offloading; absent if the run chooses them.
  std::optional<int> batch{};
  std::optional<int> queues{};
  // The values from which the run's own choices of those two start.
  std::optional<int> first_batch{};
  std::optional<int> first_queues{};
  // The steps per pass of a streamed state; absent if the run chooses them.
  std::optional<int> steps_per_pass{};
  /// The folder for scratch files; empty for none.
  std::string scratch{};
  bool keep_on_device = true;
  bool skeleton_on_host = false;
  /// Whether messages travel while the enclave is computed.
  bool overlap = true;

  /// Returns the size of a real in the arithmetic. A state in f32 may be packed instead, and is
  /// then computed in double; see `analysis/low_waves.hpp`.
  int real_bytes() const { return single_precision && !is_packed() ? 4 : 8; }
  /// Returns the approximate size of the device buffer for reading the state. It grows in few
  /// steps, so that raising a budget to the size that an error names is usually enough.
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
  /// For a station that belongs in the solid, its depth below that solid's top.
  std::optional<double> burial{};
};

/// The quantity of a running maximum: a variable, or the magnitude of a vector.
struct Tracked {
  std::string name;
  std::vector<int> columns;
  bool is_magnitude = false;
  /// The expression of a derived variable, which then has no columns; else null.
  Expression derived{};
};

struct NamedExpression {
  std::string name;
  Expression value;
};

inline std::vector<Expression> values_of(const std::vector<NamedExpression>& named) {
  std::vector<Expression> values(named.size());
  std::ranges::transform(named, values.begin(), &NamedExpression::value);
  return values;
}

struct Image {
  /// The start of its files' names.
  std::string name;
  NamedVariable variable;
  ColourScale scale{};
  /// The column that is not zero where the picture is left blank.
  std::optional<int> mask{};
};

struct Output {
  static constexpr const char* history_file = "history.csv";

  std::optional<double> every;
  bool fields = true;
  bool vectors = true;
  std::vector<Image> images;
  bool show_patches = false;
  std::vector<Line> lines;
  std::vector<Probe> probes;
  std::optional<double> probe_every;
  std::vector<Tracked> maxima;
  bool diagnostics = false;
  /// The derived variables, which are the last diagnostics. Those without a name are masks.
  std::vector<NamedExpression> derived;
  std::vector<NamedExpression> history;
  std::optional<double> history_every;
  /// The files of the history, and of the tables that a spacetime adds.
  Names tables;
  // These settings apply only to tetrahedra.
  bool surface = false;
  bool fault = false;
  bool ground_motion = false;
  /// Whether moment_rate.csv is written.
  bool moment_rate = false;
  int subdivisions = 1;
  /// The variables and vectors that frames show; empty for all.
  Names variables;
  Origin variables_origin;
  std::vector<Probe> fault_probes;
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
  /// The tables that follow the lookups on a device; see `kernels/problem/water_tables.hpp`.
  std::vector<double> water_tables;
  /// Where the fields are sampled; see `kernels/amr/sampling.hpp`. It is empty if that is on the
  /// finest level everywhere.
  std::vector<int> sampling_tree;
  std::vector<Series> series;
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
  /// Returns whether gradients are taken between merged groups, which needs two layers of cells.
  bool diffuses_merged_cells() const {
    return domain.chart.merged != 0 && equation.has("gradient_flux");
  }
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
    return scheme.can_stream && equation.variables.diagnostics.empty() && !refinement &&
           domain.chart.merged == 0;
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
