// The argument structs that the library passes to kernels.
#pragma once

#include "kernels/core/clock.hpp"
#include "kernels/core/local_steps.hpp"
#include "kernels/core/mesh.hpp"
#include "kernels/core/ranges.hpp"
#include "kernels/problem/cuts.hpp"

namespace hugoniot {

inline constexpr int max_parameter_values = 64;

/// The equation's parameters, in the order of their declaration.
struct Parameters {
  double values[max_parameter_values];
  /// The case's constants, and then its series and rasters; see `kernels/problem/lookup.hpp`.
  const double* constants = nullptr;
  const Ranges* ranges = nullptr;
  /// The sampling tree, or null; see `kernels/amr/sampling.hpp`.
  const int* sampling = nullptr;
  /// Whether a few samples in each cell will do, as they do while the initial mesh takes shape.
  bool is_draft = false;
  /// The time at which the fields are sampled, which matters only for a moving sea floor.
  double field_time = 0;
  /// The offsets among the constants of the tables of levees and of cross-sections.
  int crest_table = 0;
  int section_table = 0;
};

struct Context {
  /// The patches to work on: any selection of the table's rows.
  const Patch* patches;
  Clock* clock;
  Grid grid;
  Parameters parameters;
  /// The cells to work on, for kernels that are compiled to stream; see `kernels/core/clip.hpp`.
  Extent extent{};
  /// With local time steps, the level whose step this is. Kernels over a list of slabs, jumps or
  /// deposits skip those of other levels.
  int level = every_level;

  bool skips(int of_level) const { return level != every_level && level != of_level; }
};

/// The arguments of one stage: output = base + length * step * L(input), where L is the right-hand
/// side. At order 5, the output also gains length * (input - base).
struct StageArguments {
  Context context;
  StateArrays base;
  StateArrays input;
  StateArrays output;
  /// The time of the input and the stage's length, as fractions of the step.
  double input_time;
  double length;
  /// Whether the output's rate goes into the clock's findings.
  bool checks = true;
  /// The diagonal neighbours of each patch in the pool, if the scheme reads them.
  const Diagonals* diagonals = nullptr;
};

/// The number of steps in a split sweep: the samples, the fluxes along three axes, and the update.
inline constexpr int sweep_steps = 5;

/// The arguments of a stage whose steps pass their results on through temporaries in memory.
struct StepArguments {
  StageArguments stage;
  void* temporaries;
  /// The number of patches that share the temporaries.
  Index patches;
};

/// The largest number of stages in a Runge-Kutta step.
inline constexpr int most_stages = 7;
/// The number of the limiter's round that every step has. Later rounds are repairs.
inline constexpr int first_round = 1;

/// The arguments of the schemes that work along lines: DG and finite differences.
struct LineArguments {
  StageArguments stage;
  /// A sweep's output also gains shares[n] * (earlier[n] - base) for each n < terms. For the
  /// limiter, `earlier` holds the inputs of all stages, and `shares` their Runge-Kutta weights.
  int terms = 0;
  StateArrays earlier[most_stages] = {};
  double shares[most_stages] = {};
  /// The outputs of the ADER predictor. Mean k is the time average with the weight (1 - t)^k.
  StateArrays means[3] = {};
  StateArrays defects[3] = {};
  double dissipation = 0;

  const Jump* jumps = nullptr;
  Registers registers{};
  int axis = 0;
  /// One byte for each node of the pool: 0, or the round in which the limiter took its element.
  unsigned char* marks = nullptr;
  int round = 0;
  /// The output's array `limited`.
  void* limited = nullptr;

