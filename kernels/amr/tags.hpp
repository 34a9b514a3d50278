// Tags the patches to refine. The result is one word for each patch; see `tag`.
#pragma once

#include "kernels/amr/initial_cell.hpp"
#include "kernels/core/each_item.hpp"
#include "kernels/core/physics.hpp"
#include "kernels/sampling/inspect.hpp"

namespace hugoniot::amr {

/// Returns the variable in a cell, which may lie beyond the patch unless it has derivatives.
template <class Layout, class Problem>
double refinement_variable(const TagArguments& arguments, const Patch& patch,
                           const Coordinates& at) {
  const typename Layout::Physics physics(arguments.context.parameters);
  const auto q = Layout::view(arguments.state).load(Layout::locate(patch, at));
  return MeasuredPoint<Layout>::of_cell(arguments.context, physics, arguments.state, patch, at)
      .template measure<typename Problem::Criterion>(q, arguments.time)[0];
}

template <class Layout>
bool is_empty(const TagArguments& arguments, Address position) {
  return typename Layout::Physics(arguments.context.parameters)
      .holds_nothing(Layout::view(arguments.state).load(position));
}

/// Finds the largest magnitude of the refinement variable. An item is a cell.
template <class Layout, class Problem>
struct FindMagnitude : EachItem<FindMagnitude<Layout, Problem>, TagArguments> {
  static void apply(const TagArguments& arguments, Index item) {
    const Patch& patch = arguments.context.patches[item / Layout::cells];
    const Coordinates at = Layout::coordinates(static_cast<int>(item % Layout::cells));
    if (is_empty<Layout>(arguments, Layout::locate(patch, at))) return;
    dialect::atomic_max(arguments.magnitude,
                        fabs(refinement_variable<Layout, Problem>(arguments, patch, at)));
  }
};

/// A cell that is being tested for refinement.
template <class Layout>
struct Tagging {
  const TagArguments& arguments;
  const Patch& patch;
  Coordinates at;

  Tagging(const TagArguments& given, Index item)
      : arguments(given),
        patch(given.context.patches[item / Layout::cells]),
        at(Layout::coordinates(static_cast<int>(item % Layout::cells))) {}

  void ask(Bits tags) const { dialect::atomic_or(&arguments.tags[patch.number], tags); }

  /// Returns the tags that refine the cell's patch, and any neighbours within the margin.
  Bits with_margin() const {
    Bits tags = tag::refine;
    for (int axis = 0; axis < Layout::dim; ++axis) {
      const int stride = direction_stride(axis);
      tags |= (at[axis] < arguments.margin ? tags >> stride : 0) |
              (at[axis] >= Layout::edge - arguments.margin ? tags << stride : 0);
    }
    return tags;
  }

  /// Whether the test holds anywhere on a lattice that spans the centres of the finest cells within
  /// this one, and has at most `samples` points along each axis.
  bool holds_somewhere(int samples, const auto& test) const {
    const int finest_cells = 1 << (arguments.context.grid.levels - patch.level);
    samples = min(samples, finest_cells);
    const double pitch = samples > 1 ? (1 - 1.0 / finest_cells) / (samples - 1) : 0;
    const int points = samples * samples * (Layout::dim > 2 ? samples : 1);
    for (int point = 0; point < points; ++point) {
      Point<Layout::dim> x{};
      for (int axis = 0, rest = point; axis < Layout::dim; ++axis, rest /= samples) {
        const double shift = (rest % samples - 0.5 * (samples - 1)) * pitch;
        x[axis] = Layout::Geometry::coordinate(arguments.context.grid, axis,
                                               patch.first_cell[axis] + at[axis] + 0.5 + shift,
                                               patch.level);
      }
      if (test(Place::at(x, arguments.time, arguments.context.parameters.constants))) return true;
    }
    return false;
  }
};

/// Evaluates the refinement criteria, and collects each patch's tags. An item is a cell.
template <class Layout, class Problem>
struct CollectTags : EachItem<CollectTags<Layout, Problem>, TagArguments> {
  using Physics = typename Layout::Physics;

  /// A fraction that is kept undivided, since comparing it needs no division.
  struct Ratio {
    double numerator;
    double denominator;

    bool exceeds(double threshold) const { return numerator > threshold * denominator; }
  };

  static void apply(const TagArguments& arguments, Index item) {
    const Tagging<Layout> cell(arguments, item);
    const Verdict verdict = judge(cell);
    Bits tags = verdict.is_rough ? cell.with_margin() : verdict.is_uneven ? tag::keep : 0;
    if (verdict.is_urgent) tags |= tag::urgent;
    const auto in_region = [](const Place& place) { return Problem::region(place) != 0; };
    if (Problem::has_region && cell.holds_somewhere(2, in_region)) {
      tags |= Problem::region_moves ? cell.with_margin() : tag::refine;
    }
    if (tags != 0) cell.ask(tags);
    if (arguments.crossing_rate != nullptr) report_crossing_rate(cell);
  }

