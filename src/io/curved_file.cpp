#include "io/curved_file.hpp"

#include "base/agreement.hpp"
#include "base/files.hpp"
#include "base/mpi.hpp"
#include "case/coordinates.hpp"
#include "io/embedding.hpp"
#include "io/field_level.hpp"

namespace hugoniot::curved {
namespace {

using hdf5::Integers;
using vtk::offsets_of;
using vtk::values_of;

/// The group that tells which cells of the coordinates the file has; viewers ignore it.
constexpr const char* mesh_group = "Mesh";
constexpr const char* patches_table = "Mesh/Patches";
constexpr const char* cell_counts = "VTKHDF/NumberOfCells";
constexpr const char* part_offsets = "VTKHDF/Steps/PartOffsets";
constexpr const char* cell_offsets = "VTKHDF/Steps/CellOffsets";
constexpr hsize_t chunk_rows = 8192;

Names arrays_in(const hdf5::File& file) { return file.names_in(values_of("")); }

/// A count of each thing that the meshes of a file consist of. Patches share no points.
struct Extents {
  Index meshes;
  Index patches;
  Index cells;
  Index points;
  Index corners;

  Extents(const Domain& domain, Index mesh_count, Index patch_count)
      : meshes(mesh_count),
        patches(patch_count),
        cells(patch_count * domain.patch_cells()),
        points(patch_count * static_cast<Index>(std::pow(domain.patch + 1, domain.dim))),
        corners(cells << domain.dim) {}
};

/// Gives the tables of the meshes those sizes.
void resize_meshes(const hdf5::File& file, const Extents& all) {
  for (const std::string what : {"Points", "Cells", "ConnectivityIds"}) {
    file.table("VTKHDF/NumberOf" + what).resize(all.meshes);
  }
  file.table(patches_table).resize(all.patches);
  file.table("VTKHDF/Points").resize(all.points);
  file.table("VTKHDF/Types").resize(all.cells);
  file.table("VTKHDF/Offsets").resize(all.cells + all.meshes);
  file.table("VTKHDF/Connectivity").resize(all.corners);
}

/// What the file's first times take up: their meshes, and the rows of each array.
struct Stored {
  Extents meshes;
  Index values;
};

Stored contents_of(const hdf5::File& file, const Domain& domain, Index times) {
  if (times == 0) return {{domain, 0, 0}, 0};
  const auto last = [&](const std::string& path) {
    return file.table(path).at<std::int64_t>(times - 1);
  };
  const auto cells = file.table(cell_counts).at<std::int64_t>(last(part_offsets));
  return {{domain, last(part_offsets) + 1, (last(cell_offsets) + cells) / domain.patch_cells()},
          last(offsets_of(arrays_in(file)[0])) + cells};
}

/// Returns each table that has a row for a time, with its value for a frame whose mesh and values
/// follow those.
std::vector<std::pair<std::string, Index>> rows_of_time(const hdf5::File& file,
                                                        const Stored& before) {
  std::vector<std::pair<std::string, Index>> rows{
      {"VTKHDF/Steps/NumberOfParts", 1},
      {part_offsets, before.meshes.meshes},
      {cell_offsets, before.meshes.cells},
      {"VTKHDF/Steps/PointOffsets", before.meshes.points},
      {"VTKHDF/Steps/ConnectivityIdOffsets", before.meshes.corners}};
  for (const std::string& array : arrays_in(file)) {
    rows.emplace_back(offsets_of(array), before.values);
  }
  return rows;
}

/// Returns a bound on the bytes that a frame of that many patches adds.
std::size_t bytes_bound(const Domain& domain, const FieldArrays& arrays, Index patches) {
  const Extents mesh(domain, 1, patches);
  const std::size_t columns = arrays.scalars.size() + 3 * arrays.vectors.size() + 2;
  const std::size_t values = columns * mesh.cells + 3 * mesh.points + mesh.corners + 4 * patches;
  return 8 * (values + values / 64 + (columns + 8) * chunk_rows) + (1 << 20);
}

void describe_mesh(const hdf5::File& file, const Domain& domain) {
  const auto along_axes = [&](const Position& values) {
    return std::span(values).first(domain.dim);
  };
  Integers logarithmic;
  for (int axis = 0; axis < domain.dim; ++axis) {
    logarithmic.push_back(domain.chart.is_logarithmic(axis) ? 1 : 0);
  }
  file.add_group(mesh_group);
  file.set_attribute(mesh_group, "Coordinates",
                     system_names()[static_cast<int>(domain.chart.system)]);
  file.set_attribute(mesh_group, "Lower", along_axes(domain.lower));
  file.set_attribute(mesh_group, "Upper", along_axes(domain.upper));
  file.set_attribute(mesh_group, "Radius", std::array{domain.radius});
  file.set_attribute(mesh_group, "Cells",
                     Integers(domain.cells.begin(), domain.cells.begin() + domain.dim));
  file.set_attribute(mesh_group, "Logarithmic", logarithmic);
  file.set_attribute(mesh_group, "Patch", Integers{domain.patch});
  file.set_attribute(mesh_group, "Levels", Integers{domain.levels});
  file.add_table(patches_table, H5T_STD_I32LE, 4, 1024);
}

void create(const std::filesystem::path& path, const Case& spec) {
  const FieldArrays arrays(spec, spec.output.vectors);
  hdf5::File::create(path, hdf5::File::Format::classic).flush();
  const hdf5::File file = hdf5::File::change(path, bytes_bound(spec.domain, arrays, 0));
  const auto chunk = static_cast<hsize_t>(std::min<double>(spec.domain.cell_count(), chunk_rows));
  vtk::begin_series(file, "UnstructuredGrid", vtk::format_of_curved_meshes);
  describe_mesh(file, spec.domain);
  for (const std::string what : {"Points", "Cells", "ConnectivityIds"}) {
    file.add_table("VTKHDF/NumberOf" + what, H5T_STD_I64LE, 0, vtk::small_chunk);
  }
  file.add_table("VTKHDF/Points", H5T_IEEE_F64LE, 3, chunk);
  file.add_table("VTKHDF/Types", H5T_STD_U8LE, 0, chunk);
  file.add_table("VTKHDF/Offsets", H5T_STD_I64LE, 0, chunk);
  file.add_table("VTKHDF/Connectivity", H5T_STD_I64LE, 0, chunk);
  for (const std::string& group : {values_of(""), offsets_of("")}) file.add_group(group);
  for (std::size_t n = 0; const std::string& name : arrays.names()) {
    file.add_table(values_of(name), arrays.type_of(n, spec), n < arrays.scalars.size() ? 0 : 3,
                   chunk);
    ++n;
  }
  for (const auto& [table, value] : rows_of_time(file, contents_of(file, spec.domain, 0))) {
    file.add_table(table, H5T_STD_I64LE, 0, vtk::small_chunk);
  }
  file.flush();
}

/// Writes this rank's patches of one frame.
class FrameWriter {
 public:
  FrameWriter(const hdf5::File& file, const FieldArrays& arrays, const Snapshot& snapshot)
      : file_(file),
        arrays_(arrays),
        snapshot_(snapshot),
        mesh_(snapshot.mesh()),
        domain_(mesh_.domain()) {}