  /// The first item of this launch. Work-groups that need temporaries may run in several launches.
  Index first_item = 0;
  void* temporaries = nullptr;
};

struct DiffusionArguments {
  StageArguments stage;
  const Jump* jumps;
  Registers registers{};
};

/// The number of rows of amplitudes of a point source. One row has all amplitudes, and the row of
/// each axis has those of the tractions that vanish on a surface normal to that axis.
inline constexpr int source_rows = 4;

/// A point source's share of one cell, divided by the cell's volume.
struct Deposit {
  Address position;
  int patch;
  /// The row of amplitudes, counted through the rows of all sources.
  int row;
  double density;
};

struct PointSourceArguments {
  StageArguments stage;
  /// The deposits, sorted by position.
  const Deposit* deposits;
  Index count;
  /// The amplitude of each unknown, row by row.
  const double* amplitudes;
};

struct MaximaArguments {
  Context context;
  WholeState before;
  WholeState after;
  /// Whether the running maxima start from this state.
  bool is_first;
};

struct RepairArguments {
  StageArguments stage;
  /// One byte for each cell of the pool, which is nonzero if the cell is marked for repair.
  const unsigned char* marks;
};

/// The arguments of the kernels that add or count water in a stage.
struct FlowArguments {
  RepairArguments repair;
  /// The weight of the stage in the whole step, which is 0 for a predictor.
  double weight;
};

struct WallArguments {
  /// A stage of length 0, whose input is the state.
  StageArguments stage;
  double* rows;
};

struct ResidualArguments {
  Context context;
  StateArrays before;
  StateArrays after;
  double* sums;
};

struct RefluxArguments {
  /// The stage and its marks. The marks are null unless the step is being repaired.
  RepairArguments repair;
  const Jump* jumps;
  Registers registers{};
};

struct SpeedArguments {
  Context context;
  StateArrays state;
  /// A cell is bad if its rate is at least this large.
  double bad_rate;
  /// Where to mark bad cells, or null.
  unsigned char* marks;
  /// Whether the launch is part of a step, and so does nothing once the clock has halted.
  bool queued = false;
  /// Whether it skips the patches that do not meet a solid.
  bool is_for_solid = false;
};

/// What a pool holds. All values but `state` are outputs of the ADER predictor.
enum class Contents : unsigned char { state, mean_over_step, weighted_mean, flux };

struct BoundaryArguments {
  Context context;
  const BoundarySlab* slabs;
  const BoundaryStrip* strips;
  const Diagonals* diagonals;
  StateArrays state;
  /// The time of the state, as a fraction of the step.
  double time;
  Contents contents = Contents::state;
};

struct CutArguments {
  /// Finite volumes use only the stage of these arguments, and in a repair also the marks.
  LineArguments lines;
  Cuts cuts;
  /// The side of the domain on which the faces lie.
  int side;
  Contents contents;
  /// The weight of the stage's fluxes in the whole step.
  double weight = 1;
};

/// A state, or else the marks of a repair, whose ghost cells are to be filled.
struct GhostTarget {
  const Clock* clock;
  StateArrays pool;
  /// The marks, or null if the target is a state.
  unsigned char* marks;
  /// The number of layers of ghost cells to fill.
  int width;
};

struct JumpArguments {
  GhostTarget target;
  Parameters parameters;
  const Jump* jumps;
  /// With local time steps: the level whose ghost cells are filled, and its neighbours' states.
  int level = every_level;
  Blend coarser{};
  Blend finer{};
};

struct BlendArguments {
  Context context;
  Blend blend;
  /// The state whose carried values the output takes.
  WholeState carrier;
  WholeState output;
};

struct LayerArguments {
  GhostTarget target;
  const Layer* layers;
  /// The message buffer. It holds the layers one after another, each stored word by word.
  void* messages;
};

struct TransferArguments {
  /// The context, with the patch table of the old mesh.
  Context context;
  const Transfer* transfers;
  WholeState old;
  WholeState made;
  /// The records of the patches that leave the rank.
  void* outgoing;
};

struct TagArguments {
  Context context;
  StateArrays state;
  double time;
  double refine_above;
  double coarsen_below;
  double tolerance;
  /// The largest magnitude of the refinement variable in the domain.
  double* magnitude;
  /// The largest wave speed along any one axis, over the cell size.
  double* crossing_rate;
  /// The number of cells around a tagged cell that are refined with it.
  int margin;
  /// Whether the edges of empty regions stay on the finest level.
  bool follows_edges;
  /// The refinement tag of each patch of the rank. Kernels only set bits in it.
  Bits* tags;
};

struct SeekArguments {
  enum class Sought : unsigned char { shape, features, edges };

