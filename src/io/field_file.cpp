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

std::string child(std::string_view group, std::string_view name) { return fmt::format("{}/{}", group, name); }
std::string values_path(const NamedVariable& variable) { return child(level, "CellData/" + variable.name); }
std::string offsets_path(const NamedVariable& variable) { return child(level_steps, "CellDataOffsets/" + variable.name); }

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
  file.add_table(child(level, "AMRBox"), H5T_STD_I32LE, 6, std::min<hsize_t>(mesh.patches().size(), 4096));
  file.add_table(child(steps, "Values"), H5T_IEEE_F64LE, 0, small_chunk);
  file.add_table(child(level_steps, "AMRBoxOffsets"), H5T_STD_I64LE, 0, small_chunk);
  file.add_table(child(level_steps, "NumberOfAMRBoxes"), H5T_STD_I64LE, 0, small_chunk);
  const hid_t real = spec.compute.single_precision ? H5T_IEEE_F32LE : H5T_IEEE_F64LE;
  for (const NamedVariable& variable : spec.equation.variables.shown()) {
    file.add_table(values_path(variable), real, 0, std::min<hsize_t>(mesh.cell_count(), 1 << 15));
    file.add_table(offsets_path(variable), H5T_STD_I64LE, 0, small_chunk);
  }
}

/// A box is its first and last cell along each axis. Where the last is before the first, it is flat.
void append_boxes(const hdf5::File& file, const Mesh& mesh) {
  const Domain& domain = mesh.domain();
  Integers boxes;
  for (const Patch& patch : mesh.patches()) {
    for (int axis = 0; axis < 3; ++axis) {
      const int first = patch.first_cell[axis];
      boxes.insert(boxes.end(), {first, first + (axis < domain.dim ? domain.patch : 0) - 1});
    }
  }
  const hdf5::Table table = file.table(child(level, "AMRBox"));
  file.table(child(level_steps, "AMRBoxOffsets")).append(Integers{table.rows()});
  file.table(child(level_steps, "NumberOfAMRBoxes")).append(Integers{std::ssize(mesh.patches())});
  table.append(boxes);
}

void append_values(const hdf5::File& file, const std::vector<NamedVariable>& variables, const Snapshot& snapshot) {
  std::vector<hdf5::Table> tables;
  for (const NamedVariable& variable : variables) {
    tables.push_back(file.table(values_path(variable)));
    file.table(offsets_path(variable)).append(Integers{tables.back().rows()});
  }
  const Mesh& mesh = snapshot.mesh();
  snapshot.sample(mesh.cell_count(), [&](Index cell) { return mesh.position(cell); },
                  [&](Index /*first*/, const Samples& samples) {
                    for (std::size_t i = 0; i < tables.size(); ++i) tables[i].append(samples.of(variables[i].slot));
                  });
}

}  // namespace

void FieldFile::append(const Snapshot& snapshot) try {
  const hdf5::File file = times_ == 0 ? hdf5::File::create(path_) : hdf5::File::open(path_);
  if (times_ == 0) {
    add_groups(file, spec_.domain);
    add_tables(file, spec_, snapshot.mesh());
  }
  append_boxes(file, snapshot.mesh());
  append_values(file, spec_.equation.variables.shown(), snapshot);
  file.table(child(steps, "Values")).append(std::array{snapshot.time()});
  // The count goes last, so that readers never see a time whose values are missing.
  file.flush();
  file.set_attribute(steps, "NSteps", Integers{++times_});
  file.flush();
} catch (const Error& error) {
  fail("cannot write {}: {}", path_.string(), error.what());
}

}  // namespace hugoniot
