// The list in a run's folder, which records the run's legs, its files and their checksums.
#pragma once

#include <filesystem>
#include <map>

#include "base/text.hpp"

namespace hugoniot {

struct FileList {
  /// The part of a run that begins at its start or at one of its restarts.
  struct Leg {
    std::string name;
    std::int64_t first_step = 0;
  };

  static constexpr const char* heading = "hugoniot run files 2\n";

  bool exists = false;
  std::vector<Leg> legs;
  /// The listed files that exist, each once, in the order of their last entries.
  Names files;
  /// The checksums of the files that the last leg has completed, by name.
  std::map<std::string, std::string> checksums;

  /// Reads the list in a folder. Throws InputError.
  static FileList read(const std::filesystem::path& folder);
  static std::filesystem::path path_in(const std::filesystem::path& folder);
  /// Converts the hidden list of format 1. Throws InputError if the new name is taken.
  static void migrate(const std::filesystem::path& folder);
  /// Throws InputError for an unlisted file whose name the run needs.
  [[noreturn]] static void refuse_foreign(const std::filesystem::path& file);

  static std::string line_of(const Leg& leg);
  static std::string line_with_checksum(const std::filesystem::path& file);

  /// Returns whether the file has changed since the run wrote it, as far as that is known.
  bool is_edited(const std::filesystem::path& file) const;
};

}  // namespace hugoniot
