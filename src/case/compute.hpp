// Where and how a case is computed.
#pragma once

#include <algorithm>
#include <cmath>
#include <optional>
#include <string>

#include "base/text.hpp"
#include "case/domain.hpp"
#include "kernels/core/cell_format.hpp"

namespace hugoniot {

struct Compute {
  enum class Flavour : unsigned char { fused, patchwise, batched, graph };
  enum class Residency : unsigned char { automatic, resident, offload, stream };

  // The values that a case or a command line may give.
  static Names back_ends() { return {"auto", "host", "cuda", "hip", "openmp", "sycl"}; }
  static Names device_types() { return {"any", "gpu", "cpu", "accelerator"}; }
  static Names flavours() { return {"fused", "patchwise", "batched", "graph"}; }
  static Names temporary_orders() { return {"aos", "soa", "aosoa"}; }

  std::string device = "auto";
  std::string device_type = "any";
  std::optional<int> device_number{};
  /// Empty unless the case or the tuner has chosen it; see `flavour_of`.
  std::optional<Flavour> flavour{};
  /// Whether the case fixes the flavour, so that tuning may not change it.
  bool flavour_is_given = false;
  /// The memory layout of the temporaries of the flavours other than `fused`.
  std::string temporaries = "aosoa";
  Origin device_origin;
  bool single_precision = false;
  int mantissa_bits = full_mantissa;
  int threads = 0;
  Residency residency = Residency::automatic;
  std::optional<double> device_memory{};
  std::optional<double> host_memory{};
  // The batch size and the number of queues for offloading; absent if the run chooses them.
  std::optional<int> batch{};
  std::optional<int> queues{};
  // The values from which the run's own choices of those two start.
  std::optional<int> first_batch{};
  std::optional<int> first_queues{};
  // The steps per pass of a streamed state; absent if the run chooses them.
  std::optional<int> steps_per_pass{};
  /// The folder for scratch files; empty for none.
  std::string scratch{};
  bool keep_on_device = true;
  bool skeleton_on_host = false;
  /// Whether messages travel while the enclave is computed.
  bool overlap = true;

  /// Returns the size of a real in the arithmetic. A state in f32 may be packed instead, and is
  /// then computed in double; see `analysis/low_waves.hpp`.
  int real_bytes() const { return single_precision && !is_packed() ? 4 : 8; }
  /// Returns the approximate size of the device buffer for reading the state. It grows in few
  /// steps, so that raising a budget to the size that an error names is usually enough.
  Index staging_bytes() const {
    const double budget = std::min(device_memory.value_or(0x1p40), host_memory.value_or(0x1p40));
    return Index{1} << std::clamp(std::ilogb(budget / 32), 14, 21);
  }
  bool is_packed() const { return mantissa_bits < full_mantissa; }
};

}  // namespace hugoniot
