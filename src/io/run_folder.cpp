#include "io/run_folder.hpp"

#include <fcntl.h>
#include <sys/file.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <random>
#include <set>
#include <sstream>

#include "base/agreement.hpp"
#include "base/error.hpp"
#include "base/files.hpp"
#include "base/mpi.hpp"

namespace hugoniot {
namespace fs = std::filesystem;
namespace {

constexpr const char* list_name = ".hugoniot-files";
constexpr const char* list_heading = "hugoniot run files 1";
/// With its slash, the line cannot be a file's name.
constexpr std::string_view run_label = "run/";

struct List {
  bool exists = false;
  std::string run;
  /// Each once, in the order of their last lines.
  Names files;
};

List read_list(const fs::path& folder) {
  std::istringstream lines(try_read_file(folder / list_name).value_or(""));
  std::string line;
  if (!std::getline(lines, line)) return {};
  if (line != list_heading) {
    fail<InputError>("{} is damaged or from a later version; choose another folder with -o",
                     (folder / list_name).string());
  }
  List list{true, "", {}};
  Names all;
  while (std::getline(lines, line)) {
    if (line.starts_with(run_label)) list.run = line.substr(run_label.size());
    if (!line.empty() && line.find('/') == std::string::npos) all.push_back(line);
  }
  std::set<std::string> seen;
  for (auto name = all.rbegin(); name != all.rend(); ++name) {
    if (seen.insert(*name).second && fs::exists(fs::symlink_status(folder / *name)))
      list.files.push_back(*name);
  }
  std::ranges::reverse(list.files);
  return list;
}

}  // namespace

RunFolder::RunFolder(fs::path path, const Output& output, Use use)
    : path_(std::move(path)), output_(output), use_(std::move(use)) {
  mpi::on_root([this] {
    const List list = read_list(path_);
    holds_run_ = list.exists;
    std::random_device random;
    const bool same_run = !list.run.empty() && list.run == use_.restarted_run;
    run_ = same_run ? list.run : fmt::format("{:08x}{:08x}", random(), random());
    std::error_code absent;
    if (fs::exists(path_, absent)) check();
  });
  holds_run_ = mpi::any(holds_run_);
  run_ = mpi::broadcast(run_);
}

RunFolder::~RunFolder() {
  if (lock_ >= 0) close(lock_);
}

fs::path RunFolder::latest_checkpoint(const fs::path& folder) {
  const Names files = read_list(folder).files;
  const auto last = std::find_if(files.rbegin(), files.rend(), file_names::step_of_checkpoint);
  if (last == files.rend()) {
    fail<InputError>(
        "--restart latest: no run has left a checkpoint in {}; name the run's folder with -o, or "
        "leave out --restart to start from the beginning",
        folder.string());
  }
  return folder / *last;
}

void RunFolder::check() const {
  std::error_code error;
  const fs::directory_iterator files(path_, error);
  if (error) {
    fail<InputError>("cannot write the output into {}: {}", path_.string(), error.message());
  }
  const List list = read_list(path_);
  if (list.exists && list.run != run_ && !use_.overwrite) {
    const bool resumable =
        use_.restarted_run.empty() && std::ranges::any_of(list.files, [](const std::string& name) {
          return file_names::step_of_checkpoint(name).has_value();
        });
    fail<InputError>(
        "{} holds another run; {}replace it with --overwrite, or choose another folder with -o",
        path_.string(), resumable ? "continue it with --restart latest, " : "");
  }
  const std::set<std::string> earlier(list.files.begin(), list.files.end());
  for (const fs::directory_entry& file : files) {
    const std::string name = file.path().filename();
    if (file_names::is_needed(name, output_, use_.first_step) && !earlier.contains(name)) {
      fail<InputError>(
          "{} is in the way, and no run wrote it there; move it, or choose another folder with -o",
          file.path().string());
    }
  }
}

void RunFolder::lock() {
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
}

void RunFolder::open() {
  mpi::on_root([this] {
    lock();
    // Another run may have come since the first look.
    check();
    if (continues()) return;
    for (const std::string& name : files()) fs::remove(path_ / name);
    write_file(path_ / list_name, fmt::format("{}\n{}{}\n", list_heading, run_label, run_));
  });
}

fs::path RunFolder::claim(const std::string& name) const {
  append_to_file(path_ / list_name, name + "\n");
  return path_ / name;
}

Names RunFolder::files() const { return read_list(path_).files; }

}  // namespace hugoniot
