#include "io/hdf5.hpp"

#include <fcntl.h>
#include <unistd.h>

#include <array>
#include <cerrno>

#include "base/agreement.hpp"
#include "base/error.hpp"
#include "base/files.hpp"
#include "base/mpi.hpp"

namespace hugoniot::hdf5 {
namespace {

using Extent = std::array<hsize_t, 2>;

/// Returns the innermost message of HDF5's error stack, which names the cause.
std::string last_error() {
  std::string text = "the HDF5 library failed";
  const auto take_first = [](unsigned /*depth*/, const H5E_error2_t* error, void* to) -> herr_t {
    *static_cast<std::string*>(to) = error->desc;
    return 1;
  };
  H5Ewalk2(H5E_DEFAULT, H5E_WALK_UPWARD, take_first, &text);
  return text.find("errno") != std::string::npos && errno != 0 ? system_message() : text;
}

template <class Result>
Result checked(Result result) {
  if (result < 0) fail("{}", last_error());
  return result;
}

/// Turns locking off, so that a viewer may hold the file open and any parallel file system works.
Handle file_access() {
  H5Eset_auto2(H5E_DEFAULT, nullptr, nullptr);
  Handle access(H5Pcreate(H5P_FILE_ACCESS));
  checked(H5Pset_file_locking(access.id(), false, true));
  return access;
}

/// Extends the file on disk. HDF5 truncates the unused space when it closes the file.
void reserve_space(const std::filesystem::path& path, std::size_t bytes) {
  const int descriptor = ::open(path.c_str(), O_RDWR | O_CLOEXEC);
  if (descriptor < 0) fail("{}", system_message());
  const off_t end = lseek(descriptor, 0, SEEK_END);
  const int error = posix_fallocate(descriptor, end, static_cast<off_t>(bytes));
  close(descriptor);
  if (error == 0) return;
  std::filesystem::resize_file(path, end);
  fail("{}", std::generic_category().message(error));
}

Handle list_space(hsize_t count) { return Handle(H5Screate_simple(1, &count, nullptr)); }

/// Returns the rows and columns of a dataset. A one-dimensional dataset has one column.
Extent extent_of(const Handle& dataset) {
  Extent extent{0, 1};
  checked(
      H5Sget_simple_extent_dims(Handle(H5Dget_space(dataset.id())).id(), extent.data(), nullptr));
  return extent;
}

}  // namespace

Handle::Handle(hid_t id) : id_(checked(id)) {}

Handle::~Handle() {
  if (id_ != H5I_INVALID_HID) H5Idec_ref(id_);
}

std::int64_t Table::rows() const { return static_cast<std::int64_t>(extent_of(dataset_)[0]); }

std::size_t Table::value_bytes() const {
  return H5Tget_size(Handle(H5Dget_type(dataset_.id())).id());
}

void Table::resize(std::int64_t rows) const {
  checked(H5Dset_extent(dataset_.id(),
                        Extent{static_cast<hsize_t>(rows), extent_of(dataset_)[1]}.data()));
}

Table::Selection Table::select(std::int64_t first_row, std::size_t count) const {
  const hsize_t columns = extent_of(dataset_)[1];
  const Extent start{static_cast<hsize_t>(first_row), 0};
  const Extent size{count / columns, columns};
  if (size[0] * columns != count) fail("a table has rows of an unexpected length");
  Handle space(H5Dget_space(dataset_.id()));
  checked(
      H5Sselect_hyperslab(space.id(), H5S_SELECT_SET, start.data(), nullptr, size.data(), nullptr));
  return {Handle(H5Screate_simple(H5Sget_simple_extent_ndims(space.id()), size.data(), nullptr)),
          std::move(space)};
}

void Table::write(std::int64_t first_row, const void* values, std::size_t count, hid_t type) const {
  if (count == 0) return;
  const auto [in_memory, in_file] = select(first_row, count);
  checked(H5Dwrite(dataset_.id(), type, in_memory.id(), in_file.id(), H5P_DEFAULT, values));
}

void Table::read(std::int64_t first_row, void* values, std::size_t count, hid_t type) const {
  if (count == 0) return;
  const auto [in_memory, in_file] = select(first_row, count);
  checked(H5Dread(dataset_.id(), type, in_memory.id(), in_file.id(), H5P_DEFAULT, values));
}

File File::create(const std::filesystem::path& path, Format format) {
  const Handle access = file_access();
  if (format == Format::checked) {
    checked(H5Pset_libver_bounds(access.id(), H5F_LIBVER_V110, H5F_LIBVER_V110));
  }
  return File(H5Fcreate(path.c_str(), H5F_ACC_TRUNC, H5P_DEFAULT, access.id()));
}

File File::read(const std::filesystem::path& path) {
  const Handle access = file_access();
  return File(H5Fopen(path.c_str(), H5F_ACC_RDONLY, access.id()));
}

File File::change(const std::filesystem::path& path, std::size_t growth) {
  reserve_space(path, growth);
  const Handle access = file_access();
  return File(H5Fopen(path.c_str(), H5F_ACC_RDWR, access.id()));
}

void File::change_together(const std::filesystem::path& path, std::size_t growth,
                           const std::function<void(const File&)>& action) {
  mpi::on_root([&] { reserve_space(path, growth); });
  const Handle access = file_access();
  if (mpi::size() > 1) checked(H5Pset_fapl_mpio(access.id(), mpi::world(), MPI_INFO_NULL));
  const File file(H5Fopen(path.c_str(), H5F_ACC_RDWR, access.id()));
  // Closing is collective, so a rank that fails alone must not reach it.
  mpi::guarded([&] {
    action(file);
    file.flush();
  });
}

bool File::has(const std::string& path) const {
  return checked(H5Lexists(file_.id(), path.c_str(), H5P_DEFAULT)) > 0;
}

std::vector<std::string> File::names_in(const std::string& path) const {
  std::vector<std::string> names;
  const auto add = [](hid_t /*group*/, const char* name, const H5L_info_t* /*link*/, void* to) {
    static_cast<std::vector<std::string>*>(to)->emplace_back(name);
    return 0;
  };
  checked(H5Literate_by_name(file_.id(), path.c_str(), H5_INDEX_NAME, H5_ITER_INC, nullptr, add,
                             &names, H5P_DEFAULT));
  return names;
}

void File::add_group(const std::string& path) const {
  const Handle group(H5Gcreate2(file_.id(), path.c_str(), H5P_DEFAULT, H5P_DEFAULT, H5P_DEFAULT));
}

void File::add_table(const std::string& path, hid_t type, hsize_t columns,
                     hsize_t rows_per_chunk) const {
  const int rank = columns == 0 ? 1 : 2;
  const Handle space(
      H5Screate_simple(rank, Extent{0, columns}.data(), Extent{H5S_UNLIMITED, columns}.data()));
  const Handle creation(H5Pcreate(H5P_DATASET_CREATE));
  checked(H5Pset_chunk(creation.id(), rank, Extent{rows_per_chunk, columns}.data()));
  add_dataset(path, type, space, creation);
}

void File::add_fixed_table(const std::string& path, hid_t type, hsize_t rows,
                           hsize_t columns) const {
  add_dataset(path, type,
              Handle(H5Screate_simple(columns == 0 ? 1 : 2, Extent{rows, columns}.data(), nullptr)),
              Handle(H5Pcreate(H5P_DATASET_CREATE)));
}

void File::add_dataset(const std::string& path, hid_t type, const Handle& space,
                       const Handle& creation) const {
  checked(H5Pset_fill_time(creation.id(), H5D_FILL_TIME_NEVER));
  // Ranks that write independently cannot allocate space in the file.
  checked(H5Pset_alloc_time(creation.id(), H5D_ALLOC_TIME_EARLY));
  const Handle dataset(H5Dcreate2(file_.id(), path.c_str(), type, space.id(), H5P_DEFAULT,
                                  creation.id(), H5P_DEFAULT));
}

Table File::table(const std::string& path) const {
  // Rows are written once, so a cache would only hold memory and delay errors.
  const Handle access(H5Pcreate(H5P_DATASET_ACCESS));
  checked(H5Pset_chunk_cache(access.id(), 0, 0, H5D_CHUNK_CACHE_W0_DEFAULT));
  return Table(Handle(H5Dopen2(file_.id(), path.c_str(), access.id())));
}

void File::set_attribute(const std::string& path, const char* name,
                         std::span<const double> values) const {
  set_attribute(path, name, H5T_NATIVE_DOUBLE, list_space(values.size()), values.data());
}

void File::set_attribute(const std::string& path, const char* name,
                         std::span<const std::int64_t> values) const {
  set_attribute(path, name, H5T_NATIVE_INT64, list_space(values.size()), values.data());
}

void File::set_attribute(const std::string& path, const char* name, const std::string& text) const {
  const Handle type(H5Tcopy(H5T_C_S1));
  checked(H5Tset_size(type.id(), text.size()));
  checked(H5Tset_strpad(type.id(), H5T_STR_NULLPAD));
  set_attribute(path, name, type.id(), Handle(H5Screate(H5S_SCALAR)), text.data());
}

void File::set_attribute(const std::string& path, const char* name, hid_t type, const Handle& space,
                         const void* value) const {
  const Handle owner(H5Oopen(file_.id(), path.c_str(), H5P_DEFAULT));
  const Handle attribute(
      checked(H5Aexists(owner.id(), name)) > 0
          ? H5Aopen(owner.id(), name, H5P_DEFAULT)
          : H5Acreate2(owner.id(), name, type, space.id(), H5P_DEFAULT, H5P_DEFAULT));
  checked(H5Awrite(attribute.id(), type, value));
}

bool File::has_attribute(const std::string& path, const char* name) const {
  return checked(H5Aexists_by_name(file_.id(), path.c_str(), name, H5P_DEFAULT)) > 0;
}

Handle File::attribute(const std::string& path, const char* name) const {
  Handle found(H5Aopen_by_name(file_.id(), path.c_str(), name, H5P_DEFAULT, H5P_DEFAULT));
  if (H5Sget_simple_extent_npoints(Handle(H5Aget_space(found.id())).id()) != 1) {
    fail("the attribute '{}' is not a single value", name);
  }
  return found;
}

std::int64_t File::integer_attribute(const std::string& path, const char* name) const {
  std::int64_t value = 0;
  checked(H5Aread(attribute(path, name).id(), H5T_NATIVE_INT64, &value));
  return value;
}

std::string File::text_attribute(const std::string& path, const char* name) const {
  const Handle found = attribute(path, name);
  const Handle type(H5Aget_type(found.id()));
  std::string text(H5Tget_size(type.id()), '\0');
  checked(H5Aread(found.id(), type.id(), text.data()));
  return text;
}

void File::flush() const { checked(H5Fflush(file_.id(), H5F_SCOPE_LOCAL)); }

}  // namespace hugoniot::hdf5
