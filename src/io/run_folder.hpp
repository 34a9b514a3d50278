#pragma once

#include <filesystem>
#include <set>
#include <string>

#include "io/file_names.hpp"

namespace hugoniot {

/// The folder that a run writes into. A list in it names that run's files, so that replacing the
/// run touches no others. Only the root reads or changes it.
class RunFolder {
 public:
  struct Use {
    bool overwrite = false;
    /// For a restart, the leg that wrote the checkpoint, and the checkpoint's step.
    std::string restarted_leg;
    std::int64_t first_step = -1;
    bool profiles = false;
    /// The files that the run reads. Attachments are kept, even if the earlier run put them there.
    std::set<std::filesystem::path> attachments{};
    std::set<std::filesystem::path> inputs{};
  };

  /// Checks the folder without changing it. Throws InputError if it holds another run and
  /// `overwrite` is not set, or would lose an input, or holds someone else's file under a name that
  /// this run needs. Collective.
  RunFolder(std::filesystem::path path, const Output& output, Use use);
  RunFolder(const RunFolder&) = delete;
  RunFolder& operator=(const RunFolder&) = delete;
  ~RunFolder() { unlock(); }

  /// Returns the checkpoint that the folder's run last wrote or started from. Throws InputError.
  static std::filesystem::path latest_checkpoint(const std::filesystem::path& folder);

  const std::filesystem::path& path() const { return path_; }
  bool holds_run() const { return holds_run_; }
  /// Returns the name of this leg, which is the run since its last start or restart. The name tells
  /// its checkpoints from those of other runs, and of branches that a restart has abandoned.
  const std::string& leg() const { return leg_; }
  /// Returns whether the folder holds the run that is being restarted.
  bool continues() const { return continues_; }

  /// Makes the folder, locks it against other runs, and removes another run. It keeps a copy of
  /// each file that was edited. Collective.
  void open();

  /// Lets other runs in.
  void unlock();

  // Only the root may call the remaining functions.

  /// Enters a file in the list, before it is written, and returns its path.
  std::filesystem::path claim(const std::string& name) const;
  /// Renames a series that a restart cannot continue for that reason, and says so.
  void set_aside(const std::string& name, std::string_view reason) const;
  /// Records the checksums of completed files, so that later edits can be detected.
  void note_contents(const Names& names) const;
  /// Records the checksums of all files but the case, which the user may have edited meanwhile.
  void note_results() const;
  /// Returns the run's existing files, in the order of their last claims.
  Names files() const;

 private:
  void check() const;
  void lock();
  void save_edited_files() const;

  std::filesystem::path path_;
  const Output& output_;
  Use use_;
  bool holds_run_ = false;
  bool continues_ = false;
  std::string leg_;
  int lock_ = -1;
};

}  // namespace hugoniot
