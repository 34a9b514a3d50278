// The little of HDF5 that the field file needs, with ownership and errors.
#pragma once

#include <hdf5.h>

#include <cstdint>
#include <filesystem>
#include <span>
#include <string>
#include <utility>

namespace hugoniot::hdf5 {

/// Any open object of the library.
class Handle {
 public:
  /// Throws Error if the call that gave the identifier has failed.
  explicit Handle(hid_t id);
  Handle(Handle&& other) noexcept : id_(std::exchange(other.id_, H5I_INVALID_HID)) {}
  Handle& operator=(Handle&&) = delete;
  ~Handle();

  hid_t id() const { return id_; }

 private:
  hid_t id_;
};

/// A dataset that grows by rows.
class Table {
 public:
  explicit Table(Handle dataset) : dataset_(std::move(dataset)) {}

  std::int64_t rows() const;
  void append(std::span<const double> values) const;
  void append(std::span<const std::int64_t> values) const;

 private:
  void append(const void* values, std::size_t count, hid_t type) const;

  Handle dataset_;
};

/// Paths are from the file's root.
class File {
 public:
  static File create(const std::filesystem::path& path);
  /// First takes the space on disk for it to grow by that much, since a write that fails for lack
  /// of space would leave the file unreadable.
  static File open(const std::filesystem::path& path, std::size_t growth);

  void add_group(const std::string& path) const;
  /// With 0 columns, it has one dimension.
  void add_table(const std::string& path, hid_t type, hsize_t columns,
                 hsize_t rows_per_chunk) const;
  Table table(const std::string& path) const;

  void set_attribute(const std::string& path, const char* name,
                     std::span<const double> values) const;
  void set_attribute(const std::string& path, const char* name,
                     std::span<const std::int64_t> values) const;
  void set_attribute(const std::string& path, const char* name, const std::string& text) const;

  /// Reports what a destructor cannot, such as a full disk.
  void flush() const;

 private:
  explicit File(hid_t id) : file_(id) {}
  void set_attribute(const std::string& path, const char* name, hid_t type, const Handle& space,
                     const void* value) const;

  Handle file_;
};

}  // namespace hugoniot::hdf5
