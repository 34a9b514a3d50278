#include "tuned/settings.hpp"

#include <fmt/format.h>
#include <xxhash.h>

#include <algorithm>

#include "base/error.hpp"
#include "base/files.hpp"
#include "base/log.hpp"
#include "device/kernel_cache.hpp"
#include "io/checkpoint_header.hpp"

namespace hugoniot::tune {
namespace {

constexpr int format_version = 1;

bool is_part_of_key(std::string_view key) {
  constexpr std::array others{"time.",
                              "output.",
                              "checkpoint.",
                              "exact.",
                              "domain.patch",
                              "compute.kernel",
                              "compute.batch",
                              "compute.queues",
                              "compute.device_memory",
                              "compute.host_memory",
                              "compute.device_type",
                              "compute.device_number"};
  return key != "compute.device" &&
         std::ranges::none_of(others, [key](const char* start) { return key.starts_with(start); });
}

/// The measurements of each kind of device.
using Contents = std::map<std::string, std::vector<Measurement>>;

Contents read(const std::filesystem::path& file) {
  const auto text = try_read_file(file);
  if (!text) return {};
  try {
    const auto json = nlohmann::json::parse(*text);
    if (json.at("format_version") == format_version) return json.at("devices").get<Contents>();
    warn(fmt::format("{} is from a later Hugoniot, so its settings are not used", file.string()));
  } catch (const nlohmann::json::exception&) {
    warn(fmt::format("{} is damaged, so its settings are not used; tune again", file.string()));
  }
  return {};
}

}  // namespace

std::string stored_part_in_words(const Choice& choice) {
  std::string kernel = fmt::format("kernel = \"{}\"", choice.kernel);
  if (choice.batch == 0) return kernel;
  return fmt::format("{}, batch = {} and queues = {}", kernel, choice.batch, choice.queues);
}

std::string advice_in_words(const Choice& from, const Measurement& to) {
  Names changes;
  const auto plural = [](int count) { return count == 1 ? "" : "s"; };
  if (to.choice.patch != from.patch) {
    changes.push_back(fmt::format("domain.patch = {}", to.choice.patch));
  }
  if (to.choice.ranks != from.ranks) {
    changes.push_back(fmt::format("{} rank{} of {} thread{}", to.choice.ranks,
                                  plural(to.choice.ranks), to.threads, plural(to.threads)));
  }
  return join(changes, " and ");
}

std::filesystem::path file_for(const Case& spec) {
  // The budgets are hashed as numbers, since a size has many spellings.
  std::string text = fmt::format("{} {}\n", spec.compute.device_memory.value_or(0),
                                 spec.compute.host_memory.value_or(0));
  for (const auto& [key, value] : header_for(spec, {}).settings) {
    if (is_part_of_key(key)) text += fmt::format("{}={}\n", key, value);
  }
  return KernelCache().root() / "tuned" /
         fmt::format("{:016x}.json", XXH3_64bits(text.data(), text.size()));
}

void store(const std::filesystem::path& file, const std::string& device,
           const std::vector<Measurement>& measured) {
  Contents contents = read(file);
  contents[device] = measured;
  const nlohmann::json json{{"format_version", format_version}, {"devices", contents}};
  writing(file, [&] { std::filesystem::create_directories(file.parent_path()); });
  replace_file(file, json.dump(1) + "\n");
}

std::vector<Measurement> load(const std::filesystem::path& file, const std::string& device) {
  return read(file)[device];
}

void sort_by_merit(std::vector<Measurement>& all) {
  std::ranges::sort(all, {}, [](const Measurement& each) {
    return each.seconds_per_step * (each.choice.kernel == "fused" ? 1 : least_gain);
  });
}

}  // namespace hugoniot::tune