  TagArguments tag;
  Sought sought;
  /// The number of the `[[initial.add]]` whose shape is sought.
  int addition;
  /// The largest number of samples along each axis of a cell.
  int samples;
  /// The search skips the coarser patches, which it has seen before.
  int lowest_level;
};

/// Why the fields of a state change.
enum class Renewal : unsigned char { new_fields, more_levels, moved_bed };

struct StateArguments {
  Context context;
  StateArrays state;
  /// With elements, a state that has the case's fields.
  StateArrays fields{};
  Renewal renewal = Renewal::new_fields;
};

struct ConversionArguments {
  void* packed;
  void* unpacked;
};

/// The largest change that a step makes to an unknown, and the largest change that rounding would
/// undo in the cells whose changes are small.
struct Changes {
  double largest;
  double largest_lost;
};

struct ChangeArguments {
  Context context;
  StateArrays state;
  double step;
  /// The maxima for each unknown, which the kernel raises.
  Changes* changes;
};

struct InitialArguments {
  Context context;
  WholeState whole;
  /// The factor for the shape of each addition.
  const double* amplitudes;
  Cuts cuts{};
};

/// A compensated sum (Knuth's TwoSum). The value plus the error is exact to about 30 digits.
struct CompensatedSum {
  double value;
  double error;

  void add(double term) {
    const double sum = value + term;
    const double taken = sum - value;
    error += (value - (sum - taken)) + (term - taken);
    value = sum;
  }
};

struct IntegralArguments {
  Context context;
  StateArrays state;
  double time;
  /// For each patch, the sum of each integrand. A coarsest cell of the mean volume has weight 1.
  CompensatedSum* sums;
};

struct ShapeSum {
  CompensatedSum values;
  double sizes;
};

struct ShapeSumArguments {
  Context context;
  int addition;
  /// The sum over each patch.
  ShapeSum* sums;
  Cuts cuts;
};

/// One patch's part of the summary of one variable. A coarsest cell has weight 1 in the sums.
struct Tally {
  CompensatedSum total;
  double min;
  double max;
  double error_sum;
  double error_squares;
  double error_max;
  Bits checksum;
};

struct TallyArguments {
  Context context;
  WholeState whole;
  double time;
  bool with_errors;
  /// For each patch, a tally of each variable: unknowns, primitives, fields and carried values.
  Tally* tallies;
  /// With padding, the diagnostics of all the rank's patches; see `DiagnosisArguments`.
  const void* diagnostics = nullptr;
};

/// A state on a device, and the records of the patches that had to be fetched from the host.
struct CellPools {
  WholeState whole;
  void* fetched;

  /// Maps an address in `fetched` to its encoding in a list of cells. It is its own inverse.
  static constexpr Address mirrored(Address at) { return {none - 1 - at.block, at.cell}; }
};

struct SampleArguments {
  Context context;
  CellPools pools;
  /// The cells to sample: addresses in the state, or mirrored ones. `no_address` gives zeros.
  const Address* cells;
  Index count;
  /// The output: `count` values for each variable.
  double* values;
  /// With elements: the point at which to evaluate each cell's polynomial, in cell widths from the
  /// cell's centre. Null selects the values at the nodes.
  const Point<3>* shifts = nullptr;
  /// See `TallyArguments`.
  const void* diagnostics = nullptr;
  /// The time of the state, for derived variables.
  double time = 0;
};

/// The arguments for sampling after every step into a ring buffer. A row holds the time, the
/// sampled values, and then the derived variables.
struct RecordArguments {
  SampleArguments sample;
  Index rows;
  Index row_length;

  double* row(const Clock& clock) const { return sample.values + clock.steps % rows * row_length; }
};

}  // namespace hugoniot
