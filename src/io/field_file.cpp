#include "io/field_file.hpp"

#include <algorithm>
#include <array>

#include "base/error.hpp"
#include "io/hdf5.hpp"

namespace hugoniot {
namespace {

using Integers = std::vector<std::int64_t>;

constexpr const char* level = "VTKHDF/Level0";
constexpr const char* steps = "VTKHDF/Steps";
constexpr const char* level_steps = "VTKHDF/Steps/Level0";

std::string child(std::string_view group, std::string_view name) {
  return fmt::format("{}/{}", group, name);
}
std::string values_path(const NamedVariable& variable) {
  return child(level, "CellData/" + variable.name);
}
std::string offsets_path(const NamedVariable& variable) {
  return child(level_steps, "CellDataOffsets/" + variable.name);
}

hsize_t cells_per_chunk(const Mesh& mesh) { return std::min<hsize_t>(mesh.cell_count(), 1 << 15); }

void add_groups(const hdf5::File& file, const Domain& domain) {
  for (const char* group : {"VTKHDF", level, steps, level_steps}) file.add_group(group);
  for (const std::string kind : {"CellData", "PointData", "FieldData"}) {
    file.add_group(child(level, kind));
    file.add_group(child(level_steps, kind + "Offsets"));
  }
  file.set_attribute("VTKHDF", "Type", "OverlappingAMR");
  file.set_attribute("VTKHDF", "Version", Integers{2, 3});
  file.set_attribute("VTKHDF", "Origin", domain.lower);
  Position spacing{};
  for (int axis = 0; axis < 3; ++axis) spacing[axis] = domain.spacing(axis < domain.dim ? axis : 0);
  file.set_attribute(level, "Spacing", spacing);
}

void add_tables(const hdf5::File& file, const Case& spec, const Mesh& mesh) {
  constexpr hsize_t small_chunk = 64;
  file.add_table(child(level, "AMRBox"), H5T_STD_I32LE, 6,
                 std::min<hsize_t>(mesh.patches().size(), 4096));
  file.add_table(child(steps, "Values"), H5T_IEEE_F64LE, 0, small_chunk);
  file.add_table(child(level_steps, "AMRBoxOffsets"), H5T_STD_I64LE, 0, small_chunk);
  file.add_table(child(level_steps, "NumberOfAMRBoxes"), H5T_STD_I64LE, 0, small_chunk);
  const hid_t real = spec.compute.single_precision ? H5T_IEEE_F32LE : H5T_IEEE_F64LE;
  for (const NamedVariable& variable : spec.equation.variables.shown()) {
    file.add_table(values_path(variable), real, 0, cells_per_chunk(mesh));
    file.add_table(offsets_path(variable), H5T_STD_I64LE, 0, small_chunk);
  }
}

/// A box is its first and last cell along each axis. VTK reads only solid ones, so below three
/// dimensions they are one cell thick.
void append_boxes(const hdf5::File& file, const Mesh& mesh) {
  const Domain& domain = mesh.domain();
  Integers boxes;
  for (const Patch& patch : mesh.patches()) {
    for (int axis = 0; axis < 3; ++axis) {
      const int first = patch.first_cell[axis];
      boxes.insert(boxes.end(), {first, axis < domain.dim ? first + domain.patch - 1 : first});
    }
  }
  file.table(child(level, "AMRBox")).append(boxes);
}

void append_values(const hdf5::File& file, const std::vector<NamedVariable>& variables,
                   const Snapshot& snapshot) {
  std::vector<hdf5::Table> tables;
  tables.reserve(variables.size());
  for (const NamedVariable& variable : variables) {
    tables.push_back(file.table(values_path(variable)));
  }
  const Mesh& mesh = snapshot.mesh();
  snapshot.sample(
      mesh.cell_count(), [&](Index cell) { return mesh.position(cell); },
      [&](Index /*first*/, const Samples& samples) {
        for (std::size_t i = 0; i < tables.size(); ++i) {
          tables[i].append(samples.of(variables[i].slot));
        }
      });
}

/// Makes the boxes and values that were appended last a time of the series.
void append_step(const hdf5::File& file, const std::vector<NamedVariable>& variables,
                 const Snapshot& snapshot) {
  const auto append_offset = [&](const std::string& offsets, const std::string& table,
                                 std::int64_t rows) {
    file.table(offsets).append(Integers{file.table(table).rows() - rows});
  };
  const std::int64_t boxes = std::ssize(snapshot.mesh().patches());
  file.table(child(level_steps, "NumberOfAMRBoxes")).append(Integers{boxes});
  append_offset(child(level_steps, "AMRBoxOffsets"), child(level, "AMRBox"), boxes);
  for (const NamedVariable& variable : variables) {
    append_offset(offsets_path(variable), values_path(variable), snapshot.mesh().cell_count());
  }
  const hdf5::Table times = file.table(child(steps, "Values"));
  times.append(std::array{snapshot.time()});
  file.set_attribute(steps, "NSteps", Integers{times.rows()});
}

/// More than one time adds to the file: its rows, a new chunk of each table, and their indices.
std::size_t bytes_bound(const Case& spec, const Mesh& mesh) {
  constexpr std::size_t per_table = 16 << 10;
  const std::size_t values = mesh.cell_count() + cells_per_chunk(mesh);
  const std::size_t per_variable = values * spec.compute.real_bytes() + values / 256 + per_table;
  return spec.equation.variables.shown().size() * per_variable + mesh.patches().size() * 64 +
         4 * per_table;
}

}  // namespace

void FieldFile::append(const Snapshot& snapshot) try {
  if (!started_) hdf5::File::create(path_).flush();
  const hdf5::File file = hdf5::File::open(path_, bytes_bound(spec_, snapshot.mesh()));
  if (!started_) {
    add_groups(file, spec_.domain);
    add_tables(file, spec_, snapshot.mesh());
    started_ = true;
  }
  const std::vector<NamedVariable> variables = spec_.equation.variables.shown();
  append_boxes(file, snapshot.mesh());
  append_values(file, variables, snapshot);
  // The step goes last, so that readers never see a time whose values are missing.
  file.flush();
  append_step(file, variables, snapshot);
  file.flush();
} catch (const Error& error) {
  fail("cannot write {}: {}", path_.string(), error.what());
}

}  // namespace hugoniot
