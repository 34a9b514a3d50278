// What the operating system offers: the environment, other programs and memory.
#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

namespace hugoniot {

/// Returns the variable's value, or nothing if it is unset or empty.
std::optional<std::string> environment(const char* name);

struct Finished {
  /// The exit status; -1 if a signal ended the program.
  int status = -1;
  /// Standard output and standard error together.
  std::string output;
};

/// Runs a program from the search path, without a shell and without the `hidden` environment
/// variables. Returns nothing if it cannot be started.
std::optional<Finished> run_program(const std::vector<std::string>& command,
                                    const std::vector<std::string>& hidden = {});

/// Returns the file that `run_program` would run, with links resolved.
std::optional<std::filesystem::path> find_program(const std::string& name);

/// Returns the process's CPU affinity mask as text, for comparison between processes.
std::string allowed_cores();

/// Returns the bytes that this process can still allocate without swapping or meeting a limit.
double available_host_memory();

/// Returns the memory left under the cgroup limits of a container or a batch scheduler. `groups` is
/// a file such as /proc/self/cgroup.
double control_group_headroom(const std::filesystem::path& groups,
                              const std::filesystem::path& root);

}  // namespace hugoniot
