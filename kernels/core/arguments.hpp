// What kernels are given.
#pragma once

#include "kernels/core/clock.hpp"
#include "kernels/core/mesh.hpp"
#include "kernels/core/ranges.hpp"
#include "kernels/problem/cuts.hpp"

namespace hugoniot {

inline constexpr int max_parameter_values = 64;
/// A coarsest cell has at most 2 to this power of the finest in it, if its fields vary.
inline constexpr int max_field_sample_bits = 20;

/// The equation's parameters, in the order of their declaration.
struct Parameters {
  double values[max_parameter_values];
  /// The case's constants, and then its series and rasters; see `kernels/problem/lookup.hpp`.
  const double* constants = nullptr;
  const Ranges* ranges = nullptr;
};

struct Context {
  /// The patches to work on: any selection of the table's rows.
  const Patch* patches;
  Clock* clock;
  Grid grid;
  Parameters parameters;
  /// The cells to work on, for kernels that are compiled to stream; see `kernels/core/clip.hpp`.
  Extent extent{};
};

/// One stage: output = base + length * step * (the right-hand side of input). At order 5 it also
/// gains length * (input - base).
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
  /// For each patch in the pool, if the scheme reads them.
  const Diagonals* diagonals = nullptr;
};

/// The samples, the fluxes along each of three axes, and the update.
inline constexpr int sweep_steps = 5;

/// For a stage that is done in steps, through memory.
struct StepArguments {
  StageArguments stage;
  void* temporaries;
  /// How many of them share those.
  Index patches;
};

/// Of a Runge-Kutta step.
inline constexpr int most_stages = 7;
/// That of the limiter which every step has. Later ones are repairs.
inline constexpr int first_round = 1;

/// For the schemes that work along lines: discontinuous Galerkin and finite differences.
struct LineArguments {
  StageArguments stage;
  /// A sweep's output also gains these shares of (an earlier stage's result - base). For the
  /// limiter they are the inputs of all stages, with the weights of their rates in the step.
  int terms = 0;
  StateArrays earlier[most_stages] = {};
  double shares[most_stages] = {};
  /// What ADER's predictor writes. Mean k is weighted by (1 - t)^k.
  StateArrays means[3] = {};
  StateArrays defects[3] = {};
  double dissipation = 0;

  const Jump* jumps = nullptr;
  int axis = 0;
  /// One byte for each node of the pool: 0, or the round in which the limiter took its element.
  unsigned char* marks = nullptr;
  int round = 0;
  /// The output's array `limited`.
  void* limited = nullptr;

  /// A launch may take only some items, if their work-groups need temporaries.
  Index first_item = 0;
  void* temporaries = nullptr;
};

struct DiffusionArguments {
  StageArguments stage;
  const Jump* jumps;
};

/// A point source has several rows of amplitudes: all of them, and for each axis those of the
/// tractions that vanish on a surface across it.
inline constexpr int source_rows = 4;

/// A point source's share of a cell, over the cell's volume.
struct Deposit {
  Address position;
  int patch;
  /// Among those of all sources.
  int row;
  double density;
};

struct PointSourceArguments {
  StageArguments stage;
  /// In the order of their positions.
  const Deposit* deposits;
  Index count;
  /// For each row, one for each unknown.
  const double* amplitudes;
};

struct MaximaArguments {
  Context context;
  WholeState before;
  WholeState after;
  /// Whether they begin with this state.
  bool is_first;
};

struct RepairArguments {
  StageArguments stage;
  /// One byte for each cell of the pool.
  const unsigned char* marks;
};

struct RefluxArguments {
  /// With null for the marks, unless the step is being repaired.
  RepairArguments repair;
  const Jump* jumps;
};

struct SpeedArguments {
  Context context;
  StateArrays state;
  /// A cell is bad from this rate on.
  double bad_rate;
  /// Where to mark bad cells, or null.
  unsigned char* marks;
  /// Whether it is part of a step, and so does nothing once the clock has halted.
  bool queued = false;
};

/// What a pool holds. All but the first are of ADER's predictor.
enum class Contents : unsigned char { state, mean_over_step, weighted_mean, flux };

