// The fluxes through the faces of a fitted cell. Both cells at a face compute the same bits, so the
// scheme is conservative, and a wall passes no mass at all.
//
// `Wall::at(place)` is the case's rule for the surface, as a `Condition`.
#pragma once

#include "kernels/fv/diffusion.hpp"
#include "kernels/fv/single_cell.hpp"
#include "kernels/problem/problem.hpp"
#include "kernels/solid/profile.hpp"

namespace hugoniot::solid {

/// `Stage` is the sweep's.
template <class Stage, class Wall, bool Limits>
class Fluxes {
  using Layout = typename Stage::Layout;
  using Physics = typename Stage::Physics;
  using Equation = typename Physics::Equation;
  using Real = typename Stage::Real;
  using State = typename Stage::State;
  using Flux = typename Stage::Flux;
  using Linear = Profile<Layout>;
  using Direction = typename Linear::Direction;
  static constexpr int dim = Layout::dim;
  using FaceFrame = Frame<dim, Real>;

  static constexpr Bits vectors() { return Physics::with_fields(Equation::unknowns).vectors; }
  static constexpr bool is_constant() { return Stage::reach == 1 && Stage::is_last; }

 public:
  Fluxes(const RepairArguments& arguments, const Patch& patch, const FittedCell& fitted)
      : cell{arguments, patch, Layout::coordinates(static_cast<int>(fitted.cell))},
        stage_(arguments.stage, patch.level),
        fitted_(fitted),
        own_(profile_of(fitted, cell.at)) {}

  /// Returns what leaves through a face, for each unit of its area.
  HUGONIOT_OUTLINE Flux through(int side) const {
    const FittedFace& face = fitted_.faces[side];
    const Real way = outwards(side);
    if (face.is() == Kind::wall) return into_wall(face);
    if (face.is() == Kind::side) return way * at_side(side);
    if (face.is() == Kind::plain) return way * at_plain_face(side);
    const FittedCell& next = table_of(grid()).fitted(static_cast<int>(face.number));
    const Linear other = profile_of(next, moved(cell.at, side / 2, outwards(side)));
    const FittedFace& its_face = next.faces[opposite(side)];
    const bool is_safe = cell.marked() || cell.marked(side / 2, outwards(side));
    const bool is_upper = side % 2 == 1;
    const Party own{own_, face, cell.position()};
    const Party beyond{other, its_face, cell.position(side / 2, outwards(side))};
    const FaceFluxes<Flux> both =
        between(is_upper ? own : beyond, is_upper ? beyond : own, is_safe);
    return way * (is_upper ? both.left : both.right);
  }

  /// Returns the primitives on the wall.
  State on_wall(const FittedFace& face) const {
    const FaceFrame frame(Linear::way(face.normal));
    const State q = frame.enter(own_.at(physics(), Linear::way(face.centre), Limits), vectors());
    const State mean =
        Real(0.5) * (primitives(q) + primitives(ghost_of(q, frame, rule_at(face), true)));
    return frame.leave(mean, Physics::primitive_components().vectors);
  }

  fv::SingleCell<Stage> cell;

 private:
  /// One of the two cells at a face.
  struct Party {
    const Linear& profile;
    const FittedFace& face;
    Address position;
  };

  const StageArguments& given() const { return cell.arguments.stage; }
  const Grid& grid() const { return given().context.grid; }
  const Physics& physics() const { return stage_.physics(); }
  State primitives(const State& q) const { return physics().to_primitives(physics().derive(q)); }
  State input(Address position) const { return Layout::view(given().input).load(position); }
  const Diagonals& diagonals() const { return given().diagonals[cell.patch.start.block]; }

  Real spacing(int axis) const {
    return static_cast<Real>(grid().spacing[axis] * power_of_two(-cell.patch.level));
  }

  /// Returns the width of a regular cell along a normal.
  Real width_along(const Direction& normal) const {
    Real width = 0;
    for (int axis = 0; axis < dim; ++axis) width += normal[axis] * normal[axis] * spacing(axis);
    return width;
  }

  HUGONIOT_OUTLINE Linear profile_of(const FittedCell& of, const Coordinates& at) const {
    const auto state = [&](const Coordinates& there) {
      return input(locate_around<Layout>(diagonals(), there));
    };
    return {physics(), of, state(at),
            [&](int side) { return state(moved(at, side / 2, outwards(side))); }};
  }

  /// Returns the state that a cell presents at that offset from its face.
  State edge_of(const Party& party, const Direction& offset = {}) const {
    if (is_constant()) return party.profile.q;
    return party.profile.at(physics(), Linear::way(party.face.centre) + offset, Limits);
  }

