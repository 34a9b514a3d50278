#include "io/hdf5.hpp"

#include <fcntl.h>
#include <unistd.h>

#include <array>
#include <cerrno>

#include "base/error.hpp"
#include "base/files.hpp"

namespace hugoniot::hdf5 {
namespace {

using Extent = std::array<hsize_t, 2>;

template <class Result>
Result checked(Result result) {
  if (result < 0) fail("{}", errno != 0 ? system_message() : "the HDF5 library failed");
  return result;
}

/// Without locks, a viewer may hold the file open, and it may lie on any parallel file system.
Handle file_access() {
  H5Eset_auto2(H5E_DEFAULT, nullptr, nullptr);
  Handle access(H5Pcreate(H5P_FILE_ACCESS));
  checked(H5Pset_file_locking(access.id(), false, true));
  errno = 0;
  return access;
}

/// The library knows where its data end, and cuts the rest off when it closes the file.
void reserve_space(const std::filesystem::path& path, std::size_t bytes) {
  const int descriptor = checked(::open(path.c_str(), O_RDWR | O_CLOEXEC));
  const off_t end = lseek(descriptor, 0, SEEK_END);
  const int error = posix_fallocate(descriptor, end, static_cast<off_t>(bytes));
  close(descriptor);
  if (error == 0) return;
  std::filesystem::resize_file(path, end);
  fail("{}", std::generic_category().message(error));
}

Handle list_space(hsize_t count) { return Handle(H5Screate_simple(1, &count, nullptr)); }

/// The second is 1 for a dataset of one dimension.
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

void Table::append(std::span<const double> values) const {
  append(values.data(), values.size(), H5T_NATIVE_DOUBLE);
}

void Table::append(std::span<const std::int64_t> values) const {
  append(values.data(), values.size(), H5T_NATIVE_INT64);
}

void Table::append(const void* values, std::size_t count, hid_t type) const {
  Extent extent = extent_of(dataset_);
  const Extent start{extent[0], 0};
  const Extent added{count / extent[1], extent[1]};
  extent[0] += added[0];
  checked(H5Dset_extent(dataset_.id(), extent.data()));
  const Handle space(H5Dget_space(dataset_.id()));
  checked(H5Sselect_hyperslab(space.id(), H5S_SELECT_SET, start.data(), nullptr, added.data(),
                              nullptr));
  const Handle memory(
      H5Screate_simple(H5Sget_simple_extent_ndims(space.id()), added.data(), nullptr));
  checked(H5Dwrite(dataset_.id(), type, memory.id(), space.id(), H5P_DEFAULT, values));
}

File File::create(const std::filesystem::path& path) {
  const Handle access = file_access();
  return File(H5Fcreate(path.c_str(), H5F_ACC_TRUNC, H5P_DEFAULT, access.id()));
}

File File::open(const std::filesystem::path& path, std::size_t growth) {
  reserve_space(path, growth);
  const Handle access = file_access();
  return File(H5Fopen(path.c_str(), H5F_ACC_RDWR, access.id()));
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
  checked(H5Pset_fill_time(creation.id(), H5D_FILL_TIME_NEVER));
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

void File::flush() const { checked(H5Fflush(file_.id(), H5F_SCOPE_LOCAL)); }

}  // namespace hugoniot::hdf5
