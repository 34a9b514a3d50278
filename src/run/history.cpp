#include "run/history.hpp"

#include <fstream>

#include "base/agreement.hpp"
#include "base/files.hpp"
#include "base/mpi.hpp"
#include "io/probe_files.hpp"

namespace hugoniot {
namespace {

/// A row costs about a quarter of a step, and makes the host wait for the device.
constexpr Index steps_between_rows = 10;

std::string heading_of(const Output& output) {
  Names names;
  for (const NamedExpression& integral : output.history) names.push_back(integral.name);
  return csv_heading({"t"}, names);
}

/// Returns the time of the last row that the file keeps.
double continue_file(const RunFolder& folder, const std::string& heading, double time) {
  const std::filesystem::path file = folder.path() / Output::history_file;
  if (std::filesystem::exists(file)) {
    std::string stored;
    std::getline(std::ifstream(file), stored);
    if (stored + "\n" == heading) return cut_rows_from(file, time).last_kept;
    folder.set_aside(Output::history_file, "it has other columns");
  }
  write_file(folder.claim(Output::history_file), heading);
  return -HUGE_VAL;
}

}  // namespace

HistoryFile::HistoryFile(const Output& output, const TimeLoop& loop, const RunFolder& folder)
    : output_(output), loop_(loop), file_(folder.path() / Output::history_file) {
  mpi::on_root([&] { last_time_ = continue_file(folder, heading_of(output), loop.time()); });
  last_time_ = mpi::reduced(last_time_, MPI_MAX);
  if (last_time_ == -HUGE_VAL) write();
}

double HistoryFile::next_time() const {
  const double every = output_.history_every.value_or(0);
  if (every == 0) return last_time_;
  return (std::floor(last_time_ / every + Clock::output_rounding) + 1 - Clock::output_rounding) *
         every;
}

void HistoryFile::limit(Goal& goal) const {
  if (output_.history_every > 0) {
    goal.pause_time = std::min(goal.pause_time, next_time());
    return;
  }
  const Index steps = output_.history_every ? 1 : steps_between_rows;
  goal.last_step = std::min(goal.last_step, (loop_.steps() / steps + 1) * steps);
}

void HistoryFile::write_if_due() {
  if (output_.history_every ? loop_.time() >= next_time()
                            : loop_.steps() % steps_between_rows == 0) {
    write();
  }
}

void HistoryFile::write() {
  const double time = loop_.time();
  if (time == last_time_) return;
  const std::vector<double> integrals = loop_.snapshot().history();
  mpi::on_root([&] { append_to_file(file_, csv_row({&time, 1}, integrals)); });
  last_time_ = time;
}

}  // namespace hugoniot
