#include <cuda.h>

#include <algorithm>
#include <array>
#include <limits>

#include "base/system.hpp"
#include "device/cuda/cuda.hpp"
#include "device/cuda/library.hpp"

namespace hugoniot::cuda {
namespace {

struct Driver : Library {
  Driver() : Library("the NVIDIA driver", {"libcuda.so.1"}) {}

  HUGONIOT_IMPORT(cuInit);
  HUGONIOT_IMPORT(cuGetErrorString);
  HUGONIOT_IMPORT(cuDeviceGet);
  HUGONIOT_IMPORT(cuDeviceGetCount);
  HUGONIOT_IMPORT(cuDeviceGetUuid);
  HUGONIOT_IMPORT(cuDeviceGetName);
  HUGONIOT_IMPORT(cuDeviceGetAttribute);
  HUGONIOT_IMPORT(cuDevicePrimaryCtxRetain);
  HUGONIOT_IMPORT(cuDevicePrimaryCtxRelease);
  HUGONIOT_IMPORT(cuCtxSetCurrent);
  HUGONIOT_IMPORT(cuMemGetInfo);
  HUGONIOT_IMPORT(cuMemAlloc);
  HUGONIOT_IMPORT(cuMemFree);
  HUGONIOT_IMPORT(cuMemAllocHost);
  HUGONIOT_IMPORT(cuMemFreeHost);
  HUGONIOT_IMPORT(cuMemcpy);
  HUGONIOT_IMPORT(cuMemcpyAsync);
  HUGONIOT_IMPORT(cuMemsetD8Async);
  HUGONIOT_IMPORT(cuStreamCreate);
  HUGONIOT_IMPORT(cuStreamDestroy);
  HUGONIOT_IMPORT(cuStreamSynchronize);
  HUGONIOT_IMPORT(cuStreamWaitEvent);
  HUGONIOT_IMPORT(cuStreamBeginCapture);
  HUGONIOT_IMPORT(cuStreamEndCapture);
  HUGONIOT_IMPORT(cuGraphInstantiateWithFlags);
  HUGONIOT_IMPORT(cuGraphLaunch);
  HUGONIOT_IMPORT(cuGraphDestroy);
  HUGONIOT_IMPORT(cuGraphExecDestroy);
  HUGONIOT_IMPORT(cuEventCreate);
  HUGONIOT_IMPORT(cuEventDestroy);
  HUGONIOT_IMPORT(cuEventRecord);
  HUGONIOT_IMPORT(cuEventSynchronize);
  HUGONIOT_IMPORT(cuModuleLoadData);
  HUGONIOT_IMPORT(cuModuleUnload);
  HUGONIOT_IMPORT(cuModuleGetFunction);
  HUGONIOT_IMPORT(cuModuleGetGlobal);
  HUGONIOT_IMPORT(cuFuncSetAttribute);
  HUGONIOT_IMPORT(cuLaunchKernel);
};

const Driver& driver() {
  static const Driver library;
  return library;
}

template <class Kind = Error>
void check(CUresult result, std::string_view action) {
  if (result == CUDA_SUCCESS) return;
  const char* reason = nullptr;
  driver().cuGetErrorString(result, &reason);
  fail<Kind>("CUDA cannot {}: {}", action, reason != nullptr ? reason : "unknown error");
}

// With unified addressing, the driver tells the kind of memory from the address.
CUdeviceptr address_of(const void* memory) { return reinterpret_cast<CUdeviceptr>(memory); }

/// Owns a handle of the driver.
template <class Handle>
using Owned = std::unique_ptr<std::remove_pointer_t<Handle>, CUresult (*)(Handle)>;

class CudaEvent : public Event {
 public:
  explicit CudaEvent(CUstream stream) {
    CUevent event = nullptr;
    check(driver().cuEventCreate(&event, CU_EVENT_DISABLE_TIMING), "create an event");
    event_.reset(event);
    check(driver().cuEventRecord(event, stream), "record an event");
  }

