#include "device/library/plugin_device.hpp"

#include "base/error.hpp"
#include "base/system.hpp"
#include "device/kernel_cache.hpp"
#include "device/library/shared_library.hpp"

namespace hugoniot {
namespace {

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
  std::string description() const override { return properties_.name; }
  std::string identity() const override { return fmt::format("{} {}", place_, properties_.name); }
  double available_memory() const override {
    return shares_host_memory() ? available_host_memory() : properties_.memory;
  }
  bool shares_host_memory() const override { return properties_.type == "cpu"; }
  bool is_open_to_mpi() const override { return false; }
  Memory allocate(std::size_t bytes) override {
    return checked(plugin_.allocate(place_, std::max<std::size_t>(bytes, 1)), bytes);
  }
  Memory allocate_pinned(std::size_t bytes) override {
    return checked(plugin_.allocate_pinned(place_, std::max<std::size_t>(bytes, 1)), bytes);
  }
  std::unique_ptr<Queue> make_queue() override { return plugin_.make_queue(place_); }
  const Compiler& compiler() const override { return *compiler_; }
  std::unique_ptr<Module> load(const std::string& binary) override {
    return std::make_unique<SharedLibrary>(binary, SharedLibrary::Life::lasts);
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
    throw DeviceUnavailable(error.what());
  }
}

}  // namespace

std::unique_ptr<Compiler> PluginBackEnd::make_compiler() const {
  CommandCompiler::Toolchain of_plugin = toolchain;
  of_plugin.own_programs = {{fmt::format("#include \"device/{}/plugin.hpp\"\n", name), {}}};
  return std::make_unique<CommandCompiler>(std::move(of_plugin));
}

std::unique_ptr<Device> PluginBackEnd::open(const Placement& placement) const {
  Plugin& plugin = load_plugin(*this);
  const std::vector<Plugin::Properties> all = plugin.devices();
  if (all.empty()) throw DeviceUnavailable(advice);
  std::vector<int> places;
  for (int place = 0; place < std::ssize(all); ++place) {
    if (placement.type == "any" || placement.type == all[place].type) places.push_back(place);
  }
  return std::make_unique<PluginDevice>(*this, plugin,
                                        places[placement.choose(static_cast<int>(places.size()))]);
}

}  // namespace hugoniot
