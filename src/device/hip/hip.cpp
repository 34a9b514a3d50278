#include "device/hip/hip.hpp"

#include <hip/hip_runtime_api.h>
#include <hip/hip_version.h>
#include <hip/hiprtc.h>

#include <filesystem>

#include "device/driver/driver_device.hpp"
#include "device/driver/runtime_compiler.hpp"

namespace hugoniot::hip {
namespace {

/// Returns the library's name with the headers' major version, since no other version is sure to
/// match their enumerations and structs.
std::string library_named(std::string_view stem) {
  return fmt::format("{}.so.{}", stem, HIP_VERSION_MAJOR);
}

/// The library behind hipRTC.
struct CodeObjectManager : Imports {
  CodeObjectManager() : Imports("ROCm's compiler", {"libamd_comgr.so.2"}) {}

  /// Whether the library lists the architecture. Its ISA names end like "--gfx90a".
  bool knows(const std::string& architecture) const {
    const std::string ending = "-" + architecture.substr(0, architecture.find(':'));
    std::size_t count = 0;
    reinterpret_cast<int (*)(std::size_t*)>(symbol("amd_comgr_get_isa_count"))(&count);
    for (std::size_t number = 0; number < count; ++number) {
      const char* name = "";
      reinterpret_cast<int (*)(std::size_t, const char**)>(symbol("amd_comgr_get_isa_name"))(number,
                                                                                             &name);
      if (std::string_view(name).ends_with(ending)) return true;
    }
    return false;
  }
};

struct HipRtc : Imports {
  using Handle = hiprtcProgram;
  static constexpr const char* name = "hipRTC";
  static constexpr const char* dialect = "hip";
  /// Release 5.2 crashes if it compiles two programs at once.
  static constexpr bool is_thread_safe = false;
  static constexpr auto success = HIPRTC_SUCCESS;
  static constexpr auto bad_option = HIPRTC_ERROR_INVALID_OPTION;
  static constexpr auto bad_program = HIPRTC_ERROR_COMPILATION;

  // In early releases, hipRTC is part of the runtime library.
  HipRtc() : Imports(name, {library_named("libhiprtc"), library_named("libamdhip64")}) {}

  static std::unique_ptr<HipRtc> find(const std::string& /*architecture*/, int /*driver*/) {
    return std::make_unique<HipRtc>();
  }

  static Names flags(const std::string& architecture) {
    return {"-std=c++20", "-O3", "-ffp-contract=off", "--gpu-architecture=" + architecture};
  }

  /// Release 5.2 crashes on an architecture that it does not know.
  static bool may_try(const std::string& architecture) {
    return HIP_VERSION_MAJOR > 5 || CodeObjectManager().knows(architecture);
  }

  /// Reads the release from the library's file name, since `hiprtcVersion` always says 9.0.
  std::string release() const {
    Dl_info library{};
    dladdr(reinterpret_cast<void*>(create), &library);
    const std::string found = std::filesystem::canonical(library.dli_fname).filename();
    return found.substr(found.find_first_of("0123456789", found.find(".so")));
  }

  HUGONIOT_IMPORT(create, hiprtcCreateProgram);
  HUGONIOT_IMPORT(destroy, hiprtcDestroyProgram);
  HUGONIOT_IMPORT(compile, hiprtcCompileProgram);
  HUGONIOT_IMPORT(log_size, hiprtcGetProgramLogSize);
  HUGONIOT_IMPORT(log, hiprtcGetProgramLog);
  HUGONIOT_IMPORT(binary_size, hiprtcGetCodeSize);
  HUGONIOT_IMPORT(binary, hiprtcGetCode);
  HUGONIOT_IMPORT(error_text, hiprtcGetErrorString);
};

struct Runtime : Imports {
  using Result = hipError_t;
  using Device = hipDevice_t;
  using Context = hipDevice_t;
  using Uuid = hipUUID;
  using Address = hipDeviceptr_t;
  using Stream = hipStream_t;
  using Event = hipEvent_t;
  using Module = hipModule_t;
  using Function = hipFunction_t;
  static constexpr const char* name = "HIP";
  static constexpr auto dlpack_type = DlpackDevice::rocm;
  static constexpr auto success = hipSuccess;
  static constexpr unsigned for_all_devices = hipHostMallocPortable;
  static_assert(for_all_devices == hipHostRegisterPortable);
  static constexpr unsigned non_blocking = hipStreamNonBlocking;
  static constexpr unsigned timed = hipEventDefault;
  static constexpr unsigned untimed = hipEventDisableTiming;
  /// Early releases run a module's kernels instead of recording them, and later ones fail where two
  /// streams wait for each other in turn.
  static constexpr bool records_graphs = false;
  static constexpr auto most_threads = hipDeviceAttributeMaxThreadsPerBlock;
  static constexpr auto most_local_bytes = hipDeviceAttributeMaxSharedMemoryPerBlock;

