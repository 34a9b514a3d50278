#pragma once

#include <functional>
#include <span>

#include "mesh/forest/location.hpp"
#include "stepping/patch_copies.hpp"
#include "stepping/statistics.hpp"

namespace hugoniot {

/// The values of every variable in some cells.
struct Samples {
  Index count = 0;
  /// The values, stored column by column.
  std::vector<double> values;

  std::span<const double> of(int column) const {
    return std::span(values).subspan(column * count, count);
  }
  /// Returns the first `columns` values of one cell.
  std::vector<double> in_cell(Index cell, std::size_t columns) const {
    std::vector<double> row(columns);
    for (int column = 0; double& value : row) value = of(column++)[cell];
    return row;
  }
};

/// A cell in a pool. With elements, `shift` is the point's offset from the cell's centre, in cells.
struct SamplePoint {
  Address position;
  Point<3> shift{};
};

/// A view of a state for output, which reads it in pieces of bounded size.
class Snapshot {
 public:
  Snapshot(const Workspace& workspace, Pool pool, double time)
      : workspace_(workspace), pool_(pool), time_(time) {}

  const Workspace& workspace() const { return workspace_; }
  const Mesh& mesh() const { return workspace_.mesh(); }
  Pool pool() const { return pool_; }
  double time() const { return time_; }

  /// Returns the values of one cell or node.
  Samples sample(Address position) const;
  /// Returns the values of a boundary ghost cell, which is numbered as in `Findings`.
  Samples sample_ghost(Index number) const;

  /// Samples this rank's cells at `point(0)` to `point(count - 1)`, and passes them on in order.
  void sample(Index count, const std::function<SamplePoint(Index)>& point,
              const std::function<void(Index first, const Samples&)>& receive) const;

  using SpotList = std::function<MeshPoint(Index)>;

  /// Samples the state at these points, whichever rank has them, and passes the samples in order to
  /// `receive` on the root. Their columns are the variables, and then the level. All are NaN within
  /// a solid. Collective.
  void gather(Index count, const SpotList& spot, const std::vector<NamedVariable>& variables,
              const std::function<void(Index first, const Samples&)>& receive) const;

  /// Copies some of this rank's patches, unpacked.
  void copy_patches(Index first, Index count, void* to) const {
    load_patches(workspace_, pool_, first, count, to);
  }

  /// Returns the statistics over all ranks. Collective.
  Statistics statistics(bool with_errors) const;
  /// Returns the totals of the unknowns over all ranks. Collective.
  std::vector<double> totals() const;
  /// Returns the integrals of `output.history` over all ranks. Collective.
  std::vector<double> history() const;

 private:
  /// An error report (`trouble`) needs a node's own values, and no diagnostics.
  enum class Purpose : unsigned char { output, trouble };

  void sample(Index count, const std::function<SamplePoint(Index)>& point, Purpose purpose,
              const std::function<void(Index first, const Samples&)>& receive) const;
  std::vector<SamplePoint> next_points(const std::function<SamplePoint(Index)>& point, Index first,
                                       Index most) const;
  void add_diagnostics(SampleArguments arguments) const;
  const void* stored_diagnostics() const;
  std::vector<double> own_rows(Index first, Index count, const SpotList& spot,
                               const std::vector<NamedVariable>& variables) const;

  const Workspace& workspace_;
  Pool pool_;
  double time_;
  /// With padding, the diagnostics of all cells, once they have been needed.
  mutable std::shared_ptr<const Buffer> diagnostics_;
};

}  // namespace hugoniot
