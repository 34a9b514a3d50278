#include "device/cuda/cuda.hpp"

#include <cuda.h>

#include "device/cuda/nvrtc.hpp"
#include "device/driver/driver_device.hpp"
#include "device/driver/runtime_compiler.hpp"

namespace hugoniot::cuda {
namespace {

struct Driver : Imports {
  using Result = CUresult;
  using Device = CUdevice;
  using Context = CUcontext;
  using Uuid = CUuuid;
  using Address = CUdeviceptr;
  using Stream = CUstream;
  using Event = CUevent;
  using Graph = CUgraph;
  using Executable = CUgraphExec;
  using Module = CUmodule;
  using Function = CUfunction;
  static constexpr const char* name = "CUDA";
  static constexpr auto dlpack_type = DlpackDevice::cuda;
  static constexpr auto success = CUDA_SUCCESS;
  static constexpr unsigned for_all_devices = CU_MEMHOSTALLOC_PORTABLE;
  static_assert(for_all_devices == CU_MEMHOSTREGISTER_PORTABLE);
  static constexpr auto non_blocking = CU_STREAM_NON_BLOCKING;
  static constexpr auto timed = CU_EVENT_DEFAULT;
  static constexpr auto untimed = CU_EVENT_DISABLE_TIMING;
  static constexpr bool records_graphs = true;
  static constexpr auto capture_this_thread = CU_STREAM_CAPTURE_MODE_THREAD_LOCAL;
  static constexpr auto most_threads = CU_DEVICE_ATTRIBUTE_MAX_THREADS_PER_BLOCK;
  static constexpr auto most_local_bytes = CU_DEVICE_ATTRIBUTE_MAX_SHARED_MEMORY_PER_BLOCK_OPTIN;

  Driver() : Imports("the NVIDIA driver", {"libcuda.so.1"}) {}

  HUGONIOT_IMPORT(init, cuInit);
  HUGONIOT_IMPORT(driver_version, cuDriverGetVersion);
  HUGONIOT_IMPORT(count_devices, cuDeviceGetCount);
  HUGONIOT_IMPORT(get_device, cuDeviceGet);
  HUGONIOT_IMPORT(device_name, cuDeviceGetName);
  HUGONIOT_IMPORT(device_uuid, cuDeviceGetUuid);
  HUGONIOT_IMPORT(attribute, cuDeviceGetAttribute);
  HUGONIOT_IMPORT(make_current, cuCtxSetCurrent);
  HUGONIOT_IMPORT(memory_info, cuMemGetInfo);
  HUGONIOT_IMPORT(allocate, cuMemAlloc);
  HUGONIOT_IMPORT(free, cuMemFree);
  HUGONIOT_IMPORT(allocate_pinned, cuMemHostAlloc);
  HUGONIOT_IMPORT(free_pinned, cuMemFreeHost);
  HUGONIOT_IMPORT(pin, cuMemHostRegister);
  HUGONIOT_IMPORT(unpin, cuMemHostUnregister);
  HUGONIOT_IMPORT(download, cuMemcpyDtoH);
  HUGONIOT_IMPORT(fill, cuMemsetD8Async);
  HUGONIOT_IMPORT(create_stream, cuStreamCreateWithPriority);
  HUGONIOT_IMPORT(destroy_stream, cuStreamDestroy);
  HUGONIOT_IMPORT(await_stream, cuStreamSynchronize);
  HUGONIOT_IMPORT(await_device, cuCtxSynchronize);
  HUGONIOT_IMPORT(wait_for_event, cuStreamWaitEvent);
  HUGONIOT_IMPORT(begin_capture, cuStreamBeginCapture);
  HUGONIOT_IMPORT(end_capture, cuStreamEndCapture);
  HUGONIOT_IMPORT(instantiate, cuGraphInstantiateWithFlags);
  HUGONIOT_IMPORT(launch_graph, cuGraphLaunch);
  HUGONIOT_IMPORT(destroy_graph, cuGraphDestroy);
  HUGONIOT_IMPORT(destroy_executable, cuGraphExecDestroy);
  HUGONIOT_IMPORT(create_event, cuEventCreate);
  HUGONIOT_IMPORT(destroy_event, cuEventDestroy);
  HUGONIOT_IMPORT(record_event, cuEventRecord);
  HUGONIOT_IMPORT(await_event, cuEventSynchronize);
  // CUDA 13's header maps this name to a symbol that drivers before 12.8 lack, so use the old one.
  decltype(&cuEventElapsedTime) elapsed_time =
      reinterpret_cast<decltype(&cuEventElapsedTime)>(symbol("cuEventElapsedTime"));
  HUGONIOT_IMPORT(load_module, cuModuleLoadData);
  HUGONIOT_IMPORT(unload_module, cuModuleUnload);
  HUGONIOT_IMPORT(get_function, cuModuleGetFunction);
  HUGONIOT_IMPORT(get_global, cuModuleGetGlobal);
  HUGONIOT_IMPORT(launch, cuLaunchKernel);
  HUGONIOT_IMPORT(open, cuDevicePrimaryCtxRetain);
  HUGONIOT_IMPORT(release, cuDevicePrimaryCtxRelease);
  HUGONIOT_IMPORT(get_error_text, cuGetErrorString);
  HUGONIOT_IMPORT(copy_1d, cuMemcpyAsync);
  HUGONIOT_IMPORT(copy_2d, cuMemcpy2DAsync);
  HUGONIOT_IMPORT(set_attribute, cuFuncSetAttribute);