  /// Adds the mesh after those that the file has. Collective.
  void add_mesh(const Extents& before) const {
    const Extents own(domain_, 1, mesh_.all_patches());
    resize_meshes(file_, {domain_, before.meshes + 1, before.patches + own.patches});
    const std::array tables{file_.table(patches_table), file_.table("VTKHDF/Points"),
                            file_.table("VTKHDF/Connectivity"), file_.table("VTKHDF/Offsets"),
                            file_.table("VTKHDF/Types")};
    mpi::together([&] {
      for (Index number = mesh_.patches_before(); const Patch& patch : mesh_.patches()) {
        const Extents at(domain_, 0, number++);
        const auto [i, j, k] = patch.first_cell;
        tables[0].write(before.patches + at.patches, Integers{patch.level, i, j, k});
        tables[1].write(before.points + at.points, points_of(patch));
        tables[2].write(before.corners + at.corners, corners_from(at.points));
        Integers offsets(domain_.patch_cells() + (number == own.patches ? 1 : 0));
        for (Index cell = at.cells; std::int64_t& offset : offsets) offset = cell++ << domain_.dim;
        tables[3].write(before.cells + before.meshes + at.cells, offsets);
        constexpr std::array line_quad_hexahedron{3, 9, 12};
        tables[4].write(before.cells + at.cells,
                        Integers(domain_.patch_cells(), line_quad_hexahedron[domain_.dim - 1]));
      }
    });
  }

