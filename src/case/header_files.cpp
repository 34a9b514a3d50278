#include "case/header_files.hpp"

#include <algorithm>
#include <sstream>

#include "base/error.hpp"
#include "base/files.hpp"
#include "base/text.hpp"
#include "case/limits.hpp"

namespace hugoniot {
namespace fs = std::filesystem;
namespace {

class Collector {
 public:
  /// Returns the name under which the file is compiled.
  std::string add(const fs::path& path) {
    const std::string origin = fs::weakly_canonical(path).string();
    const auto known = std::ranges::find(files_, origin, &SourceFile::origin);
    if (known != files_.end()) return known->name;
    const std::size_t index = files_.size();
    files_.push_back({fmt::format("user_header_{}.hpp", index), "", origin});
    std::string text = read_input_file(path, limits::header_bytes);
    bytes_ += text.size();
    if (bytes_ > limits::header_bytes || files_.size() > limits::header_files) {
      fail<InputError>("{} and what it includes are over the limit of {} files and {}",
                       files_[0].origin, limits::header_files, format_bytes(limits::header_bytes));
    }
    if (text.starts_with("\xEF\xBB\xBF")) text.erase(0, 3);
    text = rename_includes(text, fs::path(origin).parent_path());
    // The appended number keeps `#pragma once` from merging two files with the same text.
    files_[index].text = fmt::format("{}\n// {}\n", text, index);
    return files_[index].name;
  }

  std::vector<SourceFile> files() && { return std::move(files_); }

 private:
  std::string rename_includes(const std::string& text, const fs::path& folder) {
    std::string result;
    std::istringstream lines(text);
    for (std::string line; std::getline(lines, line);) {
      const std::string included = included_by(line);
      const std::string quoted = '"' + included + '"';
      if (line.find(quoted) != std::string::npos && fs::is_regular_file(folder / included)) {
        replace_all(line, quoted, '"' + add(folder / included) + '"');
      }
      result += line + '\n';
    }
    return result;
  }

  std::vector<SourceFile> files_;
  std::size_t bytes_ = 0;
};

}  // namespace

std::vector<SourceFile> read_header_files(const fs::path& header) {
  Collector collector;
  collector.add(header);
  return std::move(collector).files();
}

}  // namespace hugoniot
