#include "case/variables.hpp"

#include "kernels/core/components.hpp"

namespace hugoniot {

bool Component::defaults_to_zero() const {
  return has_direction() || kind == Variable::Kind::zero_by_default ||
         kind == Variable::Kind::tracers;
}

bool Component::has_direction() const { return axes_of(kind, 1, 0).first != none; }

std::string Component::stem() const {
  return has_direction() ? name.substr(0, name.rfind('_')) : name;
}

Names names_of(const std::vector<Component>& components) {
  Names names;
  for (const Component& component : components) names.push_back(component.name);
  return names;
}

Names names_of(const std::vector<NamedVariable>& variables) {
  Names names;
  for (const NamedVariable& variable : variables) names.push_back(variable.name);
  return names;
}

void append_components(std::vector<Component>& components, const Variable& variable, int dim) {
  const int count = variable.kind == Variable::Kind::tracers ? 1 : component_count(variable, dim);
  for (int n = 0; n < count; ++n) {
    const auto [first, second] = axes_of(variable.kind, dim, n);
    std::string name = variable.name;
    if (first != none) name += std::string("_") + axis_names[first];
    if (second != none) name += axis_names[second];
    components.push_back({name, variable.kind});
  }
}

const Component& Variables::at(int column) const {
  for (const auto* list : {&unknowns, &primitives, &fields, &maxima, &of_method}) {
    if (column < std::ssize(*list)) return (*list)[column];
    column -= static_cast<int>(list->size());
  }
  return diagnostics[column];
}

std::vector<NamedVariable> Variables::evolving() const {
  std::vector<NamedVariable> result = shown();
  const auto columns = static_cast<int>(unknowns.size() + primitives.size());
  std::erase_if(result, [columns](const NamedVariable& each) { return each.column >= columns; });
  return result;
}

std::vector<NamedVariable> Variables::shown() const {
  const Names of_unknowns = names_of(unknowns);
  std::vector<NamedVariable> result;
  for (int column = 0; column < columns(); ++column) {
    const std::string& name = at(column).name;
    if (name.empty()) continue;
    if (column < unknown_count() || find_name(of_unknowns, name) < 0) {
      result.push_back({name, column});
    }
  }
  return result;
}

}  // namespace hugoniot
