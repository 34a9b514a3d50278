#include "run/placement.hpp"

#include "base/agreement.hpp"
#include "base/error.hpp"
#include "base/mpi.hpp"
#include "base/system.hpp"
#include "device/registry.hpp"

namespace hugoniot {

Placement place_rank(int threads) {
  const mpi::Team node = mpi::Team::on_node();
  return {threads, node.split(allowed_cores()).size(), node.rank()};
}

std::unique_ptr<Device> open_device_for(const Case& spec) {
  Placement placement = place_rank(spec.compute.threads);
  placement.number = spec.compute.device_number;
  placement.type = spec.compute.device_type;
  std::unique_ptr<Device> device;
  mpi::together([&] {
    try {
      device = open_device(spec.compute.device, placement);
    } catch (const DeviceUnavailable& reason) {
      fail<InputError>("{}: '{}' is unavailable: {}; 'hugoniot devices' lists what there is",
                       spec.compute.device_origin, spec.compute.device, reason.what());
    }
  });
  const std::string of_root = mpi::broadcast(device->back_end());
  mpi::together([&] {
    if (device->back_end() == of_root) return;
    fail<InputError>("{}: this rank finds '{}', but rank 0 finds '{}'; name one that all have",
                     spec.compute.device_origin, device->back_end(), of_root);
  });
  return device;
}

}  // namespace hugoniot
