#include "io/field_file.hpp"

#include <algorithm>
#include <array>

#include "base/agreement.hpp"
#include "base/error.hpp"
#include "base/files.hpp"
#include "base/mpi.hpp"
#include "io/hdf5.hpp"

namespace hugoniot {
namespace {

using hdf5::Integers;

constexpr const char* steps_group = "VTKHDF/Steps";
constexpr const char* times_table = "VTKHDF/Steps/Values";
constexpr hsize_t small_chunk = 64;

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
  return static_cast<hsize_t>(std::min(domain.cell_count(), 32768.0));
}

/// More than that many patches add to the file: their rows, a new chunk of each table, and indices.
std::size_t bytes_bound(const Case& spec, Index patches) {
  constexpr std::size_t per_table = 16 << 10;
  const std::size_t levels = spec.domain.levels + 1;
  const std::size_t values =
      patches * spec.domain.patch_cells() + levels * cells_per_chunk(spec.domain);
  const std::size_t per_array =
      values * spec.compute.real_bytes() + values / 256 + levels * per_table;
  return array_names(spec).size() * per_array + patches * 64 + levels * 4 * per_table;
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
  // A restart may add a level, which was empty at the earlier times.
  const Integers zeros(file.table(times_table).rows());
  for (const std::string& path : step_tables) {
    file.add_table(path, H5T_STD_I64LE, 0, small_chunk);
    file.table(path).resize(std::ssize(zeros));
    file.table(path).write(0, zeros);
  }
}

void add_what_is_missing(const std::filesystem::path& path, const Case& spec) {
  if (!std::filesystem::exists(path)) hdf5::File::create(path, hdf5::File::Format::classic).flush();
  const hdf5::File file = hdf5::File::change(path, bytes_bound(spec, 0));
  if (!file.has("VTKHDF")) {
    for (const char* group : {"VTKHDF", steps_group}) file.add_group(group);
    file.set_attribute("VTKHDF", "Type", "OverlappingAMR");
    file.set_attribute("VTKHDF", "Version", Integers{2, 3});
    file.set_attribute("VTKHDF", "Origin", spec.domain.lower);
    file.set_attribute(steps_group, "NSteps", Integers{0});
    file.add_table(times_table, H5T_IEEE_F64LE, 0, small_chunk);
  }
  for (Level level{0}; level.number <= spec.domain.levels; ++level.number) {
    if (!file.has(level.data())) add_level(file, spec, level);
  }
  file.flush();
}

/// A box is its first and last cell along each axis. VTK reads only solid ones, so below three
/// dimensions they are one cell thick.
Integers boxes_of(const Domain& domain, const std::vector<Patch>& patches) {
  Integers boxes;
  for (const Patch& patch : patches) {
    for (int axis = 0; axis < 3; ++axis) {
      const int first = patch.first_cell[axis];
      boxes.insert(boxes.end(), {first, axis < domain.dim ? first + domain.patch - 1 : first});
    }
  }
  return boxes;
}

void write_values(const std::vector<hdf5::Table>& tables, Index first_row, const Case& spec,
                  const Snapshot& snapshot, const std::vector<Patch>& patches) {
  const std::vector<NamedVariable> variables = spec.equation.variables.shown();
  const Index cells = spec.domain.patch_cells();
  snapshot.sample(
      std::ssize(patches) * cells, [&](Index i) { return patches[i / cells].start + i % cells; },
      [&](Index first, const Samples& samples) {
        auto table = tables.begin();
        for (const NamedVariable& variable : variables) {
          table++->write(first_row + first, samples.of(variable.slot));
        }
        for (const int constant : {patches[0].level, mpi::rank()}) {
          table++->write(first_row + first, Integers(samples.count, constant));
        }
      });
}

void append_level(const hdf5::File& file, const Case& spec, const Snapshot& snapshot, Level level,
                  Index all_patches) {
  std::vector<Patch> own;
  std::ranges::copy_if(snapshot.mesh().patches(), std::back_inserter(own),
                       [&](const Patch& patch) { return patch.level == level.number; });
  const hdf5::Table boxes = file.table(level.boxes());
  const Index first = boxes.rows() + mpi::sum_before<Index>(std::ssize(own));
  boxes.resize(boxes.rows() + all_patches);
  std::vector<hdf5::Table> tables;
  for (const std::string& array : array_names(spec)) {
    tables.emplace_back(file.table(level.values(array)))
        .resize(boxes.rows() * spec.domain.patch_cells());
  }
  mpi::together([&] {
    boxes.write(first, boxes_of(spec.domain, own));
    write_values(tables, first * spec.domain.patch_cells(), spec, snapshot, own);
  });
}

/// Makes the boxes and values that were appended last a time of the series.
void append_step(const hdf5::File& file, const Case& spec, double time,
                 const std::vector<Index>& patches) {
  const Index step = file.table(times_table).rows();
  const auto append = [&](const std::string& path, auto value) {
    const hdf5::Table table = file.table(path);
    table.resize(step + 1);
    table.write(step, std::array{value});
  };
  for (Level level{0}; level.number <= spec.domain.levels; ++level.number) {
    const std::int64_t count = patches[level.number];
    const std::int64_t first = file.table(level.boxes()).rows() - count;
    append(level.box_counts(), count);
    append(level.box_offsets(), first);
    for (const std::string& array : array_names(spec)) {
      append(level.value_offsets(array), first * spec.domain.patch_cells());
    }
  }
  append(times_table, time);
  file.set_attribute(steps_group, "NSteps", Integers{step + 1});
  file.flush();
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
  const std::vector<Index> patches = snapshot.mesh().patches_by_level();
  writing(path, [&] {
    mpi::on_root([&] { add_what_is_missing(path, spec); });
    {
      const hdf5::File file =
          hdf5::File::change_together(path, bytes_bound(spec, snapshot.mesh().all_patches()));
      for (Level level{0}; level.number <= spec.domain.levels; ++level.number) {
        append_level(file, spec, snapshot, level, patches[level.number]);
      }
      file.flush();
    }
    // The step goes last, so that readers never see a time whose values are missing.
    mpi::on_root([&] {
      append_step(hdf5::File::change(path, bytes_bound(spec, 0)), spec, snapshot.time(), patches);
    });
  });
}

void rewind_fields(const std::filesystem::path& path, const Case& spec, double time) {
  const hdf5::File file = hdf5::File::change(path, 1);
  const hdf5::Table times = file.table(times_table);
  Index steps = std::min(file.integer_attribute(steps_group, "NSteps"), times.rows());
  while (steps > 0 && times.at<double>(steps - 1) > time) --steps;
  file.set_attribute(steps_group, "NSteps", Integers{steps});
  times.resize(steps);
  for (Level level{0}; file.has(level.data()); ++level.number)
    rewind_level(file, spec, level, steps);
  file.flush();
}

}  // namespace hugoniot
