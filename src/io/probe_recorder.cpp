#include "io/probe_recorder.hpp"

#include <algorithm>

#include "base/agreement.hpp"
#include "base/mpi.hpp"

namespace hugoniot {

Names files_of(const std::vector<Probe>& probes, std::string (*name_of)(const Probe&)) {
  Names files(probes.size());
  std::ranges::transform(probes, files.begin(), name_of);
  return files;
}

ProbeRecorder::ProbeRecorder(const ProbeSet& probes, const RunFolder& folder, const Output& output,
                             double time)
    : source_(probes.source) {
  mpi::on_root([&] {
    for (const std::string& file : probes.files) {
      files_.emplace_back(folder.claim(file), source_->variables(), output.probe_every, time);
    }
  });
  flush();
}

void ProbeRecorder::flush() {
  const std::vector<double> all = mpi::gather(source_->take_readings());
  mpi::on_root([&] {
    const std::size_t width = 2 + source_->variables().size();
    std::vector<std::span<const double>> rows;
    for (std::size_t n = 0; n < all.size(); n += width) rows.emplace_back(&all[n], width);
    // A regrid may have moved a probe to another rank.
    std::ranges::stable_sort(rows, {}, [](std::span<const double> row) { return row[1]; });
    for (const std::span<const double> row : rows) {
      files_[static_cast<std::size_t>(row[0])].add(row[1], row.subspan(2));
    }
    for (ProbeFile& file : files_) file.flush();
  });
}

}  // namespace hugoniot