  /// Whether a cell is to be kept, to be refined, and refined as soon as possible.
  struct Verdict {
    bool is_uneven = false;
    bool is_rough = false;
    bool is_urgent = false;
  };

  static Verdict judge(const Tagging<Layout>& cell) {
    const TagArguments& arguments = cell.arguments;
    Verdict verdict = judge_height(cell);
    HUGONIOT_UNROLL
    for (int axis = 0; axis < Layout::dim; ++axis) {
      if (lacks_neighbour(cell, axis)) continue;
      const auto empty = [&](int i) {
        return is_empty<Layout>(arguments, Layout::locate(cell.patch, cell.at, axis, i));
      };
      // No variable means anything in an empty cell.
      if (empty(-1) || empty(0) || empty(1)) {
        verdict.is_rough |= arguments.follows_edges && !(empty(-1) && empty(0) && empty(1));
        continue;
      }
      verdict.is_rough |= arguments.follows_edges && is_at_wet_shore(cell, axis);
      const Ratio value = indicator(cell, axis);
      verdict.is_uneven |= value.exceeds(arguments.coarsen_below);
      verdict.is_rough |= value.exceeds(arguments.refine_above);
      verdict.is_urgent |= value.exceeds(2 * arguments.refine_above);
    }
    return verdict;
  }

  static Verdict judge_height(const Tagging<Layout>& cell) {
    const TagArguments& arguments = cell.arguments;
    const Address position = Layout::locate(cell.patch, cell.at);
    if (!Problem::has_tolerance || is_empty<Layout>(arguments, position)) return {};
    const Box box = Box::of<Layout>(cell.patch, cell.at);
    const double height =
        fabs(refinement_variable<Layout, Problem>(arguments, cell.patch, cell.at) -
             Problem::rest(box.place<Physics>(arguments.context, arguments.time)));
    return {2 * height > arguments.tolerance, height > arguments.tolerance,
            height > 2 * arguments.tolerance};
  }

  static void report_crossing_rate(const Tagging<Layout>& cell) {
    const Context& context = cell.arguments.context;
    const Physics physics(context.parameters);
    const auto derived = physics.derive(
        Layout::view(cell.arguments.state).load(Layout::locate(cell.patch, cell.at)));
    const auto geometry = Layout::geometry(context.grid, cell.patch, cell.at);
    double rate = 0;
    for (int axis = 0; axis < Layout::dim; ++axis) {
      const double along = physics.max_speed(derived, axis) * context.grid.inverse_spacing[axis] *
                           geometry.inverse_length_factor(axis);
      if (along > rate) rate = along;
    }
    dialect::atomic_max(cell.arguments.crossing_rate, rate * power_of_two(cell.patch.level));
  }

  /// Returns whether the cell is at a lake's shore whose land is covered by a film, as after rain.
  static bool is_at_wet_shore(const Tagging<Layout>& cell, int axis) {
    if constexpr (IsShallowWater<typename Physics::Equation>) {
      constexpr int bed = Physics::Equation::bed;
      const auto at = [&](int i) {
        return Layout::view(cell.arguments.state)
            .load(Layout::locate(cell.patch, cell.at, axis, i));
      };
      const auto is_bank = [](const auto& land, const auto& lake) {
        return land[bed] > lake[bed] + lake[0] && lake[0] > 8 * land[0];
      };
      return is_bank(at(-1), at(1)) || is_bank(at(1), at(-1));
    }
    return false;
  }

  /// Elements and padded patches have no slabs at a level jump.
  static bool lacks_neighbour(const Tagging<Layout>& cell, int axis) {
    return (Layout::nodes > 1 || Layout::padding > 0) &&
           (Layout::is_at_jump(cell.patch, cell.at, side_of(axis, false)) ||
            Layout::is_at_jump(cell.patch, cell.at, side_of(axis, true)));
  }

  /// Returns `value(i)`. A DG node's neighbours are rescaled linearly, as if they were a cell away.
  static auto evenly(const Tagging<Layout>& cell, int axis, int i, const auto& value) {
    if (Layout::nodes == 1 || i == 0) return value(i);
    const int at = cell.at[axis];
    const double distance = 1 + i * (Layout::node_shift(at + i) - Layout::node_shift(at));
    return value(0) + static_cast<typename Layout::Real>(1 / distance) * (value(i) - value(0));
  }

  static Ratio indicator(const Tagging<Layout>& cell, int axis) {
    const TagArguments& arguments = cell.arguments;
    const auto position = [&](int i) { return Layout::locate(cell.patch, cell.at, axis, i); };
    if constexpr (Problem::has_variable) {
      // A ghost cell has no derivatives. The next cell inwards sees this one's.
      const bool is_at_side = cell.at[axis] == 0 || cell.at[axis] == Layout::edge - 1;
      if (Problem::Criterion::has_derivatives && is_at_side) return {0, 1};
      const auto u = [&](int i) {
        return evenly(cell, axis, i, [&](int n) {
          return refinement_variable<Layout, Problem>(arguments, cell.patch,
                                                      moved(cell.at, axis, n));
        });
      };
      return loehner(u(-1), u(0), u(1), *arguments.magnitude);
    } else if constexpr (HasIndicator<typename Physics::Equation>) {
      const Physics physics(arguments.context.parameters);
      const auto at = [&](int i) {
        return physics.derive(evenly(
            cell, axis, i, [&](int n) { return Layout::view(arguments.state).load(position(n)); }));
      };
      return {physics.equation.refinement_indicator(at(-1), at(0), at(1), axis), 1};
    } else {
      return {0, 1};
    }
  }

