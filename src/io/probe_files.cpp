#include "io/probe_files.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <charconv>
#include <fstream>
#include <utility>

#include "base/error.hpp"
#include "base/files.hpp"
#include "base/log.hpp"
#include "kernels/core/clock.hpp"

namespace hugoniot {
namespace {

/// Returns the number of variables that a file has columns for. It may have begun with fewer.
std::size_t variables_in(const std::filesystem::path& file, const Names& variables) {
  std::ifstream lines(file);
  std::string heading;
  std::getline(lines, heading);
  const bool is_prefix = csv_heading({"t"}, variables).starts_with(heading + ",");
  return is_prefix ? std::ranges::count(heading, ',') : variables.size();
}

}  // namespace

CutRows cut_rows_from(const std::filesystem::path& file, double time) {
  std::ifstream lines(file, std::ios::binary);
  std::uintmax_t kept = 0;
  CutRows found;
  for (std::string line; std::getline(lines, line) && !lines.eof(); kept += line.size() + 1) {
    if (line.find_first_of(";\t") != std::string::npos) {
      fail<InputError>(
          "{} has been saved with another separator, so no rows can be added; move it away, and "
          "the restart begins it anew",
          file.string());
    }
    std::from_chars(line.data(), line.data() + line.size(), found.last_read);
    if (found.last_read >= time) break;
    found.last_kept = found.last_read;
  }
  std::filesystem::resize_file(file, kept);
  return found;
}

std::string csv_heading(Names leading, const Names& variables) {
  leading.insert(leading.end(), variables.begin(), variables.end());
  return join(leading, ",") + "\n";
}

std::string csv_row(std::span<const double> leading, std::span<const double> values) {
  return fmt::format("{},{}\n", fmt::join(leading, ","), fmt::join(values, ","));
}

Position point_on(const Line& line, const Chart& chart, Index i) {
  Position point{};
  const double along = static_cast<double>(i) + 0.5;
  for (int axis = 0; axis < 3; ++axis) {
    const double from = line.from[axis];
    point[axis] = chart.is_logarithmic(axis)
                      ? from * std::pow(line.to[axis] / from, along / line.points)
                      : from + (line.to[axis] - from) * along / line.points;
  }
  return point;
}

void write_line_rows(const RunFolder& folder, const Case& spec, const Line& line, Index first,
                     std::span<const double> rows) {
  const int dim = spec.domain.dim;
  const Names variables = spec.equation.variables.shown_names();
  const std::string name = file_names::line(line);
  if (first == 0) {
    write_file(folder.claim(name),
               csv_heading({axis_names.begin(), axis_names.begin() + dim}, variables));
  }
  std::string text;
  for (; !rows.empty(); rows = rows.subspan(variables.size())) {
    const Position point = point_on(line, spec.domain.chart, first++);
    text += csv_row(std::span(point).first(dim), rows.first(variables.size()));
  }
  append_to_file(folder.path() / name, text);
}

ProbeFile::ProbeFile(std::filesystem::path file, const Names& variables,
                     std::optional<double> every, double time)
    : file_(std::move(file)), every_(every) {
  const bool exists = std::filesystem::exists(file_);
  const double interval = every.value_or(0);
  if (exists &&
      cut_rows_from(file_, time - Clock::output_rounding * interval).last_read < time - interval) {
    warn(fmt::format("{} does not reach t = {:.8g}, so it will have a gap", file_.string(), time));
  }
  if (!exists || std::filesystem::is_empty(file_)) write_file(file_, csv_heading({"t"}, variables));
  width_ = exists ? variables_in(file_, variables) : variables.size();
  if (every) next_row_ = static_cast<Index>(std::ceil(time / *every - Clock::output_rounding));
}

/// With `every_`, the rows that are due are interpolated linearly from this reading and the last.
void ProbeFile::add(double time, std::span<const double> values) {
  values = values.first(width_);
  if (!every_) {
    unwritten_ += csv_row({&time, 1}, values);
    return;
  }
  const double rounding = Clock::output_rounding * *every_;
  for (; static_cast<double>(next_row_) * *every_ <= time + rounding; ++next_row_) {
    const double due = static_cast<double>(next_row_) * *every_;
    std::vector<double> row(values.begin(), values.end());
    if (due < time - rounding && !previous_.empty()) {
      const double share = (due - previous_time_) / (time - previous_time_);
      std::ranges::transform(previous_, values, row.begin(),
                             [share](double a, double b) { return std::lerp(a, b, share); });
    }
    unwritten_ += csv_row({&due, 1}, row);
  }
  previous_time_ = time;
  previous_.assign(values.begin(), values.end());
}

void ProbeFile::flush() {
  if (!unwritten_.empty()) append_to_file(file_, std::exchange(unwritten_, {}));
}

}  // namespace hugoniot
