// The frames and final output of a run on tetrahedra. All calls but `rewind` are collective.
#pragma once

#include <map>

#include "io/cell_series.hpp"
#include "io/run_folder.hpp"
#include "io/series_end.hpp"
#include "methods/ader_tet/sample_points.hpp"

namespace hugoniot {

class SeismicFrames {
 public:
  /// Throws InputError if the case asks for surface output and the mesh has no free surface.
  SeismicFrames(const seismic::Workspace& workspace, const seismic::Faults* faults);

  /// The sample points of each output, under the name that a checkpoint uses for them.
  using Points = std::map<std::string, seismic::SamplePoints>;
  Points& points() { return points_; }
  const Points& points() const { return points_; }
  /// Describes those points, which a restart with running maxima must keep.
  std::string points_in_words() const;

  void rewind(const std::filesystem::path& file, SeriesEnd end) const;

  void write(const RunFolder& folder, int frame, double time) const;
  void write_lines(const RunFolder& folder) const;

 private:
  struct Series {
    std::string file;
    /// The elements or faces that are subdivided into the series' cells.
    tetrahedra::Selection wholes;
    tetrahedra::Subdivision subdivision;
    CellSeries::Layout layout;
    /// For each array of the layout, its column among the values of a cell.
    std::vector<int> columns{};

    seismic::SamplePoints::List centres() const;
  };

  void add_series(std::string file, tetrahedra::Selection wholes,
                  const tetrahedra::Subdivision& subdivision);
  /// Returns the names of the values of a series' cells.
  Names values_of(const Series& series) const;
  void choose_arrays(Series& series) const;
  void check_variables() const;
  void write_series(const RunFolder& folder, const Series& series, double time) const;
  SharedRows samples_of(const Series& series) const;
  SharedRows slips_of(const Series& series) const;
  void write_images(const RunFolder& folder, int frame, double time) const;
  void add_points(const std::string& name, Index count,
                  const std::function<Position(Index)>& position);
  void add_points_of_images();

  const seismic::Workspace& workspace_;
  const seismic::Model& model_;
  const seismic::Faults* faults_;
  std::vector<Series> series_;
  Points points_;
};

}  // namespace hugoniot
