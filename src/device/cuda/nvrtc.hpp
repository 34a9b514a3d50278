// NVIDIA's run-time compiler, of which a machine may have several releases.
#pragma once

#include <nvrtc.h>

#include <utility>

#include "device/driver/imports.hpp"

namespace hugoniot::cuda {

struct Nvrtc : Imports {
  using Handle = nvrtcProgram;
  static constexpr const char* name = "NVRTC";
  static constexpr const char* dialect = "cuda";
  static constexpr std::pair least_release{12, 4};
  static constexpr bool is_thread_safe = true;
  static constexpr auto success = NVRTC_SUCCESS;
  static constexpr auto bad_option = NVRTC_ERROR_INVALID_OPTION;
  static constexpr auto bad_program = NVRTC_ERROR_COMPILATION;

  explicit Nvrtc(const std::string& file) : Imports(name, {file}) {}

  /// Loads the first NVRTC on the user's paths that suits the GPU and a driver for the major CUDA
  /// release `driver`. Throws DeviceUnavailable with the reason why each candidate is unfit.
  static std::unique_ptr<Nvrtc> find(const std::string& architecture, int driver);

  /// FMA contraction is off, so a face's flux has the same bits in every kernel that computes it.
  static Names flags(const std::string& architecture) {
    return {"-std=c++20", "-default-device", "--fmad=false", "-arch=" + architecture};
  }

  std::string release() const;

  static bool may_try(const std::string& /*architecture*/) { return true; }

  HUGONIOT_IMPORT(version, nvrtcVersion);
  HUGONIOT_IMPORT(count_architectures, nvrtcGetNumSupportedArchs);
  HUGONIOT_IMPORT(list_architectures, nvrtcGetSupportedArchs);
  HUGONIOT_IMPORT(create, nvrtcCreateProgram);
  HUGONIOT_IMPORT(destroy, nvrtcDestroyProgram);
  HUGONIOT_IMPORT(compile, nvrtcCompileProgram);
  HUGONIOT_IMPORT(log_size, nvrtcGetProgramLogSize);
  HUGONIOT_IMPORT(log, nvrtcGetProgramLog);
  HUGONIOT_IMPORT(binary_size, nvrtcGetCUBINSize);
  HUGONIOT_IMPORT(binary, nvrtcGetCUBIN);
  HUGONIOT_IMPORT(error_text, nvrtcGetErrorString);
};

}  // namespace hugoniot::cuda
