#include "run/spacetime/time_table.hpp"

#include "base/agreement.hpp"
#include "base/files.hpp"
#include "base/mpi.hpp"
#include "io/probe_files.hpp"

namespace hugoniot {

void TimeTable::write(const RunFolder& folder) {
  if (written_ == size()) return;
  mpi::on_root([&] {
    std::string text;
    for (Index n = written_; n < size(); ++n) text += csv_row(row(n).first(1), row(n).subspan(1));
    if (written_ > 0) return append_to_file(folder.path() / file_, text);
    replace_file(folder.claim(file_), csv_heading({}, columns_) + text);
  });
  written_ = size();
}

CheckpointPart TimeTable::part() const {
  const auto supply = [rows = size(), values = values_](const CheckpointPart::Write& write) {
    mpi::on_root([&] {
      if (rows > 0) write(0, rows, values.data());
    });
  };
  return {part_name(), H5T_IEEE_F64LE, size(), {H5T_NATIVE_DOUBLE, width()}, supply};
}

void TimeTable::restore(const Checkpoint& checkpoint) {
  checkpoint.read_part(part_name(), [&](PartReader& reader) {
    const Index rows = mpi::is_root() ? reader.table().rows() : 0;
    values_.resize(rows * width());
    if (rows > 0) reader.read(0, rows, {H5T_NATIVE_DOUBLE, width()}, values_.data());
  });
  values_ = mpi::all_gather(values_);
}

}  // namespace hugoniot
