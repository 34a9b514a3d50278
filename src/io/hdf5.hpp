// The little of HDF5 that fields and checkpoints need, with ownership and errors.
#pragma once

#include <hdf5.h>

#include <cstdint>
#include <filesystem>
#include <functional>
#include <span>
#include <string>
#include <utility>
#include <vector>

namespace hugoniot::hdf5 {

using Integers = std::vector<std::int64_t>;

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

/// A dataset of rows. Ranks read and write their rows on their own.
class Table {
 public:
  explicit Table(Handle dataset) : dataset_(std::move(dataset)) {}

  std::int64_t rows() const;
  /// Of each value in the file.
  std::size_t value_bytes() const;
  /// Collective, if the file is.
  void resize(std::int64_t rows) const;

  /// `count` values of that type in memory, which make whole rows.
  void write(std::int64_t first_row, const void* values, std::size_t count, hid_t type) const;
  void read(std::int64_t first_row, void* values, std::size_t count, hid_t type) const;

  void write(std::int64_t first_row, std::span<const double> values) const {
    write(first_row, values.data(), values.size(), H5T_NATIVE_DOUBLE);
  }
  void write(std::int64_t first_row, std::span<const std::int64_t> values) const {
    write(first_row, values.data(), values.size(), H5T_NATIVE_INT64);
  }

  /// Of a table with one column.
  template <class T>
  T at(std::int64_t row) const {
    T value{};
    read(row, &value, 1, std::is_integral_v<T> ? H5T_NATIVE_INT64 : H5T_NATIVE_DOUBLE);
    return value;
  }

 private:
  struct Selection {
    Handle in_memory;
    Handle in_file;
  };

  Selection select(std::int64_t first_row, std::size_t count) const;

  Handle dataset_;
};

/// Paths are from the file's root.
class File {
 public:
  enum class Format : unsigned char {
    /// What every version of the library reads, even if its writer was killed.
    classic,
    /// That of HDF5 1.10, in which the metadata have checksums.
    checked
  };

  // For one rank alone.
  static File create(const std::filesystem::path& path, Format format);
  static File read(const std::filesystem::path& path);
  /// First takes the space on disk for it to grow by that much, since a write that fails for lack
  /// of space would leave the file unreadable.
  static File change(const std::filesystem::path& path, std::size_t growth);

  /// Likewise opens it on all ranks, through MPI-IO, for an action. Whatever changes the file's
  /// structure is collective there.
  static void change_together(const std::filesystem::path& path, std::size_t growth,
                              const std::function<void(const File&)>& action);

  bool has(const std::string& path) const;
  /// Of a group's members.
  std::vector<std::string> names_in(const std::string& path) const;
  void add_group(const std::string& path) const;
  /// One that can be resized. With 0 columns, it has one dimension.
  void add_table(const std::string& path, hid_t type, hsize_t columns,
                 hsize_t rows_per_chunk) const;
  /// One that lies in a single piece.
  void add_fixed_table(const std::string& path, hid_t type, hsize_t rows, hsize_t columns) const;
  Table table(const std::string& path) const;

  void set_attribute(const std::string& path, const char* name,
                     std::span<const double> values) const;
  void set_attribute(const std::string& path, const char* name,
                     std::span<const std::int64_t> values) const;
  void set_attribute(const std::string& path, const char* name, const std::string& text) const;

  bool has_attribute(const std::string& path, const char* name) const;
  std::int64_t integer_attribute(const std::string& path, const char* name) const;
  std::string text_attribute(const std::string& path, const char* name) const;

  /// Reports what a destructor cannot, such as a full disk.
  void flush() const;

 private:
  explicit File(hid_t id) : file_(id) {}
  void add_dataset(const std::string& path, hid_t type, const Handle& space,
                   const Handle& creation) const;
  Handle attribute(const std::string& path, const char* name) const;
  void set_attribute(const std::string& path, const char* name, hid_t type, const Handle& space,
                     const void* value) const;

  Handle file_;
};

}  // namespace hugoniot::hdf5
