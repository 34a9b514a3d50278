// A checkpoint is one HDF5 file, the same for any ranks and device. docs/restart.md has the format.
#pragma once

#include <filesystem>
#include <functional>

#include "io/checkpoint_header.hpp"
#include "io/hdf5.hpp"

namespace hugoniot {

/// What a checkpoint holds of a mesh and its state.
struct CheckpointBody {
  Index bytes;
  /// Adds its parts, and seals each. Collective.
  std::function<void(const hdf5::File&)> write;
  /// What the header's layout gains; may be null.
  std::function<Settings()> layout{};
};

CheckpointBody body_of(const Snapshot& snapshot);

/// Each row is hashed with its number and the hashes are added, so any ranks can share the work.
Bits checksum_of_rows(const void* rows, Index first, Index count, std::size_t row_bytes);
/// Stores the sum of all ranks' shares of a part's checksum. Collective.
void seal_part(const hdf5::File& file, const char* part, Bits own_share);

/// Writes to `beside`, and renames that once it is whole and on disk. Collective.
void write_checkpoint(const std::filesystem::path& path, const std::filesystem::path& beside,
                      CheckpointHeader header, const CheckpointBody& body);

/// Every call is collective, and throws InputError if what it reads is damaged.
class Checkpoint {
 public:
  explicit Checkpoint(std::filesystem::path path);

  const std::filesystem::path& path() const { return path_; }
  const CheckpointHeader& header() const { return header_; }

  /// The domain must have the header's layout.
  std::unique_ptr<Forest> read_forest(const Domain& domain) const;
  /// Fills the patches of a pool, on a mesh of that forest.
  void read_state(const Workspace& workspace, Pool pool) const;

  void read(const std::function<void(const hdf5::File&)>& action) const;
  /// That the ranks' shares add up to a part's checksum.
  void verify(const char* part, Bits own_share) const;
  /// Whether its elements have no limiter, and those of the case do. They then start unlimited.
  bool lacks_limiter_of(const Case& spec) const;
  /// That the header's layout has this value.
  void require_same(const std::string& what, const std::string& now) const;

 private:
  std::filesystem::path path_;
  CheckpointHeader header_;
};

}  // namespace hugoniot
