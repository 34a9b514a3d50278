#include "io/cell_series.hpp"

#include "base/error.hpp"
#include "base/files.hpp"
#include "io/vector_arrays.hpp"
#include "io/vtk_times.hpp"

namespace hugoniot {
namespace {

using hdf5::Integers;

constexpr const char* hash_attribute = "hash_of_cells";
constexpr Index rows_in_chunk = 32768;
/// An upper bound on the bytes that the indices of all tables add to the file.
constexpr std::size_t bytes_of_indices = 1 << 20;

std::string values_of(const std::string& array) { return "VTKHDF/CellData/" + array; }
std::string offsets_of(const std::string& array) { return "VTKHDF/Steps/CellDataOffsets/" + array; }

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

void add_integers(const hdf5::File& file, const std::string& name, hid_t type,
                  const Integers& values) {
  file.add_fixed_table("VTKHDF/" + name, type, values.size(), 0);
  file.table("VTKHDF/" + name).write(0, values);
}

void add_grid(const hdf5::File& file, const tetrahedra::CellGrid& grid, Index cells) {
  constexpr int vtk_triangle = 5;
  constexpr int vtk_tetrahedron = 10;
  Integers offsets(cells + 1);
  for (Index n = 0; n <= cells; ++n) offsets[n] = n * grid.corners;
  add_integers(file, "NumberOfPoints", H5T_STD_I64LE, {std::ssize(grid.points)});
  add_integers(file, "NumberOfCells", H5T_STD_I64LE, {cells});
  add_integers(file, "NumberOfConnectivityIds", H5T_STD_I64LE, {offsets.back()});
  add_integers(file, "Connectivity", H5T_STD_I64LE, grid.connectivity);
  add_integers(file, "Offsets", H5T_STD_I64LE, offsets);
  add_integers(file, "Types", H5T_STD_U8LE,
               Integers(cells, grid.corners == 3 ? vtk_triangle : vtk_tetrahedron));
  file.add_fixed_table("VTKHDF/Points", H5T_IEEE_F64LE, grid.points.size(), 3);
  file.table("VTKHDF/Points")
      .write(0, grid.points.data(), 3 * grid.points.size(), H5T_NATIVE_DOUBLE);
}

}  // namespace

void CellSeries::create(const tetrahedra::CellGrid& grid) const {
  const std::filesystem::path beside = path_.string() + ".part";
  writing(path_, [&] {
    hdf5::File::create(beside, hdf5::File::Format::classic).flush();
    const hdf5::File file =
        hdf5::File::change(beside, 24 * grid.points.size() + 41 * layout_.cells + bytes_of_indices);
    vtk::begin_series(file, "UnstructuredGrid");
    for (const std::string& group : {values_of(""), offsets_of("")}) file.add_group(group);
    file.set_attribute("/", hash_attribute, Integers{static_cast<std::int64_t>(layout_.hash)});
    add_grid(file, grid, layout_.cells);
    const auto add_array = [&](const std::string& array, int columns) {
      file.add_table(values_of(array), layout_.single_precision ? H5T_IEEE_F32LE : H5T_IEEE_F64LE,
                     columns, std::min(layout_.cells, rows_in_chunk));
    };
    for (const std::string& array : layout_.changing) add_array(array, 0);
    for (const std::string& array : layout_.constant) add_array(array, 0);
    if (layout_.vectors) {
      for (const VectorArray& vector : vectors_of(layout_)) add_array(vector.name, 3);
    }
    for (const auto& [table, value] : rows_of_step(file, layout_, 0)) {
      file.add_table(table, H5T_STD_I64LE, 0, vtk::small_chunk);
    }
    file.flush();
  });
  std::filesystem::rename(beside, path_);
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

void CellSeries::write(Index first, std::span<const double> rows) const {
  const std::size_t changing = layout_.changing.size();
  const std::size_t width = changing + layout_.constant.size();
  Columns columns(width);
  for (std::size_t n = 0; n < rows.size(); ++n) columns[n % width].push_back(rows[n]);
  writing(path_, [&] {
    // The first piece of a time makes room for all its cells.
    const std::size_t per_column = first == 0 ? layout_.cells + rows_in_chunk : 0;
    const hdf5::File file = hdf5::File::change(
        path_, (width + 3 * vectors_of(layout_).size()) * per_column * 8 + bytes_of_indices);
    const Index step = vtk::count_times(file);
    const auto write_array = [&](const std::string& array, std::span<const double> values) {
      if (!file.has(values_of(array))) return;
      const hdf5::Table table = file.table(values_of(array));
      table.resize((step + 1) * layout_.cells);
      table.write(step * layout_.cells + first, values);
    };
    for (std::size_t k = 0; k < (step == 0 ? width : changing); ++k) {
      write_array(k < changing ? layout_.changing[k] : layout_.constant[k - changing], columns[k]);
    }
    for (const VectorArray& vector : vectors_in(file, layout_)) {
      write_array(vector.name, vector.rows(columns));
    }
    file.flush();
  });
}

void CellSeries::finish(double time) const {
  writing(path_, [&] {
    const hdf5::File file = hdf5::File::change(path_, bytes_of_indices);
    const Index step = vtk::count_times(file);
    for (const auto& [table, value] : rows_of_step(file, layout_, step)) {
      vtk::set_last(file, table, step, std::int64_t{value});
    }
    vtk::append_time(file, time);
  });
}

}  // namespace hugoniot
