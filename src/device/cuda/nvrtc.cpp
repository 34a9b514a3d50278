#include "device/cuda/nvrtc.hpp"

#include <algorithm>
#include <cstdlib>
#include <filesystem>
#include <sstream>

#include "base/system.hpp"

namespace hugoniot::cuda {
namespace {

/// Lists the folders in order of precedence. A search by name alone would prefer the first release
/// that it tries to the first folder on the user's path.
std::vector<std::filesystem::path> folders_to_search() {
  std::vector<std::filesystem::path> folders;
  std::istringstream path(environment("LD_LIBRARY_PATH").value_or(""));
  for (std::string folder; std::getline(path, folder, ':');) {
    if (!folder.empty()) folders.emplace_back(folder);
  }
  if (const auto home = environment("CUDA_HOME")) folders.emplace_back(*home + "/lib64");
  // A bare name goes to the system's folders.
  folders.emplace_back();
  folders.push_back(std::filesystem::path(HUGONIOT_NVRTC_OF_BUILD).parent_path());
  return folders;
}

std::pair<int, int> release_of(const Nvrtc& nvrtc) {
  std::pair<int, int> release;
  nvrtc.version(&release.first, &release.second);
  return release;
}

bool knows(const Nvrtc& nvrtc, const std::string& architecture) {
  int count = 0;
  nvrtc.count_architectures(&count);
  std::vector<int> known(count);
  nvrtc.list_architectures(known.data());
  // A name such as sm_90a has a suffix after its number.
  const auto number = std::strtol(architecture.substr(3).c_str(), nullptr, 10);
  return std::ranges::count(known, number) > 0;
}

/// Returns why this NVRTC is unfit, or nothing if it suits.
std::optional<std::string> misfit(const Nvrtc& nvrtc, const std::string& architecture, int driver) {
  const auto [major, minor] = Nvrtc::least_release;
  if (release_of(nvrtc) < Nvrtc::least_release) {
    return fmt::format("is older than {}.{}", major, minor);
  }
  if (release_of(nvrtc).first > driver) {
    return fmt::format("is too new for the driver, which is for CUDA {}", driver);
  }
  if (!knows(nvrtc, architecture)) return "cannot compile for " + architecture;
  return std::nullopt;
}

}  // namespace

std::string Nvrtc::release() const {
  const auto [major, minor] = release_of(*this);
  return fmt::format("{}.{}", major, minor);
}

std::unique_ptr<Nvrtc> Nvrtc::find(const std::string& architecture, int driver) {
  Names misfits;
  for (const std::filesystem::path& folder : folders_to_search()) {
    // The older release goes first, since more drivers can load the binaries that it caches.
    for (const char* file : {"libnvrtc.so.12", "libnvrtc.so.13", "libnvrtc.so"}) {
      std::unique_ptr<Nvrtc> found;
      try {
        found = std::make_unique<Nvrtc>(folder / file);
      } catch (const DeviceUnavailable&) {
        continue;
      }
      const auto reason = misfit(*found, architecture, driver);
      if (!reason) {
        // NVRTC opens its builtins by their bare name, which the loader finds only if that library
        // is already loaded or on the search path.
        dlopen((folder / ("libnvrtc-builtins.so." + found->release())).c_str(), RTLD_LAZY);
        return found;
      }
      const std::string text = fmt::format("NVRTC {} {}", found->release(), *reason);
      if (find_name(misfits, text) < 0) misfits.push_back(text);
    }
  }
  if (!misfits.empty()) throw DeviceUnavailable(join(misfits, ", and "));
  fail<DeviceUnavailable>(
      "NVRTC {}.{} or later (libnvrtc.so) is not in LD_LIBRARY_PATH or CUDA_HOME",
      least_release.first, least_release.second);
}

}  // namespace hugoniot::cuda
