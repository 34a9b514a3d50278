#include <CLI/CLI.hpp>
#include <csignal>
#include <iostream>

#include "base/error.hpp"
#include "base/mpi.hpp"
#include "base/text.hpp"
#include "cli/commands.hpp"

namespace hugoniot {
namespace {

using commands::Arguments;
using commands::ExitStatus;

/// The command that the words select, and its arguments.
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
  // Taken one by one, because a list option would split a value such as [64, 64].
  command
      .add_option_function<std::string>(
          "--set", [&](const std::string& setting) { arguments.settings.push_back(setting); },
          "Replaces a value of the case; may be repeated")
      ->type_name("section.key=VALUE")
      ->trigger_on_parse();
  return command;
}

void with_bench_options(CLI::App& command, bench::Options& options) {
  const auto option = [&](const char* name, auto& value, const std::string& help) {
    return command.add_option(name, value, help)->capture_default_str();
  };
  const auto list = [&](const char* name, auto& values, const std::string& help) {
    return option(name, values, "For rusanov, a list with commas: " + help)
        ->delimiter(',')
        ->allow_extra_args(false);
  };
  const auto one_of = [](const Names& words) { return CLI::IsMember(words, CLI::ignore_case); };
  option("NAME", options.name, join(bench::names()))->required();
  option("--device", options.compute.device, "The back end")
      ->transform(one_of(Compute::back_ends()));
  option("--device-type", options.compute.device_type, "Only devices of this type count")
      ->transform(one_of(Compute::device_types()));
  command
      .add_option("--device-number", options.compute.device_number,
                  "From 0; by default the ranks take them in turn")
      ->check(CLI::Range(0, 1024));
  option("--devices", options.devices, "For triad and matmul: how many each rank drives")
      ->check(CLI::Range(1, 1024));
  command
      .add_option("--size", options.size,
                  "Values, rows, bytes or cells along an edge, over all ranks")
      ->check(CLI::Range(Index{1}, Index{1} << 40U));
  option("--repeats", options.repeats, "A time is the median of these")->check(CLI::Range(1, 1000));
  option("--json", options.json, "Also writes the results to this file");
  option("--picture", options.picture, "For roofline: the PNG file");
  list("--patch", options.patch, "cells along a patch's edge")->check(CLI::Range(4, 128));
  list("--patches", options.patches, "numbers of patches")->check(CLI::Range(1, 1 << 20));
  list("--kernel", options.kernel, "flavours")->transform(one_of(Compute::flavours()));
  list("--launchers", options.launchers, "threads that launch")->check(CLI::Range(1, 256));
  option("--temporaries", options.compute.temporaries, "For rusanov")
      ->transform(one_of(Compute::temporary_orders()));
}

void declare_commands(CLI::App& app, Invocation& arguments) {
  CLI::App& run =
      with_case(add_command(app, arguments, "run", "Runs a case", commands::run), arguments);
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
    fail<InputError>("{}; see 'hugoniot --help'", error.what());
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
