#include "run/history.hpp"

#include <fstream>

#include "base/agreement.hpp"
#include "base/files.hpp"
#include "base/mpi.hpp"
#include "base/present.hpp"
#include "case/sections.hpp"
#include "case/sides.hpp"
#include "io/probe_files.hpp"
#include "run/wall_loads.hpp"

namespace hugoniot {
namespace {

/// A row costs about a quarter of a step, and makes the host wait for the device.
constexpr Index steps_between_rows = 10;

/// Returns the time of the last row that the file keeps.
double continue_file(const RunFolder& folder, const HistoryFile::Columns& columns, double time) {
  const std::filesystem::path file = folder.path() / columns.file;
  const std::string heading = csv_heading({"t"}, columns.names);
  if (std::filesystem::exists(file)) {
    std::string stored;
    std::getline(std::ifstream(file), stored);
    if (stored + "\n" == heading) return cut_rows_from(file, time).last_kept;
    folder.set_aside(columns.file, "it has other columns");
  }
  write_file(folder.claim(columns.file), heading);
  return -HUGE_VAL;
}

HistoryFile::Columns integrals_of(const Case& spec, const TimeLoop& loop,
                                  const SteadyWatch* steady) {
  Names names = own_history_columns(spec);
  for (const NamedExpression& integral : spec.output.history) names.push_back(integral.name);
  return {Output::history_file, names, [&spec, &loop, steady] {
            std::vector<double> row;
            if (spec.solid) row = WallLoads(loop.snapshot_of_fluxes()).resultants();
            if (steady != nullptr) row.push_back(steady->residual());
            if (!spec.output.history.empty()) {
              std::ranges::copy(loop.snapshot().history(), std::back_inserter(row));
            }
            return row;
          }};
}

HistoryFile::Columns flows_of(const Case& spec, const TimeLoop& loop) {
  std::vector<int> numbers = open_water_sides(spec);
  Names names;
  for (const int side : numbers) names.emplace_back(side_names[side]);
  if (spec.equation.has_rain()) {
    numbers.insert(numbers.end(), {flow::rain, flow::infiltration});
    names.insert(names.end(), {"rain", "infiltration"});
  }
  for (int number = flow::first_section; const CrossSection& section : spec.output.sections) {
    numbers.push_back(number++);
    names.push_back(section.name);
  }
  return {Output::flows_file, names,
          [&spec, &loop, numbers] {
            std::vector<double> rates(numbers.size());
            std::ranges::transform(numbers, rates.begin(), [&](int number) {
              return loop.clock().entering[number] * spec.unit_of_flow(number);
            });
            return rates;
          },
          &Clock::entering_time};
}

}  // namespace

std::vector<HistoryFile> open_histories(const Case& spec, const TimeLoop& loop,
                                        const SteadyWatch* steady, const RunFolder& folder) {
  std::vector<HistoryFile> files;
  const Output& output = spec.output;
  if (find_name(output.tables, Output::history_file) >= 0) {
    files.emplace_back(integrals_of(spec, loop, steady), output, loop, folder);
  }
  if (output.flows) files.emplace_back(flows_of(spec, loop), output, loop, folder);
  return files;
}

HistoryFile::HistoryFile(Columns columns, const Output& output, const TimeLoop& loop,
                         const RunFolder& folder)
    : columns_(std::move(columns)),
      output_(output),
      loop_(loop),
      file_(folder.path() / columns_.file) {
  mpi::on_root([&] { last_time_ = continue_file(folder, columns_, now()); });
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
  if (output_.history_every > 0 && loop_.time() < next_time()) {
    goal.pause_time = std::min(goal.pause_time, next_time());
    return;
  }
  const Index steps = output_.history_every ? 1 : steps_between_rows;
  goal.last_step = std::min(goal.last_step, (loop_.steps() / steps + 1) * steps);
}

void HistoryFile::write_if_due() {
  if (output_.history_every ? now() >= next_time() : loop_.steps() % steps_between_rows == 0) {
    write();
  }
}

void HistoryFile::write() {
  const double time = now();
  if (time == last_time_) return;
  const std::vector<double> values = columns_.measure();
  mpi::on_root([&] { append_to_file(file_, csv_row({&time, 1}, values)); });
  last_time_ = time;
}

}  // namespace hugoniot
