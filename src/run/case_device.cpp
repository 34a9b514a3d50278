#include "run/case_device.hpp"

#include "base/error.hpp"
#include "base/mpi.hpp"
#include "device/kernel_cache.hpp"
#include "device/placement.hpp"
#include "device/registry.hpp"
#include "methods/ader_tet/formulas.hpp"
#include "programs/programs.hpp"

namespace hugoniot {
namespace {

std::string stored_binary(const Compiler& compiler, const Program& program) {
  KernelCache::Binary binary = KernelCache().get(compiler, program);
  if (!binary.not_stored.empty()) throw Error(binary.not_stored);
  return std::move(binary.bytes);
}

/// Caches the kernels that a run uses unless it turns out to need streaming.
void cache_usual_kernels(const Case& spec, const Compiler& compiler) {
  build_on_one_rank(compiler, compiler.own_programs(), stored_binary);
  if (spec.tetrahedra) {
    build_on_one_rank(compiler, seismic::Recipes(spec, compiler).programs, stored_binary);
    return;
  }
  const bool streams = spec.compute.residency == Compute::Residency::stream;
  build_kernels(spec, compiler, streams ? Clips::yes : Clips::no, stored_binary);
}

std::unique_ptr<Device> gpu_that_serves(const Case& spec) {
  Compute on_gpu = spec.compute;
  on_gpu.device = "cuda";
  try {
    std::unique_ptr<Device> gpu = open_device_for(on_gpu);
    if (mpi::any(!gpu->compiler().version())) cache_usual_kernels(spec, gpu->compiler());
    return gpu;
  } catch (const InputError&) {
    return nullptr;
  }
}

}  // namespace

void fill_cache(const Case& spec, const Compiler& compiler) {
  cache_usual_kernels(spec, compiler);
  if (spec.lets_stream()) build_kernels(spec, compiler, Clips::yes, stored_binary);
  if (spec.compute.skeleton_on_host) {
    build_kernels(spec, *make_compiler("host"), Clips::no, stored_binary);
  }
}

std::unique_ptr<Device> device_of_case(const Case& spec) {
  if (spec.compute.device == "auto") {
    if (auto gpu = gpu_that_serves(spec)) return announced(std::move(gpu));
  }
  return open_device_for(spec.compute);
}

}  // namespace hugoniot
