#include "case/variables.hpp"

namespace hugoniot {

Names names_of(const std::vector<Component>& components) {
  Names names;
  for (const Component& component : components) names.push_back(component.name);
  return names;
}

void append_components(std::vector<Component>& components, const Variable& variable, int dim) {
  if (variable.kind != Variable::Kind::vector) {
    components.push_back({variable.name, variable.kind});
    return;
  }
  for (int axis = 0; axis < dim; ++axis) {
    components.push_back({std::string(variable.name) + "_" + axis_names[axis], variable.kind});
  }
}

const Component& Variables::at(int slot) const {
  return slot < unknown_count() ? unknowns[slot] : primitives[slot - unknown_count()];
}

std::vector<NamedVariable> Variables::shown() const {
  const Names of_unknowns = names_of(unknowns);
  std::vector<NamedVariable> result;
  for (int slot = 0; slot < slots(); ++slot) {
    const std::string& name = at(slot).name;
    if (slot < unknown_count() || find_name(of_unknowns, name) < 0) result.push_back({name, slot});
  }
  return result;
}

Names Variables::shown_names() const {
  Names names;
  for (const NamedVariable& variable : shown()) names.push_back(variable.name);
  return names;
}

}  // namespace hugoniot