  Runtime() : Imports("the HIP runtime", {library_named("libamdhip64")}) {}

  HUGONIOT_IMPORT(init, hipInit);
  HUGONIOT_IMPORT(count_devices, hipGetDeviceCount);
  HUGONIOT_IMPORT(get_device, hipDeviceGet);
  HUGONIOT_IMPORT(device_name, hipDeviceGetName);
  HUGONIOT_IMPORT(device_uuid, hipDeviceGetUuid);
  HUGONIOT_IMPORT(attribute, hipDeviceGetAttribute);
  HUGONIOT_IMPORT(make_current, hipSetDevice);
  HUGONIOT_IMPORT(memory_info, hipMemGetInfo);
  HUGONIOT_IMPORT(allocate, hipMalloc);
  HUGONIOT_IMPORT(free, hipFree);
  HUGONIOT_IMPORT(allocate_pinned, hipHostMalloc);
  HUGONIOT_IMPORT(free_pinned, hipHostFree);
  HUGONIOT_IMPORT(pin, hipHostRegister);
  HUGONIOT_IMPORT(unpin, hipHostUnregister);
  HUGONIOT_IMPORT(download, hipMemcpyDtoH);
  HUGONIOT_IMPORT(fill, hipMemsetD8Async);
  HUGONIOT_IMPORT(create_stream, hipStreamCreateWithPriority);
  HUGONIOT_IMPORT(destroy_stream, hipStreamDestroy);
  HUGONIOT_IMPORT(await_stream, hipStreamSynchronize);
  HUGONIOT_IMPORT(await_device, hipDeviceSynchronize);
  HUGONIOT_IMPORT(wait_for_event, hipStreamWaitEvent);
  HUGONIOT_IMPORT(create_event, hipEventCreateWithFlags);
  HUGONIOT_IMPORT(destroy_event, hipEventDestroy);
  HUGONIOT_IMPORT(record_event, hipEventRecord);
  HUGONIOT_IMPORT(await_event, hipEventSynchronize);
  HUGONIOT_IMPORT(elapsed_time, hipEventElapsedTime);
  HUGONIOT_IMPORT(load_module, hipModuleLoadData);
  HUGONIOT_IMPORT(unload_module, hipModuleUnload);
  HUGONIOT_IMPORT(get_function, hipModuleGetFunction);
  HUGONIOT_IMPORT(get_global, hipModuleGetGlobal);
  HUGONIOT_IMPORT(launch, hipModuleLaunchKernel);
  HUGONIOT_IMPORT(error_text, hipGetErrorString);
  HUGONIOT_IMPORT(properties, hipGetDeviceProperties);
  HUGONIOT_IMPORT(copy_1d, hipMemcpyAsync);
  HUGONIOT_IMPORT(copy_2d, hipMemcpy2DAsync);

  /// HIP counts the threads of a launch in 32 bits.
  static Index most_groups(int threads) { return ((Index{1} << 32) - 1) / threads; }

  Result open(Context* context, Device device) const { return make_current(*context = device); }
  static void close(Device /*device*/) {}

  std::unique_ptr<Compiler> compiler_for(Device device) const {
    hipDeviceProp_t found{};
    if (properties(&found, device) != success) {
      throw DeviceUnavailable("HIP cannot describe the GPU");
    }
    // Code that is compiled without the feature flags after the colon runs with any of them.
    const std::string architecture = found.gcnArchName;
    return make_compiler(architecture.substr(0, architecture.find(':')));
  }

  Result copy(void* to, const void* from, std::size_t bytes, Stream stream) const {
    return copy_1d(to, from, bytes, hipMemcpyDefault, stream);
  }

  Result copy_rows(Rows<void> to, Rows<const void> from, std::size_t bytes, std::size_t count,
                   Stream stream) const {
    return copy_2d(to.first, to.pitch, from.first, from.pitch, bytes, count, hipMemcpyDefault,
                   stream);
  }

  static Result allow_local_bytes(Function /*function*/, int /*bytes*/) { return success; }

  static bool mpi_says_it_is_aware() {
    return mpi_affirms("MPIX_Query_rocm_support") || mpi_affirms("MPIX_Query_hip_support");
  }
};

}  // namespace

std::unique_ptr<Compiler> make_compiler(const std::string& architecture) {
  return std::make_unique<RuntimeCompiler<HipRtc>>(architecture);
}

std::unique_ptr<Device> open_device(const Placement& placement) {
  return std::make_unique<DriverDevice<Runtime>>(placement);
}

}  // namespace hugoniot::hip
