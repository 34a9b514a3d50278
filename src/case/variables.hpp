#pragma once

#include <array>
#include <hugoniot/equation.hpp>
#include <string>
#include <vector>

#include "base/text.hpp"

namespace hugoniot {

inline constexpr std::array<const char*, 3> axis_names{"x", "y", "z"};

/// An unknown or a primitive; a vector has one for each axis.
struct Component {
  std::string name;
  Variable::Kind kind = Variable::Kind::scalar;
};

Names names_of(const std::vector<Component>& components);

/// Appends the components of one of an equation's variables.
void append_components(std::vector<Component>& components, const Variable& variable, int dim);

struct NamedVariable {
  std::string name;
  /// Among the unknowns followed by the primitives, as kernels give them.
  int slot = 0;
};

struct Variables {
  std::vector<Component> unknowns;
  /// None, or as many as there are unknowns.
  std::vector<Component> primitives;

  int unknown_count() const { return static_cast<int>(unknowns.size()); }
  int slots() const { return static_cast<int>(unknowns.size() + primitives.size()); }
  const Component& at(int slot) const;

  /// What output shows: the unknowns, then the primitives that are not also unknowns.
  std::vector<NamedVariable> shown() const;
  Names shown_names() const;
};

}  // namespace hugoniot
