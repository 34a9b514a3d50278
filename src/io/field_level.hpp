// One level of the field file.
#pragma once

#include <functional>

#include "io/field_boxes.hpp"
#include "io/vtk_times.hpp"

namespace hugoniot {

/// The HDF5 paths within one level.
struct FieldLevel {
  int number;

  std::string data(std::string_view name = {}) const {
    return fmt::format("VTKHDF/Level{}/{}", number, name);
  }
  std::string steps(std::string_view name = {}) const {
    return fmt::format("{}/Level{}/{}", vtk::steps_group, number, name);
  }
  std::string boxes() const { return data("AMRBox"); }
  std::string values(const std::string& array) const { return data("CellData/" + array); }
  std::string box_counts() const { return steps("NumberOfAMRBoxes"); }
  std::string box_offsets() const { return steps("AMRBoxOffsets"); }
  std::string value_offsets(const std::string& array) const {
    return steps("CellDataOffsets/" + array);
  }
};

/// The cell arrays of the field file.
struct FieldArrays {
  std::vector<NamedVariable> variables;
  /// The variables' names, then "level", "rank" and perhaps "solid", with underscores added if
  /// those are taken.
  Names scalars;
  std::vector<VectorArray> vectors;

  FieldArrays(const Case& spec, bool with_vectors);
  Names names() const;
  /// Returns the type in the file of the array at that place among the names.
  hid_t type_of(std::size_t array, const Case& spec) const;
};

/// Returns whether a file with the arrays `stored` has the vectors too.
bool has_vectors(const Names& stored, const Case& spec);

/// Returns the arrays of a file's next frame. The root calls `stored`, which creates the file if it
/// must and returns the names of its arrays. Collective.
FieldArrays arrays_to_append(const Case& spec, const std::function<Names()>& stored);

/// Appends each rank's own boxes. The frame's next finer level must be in the file. Collective.
void append_level(const hdf5::File& file, const FieldArrays& arrays, const Snapshot& snapshot,
                  FieldLevel level, std::span<const FieldBox> own);

}  // namespace hugoniot
