// The mesh as kernels see it, and what most of them are given.
#pragma once

#include <hugoniot/equation.hpp>

#include "kernels/clock.hpp"
#include "kernels/launch.hpp"

namespace hugoniot {

inline constexpr int max_unknowns = 64;
inline constexpr int max_parameter_values = 64;

/// Sides are numbered x_lower, x_upper, y_lower and so on.
constexpr int side_of(int axis, bool upper) { return 2 * axis + (upper ? 1 : 0); }

/// A cell's coordinates within a patch. At most one of them may lie outside it.
using Coordinates = Vector<int, 3>;

/// A row of the neighbour table. The first unknown of cell (i, j, k) of a patch with p cells an
/// edge lies at `start + i + p * j + p * p * k` in the pool.
struct Patch {
  Index start;
  /// What takes the place of `start` for the cells beyond each side, whose coordinate is below 0 or
  /// from p on. It leads into a neighbour or into a ghost slab; kernels cannot tell which.
  Index beyond[6];
  /// The coordinates of cell (0, 0, 0) among all cells of the domain.
  int first_cell[3];
  int level;
};

/// The ghost cells beyond one side of a patch, at the domain's boundary.
struct BoundarySlab {
  int patch;
  int side;
};

/// Numbers the cells of a slab, with x running fastest.
struct SlabShape {
  int dim;
  int edge;
  int width;

  constexpr int cells() const { return width * (dim > 1 ? edge : 1) * (dim > 2 ? edge : 1); }

  constexpr Coordinates cell(int side, int number) const {
    Coordinates at{};
    for (int axis = 0; axis < dim; ++axis) {
      const bool normal = axis == side / 2;
      at[axis] = normal ? number % width + (side % 2 == 0 ? -width : edge) : number % edge;
      number = normal ? number / width : number / edge;
    }
    return at;
  }
};

struct Grid {
  double centre[3];
  double spacing[3];
  double inverse_spacing[3];
  int cells[3];

  /// Measured from the domain's centre, so that mirrored cells get mirrored coordinates.
  double cell_centre(int axis, int cell) const {
    return centre[axis] + (cell + 0.5 - 0.5 * cells[axis]) * spacing[axis];
  }
};

/// The equation's parameters, in the order of their declaration.
struct Parameters {
  double values[max_parameter_values];
};

struct Context {
  /// The patches to work on: any selection of the table's rows.
  const Patch* patches;
  Clock* clock;
  /// The case's constants.
  const double* constants;
  Grid grid;
  Parameters parameters;
};

/// One stage: output = base + length * step * (the right-hand side of input).
struct StageArguments {
  Context context;
  const void* base;
  const void* input;
  void* output;
  /// The time of the input and the stage's length, as fractions of the step.
  double input_time;
  double length;
  /// The planes along z to update in each patch; 0 and 1 below three dimensions.
  int first_plane;
  int end_plane;
};

struct RepairArguments {
  StageArguments stage;
  /// One byte for each cell of the pool.
  const unsigned char* marks;
};

struct SurveyArguments {
  Context context;
  const void* state;
  /// A cell is bad from this rate on.
  double bad_rate;
  /// Where to mark bad cells, or null.
  unsigned char* marks;
};

struct BoundaryArguments {
  Context context;
  const BoundarySlab* slabs;
  void* state;
  /// Of the state, as a fraction of the step.
  double time;
};

struct InitialArguments {
  Context context;
  void* state;
  /// The factor for the shape of each addition.
  const double* amplitudes;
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
};

/// What one patch adds to the summary of one variable.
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
  const void* state;
  double time;
  bool with_errors;
  /// For each patch, the unknowns and then the primitives.
  Tally* tallies;
};

struct SampleArguments {
  Context context;
  const void* state;
  /// Positions in the pool.
  const Index* cells;
  Index count;
  /// `count` values for each unknown and then for each primitive.
  double* values;
};

/// Sampling after every step, into a ring of rows: the time, then the values of a sample.
struct RecordArguments {
  SampleArguments sample;
  Index rows;
};

}  // namespace hugoniot
