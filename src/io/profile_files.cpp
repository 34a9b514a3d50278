#include "io/profile_files.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <nlohmann/json.hpp>
#include <numeric>

#include "base/agreement.hpp"
#include "base/files.hpp"
#include "base/mpi.hpp"
#include "base/text.hpp"

namespace hugoniot {
namespace {

using Json = nlohmann::ordered_json;

/// Has the root receive each rank's text in turn, so that it holds one at a time.
void for_each_rank(const std::string& own,
                   const std::function<void(int, const std::string&)>& receive) {
  for (int rank = 0; rank < mpi::size(); ++rank) {
    const std::string text = mpi::send_to_root(own, rank);
    mpi::on_root([&] { receive(rank, text); });
  }
}

/// Returns this rank's trace events as JSON, each preceded by a comma.
std::string trace_events(const Profile& profile) {
  std::string text;
  const auto add = [&](Json event, int track) {
    event["pid"] = mpi::rank();
    event["tid"] = track;
    text += ",\n" + event.dump();
  };
  const auto name = [&](const char* what, const std::string& called, int track) {
    add({{"ph", "M"}, {"name", what}, {"args", {{"name", called}}}}, track);
  };
  name("process_name", fmt::format("rank {}", mpi::rank()), 0);
  std::map<std::string, int> tracks;
  for (const auto& [label, total] : profile.totals()) {
    const auto [track, is_new] = tracks.try_emplace(label.track, tracks.size() + 1);
    if (is_new) name("thread_name", label.track, track->second);
  }
  for (const auto& [label, start, seconds] : profile.intervals()) {
    // Times are rounded to whole nanoseconds, so that nested spans stay nested.
    const double from = std::round(start * 1e9);
    const double to = std::round((start + seconds) * 1e9);
    add({{"ph", "X"},
         {"name", label->group.empty() ? std::string(label->name)
                                       : fmt::format("{}: {}", label->name, label->group)},
         {"ts", from / 1e3},
         {"dur", (to - from) / 1e3}},
        tracks[label->track]);
  }
  return text;
}

void write_trace(const RunFolder& folder, const Profile& profile) {
  std::filesystem::path file;
  for_each_rank(trace_events(profile), [&](int rank, const std::string& events) {
    if (rank == 0) {
      file = folder.claim(file_names::trace);
      write_file(file, R"({"format_version": 1, "traceEvents": [)");
    }
    append_to_file(file,
                   events.substr(rank == 0 ? 1 : 0) + (rank + 1 == mpi::size() ? "\n]}\n" : ""));
  });
}

struct Phase {
  std::vector<double> seconds = std::vector<double>(mpi::size());
  Index count = 0;
};

/// The phases, keyed by host or device, by name, and by group of patches.
using Phases = std::map<std::array<std::string, 3>, Phase>;

Phases gather_phases(const Profile& profile) {
  Json own = Json::array();
  for (const auto& [label, total] : profile.totals()) {
    own.push_back({{label.track == "host" ? "host" : "device", label.name, label.group},
                   total.seconds,
                   total.count});
  }
  Phases phases;
  for_each_rank(own.dump(), [&](int rank, const std::string& text) {
    for (const Json& row : Json::parse(text)) {
      Phase& phase = phases[row[0].get<Phases::key_type>()];
      phase.seconds[rank] += row[1].get<double>();
      phase.count += row[2].get<Index>();
    }
  });
  return phases;
}

std::string table_of(const Phases& phases) {
  constexpr const char* columns = "{:<8}{:<24}{:<10}{:>10}{:>12}{:>12}{:>12}{:>9}\n";
  std::string text = fmt::format(columns, "on", "phase", "patches", "count", "least s", "mean s",
                                 "most s", "on rank");
  const auto shown = [](double seconds) { return fmt::format("{:.4f}", seconds); };
  for (const auto& [key, phase] : phases) {
    const auto [least, most] = std::ranges::minmax_element(phase.seconds);
    const double mean = std::reduce(phase.seconds.begin(), phase.seconds.end()) / mpi::size();
    text += fmt::format(columns, key[0], key[1], key[2], phase.count, shown(*least), shown(mean),
                        shown(*most), most - phase.seconds.begin());
  }
  return text;
}

}  // namespace

std::string write_profile(const RunFolder& folder, const Profile& profile) {
  write_trace(folder, profile);
  const Phases phases = gather_phases(profile);
  const bool is_cut = mpi::any(profile.intervals().size() == Profile::most_intervals);
  Json json{{"format_version", 1},
            {"ranks", mpi::size()},
            {"trace_is_complete", !is_cut},
            {"phases", Json::array()}};
  for (const auto& [key, phase] : phases) {
    json["phases"].push_back({{"on", key[0]},
                              {"phase", key[1]},
                              {"patches", key[2]},
                              {"count", phase.count},
                              {"seconds_by_rank", phase.seconds}});
  }
  mpi::on_root([&] { replace_file(folder.claim(file_names::profile), json.dump(2) + "\n"); });
  return mpi::is_root() ? table_of(phases) : "";
}

}  // namespace hugoniot
