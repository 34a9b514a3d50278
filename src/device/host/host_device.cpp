#include <sys/mman.h>

#include <algorithm>
#include <cstring>
#include <vector>

#include "base/error.hpp"
#include "base/files.hpp"
#include "base/system.hpp"
#include "device/host/host.hpp"
#include "device/host/parallel_for.hpp"
#include "device/library/shared_library.hpp"

namespace hugoniot::host {
namespace {

/// Maps zeroed pages, each of which is placed near the thread that first touches it.
Memory map_pages(std::size_t bytes) {
  bytes = std::max<std::size_t>(bytes, 1);
  void* pages = mmap(nullptr, bytes, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  if (pages == MAP_FAILED) {
    fail("cannot allocate {}: {}", format_bytes(static_cast<double>(bytes)), system_message());
  }
  // A sweep reads dozens of small pages at a time, more than the TLB holds, so ask for huge pages.
  madvise(pages, bytes, MADV_HUGEPAGE);
  return {pages, [bytes](void* memory) { munmap(memory, bytes); }};
}

/// A synchronous queue: each call does its work on the host's threads before it returns.
class ThreadQueue : public Queue {
 public:
  explicit ThreadQueue(int threads) : scratch_(threads) {}

  void copy(void* to, const void* from, std::size_t bytes) override {
    constexpr std::size_t piece = 128 << 10;
    share_out(bytes, piece, [&](std::size_t at, std::size_t count) {
      std::memcpy(static_cast<char*>(to) + at, static_cast<const char*>(from) + at, count);
    });
  }
  void fill(void* memory, unsigned char byte, std::size_t bytes) override {
    constexpr std::size_t huge_page = 2 << 20;
    share_out(bytes, huge_page, [&](std::size_t at, std::size_t count) {
      std::memset(static_cast<char*>(memory) + at, byte, count);
    });
  }
  bool is_asynchronous() const override { return false; }
  std::unique_ptr<Event> record() override { return std::make_unique<PassedEvent>(); }
  void wait_for(const Event& /*event*/) override {}
  void finish() override {}

 private:
  void start(const KernelHandle& kernel, Index items, const void* arguments) override {
    if (kernel.shape.local_bytes > scratch_bytes_) {
      for (Memory& scratch : scratch_) scratch = map_pages(kernel.shape.local_bytes);
      scratch_bytes_ = kernel.shape.local_bytes;
    }
    const auto run = reinterpret_cast<void (*)(const void*, const Group&)>(kernel.function);
    parallel_for(threads(), kernel.groups(items), [&](Index group, int thread) {
      run(arguments, {group, 0, items, scratch_[thread].get()});
    });
  }

  void share_out(std::size_t bytes, std::size_t piece, const auto& work) const {
    if (bytes == 0) return;
    parallel_for(threads(), static_cast<Index>(divide_up(bytes, piece)),
                 [&](std::size_t number, int /*thread*/) {
                   work(number * piece, std::min(piece, bytes - number * piece));
                 });
  }

  int threads() const { return static_cast<int>(scratch_.size()); }

  /// The local memory of each thread.
  std::vector<Memory> scratch_;
  int scratch_bytes_ = 0;
};

class HostDevice : public Device {
 public:
  explicit HostDevice(int threads) : threads_(threads) {}

  std::string back_end() const override { return "host"; }
  std::string description() const override {
    const std::string model = cpu_property("model name");
    return fmt::format("{}, {} thread{}", model.empty() ? "CPU" : model, threads_,
                       threads_ == 1 ? "" : "s");
  }
  std::string identity() const override { return "host"; }
  double available_memory() const override { return available_host_memory(); }
  double batch_bytes() const override { return 0x1p22 * threads_; }
  bool shares_host_memory() const override { return true; }
  bool mpi_reads_memory() const override { return true; }
  Memory acquire(std::size_t bytes) override { return map_pages(bytes); }
  Memory acquire_pinned(std::size_t bytes) override { return map_pages(bytes); }
  Memory pin(void* memory, std::size_t /*bytes*/) override {
    return {memory, [](void* /*pinned*/) {}};
  }
  std::unique_ptr<Queue> make_queue() override { return std::make_unique<ThreadQueue>(threads_); }
  const Compiler& compiler() const override { return *compiler_; }
  std::unique_ptr<Module> load(const std::string& binary) override {
    return std::make_unique<SharedLibrary>(binary, SharedLibrary::Life::ends);
  }

 private:
  int threads_;
  std::unique_ptr<Compiler> compiler_ = make_compiler(Tuning::this_cpu);
};

}  // namespace

int threads_for(const Placement& placement) {
  if (placement.threads > 0) return placement.threads;
  int threads = 0;
#pragma omp parallel reduction(+ : threads)
  ++threads;
  if (environment("OMP_NUM_THREADS")) return threads;
  return std::max(threads / placement.ranks_on_same_cores, 1);
}

std::unique_ptr<Device> open_device(const Placement& placement) {
  placement.choose(placement.type == "any" || placement.type == "cpu" ? 1 : 0);
  return std::make_unique<HostDevice>(threads_for(placement));
}

}  // namespace hugoniot::host
