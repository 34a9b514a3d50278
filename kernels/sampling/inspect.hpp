// The kernels that read the state for output.
#pragma once

#include "kernels/core/each_cell.hpp"
#include "kernels/core/each_item.hpp"
#include "kernels/dg/element.hpp"
#include "kernels/numerics/averages.hpp"
#include "kernels/sampling/diagnostics.hpp"
#include "kernels/sampling/hazard.hpp"

namespace hugoniot {

/// The output values of a cell: its variables, and then its carried values.
template <class Layout>
using CellOutputs = Vector<double, Layout::Physics::variables + Layout::carried>;

/// Returns the variables of the state `q`, followed by the cell's carried values.
template <class Layout>
CellOutputs<Layout> outputs_of(const typename Layout::Physics& physics,
                               const typename Layout::Record& cell,
                               const typename Layout::State& q) {
  const auto variables = physics.variables_of(q);
  CellOutputs<Layout> all{};
  for (int k = 0; k < variables.size; ++k) all[k] = variables[k];
  const auto carried = cell.load_carried(0);
  for (int k = 0; k < Layout::carried; ++k) all[variables.size + k] = carried[k];
  return all;
}

template <class Layout>
CellOutputs<Layout> outputs_of(const typename Layout::Physics& physics,
                               const typename Layout::Record& cell) {
  return outputs_of<Layout>(physics, cell, cell.load(0));
}

/// Returns the outputs at `shift` cells from a cell's centre. It evaluates the element's
/// polynomial, or takes the subcell at that point if the element is limited or the value is
/// inadmissible.
template <class Layout>
CellOutputs<Layout> outputs_at(const typename Layout::Physics& physics,
                               const typename Layout::Record& patch, int cell,
                               const Point<3>& shift) {
  const auto [corner, x] = dg::Element<Layout>::spot_of(Layout::coordinates(cell), shift);
  Coordinates subcell{};
  for (int axis = 0; axis < Layout::dim; ++axis) {
    subcell[axis] = gauss<Layout::nodes>().subcell_at(x[axis]);
  }
  const auto element = patch + Layout::offset(corner);
  const auto q = dg::Element<Layout>::value_at(x, [&](int offset) { return element.load(offset); });
  const bool holds =
      physics.admissible(physics.derive(q)) && !dg::Element<Layout>::is_limited(element);
  const auto nearest = element + Layout::offset(subcell);
  return outputs_of<Layout>(physics, nearest, holds ? q : nearest.load(0));
}

/// Writes the running maxima of a step's result. The old maxima stay, in case the step is rejected.
template <class Layout, class Results>
struct TrackMaxima : EachCell<Layout> {
  using Arguments = MaximaArguments;
  using Real = typename Layout::Real;

  static void run(const MaximaArguments& arguments, const Group& group) {
    if (!arguments.context.clock->running()) return;
    const typename Layout::Physics physics(arguments.context.parameters);
    const Patch& patch = arguments.context.patches[group.index];
    const Clip<Layout> clip(arguments.context, patch);
    if (clip.is_empty()) return;
    const bool first = arguments.is_first;
    const double time = first ? arguments.context.clock->time : arguments.context.clock->next_time;
    const auto before = Layout::record(arguments.before, patch.start);
    const auto after = Layout::record(arguments.after, patch.start);
    EachCell<Layout>::for_cells(group, [&](int x, int row) {
      const int cell = x + Layout::edge * row;
      const Coordinates at{x, row % Layout::rows, row / Layout::rows};
      if (!clip.has(at)) return;
      constexpr int listed = Results::Maxima::count;
      const auto q = after.load(cell);
      auto maxima = before.template load_carried<1>(cell);
      if constexpr (listed > 0) {
        const auto values = MeasuredPoint<Layout>::of_cell(arguments.context, physics,
                                                           arguments.after.state, patch, at)
                                .template measure<typename Results::Maxima>(q, time);
        HUGONIOT_UNROLL_ALL
        for (int k = 0; k < listed; ++k) {
          const auto now = static_cast<Real>(values[k]);
          maxima[k] = first ? now : max(now, maxima[k]);
        }
      }
      if constexpr (Layout::Physics::Traits::has_hazard) {
        HUGONIOT_UNROLL_ALL
        for (int k = listed; k < Layout::maxima; ++k) {
          maxima[k] = first ? Real(hazard::no_maximum) : maxima[k];
        }
        hazard::raise<Results, typename Layout::Physics::Equation>(maxima.values + listed,
                                                                   physics.derive(q), time);
      }
      after.template store_carried<1>(cell, maxima);
    });
  }
};

template <class Layout>
void sample_cell(const SampleArguments& arguments, Index item, double* values) {
  const typename Layout::Physics physics(arguments.context.parameters);
  const Address at = arguments.cells[item];
  CellOutputs<Layout> found{};
  if (at.block != none) {
    const Address start{at.block, 0};
    const auto patch = at.block < none
                           ? Layout::record(arguments.pools.fetched, CellPools::mirrored(start))
                           : Layout::record(arguments.pools.whole, start);
    if constexpr (Layout::nodes > 1) {
      found = arguments.shifts == nullptr
                  ? outputs_of<Layout>(physics, patch + at.cell)
                  : outputs_at<Layout>(physics, patch, at.cell, arguments.shifts[item]);
    } else {
      found = outputs_of<Layout>(physics, patch + at.cell);
    }
  }
  for (int k = 0; k < found.size; ++k) values[k * arguments.count + item] = found[k];
}

template <class Layout>
struct SampleCells : EachItem<SampleCells<Layout>, SampleArguments> {
  static void apply(const SampleArguments& arguments, Index item) {
    sample_cell<Layout>(arguments, item, arguments.values);
  }
};

/// Samples the result of the step under way. If that is rejected, the next try takes the same row.
template <class Layout>
struct Record : EachItem<Record<Layout>, RecordArguments> {
  static void apply(const RecordArguments& arguments, Index item) {
    const SampleArguments& sample = arguments.sample;
    const Clock& clock = *sample.context.clock;
    if (!clock.running()) return;
    double* row = arguments.row(clock);
    if (item == 0) row[0] = clock.next_time;
    sample_cell<Layout>(sample, item, row + 1);
  }
};

/// The finaliser of SplitMix64, a bijection in which every bit affects every other.
inline Bits mix_bits(Bits bits) {
  bits = (bits ^ bits >> 30U) * 0xbf58476d1ce4e5b9U;
  bits = (bits ^ bits >> 27U) * 0x94d049bb133111ebU;
  return bits ^ bits >> 31U;
}

/// Summarises a patch, always in the same order. An item is a patch.
template <class Layout, class Results>
struct TallyPatch : EachItem<TallyPatch<Layout, Results>, TallyArguments, Items::patches> {
  using Physics = typename Layout::Physics;
  static constexpr int diagnostics = Results::own_diagnostics + Results::Derived::count;
  static constexpr int columns = CellOutputs<Layout>::size + diagnostics;

