// A checkpoint is one HDF5 file, the same for any ranks and device. docs/restart.md has the format.
#pragma once

#include <filesystem>
#include <functional>

#include "io/checkpoint_header.hpp"
#include "io/hdf5.hpp"

namespace hugoniot {

/// The layout of a table's rows in memory. The checksum is taken of these bytes.
struct RowFormat {
  hid_t type;
  Index width;

  std::size_t bytes() const { return width * H5Tget_size(type); }
};

/// One table of a checkpoint. Any rank may supply any of its rows, and each row comes once.
struct CheckpointPart {
  using Write = std::function<void(Index first, Index count, const void* rows)>;

  std::string name;
  hid_t stored_type;
  Index rows;
  RowFormat format;
  /// Passes this rank's share of the rows to its argument. Collective.
  std::function<void(const Write&)> supply;
};

/// The tables that hold a checkpoint's mesh and state.
struct CheckpointBody {
  std::vector<CheckpointPart> parts;
  /// Returns further entries for the header's layout. It may be null.
  std::function<Settings()> layout{};

  Index bytes() const;
};

/// Reads rows of one table, and sums their share of its checksum.
class PartReader {
 public:
  explicit PartReader(hdf5::Table table) : table_(std::move(table)) {}

  const hdf5::Table& table() const { return table_; }
  Bits checksum() const { return checksum_; }

  /// Reads rows, and adds them to the checksum. Each row of the table must be read by exactly one
  /// rank.
  void read(Index first, Index count, RowFormat format, void* rows);

 private:
  hdf5::Table table_;
  Bits checksum_ = 0;
};

/// Writes to the temporary file `beside`, and renames it once it is complete on disk. Collective.
void write_checkpoint(const std::filesystem::path& path, const std::filesystem::path& beside,
                      CheckpointHeader header, const CheckpointBody& body);

/// Reads a checkpoint. Every call is collective, and throws InputError if the data are damaged.
class Checkpoint {
 public:
  explicit Checkpoint(std::filesystem::path path);

  const std::filesystem::path& path() const { return path_; }
  std::int64_t version() const { return version_; }
  const CheckpointHeader& header() const { return header_; }

  /// Has each rank read its rows of a table, and then verifies the table's checksum.
  void read_part(const std::string& name, const std::function<void(PartReader&)>& action) const;

  /// Returns whether the case has a limiter that the checkpoint lacks. No element starts limited.
  bool lacks_limiter_of(const Case& spec) const;
  /// Throws InputError unless the entry `what` of the header's layout equals `now`.
  void require_same(const std::string& what, const std::string& now) const;

 private:
  void read(const std::function<void(const hdf5::File&)>& action) const;
  /// Checks that the ranks' shares add up to a part's checksum.
  void verify(const std::string& part, Bits own_share) const;

  std::filesystem::path path_;
  std::int64_t version_ = 0;
  CheckpointHeader header_;
};

}  // namespace hugoniot
