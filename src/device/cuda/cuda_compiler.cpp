#include <nvrtc.h>

#include "device/cuda/cuda.hpp"
#include "device/cuda/library.hpp"

namespace hugoniot::cuda {
namespace {

struct Nvrtc : Library {
  Nvrtc()
      : Library("NVRTC",
                {"libnvrtc.so.13", "libnvrtc.so.12", "libnvrtc.so", HUGONIOT_NVRTC_OF_BUILD}) {}

  HUGONIOT_IMPORT(nvrtcVersion);
  HUGONIOT_IMPORT(nvrtcCreateProgram);
  HUGONIOT_IMPORT(nvrtcDestroyProgram);
  HUGONIOT_IMPORT(nvrtcCompileProgram);
  HUGONIOT_IMPORT(nvrtcGetProgramLogSize);
  HUGONIOT_IMPORT(nvrtcGetProgramLog);
  HUGONIOT_IMPORT(nvrtcGetCUBINSize);
  HUGONIOT_IMPORT(nvrtcGetCUBIN);
  HUGONIOT_IMPORT(nvrtcGetErrorString);
};

const Nvrtc& nvrtc() {
  static const Nvrtc library;
  return library;
}

void check(nvrtcResult result) {
  if (result != NVRTC_SUCCESS) fail("NVRTC failed: {}", nvrtc().nvrtcGetErrorString(result));
}

class Compilation {
 public:
  explicit Compilation(const Program& program) {
    const std::vector<SourceFile> files = all_sources(program, "cuda");
    std::vector<const char*> texts;
    std::vector<const char*> names;
    for (const SourceFile& file : files) {
      // These stand in for the standard library, under its names.
      constexpr std::string_view stand_ins = "kernels/dialect/cuda_library/";
      texts.push_back(file.text.c_str());
      names.push_back(file.name.c_str() +
                      (file.name.starts_with(stand_ins) ? stand_ins.size() : 0));
    }
    check(nvrtc().nvrtcCreateProgram(&handle_, texts[0], names[0],
                                     static_cast<int>(files.size() - 1), &texts[1], &names[1]));
  }
  Compilation(const Compilation&) = delete;
  Compilation& operator=(const Compilation&) = delete;
  ~Compilation() { nvrtc().nvrtcDestroyProgram(&handle_); }

  nvrtcResult run(const Names& flags) {
    std::vector<const char*> options;
    for (const std::string& flag : flags) options.push_back(flag.c_str());
    return nvrtc().nvrtcCompileProgram(handle_, static_cast<int>(options.size()), options.data());
  }

  std::string log() const {
    const std::string text = fetch(nvrtc().nvrtcGetProgramLogSize, nvrtc().nvrtcGetProgramLog);
    return text.substr(0, text.find('\0'));
  }
  std::string binary() const { return fetch(nvrtc().nvrtcGetCUBINSize, nvrtc().nvrtcGetCUBIN); }

 private:
  std::string fetch(auto get_size, auto get) const {
    std::size_t size = 0;
    check(get_size(handle_, &size));
    std::string bytes(size, '\0');
    check(get(handle_, bytes.data()));
    return bytes;
  }

  nvrtcProgram handle_ = nullptr;
};

class RuntimeCompiler : public Compiler {
 public:
  explicit RuntimeCompiler(std::string architecture) : architecture_(std::move(architecture)) {}

  Traversal traversal() const override { return Traversal::work_groups; }
  std::string target() const override { return architecture_; }

  Names flags() const override {
    // Without contraction, a face's flux has the same bits in every kernel that computes it.
    return {"-std=c++20", "-default-device", "--fmad=false", "-arch=" + architecture_};
  }

  std::optional<std::string> version() const override {
    try {
      int major = 0;
      int minor = 0;
      check(nvrtc().nvrtcVersion(&major, &minor));
      return fmt::format("NVRTC {}.{}", major, minor);
    } catch (const DeviceUnavailable&) {
      return std::nullopt;
    }
  }

  std::string compile(const Program& program) const override {
    if (!version()) {
      fail<InputError>(
          "no CUDA compiler: NVRTC (libnvrtc.so) is not found, and the kernels are not in the "
          "cache. Install "
          "the CUDA toolkit, or fill the cache elsewhere with 'hugoniot compile --target {}'",
          architecture_);
    }
    Compilation compilation(program);
    const nvrtcResult result = compilation.run(flags());
    if (result == NVRTC_ERROR_INVALID_OPTION) {
      fail<InputError>("{} cannot compile for {}", version().value_or(""), architecture_);
    }
    if (result == NVRTC_ERROR_COMPILATION) reject_program(program, compilation.log());
    check(result);
    return compilation.binary();
  }

 private:
  std::string architecture_;
};

}  // namespace

std::unique_ptr<Compiler> make_compiler(const std::string& architecture) {
  return std::make_unique<RuntimeCompiler>(architecture);
}

}  // namespace hugoniot::cuda
