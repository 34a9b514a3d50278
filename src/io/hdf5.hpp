// Thin wrappers of the HDF5 calls that fields and checkpoints need, with RAII and exceptions.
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

/// Owns an open HDF5 object.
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

/// A dataset of rows. Ranks read and write their rows independently.
class Table {
 public:
  explicit Table(Handle dataset) : dataset_(std::move(dataset)) {}

  std::int64_t rows() const;
  /// Returns the size of one value in the file.
  std::size_t value_bytes() const;
  /// Sets the number of rows. Collective if the file is open on all ranks.
  void resize(std::int64_t rows) const;

  /// Writes `count` values, which have that type in memory and make whole rows.
  void write(std::int64_t first_row, const void* values, std::size_t count, hid_t type) const;
  void read(std::int64_t first_row, void* values, std::size_t count, hid_t type) const;

  void write(std::int64_t first_row, std::span<const double> values) const {
    write(first_row, values.data(), values.size(), H5T_NATIVE_DOUBLE);
  }
  void write(std::int64_t first_row, std::span<const std::int64_t> values) const {
    write(first_row, values.data(), values.size(), H5T_NATIVE_INT64);
  }

  /// Reads one value of a table with a single column.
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

/// An open HDF5 file. Paths start at the file's root group.
class File {
 public:
  enum class Format : unsigned char {
    /// The format that every version of HDF5 reads, even if the writer was killed.
    classic,
    /// The format of HDF5 1.10, in which the metadata have checksums.
    checked
  };

  // These three open the file on one rank only.
  static File create(const std::filesystem::path& path, Format format);
  static File read(const std::filesystem::path& path);
  /// Opens the file for writing, after reserving `growth` bytes on disk. A write that failed for
  /// lack of space would leave the file unreadable.
  static File change(const std::filesystem::path& path, std::size_t growth);

  /// Like `change`, but opens the file on all ranks through MPI-IO and runs the action. Changes to
  /// the file's structure are collective there.
  static void change_together(const std::filesystem::path& path, std::size_t growth,
                              const std::function<void(const File&)>& action);

  bool has(const std::string& path) const;
  /// Returns the names of a group's members.
  std::vector<std::string> names_in(const std::string& path) const;
  void add_group(const std::string& path) const;
  /// Adds a chunked, resizable table. With 0 columns, it is one-dimensional.
  void add_table(const std::string& path, hid_t type, hsize_t columns,
                 hsize_t rows_per_chunk) const;
  /// Adds a contiguous table of fixed size.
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

  /// Flushes the file, and so reports errors that a destructor cannot, such as a full disk.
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
