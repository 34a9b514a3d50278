#pragma once

#include "out_of_core/fetched_cells.hpp"
#include "out_of_core/offload/batch_search.hpp"
#include "out_of_core/offload/relocation.hpp"
#include "stepping/memory_budget.hpp"

namespace hugoniot {

/// The executor that keeps the first patches on the device, as many as fit, and the rest on the
/// host. Those visit the device in batches. A batch is treated like a rank, so the result is
/// bit-identical.
class Offloaded : public Executor {
 public:
  /// Sets up the host's state and the pipeline. Collective.
  Offloaded(Workspace& workspace, const MemoryBudget& budget);

  /// Copies a state from a resident run. Only the planned regrid may follow.
  void take_over(Executor& before, Pool state);

  ResidencyReport report() const override;
  double peak_bytes() const override {
    return static_cast<double>(workspace_.device().peak_bytes());
  }

  std::string plan(const Mesh& next, const Adaptation* regrid) override;
  void fit() override;
  void regrid(Adaptation plan, Pool state) override;

  void visit(const Access& access, const Work& work) override;
  void run(const Stage& stage) override;
  void adopt(Pool state, int ghost_width, const Work& then) override;
  void clear_marks() override;
  void share_marks() override;

  void copy_out(Pool state, Index first, Index count, void* to) override;
  void copy_in(Pool state, Index first, Index count, const void* from) override;
  std::vector<Address> as_listed(std::vector<Address> positions) const override;
  CellPools fetch(Pool pool, std::span<const Address> positions) override;

 private:
  /// What `plan` has prepared.
  struct Prospect {
    Schedule schedule;
    double room = 0;
    std::unique_ptr<Relocation> relocation;
  };

  double reserved_bytes(const Mesh& mesh) const;
  void write_everywhere(const Job& job, BatchRunner* for_skeleton);
  Pools kept_pools() { return pipeline_.kept_pools().view(schedule_.kept_in_use()); }
  /// Calls `copy(pools, first, count, offset in the records)` for the kept patches of the range,
  /// and then for those on the host.
  void for_stretches(Index first, Index count, const auto& copy);
  void adapt_batch(double seconds, bool ends_step);

  Workspace& workspace_;
  const MemoryBudget& budget_;
  HostState host_state_;
  Schedule schedule_;
  Prospect prospect_;
  Pipeline pipeline_;
  FetchedCells fetched_;
  Index most_patches_ = 0;
  /// The bytes that regrids have moved outside the batch buffers.
  BatchBuffer::Counts relocated_;
  BatchSearch search_;
  /// The batch size that the search chose last.
  std::optional<Index> batch_;
  /// The measurements since that choice.
  double measured_seconds_ = 0;
  Index measured_patches_ = 0;
};

}  // namespace hugoniot