struct BoundaryArguments {
  Context context;
  const BoundarySlab* slabs;
  const BoundaryStrip* strips;
  const Diagonals* diagonals;
  StateArrays state;
  /// Of the state, as a fraction of the step.
  double time;
  Contents contents = Contents::state;
};

struct CutArguments {
  /// Finite volumes have only the stage, and in a repair the marks.
  LineArguments lines;
  Cuts cuts;
  /// Of the faces.
  int side;
  Contents contents;
  /// Of the stage's fluxes in the whole step.
  double weight = 1;
};

/// A state, or else the marks of a repair, whose ghost cells are to be filled.
struct GhostTarget {
  const Clock* clock;
  StateArrays pool;
  /// Null for a state.
  unsigned char* marks;
  /// How many layers of them.
  int width;
};

struct JumpArguments {
  GhostTarget target;
  Parameters parameters;
  const Jump* jumps;
};

struct LayerArguments {
  GhostTarget target;
  const Layer* layers;
  /// The layers one after another, each word by word.
  void* messages;
};

struct TransferArguments {
  /// With the old table.
  Context context;
  const Transfer* transfers;
  WholeState old;
  WholeState made;
  /// The records of those that leave the rank.
  void* outgoing;
};

struct TagArguments {
  Context context;
  StateArrays state;
  double time;
  double refine_above;
  double coarsen_below;
  /// The largest magnitude of the variable anywhere.
  double* magnitude;
  /// How many cells around a rough one are refined with it.
  int buffer;
  /// Whether the edges of empty regions stay on the finest level.
  bool follows_edges;
  /// One for each patch of the rank, which gains bits.
  Bits* tags;
};

struct SeekArguments {
  enum class Sought : unsigned char { shape, features, edges };

  TagArguments tag;
  Sought sought;
  /// Whose shape it is.
  int addition;
  /// The most along each axis of a cell.
  int samples;
};

struct StateArguments {
  Context context;
  StateArrays state;
  /// With elements, a state that has the case's fields.
  StateArrays fields{};
  /// Whether the fields of a stored state change because it has gained levels.
  bool has_more_levels = false;
};

struct ConversionArguments {
  void* packed;
  void* unpacked;
};

/// The largest change that a step makes to an unknown, and the largest that rounding would undo
/// where its changes are small.
struct Changes {
  double largest;
  double largest_lost;
};

struct ChangeArguments {
  Context context;
  StateArrays state;
  double step;
  /// One for each unknown, which grow.
  Changes* changes;
};

struct InitialArguments {
  Context context;
  WholeState whole;
  /// The factor for the shape of each addition.
  const double* amplitudes;
  Cuts cuts{};
};

/// A sum with its rounding error, which together are exact to about 30 digits.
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

struct ShapeSum {
  CompensatedSum values;
  double sizes;
};

struct ShapeSumArguments {
  Context context;
  int addition;
  /// One for each patch.
  ShapeSum* sums;
  Cuts cuts;
};

/// What one patch adds to the summary of one variable. Sums count a coarsest cell as one.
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
  /// For each patch, the variables: unknowns, primitives, fields and carried values.
  Tally* tallies;
};

/// A state on a device, and records with those of its cells that had to be fetched from the host.
struct CellPools {
  WholeState whole;
  void* fetched;

  /// From an address in `fetched` to what stands for it in a list, and back.
  static constexpr Address mirrored(Address at) { return {none - 1 - at.block, at.cell}; }
};

struct SampleArguments {
  Context context;
  CellPools pools;
  /// In the state, or mirrored. `no_address` gives zeros.
  const Address* cells;
  Index count;
  /// `count` values for each variable.
  double* values;
  /// With elements: for each cell, where to take its polynomial, in cells from the centre. Null for
  /// the nodes' own values.
  const Point<3>* shifts = nullptr;
};

/// Sampling after every step, into a ring of rows: the time, then the values of a sample.
struct RecordArguments {
  SampleArguments sample;
  Index rows;
};

}  // namespace hugoniot
