#pragma once

#include <CLI/CLI.hpp>

#include "base/text.hpp"
#include "tools/bench/bench.hpp"

namespace hugoniot {

inline CLI::IsMember one_of(const Names& words) { return CLI::IsMember(words, CLI::ignore_case); }

/// Returns an error message unless the text is a whole number in digits.
inline std::string in_digits(const std::string& text) {
  const bool is_whole = text.find_first_not_of("0123456789") == std::string::npos;
  return is_whole ? "" : quote(text) + " is not a whole number in digits";
}

inline void with_bench_lists(CLI::App& command, bench::Options& options) {
  const auto list = [&](const char* name, auto& values, const std::string& help) {
    return command.add_option(name, values, "A list with commas: " + help)
        ->capture_default_str()
        ->delimiter(',')
        ->allow_extra_args(false);
  };
  list("--patch", options.patch, "cells along a patch's edge")->check(CLI::Range(4, 64));
  list("--patches", options.patches, "numbers of patches")->check(CLI::Range(1, 1 << 20));
  list("--kernel", options.kernel, "flavours")->transform(one_of(Compute::flavours()));
  list("--launchers", options.launchers, "threads that launch")->check(CLI::Range(1, 256));
  list("--equation", options.equation, "equations")
      ->transform(one_of({"euler", "acoustic", "elastic"}));
  list("--dimension", options.dimension, "2 or 3")->check(CLI::Range(2, 3));
  list("--steps", options.steps, "steps between transfers")->check(CLI::Range(1, 1024));
  list("--problem", options.problem, "what to stream")
      ->transform(one_of({"heat_7", "heat_19", "euler"}));
  list("--state", options.state, "sizes of the state, in MiB")->check(CLI::Range(1, 1 << 26));
  list("--mode", options.mode, "ways to stream")->transform(one_of(options.mode));
}

inline void with_bench_options(CLI::App& command, bench::Options& options) {
  const auto option = [&](const char* name, auto& value, const std::string& help) {
    return command.add_option(name, value, help)->capture_default_str();
  };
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
                  "Values, rows, bytes, batches, elements or cells along an edge, over all ranks")
      ->check(in_digits)
      ->check(CLI::Range(Index{1}, Index{1} << 40U));
  option("--repeats", options.repeats, "A time is the median of these")->check(CLI::Range(1, 1000));
  option("--json", options.json, "Also writes the results to this file");
  option("--picture", options.picture, "For roofline: the PNG file");
  option("--device-memory", options.device_memory, "For stream: the budget, such as '1 GiB'");
  option("--host-memory", options.host_memory, "For stream: likewise");
  option("--scratch", options.scratch, "For stream: a folder for what exceeds that");
  with_bench_lists(command, options);
  command.parse_complete_callback([&command, &options] {
    for (const CLI::Option* given : command.parse_order()) {
      options.given.push_back(given->get_name());
    }
  });
  option("--temporaries", options.compute.temporaries, "For rusanov")
      ->transform(one_of(Compute::temporary_orders()));
}

}  // namespace hugoniot
