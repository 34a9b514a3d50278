#include "io/field_file.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <numeric>

#include "base/agreement.hpp"
#include "base/error.hpp"
#include "base/files.hpp"
#include "base/mpi.hpp"
#include "io/field_boxes.hpp"
#include "io/vtk_times.hpp"

namespace hugoniot {
namespace {

using hdf5::Integers;

using vtk::small_chunk;
using vtk::steps_group;

/// The paths within one level.
struct Level {
  int number;

  std::string data(std::string_view name = {}) const {
    return fmt::format("VTKHDF/Level{}/{}", number, name);
  }
  std::string steps(std::string_view name = {}) const {
    return fmt::format("{}/Level{}/{}", steps_group, number, name);
  }
  std::string boxes() const { return data("AMRBox"); }
  std::string values(const std::string& array) const { return data("CellData/" + array); }
  std::string box_counts() const { return steps("NumberOfAMRBoxes"); }
  std::string box_offsets() const { return steps("AMRBoxOffsets"); }
  std::string value_offsets(const std::string& array) const {
    return steps("CellDataOffsets/" + array);
  }
};

/// The variables, and then the level and the rank, whose names give way to a variable's.
Names array_names(const Case& spec) {
  Names names = spec.equation.variables.shown_names();
  for (std::string name : {"level", "rank"}) {
    while (find_name(names, name) >= 0) name += "_";
    names.push_back(name);
  }
  return names;
}

hsize_t cells_per_chunk(const Domain& domain) {
  return static_cast<hsize_t>(std::min(std::ldexp(domain.cell_count(), domain.levels), 32768.0));
}

/// More than that many boxes add to the file: their rows, a new chunk of each table, and indices.
std::size_t bytes_bound(const Case& spec, Index boxes) {
  constexpr std::size_t per_table = 16 << 10;
  const std::size_t levels = spec.domain.levels + 1;
  const std::size_t values =
      boxes * spec.domain.patch_cells() + levels * cells_per_chunk(spec.domain);
  const std::size_t per_array =
      values * spec.compute.real_bytes() + values / 256 + levels * per_table;
  return array_names(spec).size() * per_array + boxes * 64 + levels * 4 * per_table;
}

void add_level(const hdf5::File& file, const Case& spec, Level level) {
  const Domain& domain = spec.domain;
  file.add_group(level.data());
  file.add_group(level.steps());
  for (const std::string kind : {"CellData", "PointData", "FieldData"}) {
    file.add_group(level.data(kind));
    file.add_group(level.steps(kind + "Offsets"));
  }
  Position spacing{};
  for (int axis = 0; axis < 3; ++axis) {
    spacing[axis] =
        axis < domain.dim ? domain.spacing(axis) * power_of_two(-level.number) : domain.spacing(0);
  }
  file.set_attribute(level.data(), "Spacing", spacing);
  file.add_table(level.boxes(), H5T_STD_I32LE, 6, 1024);
  const hid_t real = spec.compute.single_precision ? H5T_IEEE_F32LE : H5T_IEEE_F64LE;
  Names step_tables{level.box_counts(), level.box_offsets()};
  const Names arrays = array_names(spec);
  for (std::size_t i = 0; i < arrays.size(); ++i) {
    const hid_t type = i + 2 < arrays.size()   ? real
                       : i + 1 < arrays.size() ? H5T_STD_U8LE
                                               : H5T_STD_I32LE;
    file.add_table(level.values(arrays[i]), type, 0, cells_per_chunk(domain));
    step_tables.push_back(level.value_offsets(arrays[i]));
  }
  for (const std::string& path : step_tables) file.add_table(path, H5T_STD_I64LE, 0, small_chunk);
}

void create(const std::filesystem::path& path, const Case& spec) {
  hdf5::File::create(path, hdf5::File::Format::classic).flush();
  const hdf5::File file = hdf5::File::change(path, bytes_bound(spec, 0));
  vtk::begin_series(file, "OverlappingAMR");
  file.set_attribute("VTKHDF", "Origin", spec.domain.lower);
  for (Level level{0}; level.number <= spec.domain.levels; ++level.number) {
    add_level(file, spec, level);
  }
  file.flush();
}

/// A box is its first and last cell along each axis. VTK reads only solid ones, so below three
/// dimensions they are one cell thick.
Integers corners_of(const Domain& domain, const std::vector<FieldBox>& boxes) {
  Integers corners;
  for (const FieldBox& box : boxes) {
    for (int axis = 0; axis < 3; ++axis) {
      const int first = box.first_cell[axis];
      corners.insert(corners.end(), {first, axis < domain.dim ? first + domain.patch - 1 : first});
    }
  }
  return corners;
}

void write_values(const std::vector<hdf5::Table>& tables, Index first_row, const Case& spec,
                  const Snapshot& snapshot, const std::vector<FieldBox>& boxes) {
  const std::vector<NamedVariable> variables = spec.equation.variables.shown();
  const Index cells = spec.domain.patch_cells();
  snapshot.sample(
      std::ssize(boxes) * cells,
      [&](Index i) {
        return boxes[i / cells].centre(static_cast<int>(i % cells), spec.domain.patch);
      },
      [&](Index first, const Samples& samples) {
        auto table = tables.begin();
        for (const NamedVariable& variable : variables) {
          table++->write(first_row + first, samples.of(variable.slot));
        }
        // The boxes of one level are all whole patches, or all parts of one.
        for (const int constant : {boxes[0].patch->level, mpi::rank()}) {
          table++->write(first_row + first, Integers(samples.count, constant));
        }
      });
}

void append_level(const hdf5::File& file, const Case& spec, const Snapshot& snapshot, Level level,
                  const std::vector<FieldBox>& own, Index all) {
  const hdf5::Table boxes = file.table(level.boxes());
  const Index first = boxes.rows() + mpi::sum_before<Index>(std::ssize(own));
  boxes.resize(boxes.rows() + all);
  std::vector<hdf5::Table> tables;
  for (const std::string& array : array_names(spec)) {
    tables.emplace_back(file.table(level.values(array)))
        .resize(boxes.rows() * spec.domain.patch_cells());
  }
  mpi::together([&] {
    boxes.write(first, corners_of(spec.domain, own));
    write_values(tables, first * spec.domain.patch_cells(), spec, snapshot, own);
  });
}

/// Makes the boxes and values that were appended last a time of the series.
void append_step(const hdf5::File& file, const Case& spec, double time,
                 const std::vector<Index>& counts) {
  const Index step = vtk::count_times(file);
  const auto append = [&](const std::string& path, auto value) {
    vtk::set_last(file, path, step, value);
  };
  for (Level level{0}; level.number <= spec.domain.levels; ++level.number) {
    const std::int64_t count = counts[level.number];
    const std::int64_t first = file.table(level.boxes()).rows() - count;
    append(level.box_counts(), count);
    append(level.box_offsets(), first);
    for (const std::string& array : array_names(spec)) {
      append(level.value_offsets(array), first * spec.domain.patch_cells());
    }
  }
  vtk::append_time(file, time);
}

void rewind_level(const hdf5::File& file, const Case& spec, Level level, Index steps) {
  const auto last = [&](const std::string& path) {
    return steps == 0 ? 0 : file.table(path).at<std::int64_t>(steps - 1);
  };
  const Index boxes = last(level.box_offsets()) + last(level.box_counts());
  file.table(level.boxes()).resize(boxes);
  file.table(level.box_offsets()).resize(steps);
  file.table(level.box_counts()).resize(steps);
  for (const std::string& array : array_names(spec)) {
    file.table(level.values(array)).resize(boxes * spec.domain.patch_cells());
    file.table(level.value_offsets(array)).resize(steps);
  }
}

}  // namespace

void append_fields(const std::filesystem::path& path, const Case& spec, const Snapshot& snapshot) {
  const std::vector<std::vector<FieldBox>> boxes = field_boxes(snapshot.mesh());
  std::vector<Index> counts(boxes.size());
  std::ranges::transform(boxes, counts.begin(), std::ranges::ssize);
  mpi::reduce(counts, MPI_SUM);
  writing(path, [&] {
    mpi::on_root([&] {
      if (!std::filesystem::exists(path)) create(path, spec);
    });
    const std::size_t growth = bytes_bound(spec, std::reduce(counts.begin(), counts.end()));
    hdf5::File::change_together(path, growth, [&](const hdf5::File& file) {
      for (Level level{0}; level.number <= spec.domain.levels; ++level.number) {
        append_level(file, spec, snapshot, level, boxes[level.number], counts[level.number]);
      }
    });
    // The step goes last, so that readers never see a time whose values are missing.
    mpi::on_root([&] {
      append_step(hdf5::File::change(path, bytes_bound(spec, 0)), spec, snapshot.time(), counts);
    });
  });
}

void rewind_fields(const std::filesystem::path& path, const Case& spec, SeriesEnd end) {
  const hdf5::File file = hdf5::File::change(path, 1);
  const Index steps = vtk::rewind_times(file, end);
  Level level{0};
  for (; file.has(level.data()); ++level.number) rewind_level(file, spec, level, steps);
  file.flush();
  if (level.number != spec.domain.levels + 1) {
    fail("it has refinement.levels = {}", level.number - 1);
  }
}

}  // namespace hugoniot
