// Sets the state of tetrahedra, and reads it in an order that does not depend on the partition.
#pragma once

#include "methods/ader_tet/faults.hpp"
#include "stepping/statistics.hpp"

namespace hugoniot::seismic {

/// Projects the case's initial values. Collective; throws NumericalError if one is not finite.
void fill_initial_state(const Workspace& workspace);

/// Returns the array's columns for some of this rank's elements.
std::vector<double> read_elements(const Workspace& workspace, const ElementArray& array,
                                  const std::vector<int>& elements);
/// Returns a table with a row of the array's columns for each element.
SharedRows element_rows(const Workspace& workspace, const ElementArray& array);
/// Overwrites some rows of that table.
void store_elements(const Workspace& workspace, const ElementArray& array,
                    const SharedRows::Some& some, std::span<const double> rows);

/// Returns a table with a row for each of the model's fault faces, which holds those values of each
/// of its points' `Slip`s.
SharedRows fault_rows(const Model& model, const Faults& faults, Faults::Values values);

/// Returns the statistics of the state, with extrema taken at the elements' corners. Collective.
Statistics find_statistics(const Workspace& workspace, const Faults* faults, double time,
                           bool with_errors);

/// Evaluates the state at a list of spots in this rank's elements.
class Sampler {
 public:
  Sampler(const Workspace& workspace, const std::vector<Spot>& spots);

  /// Queues the evaluation of the quantities at the first `count` spots.
  void sample(Index count, void* to) const;

 private:
  const Workspace& workspace_;
  DeviceArray<int> places_;
  DeviceArray<int> bases_;
  Reals table_;
};

}  // namespace hugoniot::seismic
