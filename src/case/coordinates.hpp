// The coordinates of a case: `domain.coordinates`, `domain.spacing` and `domain.radius`.
#pragma once

#include "case/scope.hpp"

namespace hugoniot {

/// Returns the values of `domain.coordinates`, in the order of `System`.
inline Names system_names() {
  return {"cartesian", "cylindrical", "polar", "spherical", "geographic"};
}
/// Returns what an axis means, such as "phi".
std::string meaning_of_axis(const Chart& chart, int axis);

Chart read_chart(const Entry& table);
/// Reads the radius, and checks the domain's ends. An angle that was typed as a rounded multiple of
/// pi becomes exact.
void read_coordinates(const Entry& table, Scope& scope, Domain& domain);
/// Refuses what the coordinates cannot serve.
void check_coordinates(const Entry& root, const Case& spec);
/// Tabulates the metric, and decides which cells are merged. The lookups must be read.
void tabulate_metric(Case& spec);

}  // namespace hugoniot
