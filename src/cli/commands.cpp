#include "cli/commands.hpp"

#include <hugoniot/simulation.hpp>

#include "base/embedded.hpp"
#include "base/error.hpp"
#include "base/text.hpp"
#include "cli/progress.hpp"
#include "device/kernel_cache.hpp"
#include "device/registry.hpp"

namespace hugoniot::commands {
namespace {

Result run_with_progress(const Simulation& simulation, const Arguments& arguments) {
  ProgressLine line;
  return simulation.run({arguments.output, arguments.overwrite,
                         [&](const Progress& progress) { line.show(progress); }});
}

struct Example {
  /// Such as "euler/sod", or "custom/traffic.hpp" for a header.
  std::string name;
  std::string_view text;
};

std::string without_extension(std::string_view name) {
  constexpr std::string_view extension = ".toml";
  if (name.ends_with(extension)) name.remove_suffix(extension.size());
  return std::string(name);
}

std::vector<Example> bundled_examples() {
  constexpr std::string_view folder = "examples/";
  std::vector<Example> all;
  for (const EmbeddedFile& file : embedded_files()) {
    if (file.path.starts_with(folder)) {
      all.push_back({without_extension(file.path.substr(folder.size())), file.text});
    }
  }
  return all;
}

/// The comment on its first line.
std::string_view title_of(const Example& example) {
  const std::string_view line = example.text.substr(0, example.text.find('\n'));
  return line.substr(line.find(' ') + 1);
}

}  // namespace

void run(const Arguments& arguments) {
  const Result result =
      run_with_progress(Simulation(arguments.case_file, arguments.settings), arguments);
  fmt::print("finished at t = {:.8g} after {} steps, at {} cell updates/s; the output is in {}\n",
             result.time, result.steps, format_count(result.cell_updates_per_second),
             result.output.string());
}

void check(const Arguments& arguments) {
  const Plan plan = Simulation(arguments.case_file, arguments.settings).check();
  fmt::print("{} is valid\n", arguments.case_file);
  fmt::print("  equation: {}\n", plan.equation);
  fmt::print("  device: {}\n", plan.device);
  fmt::print("  cells: {} in {} patch{}\n", plan.cells, plan.patches,
             plan.patches == 1 ? "" : "es");
  fmt::print("  memory: {}\n", format_bytes(static_cast<double>(plan.memory_bytes)));
  fmt::print("  first time step: {:.8g}\n", plan.first_step);
}

void compile(const Arguments& arguments) {
  const std::string target =
      Simulation(arguments.case_file, arguments.settings).compile(arguments.target);
  fmt::print("the kernels for {} are in {}\n", target, KernelCache().root().string());
}

void examples(const Arguments& arguments) {
  if (arguments.example.empty()) {
    for (const Example& example : bundled_examples()) {
      fmt::print("{:<26}{}\n", example.name, title_of(example));
    }
    return;
  }
  const std::string wanted = "/" + without_extension(lower_case(arguments.example));
  Names names;
  for (const Example& example : bundled_examples()) {
    if (("/examples/" + example.name).ends_with(wanted)) {
      fmt::print("{}", example.text);
      return;
    }
    names.push_back(example.name.substr(example.name.find('/') + 1));
  }
  fail<InputError>("there is no example {}; {}", quote(arguments.example),
                   suggest(arguments.example, names));
}

void devices(const Arguments& /*arguments*/) { fmt::print("{}", describe_devices()); }

}  // namespace hugoniot::commands
