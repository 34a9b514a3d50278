#include "io/run_folder.hpp"

#include <fcntl.h>
#include <sys/file.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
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

RunFolder::RunFolder(fs::path path, const Output& output, bool overwrite)
    : path_(std::move(path)), output_(output), overwrite_(overwrite) {
  std::error_code absent;
  if (fs::exists(path_, absent)) files_to_replace();
}

RunFolder::~RunFolder() {
  if (lock_ >= 0) close(lock_);
}

bool RunFolder::holds_run() const { return !try_read_file(path_ / list_name).value_or("").empty(); }

Names RunFolder::files_to_replace() const {
  std::error_code error;
  const fs::directory_iterator files(path_, error);
  if (error) {
    fail<InputError>("cannot write the output into {}: {}", path_.string(), error.message());
  }
  if (holds_run() && !overwrite_) {
    fail<InputError>(
        "{} holds another run; replace it with --overwrite, or choose another folder with -o",
        path_.string());
  }
  Names names = holds_run() ? read_list(path_ / list_name) : Names{};
  const std::set<std::string> earlier(names.begin(), names.end());
  for (const fs::directory_entry& file : files) {
    const std::string name = file.path().filename();
    if (is_needed(name, output_) && !earlier.contains(name)) {
      fail<InputError>(
          "{} is in the way, and no run wrote it there; move it, or choose another folder with -o",
          file.path().string());
    }
  }
  return names;
}

void RunFolder::open() {
  std::error_code error;
  fs::create_directories(path_, error);
  if (error) {
    fail<InputError>("cannot create the output folder {}: {}", path_.string(), error.message());
  }
  lock_ = ::open((path_ / list_name).c_str(), O_RDWR | O_CREAT | O_CLOEXEC, 0666);
  if (lock_ < 0) {
    fail<InputError>("cannot write the output into {}: {}", path_.string(), system_message());
  }
  if (flock(lock_, LOCK_EX | LOCK_NB) != 0 && errno == EWOULDBLOCK) {
    fail<InputError>("{} holds a run that is still going; choose another folder with -o",
                     path_.string());
  }
  // Another run may have come since the first look.
  for (const std::string& name : files_to_replace()) fs::remove(path_ / name);
  write_file(path_ / list_name, fmt::format("{}\n", list_heading));
}

fs::path RunFolder::claim(const std::string& name) const {
  append_to_file(path_ / list_name, name + "\n");
  return path_ / name;
}

}  // namespace hugoniot
