// Takes the back end's place in a build without the CUDA headers.
#include "device/cuda/cuda.hpp"

namespace hugoniot::cuda {
namespace {

constexpr const char* reason = "Hugoniot was built without the CUDA toolkit's headers";

}  // namespace

std::unique_ptr<Compiler> make_compiler(const std::string& /*architecture*/) {
  throw DeviceUnavailable(reason);
}

std::unique_ptr<Device> open_device(const Placement& /*placement*/) {
  throw DeviceUnavailable(reason);
}

}  // namespace hugoniot::cuda