  /// Adds the values from that row on. Collective.
  void add_values(Index first_row) const {
    const Index cells = domain_.patch_cells();
    std::vector<hdf5::Table> tables;
    for (const std::string& array : arrays_.names()) {
      tables.emplace_back(file_.table(values_of(array)))
          .resize(first_row + mesh_.all_patches() * cells);
    }
    const std::span<const Patch> patches = mesh_.patches();
    const std::size_t piece = std::max<std::size_t>(
        snapshot_.workspace().spec().compute.staging_bytes() / (tables.size() * cells * 8), 1);
    mpi::together([&] {
      for (std::size_t first = 0; first < patches.size(); first += piece) {
        const Index row = first_row + (mesh_.patches_before() + static_cast<Index>(first)) * cells;
        const Columns columns =
            columns_of(patches.subspan(first, std::min(piece, patches.size() - first)));
        for (std::size_t n = 0; n < columns.size(); ++n) tables[n].write(row, columns[n]);
      }
    });
  }

 private:
  /// Returns the point `number` of a lattice of `edge` points a side, shifted by so many cells.
  Position lattice_point(const Patch& patch, int number, int edge, double shift) const {
    Position x{};
    for (int axis = 0; axis < domain_.dim; ++axis, number /= edge) {
      x[axis] =
          domain_.coordinate(axis, patch.first_cell[axis] + number % edge + shift, patch.level);
    }
    return x;
  }

  std::vector<double> points_of(const Patch& patch) const {
    std::vector<double> rows;
    for (int number = 0; number < Extents(domain_, 0, 1).points; ++number) {
      std::ranges::copy(embedded(domain_, lattice_point(patch, number, domain_.patch + 1, 0)),
                        std::back_inserter(rows));
    }
    return rows;
  }

  /// Returns the corners of a patch's cells, which VTK wants in turn around each face.
  Integers corners_from(Index first_point) const {
    const int edge = domain_.patch;
    Integers corners;
    for (int cell = 0; cell < domain_.patch_cells(); ++cell) {
      for (int corner = 0; corner < 1 << domain_.dim; ++corner) {
        const Index i = cell % edge + (child_bit(corner, 0) ^ child_bit(corner, 1));
        const Index j = cell / edge % edge + child_bit(corner, 1);
        const Index k = cell / edge / edge + child_bit(corner, 2);
        corners.push_back(first_point + i + (edge + 1) * (j + (edge + 1) * k));
      }
    }
    return corners;
  }

