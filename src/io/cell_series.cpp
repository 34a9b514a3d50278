#include "io/cell_series.hpp"

#include "base/agreement.hpp"
#include "base/error.hpp"
#include "base/files.hpp"
#include "io/vector_arrays.hpp"
#include "io/vtk_times.hpp"

namespace hugoniot {
namespace {

using hdf5::Integers;
using vtk::offsets_of;
using vtk::values_of;

constexpr const char* hash_attribute = "hash_of_cells";
constexpr Index rows_in_chunk = 32768;
/// An upper bound on the bytes that the indices of all tables add to the file.
constexpr std::size_t bytes_of_indices = 1 << 20;

std::vector<VectorArray> vectors_of(const CellSeries::Layout& layout) {
  std::vector<VectorArray> vectors = vectors_among(layout.changing);
  std::erase_if(
      vectors, [&](const VectorArray& each) { return find_name(layout.constant, each.name) >= 0; });
  return vectors;
}

/// Returns the vector arrays in the file, since a series keeps the arrays that it began with.
std::vector<VectorArray> vectors_in(const hdf5::File& file, const CellSeries::Layout& layout) {
  std::vector<VectorArray> vectors = vectors_of(layout);
  std::erase_if(vectors, [&](const VectorArray& each) { return !file.has(values_of(each.name)); });
  return vectors;
}

/// Returns each table that has a row per time, with its value at this step. The grid is static.
std::vector<std::pair<std::string, Index>> rows_of_step(const hdf5::File& file,
                                                        const CellSeries::Layout& layout,
                                                        Index step) {
  std::vector<std::pair<std::string, Index>> rows{{"VTKHDF/Steps/NumberOfParts", 1}};
  for (const std::string kind : {"Part", "Point", "Cell", "ConnectivityId"}) {
    rows.emplace_back("VTKHDF/Steps/" + kind + "Offsets", 0);
  }
  for (const std::string& array : layout.changing) {
    // A series keeps the arrays that it began with.
    if (file.has(values_of(array))) rows.emplace_back(offsets_of(array), step * layout.cells);
  }
  for (const VectorArray& vector : vectors_in(file, layout)) {
    rows.emplace_back(offsets_of(vector.name), step * layout.cells);
  }
  for (const std::string& array : layout.constant) rows.emplace_back(offsets_of(array), 0);
  return rows;
}

void add_count(const hdf5::File& file, const std::string& name, Index count) {
  file.add_fixed_table("VTKHDF/NumberOf" + name, H5T_STD_I64LE, 1, 0);
  file.table("VTKHDF/NumberOf" + name).write(0, Integers{count});
}

void add_grid(const hdf5::File& file, Index points, Index cells, Index corners) {
  add_count(file, "Points", points);
  add_count(file, "Cells", cells);
  add_count(file, "ConnectivityIds", cells * corners);
  file.add_fixed_table("VTKHDF/Connectivity", H5T_STD_I64LE, cells * corners, 0);
  file.add_fixed_table("VTKHDF/Offsets", H5T_STD_I64LE, cells + 1, 0);
  file.add_fixed_table("VTKHDF/Types", H5T_STD_U8LE, cells, 0);
  file.add_fixed_table("VTKHDF/Points", H5T_IEEE_F64LE, points, 3);
  file.table("VTKHDF/Offsets").write(cells, Integers{cells * corners});
}

void add_arrays(const hdf5::File& file, const CellSeries::Layout& layout) {
  const auto add_array = [&](const std::string& array, int columns) {
    file.add_table(values_of(array), layout.single_precision ? H5T_IEEE_F32LE : H5T_IEEE_F64LE,
                   columns, std::min(layout.cells, rows_in_chunk));
  };
  for (const std::string& group : {values_of(""), offsets_of("")}) file.add_group(group);
  for (const std::string& array : layout.changing) add_array(array, 0);
  for (const std::string& array : layout.constant) add_array(array, 0);
  if (layout.vectors) {
    for (const VectorArray& vector : vectors_of(layout)) add_array(vector.name, 3);
  }
  for (const auto& [table, value] : rows_of_step(file, layout, 0)) {
    file.add_table(table, H5T_STD_I64LE, 0, vtk::small_chunk);
  }
}

void write_grid(const hdf5::File& file, const tetrahedra::CellGrid& grid) {
  constexpr int vtk_triangle = 5;
  constexpr int vtk_tetrahedron = 10;
  const hdf5::Table points = file.table("VTKHDF/Points");
  const hdf5::Table connectivity = file.table("VTKHDF/Connectivity");
  const hdf5::Table offsets = file.table("VTKHDF/Offsets");
  const hdf5::Table types = file.table("VTKHDF/Types");
  grid.points().share_out(
      [&](Index first, std::span<const double> rows) { points.write(first, rows); });
  const SharedRows wholes = grid.connectivity();
  wholes.share_out([&](Index first, std::span<const double> rows) {
    const Index start = first * wholes.width;
    connectivity.write(start, rows);
    Integers starts(rows.size() / grid.corners());
    for (Index n = 0; std::int64_t& each : starts) each = start + n++ * grid.corners();
    offsets.write(start / grid.corners(), starts);
    types.write(start / grid.corners(),
                Integers(starts.size(), grid.corners() == 3 ? vtk_triangle : vtk_tetrahedron));
  });
}

}  // namespace

void CellSeries::create(const tetrahedra::CellGrid& grid) const {
  const std::filesystem::path beside = path_.string() + ".part";
  writing(path_, [&] {
    mpi::on_root([&] {
      hdf5::File::create(beside, hdf5::File::Format::classic).flush();
      const Index points = grid.points().count;
      const hdf5::File file =
          hdf5::File::change(beside, 24 * points + 41 * layout_.cells + bytes_of_indices);
      vtk::begin_series(file, "UnstructuredGrid");
      file.set_attribute("/", hash_attribute, Integers{static_cast<std::int64_t>(layout_.hash)});
      add_grid(file, points, layout_.cells, grid.corners());
      add_arrays(file, layout_);
      file.flush();
    });
    hdf5::File::change_together(beside, 1, [&](const hdf5::File& file) { write_grid(file, grid); });
    mpi::on_root([&] { std::filesystem::rename(beside, path_); });
  });
}

void CellSeries::rewind(SeriesEnd end) const {
  const hdf5::File file = hdf5::File::change(path_, 1);
  const Index steps = vtk::rewind_times(file, end);
  for (const auto& [table, value] : rows_of_step(file, layout_, steps)) {
    file.table(table).resize(steps);
  }
  const auto cells = file.table("VTKHDF/NumberOfCells").at<std::int64_t>(0);
  file.flush();
  if (cells != layout_.cells) fail("it has {} cells, and not {}", cells, layout_.cells);
  if (static_cast<Bits>(file.integer_attribute("/", hash_attribute)) != layout_.hash) {
    fail("its cells lie elsewhere, or have other fields");
  }
}

void CellSeries::append(double time, const SharedRows& table) const {
  const std::size_t columns =
      layout_.changing.size() + layout_.constant.size() + 3 * vectors_of(layout_).size();
  writing(path_, [&] {
    hdf5::File::change_together(path_,
                                columns * (layout_.cells + rows_in_chunk) * 8 + bytes_of_indices,
                                [&](const hdf5::File& file) { write_values(file, table); });
    mpi::on_root([&] { finish(time); });
  });
}

void CellSeries::write_values(const hdf5::File& file, const SharedRows& table) const {
  const Index step = vtk::count_times(file);
  const auto grown = [&](const std::string& array) {
    hdf5::Table values = file.table(values_of(array));
    values.resize((step + 1) * layout_.cells);
    return values;
  };
  Names names = layout_.changing;
  const Index width = std::ssize(names) + std::ssize(layout_.constant);
  if (step == 0) std::ranges::copy(layout_.constant, std::back_inserter(names));
  std::vector<std::pair<hdf5::Table, std::size_t>> scalars;
  for (std::size_t k = 0; k < names.size(); ++k) {
    if (file.has(values_of(names[k]))) scalars.emplace_back(grown(names[k]), k);
  }
  std::vector<std::pair<hdf5::Table, VectorArray>> vectors;
  for (const VectorArray& each : vectors_in(file, layout_)) {
    vectors.emplace_back(grown(each.name), each);
  }
  table.share_out([&](Index first, std::span<const double> rows) {
    Columns columns(width);
    for (std::size_t n = 0; n < rows.size(); ++n) columns[n % width].push_back(rows[n]);
    const Index start = step * layout_.cells + first * table.width / width;
    for (const auto& [values, column] : scalars) values.write(start, columns[column]);
    for (const auto& [values, vector] : vectors) values.write(start, vector.rows(columns));
  });
}

void CellSeries::finish(double time) const {
  const hdf5::File file = hdf5::File::change(path_, bytes_of_indices);
  const Index step = vtk::count_times(file);
  for (const auto& [table, value] : rows_of_step(file, layout_, step)) {
    vtk::set_last(file, table, step, std::int64_t{value});
  }
  vtk::append_time(file, time);
}

}  // namespace hugoniot
