#include "case/schema.hpp"
#include "case/method.hpp"

#include <fmt/format.h>

namespace hugoniot {
namespace {

struct Section {
  std::string name;
  /// The valid keys; empty where they depend on the equation or the user chooses them.
  Names keys;
  bool is_list = false;
};

Names scheme_keys() {
  Names keys{"method"};
  for (const RegisteredMethod& method : registered_methods()) {
    for (const std::string& key : method.keys) {
      if (find_name(keys, key) < 0) keys.push_back(key);
    }
  }
  return keys;
}

const std::vector<Section>& sections() {
  static const std::vector<Section> all{
      {"constants", {}},
      {"definitions", {}},
      {"equation", {}},
      {"fields", {}},
      {"series", {}},
      {"tables", {}},
      {"source", {}},
      {"domain",
       {"lower", "upper", "cells", "cell_size", "patch", "mesh", "size", "planes", "straighten",
        "cracks", "crs", "z_axis", "coordinates", "spacing", "radius"}},
      {"scheme", scheme_keys()},
      {"initial", {}},
      {"boundary", {"all", "x_lower", "x_upper", "y_lower", "y_upper", "z_lower", "z_upper"}},
      {"solid", {"distance", "file", "scale", "angle", "shift", "fluid", "boundary", "pivot"}},
      {"attenuation", {"band", "reference_frequency", "mechanisms"}},
      {"plasticity", {"cohesion", "friction", "relaxation_time", "stress"}},
      {"fault", {}},
      {"finite_source", {}, true},
      {"point_source", {}, true},
      {"seafloor", {}, true},
      {"levee", {}, true},
      {"puncture", {}, true},
      {"relativity",
       {"every", "horizons", "wave_radii", "wave_cell_size", "lowest_frequency", "finest_radius"}},
      {"refinement",
       {"levels", "variable", "tolerance", "rest", "region", "zone", "every", "refine_above",
        "coarsen_below", "edges"}},
      {"time", {"start", "end", "steps", "step", "stepping", "steady", "residual"}},
      {"compute",
       {"device", "device_type", "device_number", "precision", "mantissa_bits", "threads", "kernel",
        "temporaries", "residency", "device_memory", "host_memory", "batch", "queues",
        "steps_per_pass", "scratch", "keep_on_device", "skeleton", "overlap"}},
      {"output",
       {"every",       "fields",        "vectors",  "images",        "show_patches", "line",
        "probe",       "probe_every",   "maxima",   "diagnostics",   "surface",      "fault",
        "fault_probe", "subdivisions",  "stations", "ground_motion", "variables",    "derived",
        "history",     "history_every", "section",  "flows",         "hazard",       "window"}},
      {"checkpoint", {"every", "every_steps", "keep"}},
      {"exact", {}}};
  return all;
}

std::string advice(const Entry& table, const std::string& key, const Names& keys) {
  Names homes;
  for (const Section& section : sections()) {
    if (find_name(section.keys, key) >= 0) homes.push_back("[" + section.name + "]");
  }
  if (homes.empty()) return suggest(key, keys);
  const std::string here = table.path().empty() ? "" : "; " + suggest(key, keys);
  return fmt::format("'{}' belongs in {}{}", key, join(homes, " or "), here);
}

}  // namespace

Names section_names() {
  Names names;
  for (const Section& section : sections()) names.push_back(section.name);
  return names;
}

void check_fixed_keys(const Entry& root) {
  allow_keys(root, section_names());
  for (const Section& section : sections()) {
    const auto table = root.find(section.name);
    if (table && !table->is_table() && !section.is_list) {
      table->reject_type(fmt::format("a section [{}]", section.name));
    }
    // The surfaces of a tetrahedral mesh may have any names.
    const auto domain = root.find("domain");
    if (section.name == "boundary" && domain && domain->find("mesh")) continue;
    if (table && !section.keys.empty()) allow_keys(*table, section.keys);
  }
}

void allow_keys(const Entry& table, const Names& keys) {
  for (const std::string& key : table.keys()) {
    if (find_name(keys, key) >= 0) continue;
    const Entry entry = table.require(key);
    const bool is_section = table.path().empty() && entry.is_table();
    entry.reject(
        fmt::format("unknown {}; {}", is_section ? "section" : "key", advice(table, key, keys)));
  }
}

int choose(const Entry& entry, const Names& options) {
  const std::string text = entry.text();
  if (const int exact = find_name(options, text); exact >= 0) return exact;
  for (std::size_t i = 0; i < options.size(); ++i) {
    if (lower_case(options[i]) == lower_case(text)) return static_cast<int>(i);
  }
  entry.reject(fmt::format("{} is not available; {}", quote(text), suggest(text, options)));
}

}  // namespace hugoniot
