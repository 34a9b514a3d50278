#include "device/library/shared_library.hpp"

#include <dlfcn.h>
#include <sys/mman.h>
#include <unistd.h>

#include <map>
#include <mutex>

#include "base/error.hpp"
#include "base/files.hpp"

namespace hugoniot {
namespace {

std::shared_ptr<void> load(const std::string& binary) {
  const int descriptor = memfd_create("hugoniot kernels", MFD_CLOEXEC);
  const std::string path = fmt::format("/proc/self/fd/{}", descriptor);
  write_file(path, binary);
  void* handle = dlopen(path.c_str(), RTLD_NOW | RTLD_LOCAL);
  if (handle == nullptr) {
    close(descriptor);
    fail("cannot load the compiled kernels: {}", dlerror());
  }
  return {handle, [descriptor, path](void* loaded) {
            dlclose(loaded);
            // The loader identifies libraries by path. A library that stays loaded must keep its
            // descriptor, or the next one with that number would be mistaken for it.
            if (dlopen(path.c_str(), RTLD_NOW | RTLD_NOLOAD) == nullptr) close(descriptor);
          }};
}

std::shared_ptr<void> load_for_good(const std::string& binary) {
  static std::mutex one_at_a_time;
  // The map is never destroyed, since that would unload the libraries.
  static auto& loaded = *new std::map<std::string, std::shared_ptr<void>>;
  const std::scoped_lock turn(one_at_a_time);
  std::shared_ptr<void>& handle = loaded[binary];
  if (!handle) handle = load(binary);
  return handle;
}

}  // namespace

SharedLibrary::SharedLibrary(const std::string& binary, Life life)
    : handle_(life == Life::lasts ? load_for_good(binary) : load(binary)) {}

void* SharedLibrary::symbol(const std::string& name) const {
  void* address = dlsym(handle_.get(), name.c_str());
  if (address == nullptr) fail("the compiled kernels lack '{}'", name);
  return address;
}

KernelHandle SharedLibrary::find(const std::string& name) const {
  return {symbol(name), *static_cast<const Shape*>(symbol(name + "_shape"))};
}

}  // namespace hugoniot
