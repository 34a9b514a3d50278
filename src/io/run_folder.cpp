#include "io/run_folder.hpp"

#include <algorithm>
#include <set>
#include <sstream>

#include "base/error.hpp"
#include "base/files.hpp"

namespace hugoniot {
namespace fs = std::filesystem;

std::string file_names::line(const Line& line) { return fmt::format("line_{}.csv", line.name); }
std::string file_names::probe(const Probe& probe) {
  return fmt::format("probe_{}.csv", probe.name);
}
std::string file_names::image(const std::string& variable, int frame) {
  return fmt::format("{}_{:04}.png", variable, frame);
}

namespace {

constexpr const char* list_name = ".hugoniot-files";
constexpr const char* list_heading = "hugoniot run files 1";

Names read_list(const fs::path& file) {
  std::istringstream lines(try_read_file(file).value_or(""));
  std::string line;
  if (!std::getline(lines, line) || line != list_heading) {
    fail<InputError>("{} is damaged or from a later version; choose another folder with -o",
                     file.string());
  }
  Names names;
  while (std::getline(lines, line)) {
    if (!line.empty() && line.find('/') == std::string::npos) names.push_back(line);
  }
  return names;
}

bool is_frame_of(const std::string& name, const std::string& variable) {
  const std::size_t digits = variable.size() + 1;
  const std::size_t after = name.find_first_not_of("0123456789", digits);
  return name.starts_with(variable + "_") && after != std::string::npos && after >= digits + 4 &&
         name.substr(after) == ".png";
}

bool is_needed(const std::string& name, const Output& output) {
  using std::ranges::any_of;
  return name == file_names::resolved_case || name == file_names::summary ||
         (output.fields && name == file_names::fields) ||
         any_of(output.lines, [&](const Line& line) { return name == file_names::line(line); }) ||
         any_of(output.probes,
                [&](const Probe& probe) { return name == file_names::probe(probe); }) ||
         any_of(output.images,
                [&](const NamedVariable& image) { return is_frame_of(name, image.name); });
}

}  // namespace

RunFolder::RunFolder(fs::path path, const Output& output, bool overwrite) : path_(std::move(path)) {
  std::error_code error;
  if (!fs::exists(path_, error)) return;
  const fs::directory_iterator files(path_, error);
  if (error)
    fail<InputError>("cannot write the output into {}: {}", path_.string(), error.message());
  if (fs::exists(path_ / list_name)) {
    if (!overwrite) {
      fail<InputError>(
          "{} holds another run; replace it with --overwrite, or choose another folder with -o",
          path_.string());
    }
    earlier_files_ = read_list(path_ / list_name);
  }
  const std::set<std::string> earlier(earlier_files_.begin(), earlier_files_.end());
  for (const fs::directory_entry& file : files) {
    const std::string name = file.path().filename();
    if (is_needed(name, output) && !earlier.contains(name)) {
      fail<InputError>(
          "{} is in the way, and no run wrote it there; move it, or choose another folder with -o",
          file.path().string());
    }
  }
}

void RunFolder::open() const {
  std::error_code error;
  fs::create_directories(path_, error);
  if (error)
    fail<InputError>("cannot create the output folder {}: {}", path_.string(), error.message());
  for (const std::string& name : earlier_files_) fs::remove(path_ / name);
  write_file(path_ / list_name, fmt::format("{}\n", list_heading));
}

fs::path RunFolder::claim(const std::string& name) const {
  append_to_file(path_ / list_name, name + "\n");
  return path_ / name;
}

}  // namespace hugoniot
