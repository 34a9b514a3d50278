#pragma once

#include "case/scope.hpp"
#include "case/spacetime.hpp"

namespace hugoniot {

/// Reads `[[puncture]]` and `[relativity]`. The punctures' masses set the defaults of other
/// sections, so its functions are called in the order of their declarations, between theirs.
class SpacetimeReader {
 public:
  /// Solves for the initial data, if there are punctures.
  SpacetimeReader(Entry root, Scope& scope);

  /// Gives the defaults for the domain's levels, the fields, the initial state and the boundaries.
  /// Refuses these sections if the equation is not Einstein's.
  void give_defaults(const EquationSpec& equation);
  /// Returns the size that the finest cells should have, if there are punctures.
  std::optional<double> finest_cell_size() const;
  /// Sets the case's `spacetime` and its initial data, once the boundaries are read.
  void complete(Case& result);

 private:
  double total_mass() const;
  double least_bare_mass() const;
  void check_resolution(const Domain& domain) const;
  void check_places(const Case& spec) const;
  void read_interval(const Entry& table, const Case& spec);
  void read_waves(const Entry& table, const Case& spec);

  Entry root_;
  Scope& scope_;
  std::vector<Entry> entries_;
  Spacetime found_;
  std::shared_ptr<const relativity::PunctureData> data_;
  bool is_einstein_ = false;
};

}  // namespace hugoniot
