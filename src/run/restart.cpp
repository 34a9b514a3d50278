#include "run/restart.hpp"

#include <algorithm>
#include <set>

#include "base/agreement.hpp"
#include "base/error.hpp"
#include "base/log.hpp"
#include "base/mpi.hpp"
#include "case/sides.hpp"

namespace hugoniot {
namespace fs = std::filesystem;
namespace {

std::string value_in(const Settings& settings, const std::string& key) {
  const auto found = settings.find(key);
  return found == settings.end() ? "unset" : found->second;
}

[[noreturn]] void refuse(const Checkpoint& checkpoint, std::string_view what, std::string_view now,
                         std::string_view stored, std::string_view rule) {
  fail<InputError>("{} is {}, but the checkpoint {} has {}; {}", what, now,
                   checkpoint.path().string(), stored, rule);
}

/// Refuses a new expression under an old name, whose values would continue the old ones.
void check_same_meanings(const Case& spec, const Checkpoint& checkpoint, std::string_view table,
                         std::string_view remedy) {
  const Settings& stored = checkpoint.header().settings;
  for (const auto& [key, now] : header_for(spec, {}).settings) {
    if (!key.starts_with(table) || !stored.contains(key) || stored.at(key) == now) continue;
    refuse(checkpoint, key, now, stored.at(key), remedy);
  }
}

void check_keeps_fields(const Case& spec, const Checkpoint& checkpoint) {
  constexpr const char* cause =
      "its fields were open to an edit from Python, so a restart keeps them";
  check_same_meanings(spec, checkpoint, "fields.", cause);
  if (spec.domain.levels > 0) {
    refuse(checkpoint, "refinement.levels", std::to_string(spec.domain.levels), "0", cause);
  }
  if (spec.equation.seafloor() != nullptr) refuse(checkpoint, "seafloor", "given", "none", cause);
}

void check_compatible(const Case& spec, const Checkpoint& checkpoint) {
  const CheckpointHeader& stored = checkpoint.header();
  Settings layout = header_for(spec, {}).layout;
  if (checkpoint.lacks_limiter_of(spec)) {
    layout["scheme.method"] = spec.scheme.stored_kind_without_limiter;
  }
  // The method is checked first, since changing it may also change the defaults of other keys.
  checkpoint.require_same("scheme.method", layout.at("scheme.method"));
  for (const char* key : {coordinates_key, solid_key}) {
    checkpoint.require_same(key, value_in(layout, key));
  }
  for (const auto& [key, value] : layout) checkpoint.require_same(key, value);
  if (spec.domain.levels < stored.levels) {
    refuse(checkpoint, "refinement.levels", std::to_string(spec.domain.levels),
           std::to_string(stored.levels), "a restart can add levels, but not remove them");
  }
  if (std::ranges::any_of(spec.output.maxima, [](const Tracked& of) { return !!of.derived; })) {
    check_same_meanings(spec, checkpoint, "output.derived.",
                        "its running maxima continue, so give the new expression a new name");
  }
  if (stored.history.has_edited_fields) check_keeps_fields(spec, checkpoint);
  const Clock& clock = stored.history.clock;
  if (spec.time.start > clock.time) {
    refuse(checkpoint, "time.start", fmt::format("{}", spec.time.start),
           fmt::format("t = {}", clock.time), "a restart goes on from that time");
  }
  if (spec.time.end && *spec.time.end < clock.time) {
    refuse(checkpoint, "time.end", fmt::format("{}", *spec.time.end),
           fmt::format("t = {}", clock.time), "give a later end");
  }
  if (spec.time.steps && *spec.time.steps < clock.steps) {
    refuse(checkpoint, "time.steps", std::to_string(*spec.time.steps), std::to_string(clock.steps),
           "steps count from the start of the run");
  }
}

bool bears_on_results(std::string_view key) {
  if (key == "compute.mantissa_bits") return true;
  constexpr std::array others{"time.end",    "time.steps", "compute.", "output.",
                              "checkpoint.", "exact.",     "domain."};
  return std::ranges::none_of(others, [key](const char* start) { return key.starts_with(start); });
}

const char* effect_of_change(std::string_view key, const Case& spec) {
  if (!key.starts_with("initial.")) return "the new value holds from here on";
  if (spec.equation.is_second_order() && side_kinds(spec).radiative != 0) {
    return "a restart ignores [initial], but for its values far away, which radiative sides keep";
  }
  return spec.equation.boundary_kinds.empty()
             ? "a restart ignores [initial]"
             : "a restart ignores [initial], but for the equation's boundaries that refer to it";
}

void warn_of_changes(const Settings& stored, const Case& spec) {
  const Settings now = header_for(spec, {}).settings;
  std::set<std::string> keys;
  for (const Settings* settings : {&stored, &now}) {
    for (const auto& [key, value] : *settings) keys.insert(key);
  }
  for (const std::string& key : keys) {
    if (!bears_on_results(key) || value_in(stored, key) == value_in(now, key)) continue;
    std::string text =
        fmt::format("{} was {:.200} and is now {:.200}; {}", key, value_in(stored, key),
                    value_in(now, key), effect_of_change(key, spec));
    replace_all(text, "\n", " ");
    warn(text);
  }
}

void rewind_or_set_aside(const RunFolder& folder, const std::string& name, const Engine& engine,
                         SeriesEnd end) {
  try {
    engine.rewind_series(folder.path() / name, end);
  } catch (const Error& error) {
    folder.set_aside(name, error.what());
  }
}

}  // namespace

Checkpoint open_checkpoint(const Case& spec, const fs::path& wanted, const fs::path& folder) {
  std::string path = wanted;
  if (lower_case(path) == "latest") {
    mpi::on_root([&] { path = RunFolder::latest_checkpoint(folder); });
  }
  Checkpoint checkpoint(mpi::broadcast(path));
  check_compatible(spec, checkpoint);
  warn_of_changes(checkpoint.header().settings, spec);
  return checkpoint;
}

void check_same_series(const Case& spec, const Checkpoint& checkpoint) {
  for (const char* table : {"output.derived.", "output.history."}) {
    check_same_meanings(
        spec, checkpoint, table,
        "give the new expression a new name, or restart into another folder with -o");
  }
  const std::string probes = header_for(spec, {}).probes;
  if (probes == checkpoint.header().probes) return;
  refuse(checkpoint, "output.probe", probes, checkpoint.header().probes,
         "to change the probes, restart into another folder with -o");
}

void rewind_folder(const RunFolder& folder, const Engine& engine, const Checkpoint& checkpoint) {
  const History& history = checkpoint.header().history;
  mpi::on_root([&] {
    for (const std::string& name : folder.files()) {
      const bool outdated =
          name == file_names::summary || name == file_names::unfinished_checkpoint ||
          file_names::frame_of_image(name) >= history.frames || file_names::is_line(name) ||
          file_names::is_strain(name) || file_names::is_hazard(name);
      if (outdated) fs::remove(folder.path() / name);
      if (file_names::is_series(name)) {
        rewind_or_set_aside(folder, name, engine, {history.clock.time, history.has_frame});
      }
    }
  });
}

}  // namespace hugoniot
