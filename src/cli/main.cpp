#include <CLI/CLI.hpp>
#include <csignal>
#include <iostream>

#include "base/error.hpp"
#include "base/mpi.hpp"
#include "base/text.hpp"
#include "cli/bench_options.hpp"
#include "cli/commands.hpp"

namespace hugoniot {
namespace {

using commands::Arguments;
using commands::ExitStatus;

/// The command that the command line selects, and its arguments.
struct Invocation : Arguments {
  ExitStatus (*command)(const Arguments&) = nullptr;
};

CLI::App& add_command(CLI::App& app, Invocation& invocation, const char* name, const char* help,
                      ExitStatus (*command)(const Arguments&)) {
  return *app.add_subcommand(name, help)->callback([&invocation, command] {
    invocation.command = command;
  });
}

CLI::App& with_case(CLI::App& command, Arguments& arguments) {
  command.add_option("CASE", arguments.case_file, "A case file, in TOML")->required();
  // Settings are taken one by one, because a list option would split a value such as [64, 64].
  command
      .add_option_function<std::string>(
          "--set", [&](const std::string& setting) { arguments.settings.push_back(setting); },
          "Replaces a value of the case; may be repeated")
      ->type_name("section.key=VALUE")
      ->trigger_on_parse();
  return command;
}

void with_run_options(CLI::App& run, Arguments& arguments) {
  run.add_option("-o,--output", arguments.output,
                 "The folder to write into; default: output/<case name>")
      ->type_name("DIR");
  run.add_flag("--overwrite", arguments.overwrite,
               "Removes the files of an earlier run in that folder");
  run.add_flag("--profile", arguments.profile,
               "Prints the time by phase, and writes a trace that Perfetto opens");
  run.add_option_function<std::string>(
         "--restart", [&](const std::string& text) { arguments.restart = text; },
         "Goes on from a checkpoint, or from the latest one in DIR")
      ->type_name("FILE|latest");
  run.add_option_function<std::string>(
         "--wall-time", [&](const std::string& text) { arguments.wall_time = text; },
         "Stops with a checkpoint within this time, such as 50m or 1h30m")
      ->type_name("TIME");
}

void with_tune_options(CLI::App& tune, Arguments& arguments) {
  tune.add_option("--time", arguments.tune_time, "For all trials, such as 90s or 5m")
      ->capture_default_str();
  tune.add_option("--ranks", arguments.tune.most_ranks,
                  "The most to try; default: the cores, and up to 4 on a GPU")
      ->check(CLI::Range(1, 4096));
  tune.add_option("--launcher", arguments.tune.launcher,
                  "The command that a number of ranks follows")
      ->capture_default_str();
  tune.add_option("--trial", arguments.tune.trial_steps)->group("");
}

void declare_commands(CLI::App& app, Invocation& arguments) {
  with_run_options(
      with_case(add_command(app, arguments, "run", "Runs a case", commands::run), arguments),
      arguments);
  with_tune_options(
      with_case(add_command(app, arguments, "tune", "Finds and stores a case's fastest settings",
                            commands::tuner),
                arguments),
      arguments);
  with_case(
      add_command(app, arguments, "check",
                  "Validates a case, and prints its cells, memory and first step", commands::check),
      arguments);
  with_case(
      add_command(app, arguments, "compile",
                  "Fills the kernel cache, for machines without a compiler", commands::compile),
      arguments)
      .add_option("--target", arguments.target,
                  "host, openmp, or a GPU architecture such as sm_90 or gfx90a; default: the "
                  "case's device");
  add_command(app, arguments, "examples", "Lists the bundled cases, or prints one",
              commands::examples)
      .add_option("NAME", arguments.example, "The case to print");
  add_command(app, arguments, "devices", "Lists the devices, and why one is unavailable",
              commands::devices);
  with_bench_options(add_command(app, arguments, "bench",
                                 "Measures a device, and checks every result", commands::benchmark),
                     arguments.bench);
}

void check_command_name(CLI::App& app, const std::string& word) {
  Names names;
  for (const CLI::App* command : app.get_subcommands({})) names.push_back(command->get_name());
  if (word.starts_with('-') || find_name(names, word) >= 0) return;
  fail<InputError>("unknown command {}; {}", quote(word), suggest(word, names));
}

ExitStatus dispatch(int count, char** words) {
  CLI::App app("Hugoniot solves hyperbolic PDEs on CPUs and GPUs.", "hugoniot");
  app.set_version_flag("--version", "hugoniot " HUGONIOT_VERSION);
  app.require_subcommand(1);
  Invocation arguments;
  declare_commands(app, arguments);
  if (count > 1) check_command_name(app, words[1]);
  try {
    app.parse(count, words);
  } catch (const CLI::Success& request) {
    if (mpi::is_root()) app.exit(request);
    return ExitStatus::finished;
  } catch (const CLI::ParseError& error) {
    const auto chosen = app.get_subcommands();
    fail<InputError>("{}; see 'hugoniot {}--help'", error.what(),
                     chosen.empty() ? "" : chosen[0]->get_name() + " ");
  }
  return arguments.command(arguments);
}

ExitStatus report(const std::exception& error, ExitStatus status) {
  if (mpi::is_root()) std::cerr << "error: " << error.what() << '\n';
  return status;
}

}  // namespace
}  // namespace hugoniot

int main(int count, char** words) {
  using namespace hugoniot;
  // A limit on the size of files then gives an error and a summary, as a full disk does.
  std::signal(SIGXFSZ, SIG_IGN);
  // A run continues when the reader of its output exits, as `head` does.
  std::signal(SIGPIPE, SIG_IGN);
  try {
    return dispatch(count, words);
  } catch (const InputError& error) {
    return report(error, ExitStatus::bad_input);
  } catch (const NumericalError& error) {
    return report(error, ExitStatus::numerical_failure);
  } catch (const std::exception& error) {
    return report(error, ExitStatus::other_failure);
  }
}