  static Direction unit(int axis) {
    Direction found{};
    for (int each = 0; each < dim; ++each) found[each] = each == axis ? 1 : 0;
    return found;
  }

  /// The half step of order 2 diffuses along the axes, between states that lie `apart` cells from
  /// each other. A slanted face must pass the same diffusion, or its cells would err at order 1.
  FaceFluxes<Flux> along_axes(const Party& lower, const Party& upper, Real apart) const {
    FaceFluxes<Flux> sum{};
    HUGONIOT_ROLLED
    for (int axis = 0; axis < dim; ++axis) {
      const auto share = static_cast<Real>(lower.face.normal[axis]);
      if (share == 0) continue;
      const Direction way = Real(share > 0 ? 1 : -1) * unit(axis);
      const Direction half = Real(0.5) * apart * spacing(axis) * way;
      const auto found = solve(
          FaceFrame(way),
          {lower.profile.q, edge_of(lower, Real(-1) * half), edge_of(upper, half), upper.profile.q},
          false);
      sum = {sum.left + fabs(share) * found.left, sum.right + fabs(share) * found.right};
    }
    return sum;
  }

  State safe_state(Address position) const {
    return Layout::view(fv::safe_pool<Stage>(given())).load(position);
  }

  /// Solves a Riemann problem along x. The outer two states are the cells' averages.
  HUGONIOT_OUTLINE FaceFluxes<Flux> solve(const Vector<State, 4>& row, bool is_safe) const {
    const fv::SafeStage<Stage> safe(given(), cell.patch.level);
    const auto face = is_safe ? safe.flux(safe.sample(row[1], {}), safe.sample(row[2], {}), 0)
                              : stage_.flux(stage_.sample(row[0], {}), physics().derive(row[1]),
                                            physics().derive(row[2]), stage_.sample(row[3], {}), 0);
    return {fv::leaving(face), fv::entering(face)};
  }

  FaceFluxes<Flux> solve(const FaceFrame& frame, Vector<State, 4> row, bool is_safe) const {
    for (State& q : row.values) q = frame.enter(q, vectors());
    const FaceFluxes<Flux> found = solve(row, is_safe);
    return {frame.leave(found.left, vectors()), frame.leave(found.right, vectors())};
  }

  FaceFluxes<Flux> between(const Party& lower, const Party& upper, bool is_safe) const {
    const Direction normal = Linear::way(lower.face.normal);
    const auto edge = [&](const Party& party) {
      return is_safe ? safe_state(party.position) : edge_of(party);
    };
    const FaceFluxes<Flux> found =
        !Stage::is_last
            ? along_axes(lower, upper, 1)
            : solve(FaceFrame(normal), {lower.profile.q, edge(lower), edge(upper), upper.profile.q},
                    is_safe);
    if constexpr (HasGradientFlux<Equation>) {
      const Direction to_lower = Linear::way(lower.face.centre);
      const Direction to_upper = Linear::way(upper.face.centre);
      typename Linear::Gradient mean{};
      for (int axis = 0; axis < dim; ++axis) {
        mean[axis] = Real(0.5) * (lower.profile.gradient[axis] + upper.profile.gradient[axis]);
      }
      const State middle = Real(0.5) * (primitives(lower.profile.at(physics(), to_lower, Limits)) +
                                        primitives(upper.profile.at(physics(), to_upper, Limits)));
      return fv::shifted(found, viscous(middle, mean, to_lower - to_upper,
                                        upper.profile.w - lower.profile.w, normal));
    }
    return found;
  }

  /// Returns the gradient flux along the normal. The normal part of the gradient is corrected so
  /// that the primitives have that change over that way.
  Flux viscous(const State& w, typename Linear::Gradient gradient, const Direction& way,
               const State& change, const Direction& normal) const {
    // A shorter distance would limit the step.
    const Real distance = max(dot(way, normal), Real(0.7) * width_along(normal));
    const State missing = (1 / distance) * (change - Linear::along(gradient, way));
    for (int axis = 0; axis < dim; ++axis) gradient[axis] = gradient[axis] + normal[axis] * missing;
    const auto there = physics().derive(physics().from_primitives(w));
    Flux sum{};
    HUGONIOT_UNROLL
    for (int axis = 0; axis < dim; ++axis) {
      sum = sum + normal[axis] *
                      Physics::unknowns_of(physics().equation.gradient_flux(there, gradient, axis));
    }
    return sum;
  }

