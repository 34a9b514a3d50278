// Sets the state of tetrahedra, and reads it in an order that does not depend on the partition.
#pragma once

#include "methods/ader_tet/faults.hpp"
#include "stepping/statistics.hpp"

namespace hugoniot::seismic {

/// A distributed table of numbers, in which each row belongs to one rank.
struct SharedRows {
  using Own = std::vector<Index>;

  Index count;
  Index width;
  std::function<bool(Index)> is_own;
  /// Returns the given rows of this rank, one after another.
  std::function<std::vector<double>(const Own&)> read;

  /// Returns the number of rows that are gathered at a time.
  Index piece() const { return divide_up<Index>(1 << 20, width); }
  /// Passes the rows to `receive` on the root, in order. A row that no rank owns is NaN.
  /// Collective.
  void gather(const std::function<void(Index first, std::span<const double>)>& receive) const;
};

/// Projects the case's initial values. Collective; throws NumericalError if one is not finite.
void fill_initial_state(const Workspace& workspace);

/// Returns a table with a row of the array's columns for each element.
SharedRows element_rows(const Workspace& workspace, const ElementArray& array);
void store_elements(const Workspace& workspace, const ElementArray& array,
                    const SharedRows::Own& elements, std::span<const double> rows);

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
