// A VTKHDF time series of values on a fixed grid of triangles or tetrahedra. All ranks write it
// together.
#pragma once

#include "io/hdf5.hpp"
#include "io/series_end.hpp"
#include "mesh/tetrahedra/cell_grid.hpp"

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
  /// Collective.
  void create(const tetrahedra::CellGrid& grid) const;
  /// Drops the times after `end`. Throws Error if the file has different cells.
  void rewind(SeriesEnd end) const;

  /// Adds a time. A row of the table is for one or more cells, and each cell has the changing
  /// values and then the constant ones. Collective.
  void append(double time, const SharedRows& table) const;

 private:
  void write_values(const hdf5::File& file, const SharedRows& table) const;
  /// Adds the time. It comes after all values, so that readers never see missing ones.
  void finish(double time) const;

  std::filesystem::path path_;
  Layout layout_;
};

}  // namespace hugoniot
