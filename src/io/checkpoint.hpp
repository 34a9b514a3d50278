// A checkpoint is one HDF5 file, the same for any ranks and device. docs/restart.md has the format.
#pragma once

#include <filesystem>
#include <functional>

#include "io/checkpoint_header.hpp"
#include "io/hdf5.hpp"

namespace hugoniot {

/// Writes to `beside`, and renames that once it is whole and on disk. Collective.
void write_checkpoint(const std::filesystem::path& path, const std::filesystem::path& beside,
                      const CheckpointHeader& header, const Snapshot& snapshot);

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

 private:
  void read(const std::function<void(const hdf5::File&)>& action) const;
  void verify(const char* part, Bits own_share) const;

  std::filesystem::path path_;
  CheckpointHeader header_;
};

}  // namespace hugoniot
