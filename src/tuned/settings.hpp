// What the tuner varies and what it stores.
#pragma once

#include <filesystem>
#include <nlohmann/json.hpp>

#include "case/case.hpp"

namespace hugoniot::tune {

struct Choice {
  int ranks = 1;
  int patch = 0;
  std::string kernel;
  /// The batch size and the number of queues for offloading; 0 if the state is resident.
  int batch = 0;
  int queues = 0;

  bool operator==(const Choice&) const = default;
};

struct Measurement {
  Choice choice;
  /// The number of threads of each rank.
  int threads = 0;
  double seconds_per_step = 0;
};

// These names are the stored format.
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Choice, ranks, patch, kernel, batch, queues)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Measurement, choice, threads, seconds_per_step)

/// The smallest speed-up that counts as more than noise.
inline constexpr double least_gain = 1.03;

/// Describes the settings that a run can adopt: `kernel = "fused", batch = 64 and queues = 4`.
std::string stored_part_in_words(const Choice& choice);
/// Describes the changes of patch size and ranks that the user would have to make; "" if none.
std::string advice_in_words(const Choice& from, const Measurement& to);

/// Returns the cache file for a case's results. Its name hashes all settings that affect the speed,
/// except those that are tuned.
std::filesystem::path file_for(const Case& spec);

/// Stores a device's measurements, and keeps what the file has for other devices.
void store(const std::filesystem::path& file, const std::string& device,
           const std::vector<Measurement>& measured);

/// Returns a device's stored measurements, if any. Warns about a file that it cannot use.
std::vector<Measurement> load(const std::filesystem::path& file, const std::string& device);

/// Sorts fastest first, with a small bias towards `fused`. When transfers limit the speed, all
/// flavours tie, and noise must not then choose one that needs temporaries.
void sort_by_merit(std::vector<Measurement>& all);

}  // namespace hugoniot::tune
