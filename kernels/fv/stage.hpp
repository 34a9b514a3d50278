// The pointwise steps of one finite-volume stage. Every traversal is built from these, and so
// gives the same bits.
#pragma once

#include "kernels/fv/reconstruction.hpp"
#include "kernels/fv/riemann.hpp"
#include "kernels/layout.hpp"
#include "kernels/physics.hpp"

namespace hugoniot::fv {

/// The last stage of a step also checks its result and finds the rate for the next step.
enum class Role : unsigned char { predictor, last };

template <class LayoutType, class ReconstructionType, class RiemannType, Role StageRole>
class Stage {
 public:
  using Layout = LayoutType;
  using Reconstruction = ReconstructionType;
  using Riemann = RiemannType;
  using Physics = typename Layout::Physics;
  using Real = typename Physics::Real;
  using State = typename Physics::State;
  using Cell = typename Physics::Cell;
  using Sample = typename Reconstruction::Sample;

  static constexpr int dim = Layout::dim;
  static constexpr int reach = Reconstruction::reach;
  static constexpr bool is_last = StageRole == Role::last;

  /// For each axis, the flux at the upper face less that at the lower.
  using Differences = Vector<State, dim>;

  Stage(const StageArguments& arguments, int level)
      : physics_(arguments.context.parameters),
        inverse_spacing_(Physics::inverse_spacing(arguments.context.grid)),
        time_(arguments.context.clock->time_at(arguments.input_time)),
        length_(static_cast<Real>(arguments.length * arguments.context.clock->step)),
        weights_(length_ * (static_cast<Real>(power_of_two(level)) * inverse_spacing_)) {}

  Sample sample(const State& q) const { return Reconstruction::sample(physics_, q); }

  Cell cell(const Sample& sample) const { return Reconstruction::cell(physics_, sample); }

  State flux(const Cell& left, const Cell& right, int axis) const {
    return Riemann::flux(physics_, left, right, axis);
  }

  /// The flux between the samples `at(-1)` and `at(0)`.
  State face_flux(const auto& at, int axis) const {
    if constexpr (reach == 1) {
      return flux(at(-1), at(0), axis);
    } else {
      const Sample left = at(-1);
      const Sample right = at(0);
      return flux(cell(Reconstruction::edges(at(-2), left, right).upper),
                  cell(Reconstruction::edges(left, right, at(1)).lower), axis);
    }
  }

  /// The state that the stage adds to. For a first-order stage that is its input, so the sample
  /// already holds it.
  static State base(const Sample& centre, typename Layout::ConstView pool, Index position) {
    if constexpr (reach == 1) {
      return Physics::state_of(centre);
    } else {
      return pool.load(position);
    }
  }

  /// What a cell loses through its faces.
  State outflow(const Differences& differences) const {
    // No fma joins x and y, so that swapping them changes no bit.
    State loss = weights_[0] * differences[0];
    if constexpr (dim > 1) loss = loss + weights_[1] * differences[1];
    if constexpr (dim > 2) loss = add_scaled(weights_[2], differences[2], loss);
    return loss;
  }

  /// The new state of the cell at `x`, whose sample in the stage's input is `centre`.
  State update(const State& base, const Sample& centre, const Differences& differences,
               const Point<dim>& x) const {
    State loss = outflow(differences);
    if constexpr (HasSource<typename Physics::Equation>) {
      loss = add_scaled(-length_, physics_.equation.source(cell(centre), x, time_), loss);
    }
    return base - loss;
  }

  /// As if the cell were on the coarsest level.
  Real rate(const State& q) const { return physics_.rate(q, inverse_spacing_); }

 private:
  static State add_scaled(Real factor, const State& term, State sum) {
    for (int k = 0; k < State::size; ++k) sum[k] = fma(factor, term[k], sum[k]);
    return sum;
  }

  Physics physics_;
  Vector<Real, dim> inverse_spacing_;
  double time_;
  Real length_;
  Vector<Real, dim> weights_;
};

}  // namespace hugoniot::fv
