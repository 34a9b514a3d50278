#include "device/device.hpp"

#include "base/error.hpp"

namespace hugoniot {

int Placement::choose(int count) const {
  const std::string of_type = type == "any" ? "" : " of the type " + quote(type);
  if (count == 0) fail<DeviceUnavailable>("it has no device{}", of_type);
  if (number && *number >= count) {
    fail<DeviceUnavailable>("it has {} device{}{}, counted from 0, and so no number {}", count,
                            count == 1 ? "" : "s", of_type, *number);
  }
  return number.value_or(rank_on_node % count);
}

}  // namespace hugoniot
