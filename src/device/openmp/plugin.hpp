// Memory and queues of OpenMP's devices. The offloading compiler builds this at run time.
#pragma once

#include <dlfcn.h>
#include <omp.h>

#include <climits>
#include <cmath>
#include <cstdlib>
#include <map>
#include <mutex>
#include <utility>

#include "device/library/plugin.hpp"
#include "device/openmp/target.hpp"

namespace hugoniot::openmp {

/// Records the allocations, since `omp_target_memcpy` must be told which device holds an address.
class Allocations {
 public:
  Memory allocate(int device, std::size_t bytes) {
    const auto* memory = static_cast<const char*>(omp_target_alloc(bytes, device));
    if (memory == nullptr) return nullptr;
    const std::scoped_lock turn(mutex_);
    ends_[device][memory] = memory + bytes;
    return {const_cast<char*>(memory), [this, device](void* freed) {
              const std::scoped_lock later_turn(mutex_);
              ends_[device].erase(static_cast<const char*>(freed));
              omp_target_free(freed, device);
            }};
  }

  /// Returns `device` if the address lies in one of its allocations, or else the host's number.
  int owner(int device, const void* address) {
    const std::scoped_lock turn(mutex_);
    const auto* at = static_cast<const char*>(address);
    const auto after = ends_[device].upper_bound(at);
    const bool within = after != ends_[device].begin() && std::less()(at, std::prev(after)->second);
    return within ? device : omp_get_initial_device();
  }

 private:
  std::mutex mutex_;
  std::map<int, std::map<const char*, const char*>> ends_;
};

/// A synchronous queue: each call does its work before it returns.
class TargetQueue : public Queue {
 public:
  TargetQueue(Allocations& allocations, int device, int most_teams)
      : allocations_(allocations), target_{device, most_teams, nullptr} {}

  void copy(void* to, const void* from, std::size_t bytes) override {
    if (bytes > 0 && omp_target_memcpy(to, from, bytes, 0, 0, owner(to), owner(from)) != 0) {
      throw Error("OpenMP cannot copy");
    }
    copies_within_ |= owner(to) == owner(from);
  }

  void fill(void* memory, unsigned char byte, std::size_t bytes) override {
    auto* first = static_cast<unsigned char*>(memory);
#pragma omp target teams distribute parallel for simd device(target_.device) is_device_ptr(first)
    for (std::size_t i = 0; i < bytes; ++i) first[i] = byte;
  }

  bool is_asynchronous() const override { return false; }
  std::unique_ptr<Event> record() override {
    finish();
    return std::make_unique<PassedEvent>();
  }
  void wait_for(const Event& /*event*/) override {}
  /// GCC's runtime returns before a copy within a GPU is done, so an empty kernel waits for it.
  void finish() override {
    if (!std::exchange(copies_within_, false)) return;
#pragma omp target device(target_.device)
    {
    }
  }

 private:
  int owner(const void* address) const { return allocations_.owner(target_.device, address); }

  void start(const KernelHandle& kernel, Index items, const void* arguments) override {
    const std::size_t bytes =
        std::size_t{1} * target_.most_teams * round_up(kernel.shape.local_bytes, Target::alignment);
    if (bytes > local_bytes_) {
      local_ = allocations_.allocate(target_.device, bytes);
      local_bytes_ = local_ ? bytes : 0;
      if (!local_) throw Error("OpenMP cannot allocate the teams' scratch memory");
    }
    target_.local = local_.get();
    start_from_library(kernel, &target_, items, arguments);
  }

  Allocations& allocations_;
  Target target_;
  Memory local_;
  std::size_t local_bytes_ = 0;
  bool copies_within_ = false;
};

class TargetPlugin : public Plugin {
 public:
  TargetPlugin() {
    for (int device = 0; device < omp_get_num_devices(); ++device) {
      const int teams = count_teams(device);
      if (teams == 0) continue;
      devices_.push_back({device, omp_get_max_teams() > 0 ? omp_get_max_teams() : teams});
      raise_stack_limit();
    }
  }

  /// OpenMP reports no name, type or memory size for a device.
  std::vector<Properties> devices() const override {
    std::vector<Properties> all;
    all.reserve(devices_.size());
    for (const Target& each : devices_) {
      all.push_back({"OpenMP device " + std::to_string(each.device) + ", with " +
                         std::to_string(each.most_teams) +
                         (each.most_teams == 1 ? " team" : " teams"),
                     "", "", HUGE_VAL, INT_MAX, INT_MAX});
    }
    return all;
  }

  Memory allocate(int place, std::size_t bytes) override {
    return allocations_.allocate(devices_[place].device, bytes);
  }
  Memory allocate_pinned(int /*place*/, std::size_t bytes) override {
    return {std::malloc(bytes), std::free};
  }
  std::unique_ptr<Queue> make_queue(int place) override {
    return std::make_unique<TargetQueue>(allocations_, devices_[place].device,
                                         devices_[place].most_teams);
  }

 private:
  /// Returns the number of teams that the runtime uses for a long loop. Returns 0 if it falls back
  /// to the host, which it does silently if the compiler has made no code for the device.
  static int count_teams(int device) {
    int teams = 0;
    constexpr int long_loop = 1 << 20;
#pragma omp target teams distribute parallel for device(device) map(tofrom : teams)
    for (int i = 0; i < long_loop; ++i) {
      if (i == 0 && omp_is_initial_device() == 0) teams = omp_get_num_teams();
    }
    return teams;
  }

  /// Raises the stack limit of the GPU that the runtime has used last. GCC keeps the lanes' stacks
  /// in the stack of an NVIDIA thread, but leaves that at 1 KiB.
  static void raise_stack_limit() {
    void* driver = dlopen("libcuda.so.1", RTLD_LAZY | RTLD_NOLOAD);
    if (driver == nullptr || dialect::lanes == 1) return;
    constexpr int stack_size = 0;  // CU_LIMIT_STACK_SIZE
    reinterpret_cast<int (*)(int, std::size_t)>(dlsym(driver, "cuCtxSetLimit"))(
        stack_size, Target::lane_stack_bytes + 4096);
  }

  std::vector<Target> devices_;
  Allocations allocations_;
};

}  // namespace hugoniot::openmp

// NOLINTNEXTLINE(misc-definitions-in-headers): this is all of its program
hugoniot::Plugin* hugoniot_plugin() {
  static auto* const plugin = new hugoniot::openmp::TargetPlugin;
  return plugin;
}