  /// Löhner's indicator (1987): the second difference over the sum of the first differences, with a
  /// floor that hides ripples below 1% of the variable's size. That size is the local value, or
  /// `magnitude` if the variable may change its sign.
  static Ratio loehner(double below, double centre, double above, double magnitude) {
    const double size = Problem::refines_by_positive ? (below + above) + 2 * centre : 4 * magnitude;
    return {fabs((below + above) - 2 * centre),
            (fabs(centre - below) + fabs(above - centre)) + 0.01 * size};
  }
};

/// Asks for refinement wherever finer cells would find something in [initial] that the present
/// cells miss. An item is a cell.
template <class Layout, class Problem, class Fields>
struct SeekHidden : EachItem<SeekHidden<Layout, Problem, Fields>, SeekArguments> {
  using Physics = typename Layout::Physics;

  static void apply(const SeekArguments& arguments, Index item) {
    const Tagging<Layout> cell(arguments.tag, item);
    const int level = cell.patch.level;
    if (level < arguments.lowest_level || level == arguments.tag.context.grid.levels) return;
    if (hides(arguments, cell)) cell.ask(tag::refine);
  }

  static bool hides(const SeekArguments& arguments, const Tagging<Layout>& cell) {
    using Sought = SeekArguments::Sought;
    if (arguments.sought == Sought::features) return hides_a_feature(cell, arguments.samples);
    if constexpr (HasEmptyCells<typename Physics::Equation>) {
      if (arguments.sought == Sought::edges) return hides_an_edge(cell, arguments.samples);
    }
    return cell.holds_somewhere(arguments.samples, [&](const Place& at) {
      return Problem::shape(arguments.addition, at) != 0;
    });
  }

  /// Whether a point within the cell is empty though the cell is not, or the reverse.
  static bool hides_an_edge(const Tagging<Layout>& cell, int samples) {
    const Context& context = cell.arguments.context;
    const typename Physics::InDouble model(context.parameters);
    const bool empty = is_empty<Layout>(cell.arguments, Layout::locate(cell.patch, cell.at));
    const auto differs = [&](const Place& place) {
      const auto q =
          state_in_double<Physics>(Problem::initial(place), context.parameters, Fields::at(place));
      return model.holds_nothing(q) != empty;
    };
    if constexpr (!Fields::uniform && !Layout::is_pointwise && Fields::most_levels > 0) {
      Context exact = context;
      exact.parameters.is_draft = false;
      const bool in_fields = restricted_samples<Layout, Fields::most_levels>(
          exact, Box::of<Layout>(cell.patch, cell.at),
          [&](const Box& at, int /*sampling*/) { return differs(at.place<Physics>(context, 0)); },
          [](const auto& children, const auto& /*volumes*/) {
            bool any = false;
            for (const bool each : children.values) any |= each;
            return any;
          });
      if (in_fields || context.parameters.sampling == nullptr) return in_fields;
    }
    return cell.holds_somewhere(samples, differs);
  }

  /// Returns whether some value within the cell differs from the central value by much more than
  /// the neighbours' central values do.
  static bool hides_a_feature(const Tagging<Layout>& cell, int samples) {
    const Context& context = cell.arguments.context;
    const auto value_towards = [&](int direction) {
      Coordinates at = cell.at;
      for (int axis = 0; axis < Layout::dim; ++axis) {
        at[axis] += direction / direction_stride(axis) % 3 - 1;
      }
      const auto x = Layout::centre(context.grid, cell.patch, at);
      return Problem::initial(Place::at(x, 0, context.parameters.constants)).values;
    };
    const auto centre = value_towards(no_direction);
    Vector<double, Physics::unknowns> spread{};
    for (int direction = 0; direction < (Layout::dim > 2 ? directions : directions / 3);
         ++direction) {
      const auto difference = value_towards(direction) - centre;
      for (int k = 0; k < spread.size; ++k) spread[k] = max(fabs(difference[k]), spread[k]);
    }
    return cell.holds_somewhere(samples, [&](const Place& place) {
      const auto difference = Problem::initial(place).values - centre;
      bool stands_out = false;
      for (int k = 0; k < spread.size; ++k) {
        stands_out |= fabs(difference[k]) > 2 * spread[k] + 0.01 * fabs(centre[k]);
      }
      return stands_out;
    });
  }
};

}  // namespace hugoniot::amr