  Flux at_plain_face(int side) const {
    const Flux flux = cell.flux(side / 2, side % 2);
    if constexpr (HasGradientFlux<Equation>) {
      const fv::GradientFlux<Layout> terms(given(), cell.patch.level);
      const auto at = [&](int i, int other, int j) {
        const Coordinates there = moved(moved(cell.at, side / 2, i + side % 2), other, j);
        return terms.sample(input(locate_around<Layout>(diagonals(), there)));
      };
      return flux + terms.template flux<false>(cell.geometry(), side / 2, side % 2, at, 0);
    }
    return flux;
  }

  /// A ghost cell is made from the cell's average, so the flux is of first order.
  Flux at_side(int side) const {
    const bool is_safe = cell.marked();
    const auto state = [&](int distance) {
      const Address position = cell.position(side / 2, distance);
      return is_safe ? safe_state(position) : input(position);
    };
    const State lower = state(side % 2 - 1);
    const State upper = state(side % 2);
    const Direction normal = unit(side / 2);
    const FaceFluxes<Flux> both = solve(FaceFrame(normal), {lower, lower, upper, upper}, is_safe);
    const Flux flux = side % 2 == 1 ? both.left : both.right;
    if constexpr (HasGradientFlux<Equation>) {
      const State ghost = primitives(
          input(locate_around<Layout>(diagonals(), moved(cell.at, side / 2, outwards(side)))));
      const Real distance = 2 * static_cast<Real>(fitted_.faces[side].centre[side / 2]);
      return flux + viscous(Real(0.5) * (own_.w + ghost), own_.gradient, fabs(distance) * normal,
                            Real(outwards(side)) * (ghost - own_.w), normal);
    }
    return flux;
  }

  auto rule_at(const FittedFace& face) const {
    const auto fields = rounded<double>(own_.q);
    Place place = Place::at(Layout::centre(grid(), cell.patch, cell.at),
                            given().context.clock->time_at(given().input_time),
                            given().context.parameters.constants);
    place.x = place.x + fitted_.shift + face.centre;
    place.cell = fields.values;
    return Wall::at(place);
  }

  /// Returns the ghost of a state in the wall's frame. The wall only slides along itself.
  State ghost_of(const State& q, const FaceFrame& frame, const auto& rule,
                 bool for_gradients) const {
    if constexpr (HasBoundaryKinds<Equation>) {
      if (rule.rule == Rule::own) {
        auto values = frame.enter(rounded<Real>(rule.values), rule.vectors);
        for (int k = 0; k < values.size; ++k) {
          values[k] = Components::has(rule.vectors, k) ? 0 : values[k];
        }
        return Physics::with_unknowns(
            q, physics().equation.ghost_state({rule.kind, 0, 1, q, q, values, for_gradients}));
      }
    }
    return physics().reflect(q, 0);
  }

  Flux into_wall(const FittedFace& face) const {
    const FaceFrame frame(Linear::way(face.normal));
    const auto rule = rule_at(face);
    const bool is_safe = cell.marked();
    const State centre = frame.enter(own_.q, vectors());
    const Party own{own_, face, cell.position()};
    const State edge = frame.enter(is_safe ? safe_state(own.position) : edge_of(own), vectors());
    const State ghost = ghost_of(edge, frame, rule, false);
    Flux flux = frame.leave(
        solve({centre, edge, ghost, ghost_of(centre, frame, rule, false)}, is_safe).left,
        vectors());
    if constexpr (!Stage::is_last) flux = flux + diffusion_of_half_step(own);
    if constexpr (HasGradientFlux<Equation>) {
      // A plain wall has no friction, and conducts nothing.
      if (rule.rule == Rule::own) return flux + viscous_at_wall(face, frame, rule);
    }
    return flux;
  }

  /// The half step's diffusion would pile up at a curved wall, so it passes through. That step only
  /// predicts, and the full step still passes nothing.
  Flux diffusion_of_half_step(const Party& own) const {
    const auto both = along_axes(own, own, 1);
    const auto without = along_axes(own, own, 0);
    return Real(0.5) * ((both.left + both.right) - (without.left + without.right));
  }

  /// The ghost is that of a point which lies straight above the face, as high as the centroid.
  Flux viscous_at_wall(const FittedFace& face, const FaceFrame& frame, const auto& rule) const {
    const Direction normal = Linear::way(face.normal);
    const Direction way = Linear::way(face.centre);
    const Real height = max(dot(way, normal), Real(0.35) * width_along(normal));
    const State above = own_.at(physics(), way - height * normal, Limits);
    const State inner = primitives(above);
    const State ghost = primitives(
        frame.leave(ghost_of(frame.enter(above, vectors()), frame, rule, true), vectors()));
    return viscous(Real(0.5) * (inner + ghost), own_.gradient, 2 * height * normal, ghost - inner,
                   normal);
  }

  Stage stage_;
  const FittedCell& fitted_;
  Linear own_;
};

}  // namespace hugoniot::solid
