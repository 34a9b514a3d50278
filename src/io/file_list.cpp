#include "io/file_list.hpp"

#include <xxhash.h>

#include <algorithm>
#include <set>
#include <sstream>

#include "base/error.hpp"
#include "base/files.hpp"
#include "io/file_names.hpp"

namespace hugoniot {
namespace fs = std::filesystem;
namespace {

constexpr const char* hidden_list = ".hugoniot-files";
constexpr std::string_view first_heading = "hugoniot run files 1";
// The slashes keep these labels from being mistaken for file names.
constexpr std::string_view leg_label = "leg/";
constexpr std::string_view checksum_label = "checksum/";

/// Returns a hash of the file's contents, or just the size of a file that is too large to read.
std::string checksum_of_file(const fs::path& file) {
  constexpr std::uintmax_t most_read_bytes = 64 << 20;
  const std::uintmax_t size = fs::file_size(file);
  if (size > most_read_bytes) return fmt::format("{:016x}", size);
  const std::string bytes = try_read_file(file).value_or("");
  return fmt::format("{:016x}", XXH3_64bits(bytes.data(), bytes.size()));
}

void add_line(FileList& list, const std::string& line) {
  if (line.starts_with(leg_label)) {
    FileList::Leg& leg = list.legs.emplace_back();
    std::istringstream(line.substr(leg_label.size())) >> leg.name >> leg.first_step;
    list.checksums.clear();
  }
  if (const std::size_t blank = line.find(' '); line.starts_with(checksum_label)) {
    list.checksums[line.substr(blank + 1)] = line.substr(0, blank).substr(checksum_label.size());
  }
  if (!line.empty() && line.find('/') == std::string::npos) list.files.push_back(line);
}

}  // namespace

fs::path FileList::path_in(const fs::path& folder) {
  std::error_code absent;
  return folder / (fs::exists(folder / hidden_list, absent) ? hidden_list : file_names::list);
}

FileList FileList::read(const fs::path& folder) {
  std::istringstream lines(try_read_file(path_in(folder)).value_or(""));
  std::string line;
  if (!std::getline(lines, line)) return {};
  if (line + "\n" != heading && line != first_heading) {
    fail<InputError>("{} is damaged or from a later version; choose another folder with -o",
                     path_in(folder).string());
  }
  FileList list{true, {}, {}, {}};
  while (std::getline(lines, line)) add_line(list, line);
  std::set<std::string> seen;
  std::ranges::reverse(list.files);
  std::erase_if(list.files, [&](const std::string& name) {
    return !seen.insert(name).second || !fs::exists(fs::symlink_status(folder / name));
  });
  std::ranges::reverse(list.files);
  return list;
}

void FileList::refuse_foreign(const fs::path& file) {
  fail<InputError>(
      "{} is in the way, and no run wrote it there; move it, or choose another folder with -o",
      file.string());
}

void FileList::migrate(const fs::path& folder) {
  if (path_in(folder).filename() != hidden_list) return;
  if (fs::exists(fs::symlink_status(folder / file_names::list))) {
    refuse_foreign(folder / file_names::list);
  }
  // The file is rewritten in place, which keeps the lock on it.
  std::string text = try_read_file(folder / hidden_list).value_or("");
  if (text.starts_with(first_heading)) text.replace(0, first_heading.size() + 1, heading);
  write_file(folder / hidden_list, text);
  fs::rename(folder / hidden_list, folder / file_names::list);
}

std::string FileList::line_of(const Leg& leg) {
  return fmt::format("{}{} {}\n", leg_label, leg.name, leg.first_step);
}

std::string FileList::line_with_checksum(const fs::path& file) {
  return fmt::format("{}{} {}\n", checksum_label, checksum_of_file(file), file.filename().string());
}

bool FileList::is_edited(const fs::path& file) const {
  const auto found = checksums.find(file.filename());
  // Format 1 has no checksums, so assume that the case file, which users do edit, has changed.
  if (found == checksums.end()) return file.filename() == file_names::resolved_case;
  return found->second != checksum_of_file(file);
}

}  // namespace hugoniot
