#include "io/run_folder.hpp"

#include <fcntl.h>
#include <sys/file.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <random>
#include <set>
#include <span>
#include <utility>

#include "base/agreement.hpp"
#include "base/error.hpp"
#include "base/files.hpp"
#include "base/log.hpp"
#include "base/mpi.hpp"
#include "io/file_list.hpp"

namespace hugoniot {
namespace fs = std::filesystem;
namespace {

/// Returns whether the folder's series lead up to the checkpoint. Throws InputError if they once
/// did, but the run has since restarted from an earlier step.
bool leads_to(const FileList& list, const RunFolder::Use& use, const fs::path& folder) {
  const auto own = std::ranges::find(list.legs, use.restarted_leg, &FileList::Leg::name);
  if (use.restarted_leg.empty() || own == list.legs.end()) return false;
  for (const FileList::Leg& later : std::span(own + 1, list.legs.end())) {
    if (later.first_step >= use.first_step) continue;
    fail<InputError>(
        "the run in {} has gone back to step {} since it wrote that checkpoint of step {}, so its "
        "series no longer lead there; restart into another folder with -o",
        folder.string(), later.first_step, use.first_step);
  }
  return true;
}

}  // namespace

RunFolder::RunFolder(fs::path path, const Output& output, Use use)
    : path_(std::move(path)), output_(output), use_(std::move(use)) {
  mpi::on_root([this] {
    const FileList list = FileList::read(path_);
    holds_run_ = list.exists;
    continues_ = leads_to(list, use_, path_);
    std::random_device random;
    leg_ = fmt::format("{:08x}{:08x}", random(), random());
    std::error_code absent;
    if (fs::exists(path_, absent)) check();
  });
  holds_run_ = mpi::any(holds_run_);
  continues_ = mpi::any(continues_);
  leg_ = mpi::broadcast(leg_);
}

void RunFolder::unlock() {
  if (lock_ >= 0) close(std::exchange(lock_, -1));
}

fs::path RunFolder::latest_checkpoint(const fs::path& folder) {
  Names files = FileList::read(folder).files;
  std::erase_if(files,
                [](const std::string& name) { return !file_names::step_of_checkpoint(name); });
  if (files.empty()) {
    fail<InputError>(
        "--restart latest: no run has left a checkpoint in {}, by the list in {}; name the run's "
        "folder with -o, or leave out --restart to start from the beginning",
        folder.string(), file_names::list);
  }
  return folder / files.back();
}

void RunFolder::check() const {
  std::error_code error;
  const fs::directory_iterator files(path_, error);
  if (error) {
    fail<InputError>("cannot write the output into {}: {}", path_.string(), error.message());
  }
  const FileList list = FileList::read(path_);
  const bool replaces = list.exists && !leads_to(list, use_, path_);
  if (replaces && !use_.overwrite) {
    const bool resumable =
        use_.restarted_leg.empty() && std::ranges::any_of(list.files, [](const std::string& name) {
          return file_names::step_of_checkpoint(name).has_value();
        });
    fail<InputError>(
        "{} holds another run; {}replace it with --overwrite, or choose another folder with -o",
        path_.string(), resumable ? "continue it with --restart latest, " : "");
  }
  const fs::path folder = fs::canonical(path_);
  for (const std::string& name : list.files) {
    const bool is_lost = replaces || file_names::is_line(name) ||
                         file_names::is_needed(name, output_, use_.first_step);
    if (!is_lost || !use_.inputs.contains(folder / name)) continue;
    fail<InputError>("{} {}, which this run reads; move it, or choose another folder with -o",
                     replaces ? "--overwrite would remove" : "the restart would rewrite",
                     (path_ / name).string());
  }
  const std::set<std::string> earlier(list.files.begin(), list.files.end());
  for (const fs::directory_entry& file : files) {
    const std::string name = file.path().filename();
    const bool is_needed = file_names::is_needed(name, output_, use_.first_step) ||
                           (use_.profiles && file_names::is_of_profile(name));
    if (is_needed && !earlier.contains(name)) FileList::refuse_foreign(file.path());
  }
}

void RunFolder::lock() {
  std::error_code error;
  fs::create_directories(path_, error);
  if (error) {
    fail<InputError>("cannot create the output folder {}: {}", path_.string(), error.message());
  }
  lock_ = ::open(FileList::path_in(path_).c_str(), O_RDWR | O_CREAT | O_CLOEXEC, 0666);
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
    // Another run may have used the folder since the first check.
    check();
    FileList::migrate(path_);
    save_edited_files();
    if (continues_) {
      // Later checkpoints stay, but from now on this one is the latest.
      const std::string source = file_names::checkpoint(use_.first_step);
      if (find_name(files(), source) >= 0) claim(source);
    } else {
      for (const std::string& name : files()) {
        if (!use_.attachments.contains(fs::canonical(path_) / name)) fs::remove(path_ / name);
      }
      write_file(path_ / file_names::list, FileList::heading);
    }
    append_to_file(path_ / file_names::list, FileList::line_of({leg_, use_.first_step}));
  });
}

void RunFolder::save_edited_files() const {
  const FileList list = FileList::read(path_);
  for (const std::string& name : list.files) {
    if (!list.is_edited(path_ / name)) continue;
    fs::path copy = path_ / name;
    for (int number = 1; fs::exists(copy); ++number) {
      copy.replace_filename(fmt::format("edited_{}_{}", number, name));
    }
    writing(copy, [&] { fs::copy_file(path_ / name, copy); });
    inform(fmt::format("{} may have been edited since its run, and is kept as {}", name,
                       copy.string()));
  }
}

fs::path RunFolder::claim(const std::string& name) const {
  append_to_file(path_ / file_names::list, name + "\n");
  return path_ / name;
}

void RunFolder::set_aside(const std::string& name, std::string_view reason) const {
  const fs::path file = path_ / name;
  fs::path aside = file;
  for (int number = 1; fs::exists(aside); ++number) {
    aside.replace_filename(file_names::earlier(name, number));
  }
  fs::rename(file, claim(aside.filename()));
  warn(fmt::format("{} cannot be continued ({}); it is kept as {}, and a new series begins",
                   file.string(), reason, aside.filename().string()));
}

void RunFolder::note_contents(const Names& names) const {
  std::string lines;
  for (const std::string& name : names) {
    if (!file_names::step_of_checkpoint(name)) lines += FileList::line_with_checksum(path_ / name);
  }
  append_to_file(path_ / file_names::list, lines);
}

void RunFolder::note_results() const {
  Names names = files();
  std::erase(names, file_names::resolved_case);
  note_contents(names);
}

Names RunFolder::files() const { return FileList::read(path_).files; }

}  // namespace hugoniot
