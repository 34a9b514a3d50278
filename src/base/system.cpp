#include "base/system.hpp"

#include <fcntl.h>
#include <spawn.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <cmath>
#include <cstdlib>
#include <filesystem>
#include <sstream>

#include "base/error.hpp"
#include "base/files.hpp"

namespace hugoniot {
namespace fs = std::filesystem;
namespace {

std::string drain(int descriptor) {
  std::string text;
  std::array<char, 4096> block{};
  for (ssize_t count = 0; (count = read(descriptor, block.data(), block.size())) != 0;) {
    if (count < 0 && errno != EINTR) break;
    text.append(block.data(), std::max<ssize_t>(count, 0));
  }
  return text;
}

std::vector<char*> environment_without(const std::vector<std::string>& names) {
  std::vector<char*> entries;
  for (char* const* entry = environ; *entry != nullptr; ++entry) {
    const std::string_view text = *entry;
    if (std::ranges::count(names, text.substr(0, text.find('='))) == 0) entries.push_back(*entry);
  }
  entries.push_back(nullptr);
  return entries;
}

/// Returns the text after a label in one of Linux's status files.
std::string after_label(const fs::path& file, std::string_view label) {
  std::istringstream lines(try_read_file(file).value_or(""));
  for (std::string line; std::getline(lines, line);) {
    if (line.starts_with(label)) return line.substr(label.size());
  }
  return "";
}

double number_in(const fs::path& file, std::string_view label, double otherwise) {
  double value = 0;
  return std::istringstream(after_label(file, label)) >> value ? value : otherwise;
}

/// Returns the least headroom of a control group and its ancestors. The page cache counts as free.
double headroom_in(const fs::path& root, fs::path group, const char* limit_file,
                   const char* in_use) {
  double headroom = HUGE_VAL;
  for (;; group = group.parent_path()) {
    const double limit = number_in(root / group / limit_file, "", HUGE_VAL);
    headroom = std::min(headroom, limit - number_in(root / group / "memory.stat", in_use, 0));
    if (group.empty()) return headroom;
  }
}

double address_space_headroom() {
  rlimit limit{};
  if (getrlimit(RLIMIT_AS, &limit) != 0 || limit.rlim_cur == RLIM_INFINITY) return HUGE_VAL;
  return static_cast<double>(limit.rlim_cur) - 1024 * number_in("/proc/self/status", "VmSize:", 0);
}

}  // namespace

std::optional<std::string> environment(const char* name) {
  const char* value = std::getenv(name);
  if (value == nullptr || *value == '\0') return std::nullopt;
  return value;
}

std::optional<Finished> run_program(const std::vector<std::string>& command,
                                    const std::vector<std::string>& hidden) {
  std::vector<char*> words;
  words.reserve(command.size() + 1);
  for (const std::string& word : command) words.push_back(const_cast<char*>(word.c_str()));
  words.push_back(nullptr);

  std::array<int, 2> ends{};
  if (pipe2(ends.data(), O_CLOEXEC) != 0) fail("cannot create a pipe: {}", system_message());
  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  posix_spawn_file_actions_addopen(&actions, STDIN_FILENO, "/dev/null", O_RDONLY, 0);
  posix_spawn_file_actions_adddup2(&actions, ends[1], STDOUT_FILENO);
  posix_spawn_file_actions_adddup2(&actions, ends[1], STDERR_FILENO);
  pid_t child = 0;
  const int error = posix_spawnp(&child, words[0], &actions, nullptr, words.data(),
                                 environment_without(hidden).data());
  posix_spawn_file_actions_destroy(&actions);
  close(ends[1]);
  std::string output = drain(ends[0]);
  close(ends[0]);
  if (error != 0) return std::nullopt;

  int status = 0;
  while (waitpid(child, &status, 0) < 0 && errno == EINTR) {
  }
  return Finished{WIFEXITED(status) ? WEXITSTATUS(status) : -1, std::move(output)};
}

std::optional<std::filesystem::path> find_program(const std::string& name) {
  const bool is_path = name.find('/') != std::string::npos;
  std::istringstream folders(is_path ? "." : environment("PATH").value_or(""));
  for (std::string folder; std::getline(folders, folder, ':');) {
    const std::filesystem::path file = std::filesystem::path(folder) / name;
    if (access(file.c_str(), X_OK) == 0) return std::filesystem::canonical(file);
  }
  return std::nullopt;
}

std::string allowed_cores() { return after_label("/proc/self/status", "Cpus_allowed:"); }

double control_group_headroom(const fs::path& groups, const fs::path& root) {
  double headroom = headroom_in(root, after_label(groups, "0::/"), "memory.max", "anon ");
  // Version 1 has a line for each controller, such as "4:memory:/slurm/job_7".
  constexpr std::string_view controller = ":memory:/";
  std::istringstream lines(try_read_file(groups).value_or(""));
  for (std::string line; std::getline(lines, line);) {
    const std::size_t at = line.find(controller);
    if (at == std::string::npos) continue;
    headroom = std::min(headroom, headroom_in(root / "memory", line.substr(at + controller.size()),
                                              "memory.limit_in_bytes", "total_rss "));
  }
  return headroom;
}

double available_host_memory() {
  const double free = 1024 * number_in("/proc/meminfo", "MemAvailable:", HUGE_VAL);
  return std::max(0.0,
                  std::min({free, control_group_headroom("/proc/self/cgroup", "/sys/fs/cgroup"),
                            address_space_headroom()}));
}

}  // namespace hugoniot
