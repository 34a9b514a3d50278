#include "analysis/isotropy.hpp"

#include <fmt/format.h>

namespace hugoniot::analysis {
namespace {

/// The cosine and the sine of the angle by which the states are turned.
constexpr double cosine_of_turn = 0.8;
constexpr double sine_of_turn = 0.6;

/// Returns the indices of the x components of the state's vectors.
std::vector<std::size_t> vectors_in_state(const Variables& variables) {
  std::vector<Component> all = variables.unknowns;
  all.insert(all.end(), variables.fields.begin(), variables.fields.end());
  std::vector<std::size_t> firsts;
  for (std::size_t k = 0; k < all.size(); ++k) {
    if (all[k].has_direction() && (k == 0 || all[k].stem() != all[k - 1].stem())) {
      firsts.push_back(k);
    }
  }
  return firsts;
}

State turned_towards(State q, const std::vector<std::size_t>& vectors, int axis) {
  for (const std::size_t k : vectors) {
    const double along = q[k];
    q[k] = cosine_of_turn * along + sine_of_turn * q[k + axis];
    q[k + axis] = cosine_of_turn * q[k + axis] - sine_of_turn * along;
  }
  return q;
}

/// Returns the states, and a copy of each with slightly other vectors. A state at rest would hide
/// the terms that they multiply.
std::vector<State> with_stirred_copies(const std::vector<State>& states,
                                       const std::vector<std::size_t>& vectors, int dim) {
  std::vector<State> all = states;
  for (State q : states) {
    double size = 0;
    for (const double value : q) size = std::max(size, std::abs(value));
    for (const std::size_t k : vectors) {
      for (int axis = 0; axis < dim; ++axis) {
        q[k + axis] += 1e-4 * (axis + 1) * (size > 0 ? size : 1);
      }
    }
    all.push_back(q);
  }
  return all;
}

}  // namespace

std::string fault_of_isotropy(const HostEquation& equation, const std::vector<State>& states) {
  const Variables& variables = equation.spec().equation.variables;
  const std::vector<std::size_t> vectors = vectors_in_state(variables);
  for (const State& q : with_stirred_copies(states, vectors, equation.dim())) {
    for (int axis = 1; axis < equation.dim(); ++axis) {
      const auto turned = [&](const State& values) {
        return turned_towards(values, vectors, axis);
      };
      for (const Term term : {Term::flux, Term::product}) {
        const State along_x = turned(equation.term(term, q, 0, q));
        const State across = turned(equation.term(term, q, axis, q));
        const State found = equation.term(term, turned(q), 0, turned(q));
        double size = 0;
        for (int k = 0; k < equation.unknowns(); ++k) {
          size = std::max({size, std::abs(along_x[k]), std::abs(across[k])});
        }
        for (int k = 0; k < equation.unknowns(); ++k) {
          const double wanted = cosine_of_turn * along_x[k] + sine_of_turn * across[k];
          const bool differs = std::abs(found[k] - wanted) > 1e-6 * std::abs(wanted) + 1e-12 * size;
          if (!differs) continue;
          return fmt::format(
              "a solid needs an equation that is the same in all directions, but the terms of {} "
              "do not turn with the vectors at {}; give any direction in it as a vector among the "
              "fields",
              quote(variables.unknowns[k].name), equation.in_words(q));
        }
      }
    }
  }
  return "";
}

}  // namespace hugoniot::analysis