  void wait() const override { check(driver().cuEventSynchronize(handle()), "finish its work"); }
  CUevent handle() const { return event_.get(); }

 private:
  Owned<CUevent> event_{nullptr, driver().cuEventDestroy};
};

class CudaModule : public Module {
 public:
  explicit CudaModule(const std::string& binary) {
    CUmodule loaded = nullptr;
    check(driver().cuModuleLoadData(&loaded, binary.data()), "load the compiled kernels");
    module_.reset(loaded);
  }

 private:
  KernelHandle find(const std::string& name) const override {
    const std::string action = "prepare the kernel " + name;
    CUfunction function = nullptr;
    check(driver().cuModuleGetFunction(&function, module_.get(), name.c_str()), action);
    CUdeviceptr exported = 0;
    check(driver().cuModuleGetGlobal(&exported, nullptr, module_.get(), (name + "_shape").c_str()),
          action);
    Shape shape;
    check(driver().cuMemcpy(address_of(&shape), exported, sizeof shape), action);
    check(driver().cuFuncSetAttribute(function, CU_FUNC_ATTRIBUTE_MAX_DYNAMIC_SHARED_SIZE_BYTES,
                                      shape.local_bytes),
          action);
    return {function, shape};
  }

  Owned<CUmodule> module_{nullptr, driver().cuModuleUnload};
};

class CudaQueue : public Queue {
 public:
  CudaQueue() {
    CUstream stream = nullptr;
    check(driver().cuStreamCreate(&stream, CU_STREAM_NON_BLOCKING), "create a stream");
    stream_.reset(stream);
  }

  void copy(void* to, const void* from, std::size_t bytes) override {
    if (bytes > 0) {
      check(driver().cuMemcpyAsync(address_of(to), address_of(from), bytes, stream_.get()), "copy");
    }
  }
  void clear(void* memory, std::size_t bytes) override {
    check(driver().cuMemsetD8Async(address_of(memory), 0, bytes, stream_.get()), "clear memory");
  }
  bool runs_behind() const override { return true; }

  std::function<void()> prepare(std::function<void()> launches) override {
    constexpr const char* action = "record a graph";
    check(driver().cuStreamBeginCapture(stream_.get(), CU_STREAM_CAPTURE_MODE_THREAD_LOCAL),
          action);
    launches();
    CUgraph recorded = nullptr;
    check(driver().cuStreamEndCapture(stream_.get(), &recorded), action);
    const Owned<CUgraph> graph(recorded, driver().cuGraphDestroy);
    CUgraphExec executable = nullptr;
    check(driver().cuGraphInstantiateWithFlags(&executable, graph.get(), 0), action);
    return
        [this, owned = std::shared_ptr<CUgraphExec_st>(executable, driver().cuGraphExecDestroy)] {
          check(driver().cuGraphLaunch(owned.get(), stream_.get()), "launch a graph");
        };
  }

  std::unique_ptr<Event> record() override { return std::make_unique<CudaEvent>(stream_.get()); }
  void wait_for(const Event& event) override {
    check(driver().cuStreamWaitEvent(stream_.get(), dynamic_cast<const CudaEvent&>(event).handle(),
                                     0),
          "wait for an event");
  }
  void finish() override { check(driver().cuStreamSynchronize(stream_.get()), "finish its work"); }

 private:
  void start(const KernelHandle& kernel, Index items, const void* arguments) override {
    const Index groups = kernel.groups(items);
    if (groups > std::numeric_limits<int>::max()) {
      fail("CUDA cannot launch {} groups at once", groups);
    }
    std::array<void*, 2> parameters{const_cast<void*>(arguments), &items};
    check(driver().cuLaunchKernel(static_cast<CUfunction>(kernel.function), groups, 1, 1,
                                  kernel.shape.threads, 1, 1, kernel.shape.local_bytes,
                                  stream_.get(), parameters.data(), nullptr),
          "launch a kernel");
  }

