#include "device/library/plugin_device.hpp"

#include <algorithm>

#include "base/error.hpp"
#include "base/system.hpp"
#include "device/kernel_cache.hpp"
#include "device/library/shared_library.hpp"

namespace hugoniot {
namespace {

class PluginKernels : public Module {
 public:
  PluginKernels(const std::string& binary, const Plugin::Properties& device)
      : library_(binary, SharedLibrary::Life::lasts), device_(device) {}

 private:
  KernelHandle find(const std::string& name) const override {
    const KernelHandle kernel = library_.find(name);
    require_room(name, kernel.shape, device_.most_threads, device_.local_bytes);
    return kernel;
  }

  SharedLibrary library_;
  const Plugin::Properties& device_;
};

/// Returns the variables that select devices, by which a scheduler may show each rank a different
/// GPU under the same number.
std::string visible_devices() {
  Names settings;
  for (const char* variable :
       {"CUDA_VISIBLE_DEVICES", "HIP_VISIBLE_DEVICES", "ROCR_VISIBLE_DEVICES",
        "ONEAPI_DEVICE_SELECTOR", "ZE_AFFINITY_MASK"}) {
    settings.push_back(environment(variable).value_or(""));
  }
  return join(settings, ";");
}

class PluginDevice : public Device {
 public:
  PluginDevice(const PluginBackEnd& back_end, Plugin& plugin, int place)
      : back_end_(back_end.name),
        plugin_(plugin),
        place_(place),
        properties_(plugin.devices()[place]) {
    PluginBackEnd tuned = back_end;
    if (back_end.flags_for != nullptr) {
      Names& flags = tuned.toolchain.flags;
      for (const std::string& flag : back_end.flags_for(properties_)) flags.push_back(flag);
    }
    compiler_ = std::make_unique<CommandCompiler>(tuned.toolchain);
  }

  std::string back_end() const override { return back_end_; }
  std::string description() const override {
    if (properties_.type.empty()) return properties_.name;
    return fmt::format("{}, {}, through {}", properties_.name, properties_.type,
                       properties_.platform);
  }
  std::string identity() const override {
    return fmt::format("{} {} {}", place_, properties_.name, visible_devices());
  }
  double available_memory() const override {
    return shares_host_memory() ? available_host_memory() : properties_.memory;
  }
  bool shares_host_memory() const override { return properties_.type == "cpu"; }
  bool mpi_reads_memory() const override { return false; }
  Memory acquire(std::size_t bytes) override {
    return checked(plugin_.allocate(place_, std::max<std::size_t>(bytes, 1)), bytes);
  }
  Memory acquire_pinned(std::size_t bytes) override {
    return checked(plugin_.allocate_pinned(place_, std::max<std::size_t>(bytes, 1)), bytes);
  }
  std::unique_ptr<Queue> make_queue() override { return plugin_.make_queue(place_); }
  const Compiler& compiler() const override { return *compiler_; }
  std::unique_ptr<Module> load(const std::string& binary) override {
    return std::make_unique<PluginKernels>(binary, properties_);
  }

 private:
  Memory checked(Memory memory, std::size_t bytes) const {
    if (!memory) {
      fail("cannot allocate {} on the {}", format_bytes(static_cast<double>(bytes)), description());
    }
    return memory;
  }

  std::string back_end_;
  Plugin& plugin_;
  int place_;
  Plugin::Properties properties_;
  std::unique_ptr<Compiler> compiler_;
};

Plugin& load_plugin(const PluginBackEnd& back_end) {
  const std::unique_ptr<Compiler> compiler = back_end.make_compiler();
  try {
    const SharedLibrary library(compile_cached(*compiler, compiler->own_programs()[0]),
                                SharedLibrary::Life::lasts);
    return *reinterpret_cast<decltype(&hugoniot_plugin)>(library.symbol("hugoniot_plugin"))();
  } catch (const Error& error) {
    const std::string_view cause = error.what();
    if (cause.find(back_end.toolchain.variable) != std::string::npos) {
      throw DeviceUnavailable(error.what());
    }
    fail<DeviceUnavailable>("{}\nThat compiler does not serve for {}; name another in {}", cause,
                            back_end.name, back_end.toolchain.variable);
  }
}

}  // namespace

int choose_place(const std::vector<Plugin::Properties>& all, const Placement& placement) {
  if (placement.type != "any" &&
      std::ranges::all_of(all, &std::string::empty, &Plugin::Properties::type)) {
    throw DeviceUnavailable("it cannot tell which devices are of the type " +
                            quote(placement.type) + ", and so takes only 'any'");
  }
  std::vector<int> places;
  for (int place = 0; const Plugin::Properties& device : all) {
    const auto first = std::ranges::find(all, device.name, &Plugin::Properties::name);
    const bool is_wanted = placement.type == "any" || placement.type == device.type;
    if (is_wanted && device.platform == first->platform) places.push_back(place);
    ++place;
  }
  std::ranges::sort(places, {},
                    [&](int place) { return std::pair(all[place].type != "gpu", place); });
  // Ranks that outnumber the GPUs must share them, and not take the CPU.
  if (!placement.number && !places.empty()) {
    const std::string& best = all[places[0]].type;
    std::erase_if(places, [&](int place) { return all[place].type != best; });
  }
  return places[placement.choose(static_cast<int>(places.size()))];
}

std::unique_ptr<Compiler> PluginBackEnd::make_compiler() const {
  CommandCompiler::Toolchain of_plugin = toolchain;
  of_plugin.own_programs = {{fmt::format("#include \"device/{}/plugin.hpp\"\n", name), {}}};
  return std::make_unique<CommandCompiler>(std::move(of_plugin));
}

std::unique_ptr<Device> PluginBackEnd::open(const Placement& placement) const {
  Plugin& plugin = load_plugin(*this);
  const std::vector<Plugin::Properties> all = plugin.devices();
  if (all.empty()) throw DeviceUnavailable(advice);
  return std::make_unique<PluginDevice>(*this, plugin, choose_place(all, placement));
}

}  // namespace hugoniot
