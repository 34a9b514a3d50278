#pragma once

#include "stepping/kernel_queue.hpp"
#include "stepping/residency_report.hpp"
#include "stepping/workspace.hpp"

namespace hugoniot::stream {

/// The memory that a measurement may use.
struct Allowance {
  double on_device;
  double on_host;
  /// The size of the disk's requests, or 0 if the disk is not to be measured.
  Index chunk_bytes;
};

/// Times the case's own steps, the link and the disk, for a fraction of a second each.
StreamRates measure_rates(const Workspace& workspace, KernelQueue& kernel_queue, Device& host,
                          Allowance allowance);

}  // namespace hugoniot::stream
