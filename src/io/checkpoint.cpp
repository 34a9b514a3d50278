#include "io/checkpoint.hpp"

#include <xxhash.h>

#include <fstream>

#include "base/agreement.hpp"
#include "base/error.hpp"
#include "base/files.hpp"
#include "base/mpi.hpp"

namespace hugoniot {
namespace fs = std::filesystem;
namespace {

constexpr std::int64_t format_version = 5;
constexpr const char* version_attribute = "hugoniot_checkpoint_version";
constexpr const char* header_part = "header";

std::string checksum_attribute(const std::string& part) { return part + "_checksum"; }

/// Each row is hashed with its number and the hashes are added, so any ranks can share the work.
Bits checksum_of_row(const void* row, std::size_t bytes, Index number) {
  return XXH3_64bits_withSeed(row, bytes, number);
}

Bits checksum_of(const std::string& text) { return checksum_of_row(text.data(), text.size(), 0); }

Bits checksum_of_rows(Index first, Index count, RowFormat format, const void* rows) {
  const std::size_t bytes = format.bytes();
  Bits sum = 0;
  for (Index n = 0; n < count; ++n) {
    sum += checksum_of_row(static_cast<const char*>(rows) + n * bytes, bytes, first + n);
  }
  return sum;
}

/// Stores the sum of all ranks' shares of a part's checksum. Collective.
void seal_part(const hdf5::File& file, const std::string& part, Bits own_share) {
  const auto sum = static_cast<std::int64_t>(mpi::reduced(own_share, MPI_SUM));
  file.set_attribute("/", checksum_attribute(part).c_str(), hdf5::Integers{sum});
}

void write_part(const hdf5::File& file, const CheckpointPart& part) {
  file.add_fixed_table(part.name, part.stored_type, part.rows, part.format.width);
  const hdf5::Table table = file.table(part.name);
  Bits checksum = 0;
  part.supply([&](Index first, Index count, const void* rows) {
    table.write(first, rows, count * part.format.width, part.format.type);
    checksum += checksum_of_rows(first, count, part.format, rows);
  });
  seal_part(file, part.name, checksum);
}

}  // namespace

Index CheckpointBody::bytes() const {
  Index sum = 0;
  for (const CheckpointPart& part : parts) {
    sum += part.rows * part.format.width * static_cast<Index>(H5Tget_size(part.stored_type));
  }
  return sum;
}

void PartReader::read(Index first, Index count, RowFormat format, void* rows) {
  table_.read(first, rows, count * format.width, format.type);
  checksum_ += checksum_of_rows(first, count, format, rows);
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
        beside, body.bytes() + text.size() + metadata * (1 + body.parts.size()),
        [&](const hdf5::File& file) {
          for (const CheckpointPart& part : body.parts) write_part(file, part);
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
  read([&](const hdf5::File& file) {
    if (!file.has_attribute("/", version_attribute)) {
      fail<InputError>("{} is not a checkpoint of Hugoniot", path_.string());
    }
    version_ = file.integer_attribute("/", version_attribute);
    if (version_ < 1 || version_ > format_version) {
      fail<InputError>(
          "the checkpoint {} has format {}, and this Hugoniot reads up to {}; use a later one",
          path_.string(), version_, format_version);
    }
    text = file.text_attribute("/", header_part);
  });
  verify(header_part, mpi::is_root() ? checksum_of(text) : 0);
  read([&](const hdf5::File& /*file*/) { header_ = header_from_text(text, version_); });
}

void Checkpoint::read(const std::function<void(const hdf5::File&)>& action) const {
  mpi::together([&] {
    try {
      action(hdf5::File::read(path_));
    } catch (const InputError&) {
      throw;
    } catch (const std::exception& error) {
      // The text after a colon is only useful to the developers of HDF5.
      const std::string_view cause = error.what();
      fail<InputError>("{} is damaged, or not a checkpoint: {}; restart from an earlier one",
                       path_.string(), cause.substr(0, cause.find(':')));
    }
  });
}

void Checkpoint::verify(const std::string& part, Bits own_share) const {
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

void Checkpoint::read_part(const std::string& name,
                           const std::function<void(PartReader&)>& action) const {
  Bits checksum = 0;
  read([&](const hdf5::File& file) {
    PartReader reader(file.table(name));
    action(reader);
    checksum = reader.checksum();
  });
  verify(name, checksum);
}

}  // namespace hugoniot
