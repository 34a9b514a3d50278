#include "io/checkpoint.hpp"

#include <xxhash.h>

#include <fstream>

#include <cstring>

#include "base/agreement.hpp"
#include "base/error.hpp"
#include "base/files.hpp"
#include "base/mpi.hpp"

namespace hugoniot {
namespace fs = std::filesystem;
namespace {

constexpr std::int64_t format_version = 3;
constexpr const char* version_attribute = "hugoniot_checkpoint_version";
constexpr const char* header_part = "header";
constexpr const char* patches_part = "patches";
constexpr const char* state_part = "state";

constexpr int leaf_columns = 4;
static_assert(sizeof(Leaf) == leaf_columns * sizeof(std::int32_t));

std::string checksum_attribute(const char* part) { return fmt::format("{}_checksum", part); }

Bits checksum_of(const std::string& text) {
  return checksum_of_rows(text.data(), 0, 1, text.size());
}

hid_t real_type(std::size_t bytes) { return bytes == 4 ? H5T_NATIVE_FLOAT : H5T_NATIVE_DOUBLE; }
hid_t real_type(const Mesh& mesh) { return real_type(mesh.stencil().format.real_bytes); }
Index values_per_patch(const Mesh& mesh) {
  return mesh.unpacked_record_bytes() / mesh.stencil().format.real_bytes;
}

/// Has `move` fill a buffer of bounded size with some of the rank's patches, until all have passed
/// through it.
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

void write_parts(const hdf5::File& file, const Snapshot& snapshot) {
  const Mesh& mesh = snapshot.mesh();
  const Index before = mesh.patches_before();
  file.add_fixed_table(patches_part, H5T_STD_I32LE, mesh.all_patches(), leaf_columns);
  file.add_fixed_table(state_part, real_type(mesh), mesh.all_patches(), values_per_patch(mesh));
  const hdf5::Table patches = file.table(patches_part);
  const hdf5::Table state = file.table(state_part);
  const std::vector<Leaf> leaves = mesh.forest().leaves();
  Bits of_state = 0;
  mpi::together([&] {
    patches.write(before, leaves.data(), leaves.size() * leaf_columns, H5T_NATIVE_INT32);
    in_pieces(snapshot.workspace(), [&](Index first, Index count, void* buffer) {
      snapshot.copy_patches(first, count, buffer);
      state.write(before + first, buffer, count * values_per_patch(mesh), real_type(mesh));
      of_state += checksum_of_rows(buffer, before + first, count, mesh.unpacked_record_bytes());
    });
  });
  seal_part(file, patches_part,
            checksum_of_rows(leaves.data(), before, std::ssize(leaves), sizeof(Leaf)));
  seal_part(file, state_part, of_state);
}

}  // namespace

Bits checksum_of_rows(const void* rows, Index first, Index count, std::size_t row_bytes) {
  Bits sum = 0;
  for (Index i = 0; i < count; ++i) {
    sum +=
        XXH3_64bits_withSeed(static_cast<const char*>(rows) + i * row_bytes, row_bytes, first + i);
  }
  return sum;
}

void seal_part(const hdf5::File& file, const char* part, Bits own_share) {
  const auto sum = static_cast<std::int64_t>(mpi::reduced(own_share, MPI_SUM));
  file.set_attribute("/", checksum_attribute(part).c_str(), hdf5::Integers{sum});
}

CheckpointBody body_of(const Snapshot& snapshot) {
  const Mesh& mesh = snapshot.mesh();
  return {mesh.all_patches() * (mesh.unpacked_record_bytes() + Index{sizeof(Leaf)}),
          [snapshot](const hdf5::File& file) { write_parts(file, snapshot); }};
}

void write_checkpoint(const fs::path& path, const fs::path& beside, CheckpointHeader header,
                      const CheckpointBody& body) try {
  if (body.layout) header.layout.merge(body.layout());
  // Ranks may know a file of the case under different paths.
  const std::string text = mpi::broadcast(to_text(header));
  constexpr std::size_t metadata = 64 << 10;
  writing(path, [&] {
    mpi::on_root([&] { hdf5::File::create(beside, hdf5::File::Format::checked).flush(); });
    hdf5::File::change_together(
        beside, body.bytes + text.size() + metadata, [&](const hdf5::File& file) {
          body.write(file);
          file.set_attribute("/", version_attribute, hdf5::Integers{format_version});
          file.set_attribute("/", header_part, text);
          seal_part(file, header_part, mpi::is_root() ? checksum_of(text) : 0);
        });
    mpi::on_root([&] { commit_file(beside, path); });
  });
} catch (const Error&) {
  std::error_code absent;
  if (mpi::is_root()) fs::remove(beside, absent);
  throw;
}

Checkpoint::Checkpoint(fs::path path) : path_(std::move(path)) {
  mpi::together([this] {
    if (std::ifstream file(path_); file.peek(), !file.is_open() || file.bad()) {
      fail<InputError>(
          "cannot read the checkpoint {}: {}; give its path, or 'latest' with the run's folder in "
          "-o",
          path_.string(), system_message());
    }
  });
  std::string text;
  std::int64_t version = 0;
  read([&](const hdf5::File& file) {
    if (!file.has_attribute("/", version_attribute)) {
      fail<InputError>("{} is not a checkpoint of Hugoniot", path_.string());
    }
    version = file.integer_attribute("/", version_attribute);
    if (version < 1 || version > format_version) {
      fail<InputError>(
          "the checkpoint {} has format {}, and this Hugoniot reads up to {}; use a later one",
          path_.string(), version, format_version);
    }
    text = file.text_attribute("/", header_part);
  });
  verify(header_part, mpi::is_root() ? checksum_of(text) : 0);
  read([&](const hdf5::File& /*file*/) { header_ = header_from_text(text, version); });
}

void Checkpoint::read(const std::function<void(const hdf5::File&)>& action) const {
  mpi::together([&] {
    try {
      action(hdf5::File::read(path_));
    } catch (const InputError&) {
      throw;
    } catch (const std::exception& error) {
      // What follows a colon is for the developers of HDF5.
      const std::string_view cause = error.what();
      fail<InputError>("{} is damaged, or not a checkpoint: {}; restart from an earlier one",
                       path_.string(), cause.substr(0, cause.find(':')));
    }
  });
}

void Checkpoint::verify(const char* part, Bits own_share) const {
  const auto sum = static_cast<std::int64_t>(mpi::reduced(own_share, MPI_SUM));
  read([&](const hdf5::File& file) {
    if (sum == file.integer_attribute("/", checksum_attribute(part).c_str())) return;
    fail<InputError>(
        "the checkpoint {} is damaged: the checksum of its {} is wrong; restart from an earlier "
        "one",
        path_.string(), part);
  });
}

bool Checkpoint::lacks_limiter_of(const Case& spec) const {
  const auto method = header_.layout.find("scheme.method");
  return method != header_.layout.end() &&
         method->second == spec.scheme.stored_kind_without_limiter;
}

void Checkpoint::require_same(const std::string& what, const std::string& now) const {
  const auto found = header_.layout.find(what);
  const std::string stored = found == header_.layout.end() ? "unset" : found->second;
  if (stored == now) return;
  fail<InputError>("{} is {}, but the checkpoint {} has {}; a restart cannot change that", what,
                   now, path_.string(), stored);
}

std::unique_ptr<Forest> Checkpoint::read_forest(const Domain& domain) const {
  std::vector<Leaf> leaves;
  Index first = 0;
  read([&](const hdf5::File& file) {
    const hdf5::Table patches = file.table(patches_part);
    const auto start = [&](Index rank) { return patches.rows() * rank / mpi::size(); };
    first = start(mpi::rank());
    leaves.resize(start(mpi::rank() + 1) - first);
    patches.read(first, leaves.data(), leaves.size() * leaf_columns, H5T_NATIVE_INT32);
  });
  verify(patches_part, checksum_of_rows(leaves.data(), first, std::ssize(leaves), sizeof(Leaf)));
  return Forest::of_leaves(domain, leaves);
}

void Checkpoint::read_state(const Workspace& workspace, Pool pool) const {
  const Mesh& mesh = workspace.mesh();
  // The array `limited` is the last of a record.
  const Index values = values_per_patch(mesh) -
                       (lacks_limiter_of(workspace.spec()) ? mesh.domain().patch_cells() : 0);
  const Index row_bytes = values * mesh.stencil().format.real_bytes;
  Bits checksum = 0;
  read([&](const hdf5::File& file) {
    const hdf5::Table state = file.table(state_part);
    in_pieces(workspace, [&](Index first, Index count, void* buffer) {
      // A run in f32 holds doubles if its state is packed.
      const hid_t stored = real_type(state.value_bytes());
      state.read(mesh.patches_before() + first, buffer, count * values, stored);
      checksum += checksum_of_rows(buffer, mesh.patches_before() + first, count,
                                   values * state.value_bytes());
      H5Tconvert(stored, real_type(mesh), count * values, buffer, nullptr, H5P_DEFAULT);
      pad_rows(static_cast<char*>(buffer), count, row_bytes, mesh.unpacked_record_bytes());
      store_patches(workspace, pool, first, count, buffer);
    });
  });
  verify(state_part, checksum);
}

}  // namespace hugoniot
