#pragma once

#include <filesystem>
#include <string>

#include "case/case.hpp"

namespace hugoniot {

/// The names of a run's files.
namespace file_names {

inline constexpr const char* resolved_case = "case.toml";
inline constexpr const char* summary = "summary.json";
inline constexpr const char* fields = "fields.vtkhdf";
std::string line(const Line& line);
std::string probe(const Probe& probe);
std::string image(const std::string& variable, int frame);

}  // namespace file_names

/// The folder that a run writes into. A list in it names that run's files, so that replacing the
/// run touches no others.
class RunFolder {
 public:
  /// Changes nothing. Throws InputError if the folder holds a run and `overwrite` is not set, or
  /// holds someone else's file under a name that this run needs.
  RunFolder(std::filesystem::path path, const Output& output, bool overwrite);
  RunFolder(const RunFolder&) = delete;
  RunFolder& operator=(const RunFolder&) = delete;
  ~RunFolder();

  bool holds_run() const;

  /// Makes the folder, locks it against other runs, and removes the earlier one.
  void open();

  /// Enters a file in the list, before it is written, and returns its path.
  std::filesystem::path claim(const std::string& name) const;

  const std::filesystem::path& path() const { return path_; }

 private:
  /// Throws as the constructor says.
  Names files_to_replace() const;

  std::filesystem::path path_;
  const Output& output_;
  bool overwrite_;
  int lock_ = -1;
};

}  // namespace hugoniot