  static Index most_groups(int /*threads*/) { return (Index{1} << 31) - 1; }

  /// Releases the context. If it stayed current, another runtime in this process would adopt it.
  void close(Device device) const {
    make_current(nullptr);
    release(device);
  }

  const char* error_text(Result result) const {
    const char* text = nullptr;
    get_error_text(result, &text);
    return text != nullptr ? text : "unknown error";
  }

  std::unique_ptr<Compiler> compiler_for(Device device) const {
    int major = 0;
    int minor = 0;
    attribute(&major, CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MAJOR, device);
    attribute(&minor, CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MINOR, device);
    if (major < 7) {
      fail<DeviceUnavailable>("the GPU has compute capability {}.{}, and the least is 7.0", major,
                              minor);
    }
    int version = 0;
    driver_version(&version);
    if (version / 1000 < Nvrtc::least_release.first) {
      fail<DeviceUnavailable>("the NVIDIA driver is for CUDA {}.{}; update it to 525 or later",
                              version / 1000, version % 1000 / 10);
    }
    return std::make_unique<RuntimeCompiler<Nvrtc>>(fmt::format("sm_{}{}", major, minor),
                                                    version / 1000);
  }

  Result copy(void* to, const void* from, std::size_t bytes, Stream stream) const {
    return copy_1d(std::bit_cast<Address>(to), std::bit_cast<Address>(from), bytes, stream);
  }

  Result copy_rows(Rows<void> to, Rows<const void> from, std::size_t bytes, std::size_t count,
                   Stream stream) const {
    CUDA_MEMCPY2D rows{};
    rows.srcMemoryType = rows.dstMemoryType = CU_MEMORYTYPE_UNIFIED;
    rows.srcDevice = std::bit_cast<Address>(from.first);
    rows.srcPitch = from.pitch;
    rows.dstDevice = std::bit_cast<Address>(to.first);
    rows.dstPitch = to.pitch;
    rows.WidthInBytes = bytes;
    rows.Height = count;
    return copy_2d(&rows, stream);
  }

  Result allow_local_bytes(Function function, int bytes) const {
    return set_attribute(function, CU_FUNC_ATTRIBUTE_MAX_DYNAMIC_SHARED_SIZE_BYTES, bytes);
  }

  static bool mpi_says_it_is_aware() {
    // Open MPI 4 reports CUDA support if it was built with it, even while that is switched off.
    const auto* enabled = static_cast<const bool*>(dlsym(RTLD_DEFAULT, "opal_cuda_support"));
    return mpi_affirms("MPIX_Query_cuda_support") && (enabled == nullptr || *enabled);
  }
};

}  // namespace

std::unique_ptr<Compiler> make_compiler(const std::string& architecture) {
  return std::make_unique<RuntimeCompiler<Nvrtc>>(architecture);
}

std::unique_ptr<Device> open_device(const Placement& placement) {
  return std::make_unique<DriverDevice<Driver>>(placement);
}

}  // namespace hugoniot::cuda
