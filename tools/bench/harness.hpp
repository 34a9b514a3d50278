// What the benchmarks share: devices, the split of the work, timing, checks and the report.
#pragma once

#include <nlohmann/json.hpp>

#include "device/array.hpp"
#include "tools/bench/bench.hpp"

namespace hugoniot::bench {

/// A range of consecutive items.
struct Share {
  Index first;
  Index count;

  /// Splits `total` items evenly. The first parts take one more if there is a remainder.
  static Share of(Index total, Index part, Index parts) {
    return {part * (total / parts) + std::min(part, total % parts),
            total / parts + (part < total % parts ? 1 : 0)};
  }
};

/// One of a rank's devices, with the benchmarks' own kernels.
struct Worker {
  std::unique_ptr<Device> device;
  std::unique_ptr<Queue> queue;
  std::unique_ptr<Module> kernels;
  /// The worker's index among those of all ranks, and their count.
  int part;
  int parts;

  Share share(Index total) const { return Share::of(total, part, parts); }

  /// Returns a device array with `value(i)` for each i of the share.
  DeviceArray<double> upload(Share share, const std::function<double(Index)>& value) const;
};

/// Returns whether an array on the queue's device has `value(i)` for each i of the share.
bool holds(Queue& queue, const double* array, Share share,
           const std::function<double(Index)>& value, double tolerance = 0);

inline std::vector<int> given_or(const std::vector<int>& given, const std::vector<int>& usual) {
  return given.empty() ? usual : given;
}

using Row = nlohmann::ordered_json;

/// Runs, times and reports a benchmark. Its functions are collective.
class Harness {
 public:
  explicit Harness(const Options& options);

  const Options& options() const { return options_; }
  const std::vector<Worker>& workers() const { return workers_; }
  /// Returns the one worker of a benchmark without `--devices`.
  const Worker& only_worker() const { return workers_[0]; }

  /// Returns whether the default sizes are those for a GPU.
  bool is_large() const { return is_large_; }
  Index size_or(Index large, Index small) const;
  /// Throws InputError unless each worker's part of that many bytes fits.
  void require_memory(double bytes) const;

  /// Returns the median time in seconds of the slowest thread, when `count` threads of each rank
  /// call `work` with their numbers. A first call warms up and does not count.
  double time(int count, const std::function<void(int)>& work) const;

  /// Throws NumericalError unless `is_right` holds on all ranks.
  static void check(bool is_right, std::string_view what);

  void add(Row row) { rows_.push_back(std::move(row)); }
  void report() const;

 private:
  const Options& options_;
  std::vector<Worker> workers_;
  bool is_large_ = false;
  std::vector<Row> rows_;
};

void triad(Harness& harness);
void matmul(Harness& harness);
void gemm(Harness& harness);
void seismic(Harness& harness);
void jacobi(Harness& harness);
void link(Harness& harness);
void rusanov(Harness& harness);
void roofline(Harness& harness);
void offload(Harness& harness);
void packing(Harness& harness);
void stream(Harness& harness);

// The ceilings of the roofline, summed over all workers.
double triad_bytes_per_second(const Harness& harness, Index size);
double peak_flops(const Harness& harness);

}  // namespace hugoniot::bench
