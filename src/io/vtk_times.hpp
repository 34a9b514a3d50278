// The times of a series in VTKHDF, whatever its mesh.
#pragma once

#include <algorithm>
#include <array>

#include "base/error.hpp"
#include "io/hdf5.hpp"
#include "io/series_end.hpp"

namespace hugoniot::vtk {

inline constexpr const char* steps_group = "VTKHDF/Steps";
inline constexpr const char* times_table = "VTKHDF/Steps/Values";
/// The chunk size of the tables that have a row for each time.
inline constexpr hsize_t small_chunk = 64;

/// The root attribute with the format's version, which format 1 lacks. Format 2 may have vectors
/// and covered boxes. Format 3 is that of curved meshes, and the other files keep format 2.
inline constexpr const char* format_attribute = "format_version";
inline constexpr std::int64_t format = 2;
inline constexpr std::int64_t format_of_curved_meshes = 3;

// These return the tables of an unstructured grid's cell array: its values, and where each time's
// values begin.
inline std::string values_of(const std::string& array) { return "VTKHDF/CellData/" + array; }
inline std::string offsets_of(const std::string& array) {
  return "VTKHDF/Steps/CellDataOffsets/" + array;
}

inline void begin_series(const hdf5::File& file, const std::string& type,
                         std::int64_t version = format) {
  for (const char* group : {"VTKHDF", steps_group}) file.add_group(group);
  file.set_attribute("VTKHDF", "Type", type);
  file.set_attribute("VTKHDF", "Version", hdf5::Integers{2, 3});
  file.set_attribute("/", format_attribute, hdf5::Integers{version});
  file.set_attribute(steps_group, "NSteps", hdf5::Integers{0});
  file.add_table(times_table, H5T_IEEE_F64LE, 0, small_chunk);
}

inline std::int64_t count_times(const hdf5::File& file) { return file.table(times_table).rows(); }

/// Writes the value at that row, and makes it the table's last.
void set_last(const hdf5::File& file, const std::string& path, std::int64_t row, auto value) {
  const hdf5::Table table = file.table(path);
  table.resize(row + 1);
  table.write(row, std::array{value});
}

inline void append_time(const hdf5::File& file, double time) {
  set_last(file, times_table, count_times(file), time);
  file.set_attribute(steps_group, "NSteps", hdf5::Integers{count_times(file)});
  file.flush();
}

/// Drops the times after `end`, and returns how many are left.
inline std::int64_t rewind_times(const hdf5::File& file, SeriesEnd end) {
  if (file.has_attribute("/", format_attribute) &&
      file.integer_attribute("/", format_attribute) > format_of_curved_meshes) {
    fail("a later version has written it");
  }
  const hdf5::Table times = file.table(times_table);
  std::int64_t steps = std::min(file.integer_attribute(steps_group, "NSteps"), times.rows());
  while (steps > 0 && !end.keeps(times.at<double>(steps - 1))) --steps;
  file.set_attribute(steps_group, "NSteps", hdf5::Integers{steps});
  times.resize(steps);
  return steps;
}

}  // namespace hugoniot::vtk
