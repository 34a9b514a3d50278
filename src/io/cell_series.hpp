// A VTKHDF time series of values on a fixed grid of triangles or tetrahedra. The root writes it.
#pragma once

#include "io/hdf5.hpp"
#include "io/series_end.hpp"
#include "mesh/tetrahedra/subdivision.hpp"

namespace hugoniot {

class CellSeries {
 public:
  struct Layout {
    Index cells;
    /// The names of the arrays that are written at every time, and of those that are written once.
    Names changing;
    Names constant;
    bool single_precision;
    /// Whether a new file also stores the components of changing vectors as vector arrays.
    bool vectors;
    /// A hash of the cells and their constant data.
    Bits hash = 0;
  };

  CellSeries(std::filesystem::path path, Layout layout)
      : path_(std::move(path)), layout_(std::move(layout)) {}

  bool exists() const { return std::filesystem::exists(path_); }
  void create(const tetrahedra::CellGrid& grid) const;
  /// Drops the times after `end`. Throws Error if the file has different cells.
  void rewind(SeriesEnd end) const;

  /// Writes a row for each cell from `first` on, for the next time. A row has the changing values,
  /// and then the constant ones.
  void write(Index first, std::span<const double> rows) const;
  /// Adds the time. Call it after all rows are written, so that readers never see missing values.
  void finish(double time) const;

 private:
  std::filesystem::path path_;
  Layout layout_;
};

}  // namespace hugoniot
