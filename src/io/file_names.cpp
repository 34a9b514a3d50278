#include "io/file_names.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <charconv>

namespace hugoniot::file_names {
namespace {

/// The number between a name's last underscore and its extension.
std::optional<std::int64_t> number_in(std::string_view name, std::string_view extension) {
  if (!name.ends_with(extension)) return std::nullopt;
  name.remove_suffix(extension.size());
  name.remove_prefix(name.rfind('_') + 1);
  std::int64_t number = 0;
  const auto [end, error] = std::from_chars(name.begin(), name.end(), number);
  return error == std::errc{} && end == name.end() ? std::optional(number) : std::nullopt;
}

}  // namespace

std::string earlier(const std::string& series, int number) {
  const std::size_t dot = series.find('.');
  return fmt::format("earlier_{}_{}{}", series.substr(0, dot), number, series.substr(dot));
}
std::string line(const Line& line) { return fmt::format("line_{}.csv", line.name); }
std::string probe(const Probe& probe) { return fmt::format("probe_{}.csv", probe.name); }
std::string fault_probe(const Probe& probe) {
  return fmt::format("fault_probe_{}.csv", probe.name);
}
std::string image(const std::string& variable, std::int64_t frame) {
  return fmt::format("{}_{:04}.png", variable, frame);
}
std::string checkpoint(std::int64_t step) { return fmt::format("checkpoint_{}.h5", step); }

std::string hazard(int sheet, std::string_view ending) {
  return sheet == 0 ? fmt::format("hazard{}", ending) : fmt::format("hazard_{}{}", sheet, ending);
}

bool is_hazard(const std::string& name) {
  constexpr std::string_view numbered = "hazard_";
  int sheet = 0;
  if (name.starts_with(numbered)) {
    std::from_chars(&name[numbered.size()], &name[name.size()], sheet);
  }
  return std::ranges::any_of(std::array{".nc", ".tif", "_rise.png", "_arrival.png"},
                             [&](const char* ending) { return name == hazard(sheet, ending); });
}

bool is_line(const std::string& name) {
  return name.starts_with("line_") && name.ends_with(".csv");
}

std::optional<std::int64_t> frame_of_image(const std::string& name) {
  return number_in(name, ".png");
}

std::optional<std::int64_t> step_of_checkpoint(const std::string& name) {
  const auto step = number_in(name, ".h5");
  return step && name == checkpoint(*step) ? step : std::nullopt;
}

bool is_needed(const std::string& name, const Output& output, std::int64_t first_step) {
  using std::ranges::any_of;
  if (const auto step = step_of_checkpoint(name)) return *step > first_step;
  if (const auto frame = frame_of_image(name)) {
    return any_of(output.images,
                  [&](const Image& shown) { return name == image(shown.name, *frame); });
  }
  return name == resolved_case || name == summary || name == unfinished_checkpoint ||
         find_name(output.tables, name) >= 0 || (output.fields && name == fields) ||
         (output.surface && name == surface) || (output.fault && name == fault) ||
         (output.moment_rate && name == moment_rate) || (output.hazard && is_hazard(name)) ||
         any_of(output.fault_probes,
                [&](const Probe& each) { return name == fault_probe(each); }) ||
         any_of(output.lines, [&](const Line& each) { return name == line(each); }) ||
         (name.starts_with("probe_") && name.ends_with(".csv") &&
          std::ranges::count(output.probes, std::string_view(name).substr(6, name.size() - 10),
                             &Probe::name) > 0);
}

}  // namespace hugoniot::file_names
