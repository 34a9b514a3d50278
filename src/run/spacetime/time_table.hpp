#pragma once

#include "io/checkpoint.hpp"
#include "io/run_folder.hpp"

namespace hugoniot {

/// A small table that every rank holds whole. Checkpoints store it, so a restart has all its rows.
class TimeTable {
 public:
  TimeTable(std::string file, Names columns)
      : file_(std::move(file)), columns_(std::move(columns)) {}

  Index size() const { return std::ssize(values_) / width(); }
  std::span<const double> row(Index n) const {
    return std::span(values_).subspan(n * width(), width());
  }
  std::span<const double> last() const { return row(size() - 1); }
  void add(const std::vector<double>& row) {
    values_.insert(values_.end(), row.begin(), row.end());
  }

  // These are collective.
  /// Appends the new rows to the table's file. The first call writes the file anew.
  void write(const RunFolder& folder);
  CheckpointPart part() const;
  void restore(const Checkpoint& checkpoint);

 private:
  Index width() const { return std::ssize(columns_); }
  std::string part_name() const { return file_.substr(0, file_.rfind('.')); }

  std::string file_;
  Names columns_;
  std::vector<double> values_;
  Index written_ = 0;
};

}  // namespace hugoniot
