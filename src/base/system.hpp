// What the operating system offers: the environment, other programs and memory.
#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

namespace hugoniot {

/// Nothing if the variable is unset or empty.
std::optional<std::string> environment(const char* name);

struct Finished {
  /// -1 if a signal has ended it.
  int status = -1;
  /// Standard output and standard error together.
  std::string output;
};

/// Runs a program from the search path, with no shell between. Nothing if it cannot be started.
/// It does not see the `hidden` environment variables.
std::optional<Finished> run_program(const std::vector<std::string>& command,
                                    const std::vector<std::string>& hidden = {});

/// The file that `run_program` would run, past any links.
std::optional<std::filesystem::path> find_program(const std::string& name);

/// The same text for processes that may use the same cores.
std::string allowed_cores();

/// The bytes that this process can still get without swapping or meeting a limit.
double available_host_memory();

/// The memory that a container or a batch scheduler leaves, by a process's list of its groups.
double control_group_headroom(const std::filesystem::path& groups,
                              const std::filesystem::path& root);

}  // namespace hugoniot