  Owned<CUstream> stream_{nullptr, driver().cuStreamDestroy};
};

class CudaDevice : public Device {
 public:
  explicit CudaDevice(int rank_on_node) {
    check<DeviceUnavailable>(driver().cuInit(0), "start");
    int count = 0;
    check<DeviceUnavailable>(driver().cuDeviceGetCount(&count), "find a GPU");
    check<DeviceUnavailable>(driver().cuDeviceGet(&device_, rank_on_node % std::max(count, 1)),
                             "find a GPU");
    compiler_ = make_compiler(fmt::format("sm_{}{}",
                                          attribute(CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MAJOR),
                                          attribute(CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MINOR)));
    CUcontext context = nullptr;
    check<DeviceUnavailable>(driver().cuDevicePrimaryCtxRetain(&context, device_), "open the GPU");
    check(driver().cuCtxSetCurrent(context), "open the GPU");
  }
  CudaDevice(const CudaDevice&) = delete;
  CudaDevice& operator=(const CudaDevice&) = delete;
  ~CudaDevice() override { driver().cuDevicePrimaryCtxRelease(device_); }

  std::string back_end() const override { return "cuda"; }

  std::string description() const override {
    std::array<char, 256> name{};
    check(driver().cuDeviceGetName(name.data(), name.size(), device_), "name the GPU");
    return fmt::format("{}, {}", name.data(), compiler_->target());
  }

  std::string identity() const override {
    CUuuid uuid{};
    check(driver().cuDeviceGetUuid(&uuid, device_), "identify the GPU");
    return {std::begin(uuid.bytes), std::end(uuid.bytes)};
  }

  double available_memory() const override {
    std::size_t free = 0;
    std::size_t total = 0;
    check(driver().cuMemGetInfo(&free, &total), "report its memory");
    return static_cast<double>(free);
  }

  bool shares_host_memory() const override { return false; }

  bool is_open_to_mpi() const override {
    if (const auto told = environment("HUGONIOT_GPU_AWARE_MPI")) return *told != "0";
    // An extension of Open MPI and of MPICH, which other libraries lack.
    const auto query = reinterpret_cast<int (*)()>(dlsym(RTLD_DEFAULT, "MPIX_Query_cuda_support"));
    // Open MPI 4 says yes if it is built for CUDA, even while that is switched off.
    const auto* enabled = static_cast<const bool*>(dlsym(RTLD_DEFAULT, "opal_cuda_support"));
    return query != nullptr && query() != 0 && (enabled == nullptr || *enabled);
  }

  Memory allocate(std::size_t bytes) override {
    CUdeviceptr address = 0;
    check(driver().cuMemAlloc(&address, std::max<std::size_t>(bytes, 1)),
          "allocate " + format_bytes(static_cast<double>(bytes)));
    // NOLINTNEXTLINE(performance-no-int-to-ptr): the driver's addresses are integers
    return {reinterpret_cast<void*>(address),
            [](void* memory) { driver().cuMemFree(address_of(memory)); }};
  }

  Memory allocate_pinned(std::size_t bytes) override {
    void* memory = nullptr;
    check(driver().cuMemAllocHost(&memory, std::max<std::size_t>(bytes, 1)),
          "allocate pinned memory");
    return {memory, driver().cuMemFreeHost};
  }

  std::unique_ptr<Queue> make_queue() override { return std::make_unique<CudaQueue>(); }
  const Compiler& compiler() const override { return *compiler_; }
  std::unique_ptr<Module> load(const std::string& binary) override {
    return std::make_unique<CudaModule>(binary);
  }

 private:
  int attribute(CUdevice_attribute which) const {
    int value = 0;
    check(driver().cuDeviceGetAttribute(&value, which, device_), "describe the GPU");
    return value;
  }

  CUdevice device_ = 0;
  std::unique_ptr<Compiler> compiler_;
};

}  // namespace

std::unique_ptr<Device> open_device(const Placement& placement) {
  return std::make_unique<CudaDevice>(placement.rank_on_node);
}

}  // namespace hugoniot::cuda
