#include "io/field_file.hpp"

#include <algorithm>
#include <array>
#include <cmath>

#include "base/agreement.hpp"
#include "base/error.hpp"
#include "base/files.hpp"
#include "base/mpi.hpp"
#include "io/curved_file.hpp"
#include "io/field_level.hpp"
#include "io/vtk_times.hpp"

namespace hugoniot {
namespace {

using vtk::small_chunk;

Names arrays_in(const hdf5::File& file) { return file.names_in(FieldLevel{0}.data("CellData")); }

/// Returns whether the file has vector arrays. A series keeps the arrays that it began with.
hsize_t cells_per_chunk(const Domain& domain) {
  return static_cast<hsize_t>(std::min(std::ldexp(domain.cell_count(), domain.levels), 32768.0));
}

/// Returns a bound on the file's growth: the boxes' rows, a new chunk per table, and indices.
std::size_t bytes_bound(const Case& spec, const FieldArrays& arrays, Index boxes) {
  constexpr std::size_t per_table = 16 << 10;
  const std::size_t levels = spec.domain.levels + 1;
  const std::size_t values =
      boxes * rows_of_box(spec.domain) + levels * cells_per_chunk(spec.domain);
  const std::size_t per_array =
      values * spec.compute.real_bytes() + values / 256 + levels * per_table;
  return (arrays.scalars.size() + 3 * arrays.vectors.size()) * per_array + boxes * 64 +
         levels * 4 * per_table;
}

void add_level(const hdf5::File& file, const Case& spec, const FieldArrays& arrays,
               FieldLevel level) {
  const Domain& domain = spec.domain;
  file.add_group(level.data());
  file.add_group(level.steps());
  for (const std::string kind : {"CellData", "PointData", "FieldData"}) {
    file.add_group(level.data(kind));
    file.add_group(level.steps(kind + "Offsets"));
  }
  Position spacing{};
  for (int axis = 0; axis < 3; ++axis) {
    spacing[axis] = axis < domain.dim ? domain.spacing(axis) * power_of_two(-level.number)
                                      : domain.spacing(0) / box_thickness(domain);
  }
  file.set_attribute(level.data(), "Spacing", spacing);
  file.add_table(level.boxes(), H5T_STD_I32LE, 6, 1024);
  const Names names = arrays.names();
  Names step_tables{level.box_counts(), level.box_offsets()};
  for (std::size_t i = 0; i < names.size(); ++i) {
    file.add_table(level.values(names[i]), arrays.type_of(i, spec),
                   i < arrays.scalars.size() ? 0 : 3, cells_per_chunk(domain));
    step_tables.push_back(level.value_offsets(names[i]));
  }
  for (const std::string& path : step_tables) file.add_table(path, H5T_STD_I64LE, 0, small_chunk);
}

/// Returns the corner of cell 0, which is the upper cell of a box that is two cells thick.
Position origin_of(const Domain& domain) {
  Position origin = domain.lower;
  for (int axis = domain.dim; axis < 3; ++axis) {
    origin[axis] += domain.spacing(0) * (1 - 1.0 / box_thickness(domain));
  }
  return origin;
}

void create(const std::filesystem::path& path, const Case& spec) {
  const FieldArrays arrays(spec, spec.output.vectors);
  hdf5::File::create(path, hdf5::File::Format::classic).flush();
  const hdf5::File file = hdf5::File::change(path, bytes_bound(spec, arrays, 0));
  vtk::begin_series(file, "OverlappingAMR");
  file.set_attribute("VTKHDF", "Origin", origin_of(spec.domain));
  for (FieldLevel level{0}; level.number <= spec.domain.levels; ++level.number) {
    add_level(file, spec, arrays, level);
  }
  file.flush();
}

/// Registers the boxes and values that were appended last as a new time of the series.
void append_step(const hdf5::File& file, const Case& spec, double time,
                 const std::vector<Index>& counts) {
  const Index step = vtk::count_times(file);
  const auto append = [&](const std::string& path, std::int64_t value) {
    vtk::set_last(file, path, step, value);
  };
  for (FieldLevel level{0}; level.number <= spec.domain.levels; ++level.number) {
    const std::int64_t count = counts[level.number];
    const std::int64_t first = file.table(level.boxes()).rows() - count;
    append(level.box_counts(), count);
    append(level.box_offsets(), first);
    for (const std::string& array : arrays_in(file)) {
      append(level.value_offsets(array), first * rows_of_box(spec.domain));
    }
  }
  vtk::append_time(file, time);
}

/// Returns the rows of that many boxes, from the first stored box. The case's box size may differ.
Index rows_of(const hdf5::Table& corners, Index boxes) {
  if (boxes == 0) return 0;
  std::array<std::int64_t, 6> box{};
  corners.read(0, box.data(), box.size(), H5T_NATIVE_INT64);
  return boxes * (box[1] - box[0] + 1) * (box[3] - box[2] + 1) * (box[5] - box[4] + 1);
}

void rewind_level(const hdf5::File& file, FieldLevel level, Index steps) {
  const auto last = [&](const std::string& path) {
    return steps == 0 ? 0 : file.table(path).at<std::int64_t>(steps - 1);
  };
  const Index boxes = last(level.box_offsets()) + last(level.box_counts());
  file.table(level.boxes()).resize(boxes);
  file.table(level.box_offsets()).resize(steps);
  file.table(level.box_counts()).resize(steps);
  for (const std::string& array : arrays_in(file)) {
    file.table(level.values(array)).resize(rows_of(file.table(level.boxes()), boxes));
    file.table(level.value_offsets(array)).resize(steps);
  }
}

}  // namespace

void append_fields(const std::filesystem::path& path, const Case& spec, const Snapshot& snapshot) {
  if (!spec.domain.chart.is_uniform()) return curved::append_fields(path, spec, snapshot);
  const std::vector<std::vector<FieldBox>> boxes = field_boxes(snapshot.mesh());
  std::vector<Index> counts(boxes.size());
  std::ranges::transform(boxes, counts.begin(), std::ranges::ssize);
  mpi::reduce(counts, MPI_SUM);
  writing(path, [&] {
    const FieldArrays arrays = arrays_to_append(spec, [&] {
      if (!std::filesystem::exists(path)) create(path, spec);
      return arrays_in(hdf5::File::read(path));
    });
    // Closing the file shows each rank what the others have written.
    for (FieldLevel level{spec.domain.levels}; level.number >= 0; --level.number) {
      const std::size_t growth = bytes_bound(spec, arrays, counts[level.number]);
      hdf5::File::change_together(path, growth, [&](const hdf5::File& file) {
        append_level(file, arrays, snapshot, level, boxes[level.number]);
      });
    }
    // The step goes last, so that readers never see a time whose values are missing.
    mpi::on_root([&] {
      append_step(hdf5::File::change(path, bytes_bound(spec, arrays, 0)), spec, snapshot.time(),
                  counts);
    });
  });
}

void rewind_fields(const std::filesystem::path& path, const Case& spec, SeriesEnd end) {
  if (!spec.domain.chart.is_uniform()) return curved::rewind_fields(path, spec, end);
  const hdf5::File file = hdf5::File::change(path, 1);
  const Index steps = vtk::rewind_times(file, end);
  FieldLevel level{0};
  for (; file.has(level.data()); ++level.number) rewind_level(file, level, steps);
  file.flush();
  if (level.number != spec.domain.levels + 1) {
    fail("it has refinement.levels = {}", level.number - 1);
  }
  if (spec.domain.levels > 0 && !file.has_attribute("/", vtk::format_attribute)) {
    fail("its levels have format 1, which ParaView cannot open");
  }
  const Names stored = arrays_in(file);
  if (!std::ranges::is_permutation(stored, FieldArrays(spec, has_vectors(stored, spec)).names())) {
    fail("it has other arrays: {}", join(stored));
  }
}

}  // namespace hugoniot