  /// Returns the rows of every array. A vector's are Cartesian, so that its arrows point rightly.
  Columns columns_of(std::span<const Patch> patches) const {
    std::vector<FieldBox> boxes;
    std::vector<double> levels;
    for (const Patch& patch : patches) {
      const auto [i, j, k] = patch.first_cell;
      boxes.push_back({patch.level, {i, j, k}, &patch});
      levels.insert(levels.end(), domain_.patch_cells(), patch.level);
    }
    Columns columns = sample_boxes(snapshot_, boxes, arrays_.variables);
    columns.push_back(levels);
    columns.emplace_back(levels.size(), mpi::rank());
    for (const VectorArray& vector : arrays_.vectors) {
      std::vector<double> rows = vector.rows(columns);
      for (std::size_t cell = 0; cell < levels.size(); ++cell) {
        const Position x =
            lattice_point(patches[cell / domain_.patch_cells()],
                          static_cast<int>(cell % domain_.patch_cells()), domain_.patch, 0.5);
        double* row = &rows[3 * cell];
        std::ranges::copy(embedded_vector(domain_, x, {row[0], row[1], row[2]}), row);
      }
      columns.push_back(std::move(rows));
    }
    return columns;
  }

  const hdf5::File& file_;
  const FieldArrays& arrays_;
  const Snapshot& snapshot_;
  const Mesh& mesh_;
  const Domain& domain_;
};

/// Adds the time last, so that readers never see one whose values are missing.
void finish_frame(const hdf5::File& file, const Snapshot& snapshot) {
  const Domain& domain = snapshot.mesh().domain();
  const Index time = vtk::count_times(file);
  Stored before = contents_of(file, domain, time);
  if (domain.levels == 0) before.meshes = {domain, 0, 0};
  const Extents own(domain, 1, snapshot.mesh().all_patches());
  vtk::set_last(file, "VTKHDF/NumberOfPoints", before.meshes.meshes, std::int64_t{own.points});
  vtk::set_last(file, cell_counts, before.meshes.meshes, std::int64_t{own.cells});
  vtk::set_last(file, "VTKHDF/NumberOfConnectivityIds", before.meshes.meshes,
                std::int64_t{own.corners});
  for (const auto& [table, value] : rows_of_time(file, before)) {
    vtk::set_last(file, table, time, std::int64_t{value});
  }
  vtk::append_time(file, snapshot.time());
}

}  // namespace

void append_fields(const std::filesystem::path& path, const Case& spec, const Snapshot& snapshot) {
  const Domain& domain = spec.domain;
  writing(path, [&] {
    const FieldArrays arrays = arrays_to_append(spec, [&] {
      if (!std::filesystem::exists(path)) create(path, spec);
      return arrays_in(hdf5::File::read(path));
    });
    const std::size_t growth = bytes_bound(domain, arrays, snapshot.mesh().all_patches());
    hdf5::File::change_together(path, growth, [&](const hdf5::File& file) {
      const Stored before = contents_of(file, domain, vtk::count_times(file));
      const FrameWriter writer(file, arrays, snapshot);
      // All frames share a mesh that is never refined.
      if (domain.levels > 0 || before.values == 0) writer.add_mesh(before.meshes);
      writer.add_values(before.values);
    });
    mpi::on_root(
        [&] { finish_frame(hdf5::File::change(path, bytes_bound(domain, arrays, 0)), snapshot); });
  });
}

void rewind_fields(const std::filesystem::path& path, const Case& spec, SeriesEnd end) {
  const hdf5::File file = hdf5::File::change(path, 1);
  const Index times = vtk::rewind_times(file, end);
  const Stored kept = contents_of(file, spec.domain, times);
  resize_meshes(file, kept.meshes);
  for (const auto& [table, value] : rows_of_time(file, kept)) file.table(table).resize(times);
  const Names stored = arrays_in(file);
  for (const std::string& array : stored) file.table(values_of(array)).resize(kept.values);
  file.flush();
  if (const auto levels = file.integer_attribute(mesh_group, "Levels");
      levels != spec.domain.levels) {
    fail("it has refinement.levels = {}", levels);
  }
  if (!std::ranges::is_permutation(stored, FieldArrays(spec, has_vectors(stored, spec)).names())) {
    fail("it has other arrays: {}", join(stored));
  }
}

}  // namespace hugoniot::curved
