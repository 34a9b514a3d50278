// An equation with the terms of a case's [source] added to its own.
#pragma once

#include "kernels/core/physics.hpp"
#include "kernels/problem/problem.hpp"

namespace hugoniot {

/// `Terms::at(variables, place)` gives the terms in double precision. `Terms::keeps_own` is false
/// if the equation's source is gravity, which the scheme balances by itself.
template <int Dim, class Real, class Base, class Terms>
struct WithSource : Base {
  using State = typename Base::State;
  using BaseCell = typename CellOf<Base>::Type;
  static constexpr bool has_added_source = true;
  static constexpr bool source_is_mild =
      Terms::is_mild && (!HasSource<Base> || SourceIsMild<Base> || !Terms::keeps_own);
  static constexpr bool is_branch_free = false;

  const double* case_constants = nullptr;

  void parameters(auto& declare) {
    if constexpr (HasParameters<Base>) Base::parameters(declare);
    declare(case_constants);
  }

  State source(const BaseCell& cell, const Point<Dim>& x, double t) const {
    const auto variables = variables_in(cell);
    Place place = Place::at(x, t, case_constants);
    place.cell = variables.values;
    const auto terms = Terms::at(variables, place);
    State sum{};
    if constexpr (HasSource<Base> && Terms::keeps_own) sum = Base::source(cell, x, t);
    for (int k = 0; k < terms.size; ++k) sum[k] += static_cast<Real>(terms[k]);
    return sum;
  }

 private:
  auto variables_in(const BaseCell& cell) const {
    constexpr int unknowns = Components{}.with(Base::unknowns, Dim).count;
    State q{};
    if constexpr (HasDerive<Base>) {
      q = cell.q;
    } else {
      q = cell;
    }
    if constexpr (HasPrimitives<Base>) {
      return as_variables<unknowns, true>(q, this->to_primitives(cell));
    } else {
      return as_variables<unknowns, false>(q, q);
    }
  }
};

}  // namespace hugoniot
