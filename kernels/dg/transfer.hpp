// Transfers DG elements to a new mesh in a regrid, and finds their rate there.
//
// Prolongation interpolates a polynomial to its children, and restriction is the L2 projection.
// Subcell averages are used instead where the limiter has acted, or where the result would be
// inadmissible or would oscillate. All of these are conservative.
#pragma once

#include "kernels/amr/high_water.hpp"
#include "kernels/dg/fields.hpp"
#include "kernels/dg/maximum_principle.hpp"

namespace hugoniot::dg {

/// An item is an element of a new patch.
template <class Layout, class Fields>
struct TransferElement
    : EachItem<TransferElement<Layout, Fields>, TransferArguments, Items::patches> {
  using Physics = typename Layout::Physics;
  using Real = typename Layout::Real;
  using State = typename Layout::State;
  using Flux = typename Physics::Flux;
  using Nodes = Element<Layout>;
  static constexpr int edge = Nodes::edge;
  static constexpr int half = Layout::edge / 2;

  static void apply(const TransferArguments& arguments, Index item) {
    const Transfer& transfer = arguments.transfers[item / Nodes::in_patch];
    const Coordinates first = Nodes::first_node(static_cast<int>(item % Nodes::in_patch));
    const TransferElement move{
        {},       arguments,
        transfer, &arguments.context.patches[transfer.source],
        first,    Layout::destination(arguments, transfer) + Layout::offset(first)};
    if (transfer.change == 0) {
      move.copy();
    } else {
      move.change_level();
    }
    dialect::atomic_max(&arguments.context.clock->findings.rate, move.rate());
  }

  const TransferArguments& arguments;
  const Transfer& transfer;
  const Patch* sources;
  Coordinates first;
  typename Layout::Record to;

  /// An old element. `halves` tells, for each axis, which half of the coarser element the finer is.
  struct Source {
    Address start;
    Coordinates halves;
  };

  bool refines() const { return transfer.change > 0; }
  int level() const { return sources->level + transfer.change; }
  int source_count() const { return refines() ? 1 : Layout::children; }
  auto from(Address start) const { return Layout::record(arguments.old, start); }

  void copy() const {
    const auto old = from(sources->start + Layout::offset(first));
    for (int node = 0; node < Nodes::nodes; ++node) {
      const int cell = Nodes::offset(node);
      to.store(cell, old.load(cell));
      to.store_carried(cell, old.load_carried(cell));
    }
  }

  void change_level() const {
    Coordinates origin{};
    for (int axis = 0; axis < Layout::dim; ++axis) {
      const int old = sources->first_cell[axis];
      origin[axis] = refines() ? 2 * old + child_bit(transfer.child, axis) * Layout::edge : old / 2;
    }
    ElementFields<Layout, Fields>{arguments.context, origin + first, level(), to}.set();
    bool by_subcells = was_limited();
    HUGONIOT_ROLLED
    for (int attempt = 0; attempt < 2; ++attempt) {
      for (int node = 0; node < Nodes::nodes; ++node) {
        to.store_unknowns(Nodes::offset(node), State{});
      }
      HUGONIOT_ROLLED
      for (int n = 0; n < source_count(); ++n) add(source(n), by_subcells);
      if (by_subcells || (rate() < inadmissible_rate && !rings())) break;
      by_subcells = true;
    }
    if constexpr (Layout::carried > 0) move_carried(by_subcells);
  }

  Source source(int number) const {
    Coordinates at{};
    Coordinates which{};
    int patch = 0;
    for (int axis = 0; axis < Layout::dim; ++axis) {
      if (refines()) {
        which[axis] = first[axis] / edge % 2;
        at[axis] = child_bit(transfer.child, axis) * half + first[axis] / (2 * edge) * edge;
      } else {
        which[axis] = child_bit(number, axis);
        at[axis] = 2 * (first[axis] % half) + which[axis] * edge;
        patch += first[axis] / half << axis;
      }
    }
    return {sources[patch].start + Layout::offset(at), which};
  }

  bool was_limited() const {
    bool found = false;
    for (int n = 0; Layout::shows_limiter && n < source_count(); ++n) {
      found |= Nodes::is_limited(from(source(n).start));
    }
    return found;
  }

  /// Returns whether an advected variable of a parent has left its children's range, by more than a
  /// smooth extremum hides between nodes. The children may resolve a front that the parent cannot.
  bool rings() const {
    using Variables = Watched<Physics>;
    if (!Layout::shows_limiter || Variables::carried == 0 || refines()) return false;
    const Physics physics(arguments.context.parameters);
    auto least = Variables::of(physics, from(source(0).start).load(0));
    auto most = least;
    HUGONIOT_ROLLED
    for (int n = 1; n < source_count() * Nodes::nodes; ++n) {
      const auto old = from(source(n / Nodes::nodes).start).load(Nodes::offset(n % Nodes::nodes));
      const auto values = Variables::of(physics, old);
      for (int k = 0; k < values.size; ++k) {
        least[k] = min(least[k], values[k]);
        most[k] = max(most[k], values[k]);
      }
    }
    bool found = false;
    HUGONIOT_ROLLED
    for (int node = 0; node < Nodes::nodes; ++node) {
      const auto values = Variables::of(physics, to.load(Nodes::offset(node)));
      for (int k = 0; k < values.size; ++k) {
        const Real margin = Real(1e-3) * max(fabs(least[k]), fabs(most[k]));
        found |= Variables::is_carried(k) &&
                 (values[k] < least[k] - margin || values[k] > most[k] + margin);
      }
    }
    return found;
  }

  /// Returns the weight of an old node's value in a new node's value, along one axis.
  Real share(const Source& of, bool by_subcells, int axis, int new_node, int old_node) const {
    if (axis >= Layout::dim) return 1;
    const int fine = of.halves[axis] * edge + (refines() ? new_node : old_node);
    const int coarse = refines() ? old_node : new_node;
    const Halves& table = halves<edge>();
    const double forth = (by_subcells ? table.averaged : table.interpolated)[fine][coarse];
    return Real(refines() ? forth : forth * table.ratio[fine][coarse]);
  }

  /// Adds an old element's contribution by sum factorisation, for one new x at a time.
  void add(const Source& of, bool by_subcells) const {
    const auto old = from(of.start);
    const auto along = [&](int axis, int new_node, const auto& at) {
      Flux sum{};
      for (int j = 0; j < (axis < Layout::dim ? edge : 1); ++j) {
        sum = sum + share(of, by_subcells, axis, new_node, j) * at(j);
      }
      return sum;
    };
    HUGONIOT_ROLLED
    for (int x = 0; x < edge; ++x) {
      Flux plane[Nodes::face_nodes];
      for (int n = 0; n < Nodes::face_nodes; ++n) {
        plane[n] = along(0, x, [&](int j) {
          return Physics::unknowns_of(old.load(Nodes::offset(n * edge + j)));
        });
      }
      HUGONIOT_ROLLED
      for (int y = 0; y < edge; ++y) {
        Flux line[Nodes::planes];
        for (int z = 0; z < Nodes::planes; ++z) {
          line[z] = along(1, y, [&](int j) { return plane[j + edge * z]; });
        }
        for (int z = 0; z < Nodes::planes; ++z) {
          gain(Layout::offset({x, y, z}), along(2, z, [&](int j) { return line[j]; }));
        }
      }
    }
  }

  void gain(int cell, const Flux& amount) const {
    for (int k = 0; k < Flux::size; ++k) *to.address(cell, k) += amount[k];
  }

  /// Transfers the running maxima and the limiter's flag. Each fine node pairs with the coarse
  /// subcell that contains it.
  void move_carried(bool by_subcells) const {
    typename Layout::Record::Values lowest{};
    for (int k = 0; k < Layout::maxima; ++k) lowest[k] = -Real(inadmissible_rate);
    if (Layout::shows_limiter) lowest[Layout::carried - 1] = by_subcells ? 1 : 0;
    for (int node = 0; node < Nodes::nodes; ++node) {
      to.store_carried(Nodes::offset(node), lowest);
    }
    for (int n = 0; Layout::maxima > 0 && n < source_count() * Nodes::nodes; ++n) {
      const Source of = source(n / Nodes::nodes);
      const Coordinates fine = Nodes::within(n % Nodes::nodes);
      Coordinates coarse{};
      for (int axis = 0; axis < Layout::dim; ++axis) {
        const double x = (gauss<edge>().node[fine[axis]] + of.halves[axis] - 0.5) / 2;
        coarse[axis] = gauss<edge>().subcell_at(x);
      }
      const int cell = Layout::offset(refines() ? fine : coarse);
      const auto old = amr::inherited<Layout>(
          from(of.start), Layout::offset(refines() ? coarse : fine), to.load(cell));
      auto largest = to.load_carried(cell);
      for (int k = 0; k < Layout::maxima; ++k) largest[k] = max(largest[k], old[k]);
      to.store_carried(cell, largest);
    }
  }

  double rate() const {
    const Physics physics(arguments.context.parameters);
    double largest = 0;
    for (int node = 0; node < Nodes::nodes; ++node) {
      largest = max(largest, physics.rate(to.load(Nodes::offset(node)), arguments.context.grid,
                                          {arguments.context.grid, level(), {}}));
    }
    return largest;
  }
};

}  // namespace hugoniot::dg