  static void apply(const TallyArguments& arguments, Index item) {
    const Context& context = arguments.context;
    const Patch& patch = context.patches[item];
    const Physics physics(context.parameters);
    Tally tallies[columns] = {};
    for (Tally& tally : tallies) {
      tally.min = __builtin_bit_cast(double, Bits{0x7ff} << 52U);
      tally.max = -tally.min;
    }
    for (int cell = 0; cell < Layout::cells; ++cell) {
      const Coordinates at = Layout::coordinates(cell);
      if (Layout::status(context.grid, patch, at) == solid::inside) continue;
      const auto values = values_in(arguments, physics, patch, cell);
      const double weight = Layout::weight(context.grid, patch, at);
      for (int k = 0; k < values.size; ++k) add_value(tallies[k], values[k], weight);
      const Bits key = cell_key(context.grid, patch, at);
      for (int k = 0; k < Physics::unknowns; ++k) tallies[k].checksum += hash(key + k, values[k]);
      if (!arguments.with_errors) continue;
      const auto exact = exact_in(arguments, patch, cell);
      for (int k = 0; k < exact.size; ++k) {
        add_error(tallies[k], fabs(values[k] - exact[k]), weight);
      }
    }
    for (int k = 0; k < columns; ++k) {
      arguments.tallies[item * columns + k] = weighted(tallies[k], Layout::relative_volume(patch));
    }
  }

  static Vector<double, columns> values_in(const TallyArguments& arguments, const Physics& physics,
                                           const Patch& patch, int cell) {
    const auto outputs =
        outputs_of<Layout>(physics, Layout::record(arguments.whole, patch.start + cell));
    Vector<double, columns> all{};
    for (int k = 0; k < outputs.size; ++k) all[k] = outputs[k];
    if constexpr (diagnostics > 0) {
      const auto point = MeasuredPoint<Layout>::of_cell(
          arguments.context, physics, arguments.whole.state, patch, Layout::coordinates(cell));
      const auto found =
          all_diagnostics<Layout, Results>(point, arguments.diagnostics, arguments.time);
      for (int k = 0; k < found.size; ++k) all[outputs.size + k] = found[k];
    }
    return all;
  }

  static auto exact_in(const TallyArguments& arguments, const Patch& patch, int cell) {
    const auto fields =
        rounded<double>(Layout::view(arguments.whole.state).load(patch.start + cell));
    const Box box = Box::of<Layout>(patch, Layout::coordinates(cell));
    const Point<3> middle =
        Layout::to_centroid(arguments.context.grid, patch, Layout::coordinates(cell));
    return cell_average<Layout::dim, Results::quadrature>([&](const Point<3>& shift) {
      Place place = box.place<Physics>(arguments.context, arguments.time, middle + shift);
      place.cell = fields.values;
      return Results::exact(place);
    });
  }

  static Tally weighted(Tally tally, double volume) {
    tally.total = {volume * tally.total.value, volume * tally.total.error};
    tally.error_sum *= volume;
    tally.error_squares *= volume;
    return tally;
  }

  static void add_value(Tally& tally, double value, double weight) {
    tally.total.add(weight * value);
    tally.min = functions::min_or_nan(value, tally.min);
    tally.max = functions::max_or_nan(value, tally.max);
  }

  static void add_error(Tally& tally, double error, double weight) {
    tally.error_sum += weight * error;
    tally.error_squares += weight * error * error;
    tally.error_max = functions::max_or_nan(error, tally.error_max);
  }

  /// Returns a hash key that depends on the cell's level and position, and not on the patch size.
  static Bits cell_key(const Grid& grid, const Patch& patch, const Coordinates& at) {
    Bits index = 0;
    for (int axis = Layout::dim - 1; axis >= 0; --axis) {
      index = index * (static_cast<Bits>(grid.cells[axis]) << patch.level) +
              patch.first_cell[axis] + at[axis];
    }
    return mix_bits(index + mix_bits(patch.level + 1));
  }

  static Bits hash(Bits key, double value) {
    return mix_bits(mix_bits(key) ^ __builtin_bit_cast(Bits, value));
  }
};

}  // namespace hugoniot
