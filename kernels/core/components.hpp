// Lists of variables, component by component.
#pragma once

#include <hugoniot/equation.hpp>

#include "kernels/core/arguments.hpp"

namespace hugoniot {

/// The axes that a component belongs to, such as x and y for `stress_xy`.
struct ComponentAxes {
  int first = none;
  int second = none;
};

constexpr int component_count(const Variable& variable, int dim) {
  using Kind = Variable::Kind;
  if (variable.kind == Kind::vector) return dim;
  if (variable.kind == Kind::vector3) return 3;
  if (variable.kind == Kind::symmetric_tensor) return dim * (dim + 1) / 2;
  return variable.kind == Kind::tracers ? variable.count : 1;
}

constexpr ComponentAxes axes_of(Variable::Kind kind, int dim, int component) {
  using Kind = Variable::Kind;
  if (kind == Kind::vector || kind == Kind::vector3) return {component};
  for (int i = 0; i < dim && kind == Kind::symmetric_tensor; ++i) {
    for (int j = i; j < dim; ++j) {
      if (tensor_index(dim, i, j) == component) return {i, j};
    }
  }
  return {};
}

/// The properties of a list's components, as masks with one bit for each component.
struct Components {
  int count = 0;
  Bits positive = 0;
  Bits non_negative = 0;
  Bits tracers = 0;
  /// The first component of each vector.
  Bits vectors = 0;
  /// For each axis, the components that change sign in a reflection along it.
  Bits odd[3] = {};

  template <int Size>
  constexpr Components with(const Variable (&variables)[Size], int dim) const {
    Components all = *this;
    for (const Variable& variable : variables) {
      for (int n = 0; n < component_count(variable, dim); ++n) {
        all.add(variable.kind, axes_of(variable.kind, dim, n));
      }
    }
    return all;
  }

  static constexpr bool has(Bits mask, int k) { return (mask >> k & 1U) != 0; }

 private:
  constexpr void add(Variable::Kind kind, ComponentAxes axes) {
    const Bits bit = Bits{1} << (count++ % max_unknowns);
    if (kind == Variable::Kind::positive) positive |= bit;
    if (kind == Variable::Kind::non_negative) non_negative |= bit;
    if (kind == Variable::Kind::tracers) tracers |= bit;
    if (axes.first == 0 && axes.second == none) vectors |= bit;
    if (axes.first != none) odd[axes.first] ^= bit;
    if (axes.second != none) odd[axes.second] ^= bit;
  }
};

}  // namespace hugoniot
