#include "run/patch_checkpoint.hpp"

#include <cstring>

#include "base/agreement.hpp"
#include "base/mpi.hpp"

namespace hugoniot {
namespace {

constexpr const char* patches_part = "patches";
constexpr const char* state_part = "state";

constexpr int leaf_columns = 4;
static_assert(sizeof(Leaf) == leaf_columns * sizeof(std::int32_t));

RowFormat leaf_format() { return {H5T_NATIVE_INT32, leaf_columns}; }

hid_t real_type(std::size_t bytes) { return bytes == 4 ? H5T_NATIVE_FLOAT : H5T_NATIVE_DOUBLE; }
hid_t real_type(const Mesh& mesh) { return real_type(mesh.stencil().format.real_bytes); }
Index values_per_patch(const Mesh& mesh) {
  return mesh.unpacked_record_bytes() / mesh.stencil().format.real_bytes;
}

/// Calls `move` for the rank's patches, a piece at a time, with a buffer of bounded size.
void in_pieces(const Workspace& workspace,
               const std::function<void(Index first, Index count, void*)>& move) {
  const Mesh& mesh = workspace.mesh();
  const Index patches = std::ssize(mesh.patches());
  const auto piece =
      divide_up<Index>(workspace.spec().compute.staging_bytes(), mesh.unpacked_record_bytes());
  std::vector<char> buffer(piece * values_per_patch(mesh) * sizeof(double));
  for (Index first = 0; first < patches; first += piece) {
    move(first, std::min(piece, patches - first), buffer.data());
  }
}

/// Spreads rows out to a longer length, with zeros at their ends.
void pad_rows(char* rows, Index count, Index bytes, Index longer) {
  for (Index row = count - 1; bytes < longer && row >= 0; --row) {
    std::memmove(rows + row * longer, rows + row * bytes, bytes);
    std::memset(rows + row * longer + bytes, 0, longer - bytes);
  }
}

}  // namespace

CheckpointBody body_of(const Snapshot& snapshot) {
  const Mesh& mesh = snapshot.mesh();
  const auto supply_leaves = [&mesh](const CheckpointPart::Write& write) {
    const std::vector<Leaf> leaves = mesh.forest().leaves();
    mpi::together([&] { write(mesh.patches_before(), std::ssize(leaves), leaves.data()); });
  };
  const auto supply_state = [snapshot, &mesh](const CheckpointPart::Write& write) {
    mpi::together([&] {
      in_pieces(snapshot.workspace(), [&](Index first, Index count, void* buffer) {
        snapshot.copy_patches(first, count, buffer);
        write(mesh.patches_before() + first, count, buffer);
      });
    });
  };
  const RowFormat record{real_type(mesh), values_per_patch(mesh)};
  return {{{patches_part, H5T_STD_I32LE, mesh.all_patches(), leaf_format(), supply_leaves},
           {state_part, record.type, mesh.all_patches(), record, supply_state}}};
}

std::unique_ptr<Forest> read_forest(const Checkpoint& checkpoint, const Domain& domain) {
  std::vector<Leaf> leaves;
  checkpoint.read_part(patches_part, [&](PartReader& reader) {
    const auto start = [&](Index rank) { return reader.table().rows() * rank / mpi::size(); };
    leaves.resize(start(mpi::rank() + 1) - start(mpi::rank()));
    reader.read(start(mpi::rank()), std::ssize(leaves), leaf_format(), leaves.data());
  });
  return Forest::of_leaves(domain, leaves);
}

void read_patches(const Checkpoint& checkpoint, const Workspace& workspace, Pool pool) {
  const Mesh& mesh = workspace.mesh();
  // A checkpoint without a limiter lacks the array `limited`, which is the last of a record.
  const Index values =
      values_per_patch(mesh) -
      (checkpoint.lacks_limiter_of(workspace.spec()) ? mesh.domain().patch_cells() : 0);
  const Index row_bytes = values * mesh.stencil().format.real_bytes;
  checkpoint.read_part(state_part, [&](PartReader& reader) {
    // A run in f32 holds doubles if its state is packed.
    const hid_t stored = real_type(reader.table().value_bytes());
    in_pieces(workspace, [&](Index first, Index count, void* buffer) {
      reader.read(mesh.patches_before() + first, count, {stored, values}, buffer);
      H5Tconvert(stored, real_type(mesh), count * values, buffer, nullptr, H5P_DEFAULT);
      pad_rows(static_cast<char*>(buffer), count, row_bytes, mesh.unpacked_record_bytes());
      store_patches(workspace, pool, first, count, buffer);
    });
  });
}

}  // namespace hugoniot
