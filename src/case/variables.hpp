#pragma once

#include <array>
#include <hugoniot/equation.hpp>
#include <string>
#include <vector>

#include "base/text.hpp"

namespace hugoniot {

inline constexpr std::array<const char*, 3> axis_names{"x", "y", "z"};

/// An unknown, a primitive or a field; a vector has one for each axis.
struct Component {
  std::string name;
  Variable::Kind kind = Variable::Kind::scalar;

  bool defaults_to_zero() const;
  bool keeps_sign() const {
    return kind == Variable::Kind::positive || kind == Variable::Kind::non_negative;
  }
  /// Returns whether this is a component of a vector or a tensor, which a wall may reflect.
  bool has_direction() const;
  /// Returns the name without the axes, which all components of a vector share.
  std::string stem() const;
};

Names names_of(const std::vector<Component>& components);

/// Appends the components of one of an equation's variables. Tracers are left as their prefix.
void append_components(std::vector<Component>& components, const Variable& variable, int dim);

struct NamedVariable {
  std::string name;
  /// The index into the concatenated lists of `Variables`, which is the order that kernels use.
  int column = 0;
};

Names names_of(const std::vector<NamedVariable>& variables);

struct Variables {
  std::vector<Component> unknowns;
  /// The primitives: none, or as many as there are unknowns.
  std::vector<Component> primitives;

  std::vector<Component> fields;
  std::vector<Component> maxima;
  /// The components of `Scheme::carried_arrays`.
  std::vector<Component> of_method;
  /// The equation's diagnostics and then the derived variables, which alone depend on the place and
  /// the neighbouring cells too. One without a name is not shown.
  std::vector<Component> diagnostics;

  int unknown_count() const { return static_cast<int>(unknowns.size()); }
  int state_size() const { return static_cast<int>(unknowns.size() + fields.size()); }
  /// Returns the number of columns that can be computed from a single cell.
  int cell_columns() const {
    return state_size() + static_cast<int>(primitives.size() + maxima.size() + of_method.size());
  }
  int columns() const { return cell_columns() + static_cast<int>(diagnostics.size()); }
  const Component& at(int column) const;

  /// Returns the unknowns, then the primitives that are not also unknowns.
  std::vector<NamedVariable> evolving() const;
  /// Returns the variables that output shows: the evolving ones, then all the others.
  std::vector<NamedVariable> shown() const;
  Names shown_names() const { return names_of(shown()); }
};

}  // namespace hugoniot
