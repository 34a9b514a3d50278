// The names of a run's files.
#pragma once

#include <optional>
#include <string>

#include "case/case.hpp"

namespace hugoniot::file_names {

inline constexpr const char* list = "run_files.txt";
inline constexpr const char* resolved_case = "case.toml";
inline constexpr const char* summary = "summary.json";
inline constexpr const char* fields = "fields.vtkhdf";
inline constexpr const char* surface = "surface.vtkhdf";
inline constexpr const char* fault = "fault.vtkhdf";
inline constexpr const char* moment_rate = "moment_rate.csv";
inline constexpr const char* profile = "profile.json";
inline constexpr const char* trace = "trace.json";
/// The temporary name of a checkpoint while it is written.
inline constexpr const char* unfinished_checkpoint = "checkpoint.part";
/// Returns the name under which a series is set aside if a restart cannot continue it.
std::string earlier(const std::string& series, int number);
std::string line(const Line& line);
std::string probe(const Probe& probe);
std::string fault_probe(const Probe& probe);
std::string image(const std::string& variable, std::int64_t frame);
std::string checkpoint(std::int64_t step);
/// Sheet 0 is the map of the whole domain.
std::string hazard(int sheet, std::string_view ending);
bool is_hazard(const std::string& name);

inline bool is_series(const std::string& name) {
  return name == fields || name == surface || name == fault;
}
bool is_line(const std::string& name);
inline bool is_strain(const std::string& name) {
  return name.starts_with("strain_r") && name.ends_with(".csv");
}
inline bool is_of_profile(const std::string& name) { return name == profile || name == trace; }
/// These return nothing if the name is not that of an image or a checkpoint, respectively.
std::optional<std::int64_t> frame_of_image(const std::string& name);
std::optional<std::int64_t> step_of_checkpoint(const std::string& name);

/// Whether a run that starts after that many steps may write a file of this name.
bool is_needed(const std::string& name, const Output& output, std::int64_t first_step);

}  // namespace hugoniot::file_names
