// Tables of numbers as CSV files. The root writes them.
#pragma once

#include <span>

#include "io/run_folder.hpp"

namespace hugoniot {

std::string csv_heading(Names leading, const Names& variables);
/// Formats a row. Each number is the shortest text that reads back as the same double.
std::string csv_row(std::span<const double> leading, std::span<const double> values);

/// The times of the last row that stays in a file, and of that one or the first that was cut.
struct CutRows {
  double last_kept = -HUGE_VAL;
  double last_read = -HUGE_VAL;
};

/// Cuts a file of rows in time before the first that is incomplete or not before the time.
CutRows cut_rows_from(const std::filesystem::path& file, double time);

Position point_on(const Line& line, const Chart& chart, Index i);
/// Appends the rows of a line from point `first` on. Point 0 starts a new file.
void write_line_rows(const RunFolder& folder, const Case& spec, const Line& line, Index first,
                     std::span<const double> rows);

/// A probe's CSV file, with a row for each reading, or for each multiple of `output.probe_every`.
class ProbeFile {
 public:
  /// Drops the file's rows from `time` on. The first reading must be at that time.
  ProbeFile(std::filesystem::path file, const Names& variables, std::optional<double> every,
            double time);

  void add(double time, std::span<const double> values);
  void flush();

 private:
  std::filesystem::path file_;
  std::optional<double> every_;
  std::size_t width_ = 0;
  std::string unwritten_;
  // With `every_`, these hold the last reading and the number of the next multiple.
  double previous_time_ = 0;
  std::vector<double> previous_;
  Index next_row_ = 0;
};

}  // namespace hugoniot
