// Setting the state of tetrahedra, and reading it in an order that no partition shows in.
#pragma once

#include "methods/ader_tet/faults.hpp"
#include "stepping/statistics.hpp"

namespace hugoniot::seismic {

/// Rows of numbers, each of which one rank has.
struct SharedRows {
  using Own = std::vector<Index>;

  Index count;
  Index width;
  std::function<bool(Index)> is_own;
  /// Some of the rank's, one after another.
  std::function<std::vector<double>(const Own&)> read;

  /// How many travel together.
  Index piece() const { return divide_up<Index>(1 << 20, width); }
  /// Passes them on in order, on the root. One that no rank has is NaN. Collective.
  void gather(const std::function<void(Index first, std::span<const double>)>& receive) const;
};

/// Projects the case's initial values. Collective; throws NumericalError if one is not finite.
void fill_initial_state(const Workspace& workspace);

/// Each element's coefficients.
SharedRows state_rows(const Workspace& workspace);
void store_states(const Workspace& workspace, const SharedRows::Own& elements,
                  std::span<const double> rows);

/// The points of each of the model's fault faces.
SharedRows fault_rows(const Model& model, const Faults& faults);

/// The extrema are those at the elements' corners. Collective.
Statistics find_statistics(const Workspace& workspace, const Faults* faults, double time,
                           bool with_errors);

/// The spots of some of the rank's elements, ready to be sampled.
class Sampler {
 public:
  Sampler(const Workspace& workspace, const std::vector<Spot>& spots);

  /// Queues the quantities of the first so many.
  void sample(Index count, void* to) const;

 private:
  const Workspace& workspace_;
  DeviceArray<int> places_;
  DeviceArray<int> bases_;
  Reals table_;
};

}  // namespace hugoniot::seismic
