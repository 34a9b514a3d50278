#pragma once

#include "io/run_folder.hpp"
#include "run/steady_watch.hpp"

namespace hugoniot {

/// Writes a table of values against time. It reads them between steps, and so changes no step.
/// Which steps get a row depends only on the clock and the last row, so a restart gives the same
/// file. All functions but `limit` are collective.
class HistoryFile {
 public:
  struct Columns {
    std::string file;
    Names names;
    std::function<std::vector<double>()> measure;
    /// The member of the clock that has the time to which the values belong.
    double Clock::* time = &Clock::time;
  };

  /// Continues the folder's file from the present time, or begins one.
  HistoryFile(Columns columns, const Output& output, const TimeLoop& loop, const RunFolder& folder);

  /// Ends a batch of steps with the next that gets a row.
  void limit(Goal& goal) const;
  void write_if_due();
  /// Writes the present row, unless it is there already.
  void write();

 private:
  double now() const { return loop_.clock().*columns_.time; }
  /// Returns the time that a step must reach to get the next row, with `history_every`.
  double next_time() const;

  Columns columns_;
  const Output& output_;
  const TimeLoop& loop_;
  std::filesystem::path file_;
  /// The time of the last row, or minus infinity.
  double last_time_ = -HUGE_VAL;
};

/// Opens the files that the case has: its history, and the flows of its water.
std::vector<HistoryFile> open_histories(const Case& spec, const TimeLoop& loop,
                                        const SteadyWatch* steady, const RunFolder& folder);

}  // namespace hugoniot
