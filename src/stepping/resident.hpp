#pragma once

#include "stepping/kernel_queue.hpp"
#include "stepping/memory_budget.hpp"
#include "stepping/resident_tables.hpp"
#include "stepping/workspace.hpp"

namespace hugoniot {

/// The executor that keeps a rank's whole state on its device, as one part in the main queue.
/// Whoever writes a pool fills its slabs.
class Resident : public Executor {
 public:
  Resident(Workspace& workspace, const MemoryBudget& budget);

  ResidencyReport report() const override { return {"resident", true}; }
  std::function<void()> prepared(std::function<void()> launches) override;
  double peak_bytes() const override { return peak_bytes_; }

  std::string plan(const Mesh& next, const Adaptation* regrid) override;
  void fit() override;
  void regrid(Adaptation plan, Pool state) override;

  void visit(const Access& access, const Work& work) override {
    work(whole().on_level(access.level));
  }
  void run(const Stage& stage) override;
  void adopt(Pool state, int ghost_width, const Work& then) override;
  void clear_marks() override;
  void share_marks() override { fill_inside(whole(), marks_pool, 1, {}); }

  void copy_out(Pool state, Index first, Index count, void* to) override {
    pools().copy_to_records(workspace_.queue(), state, first, count, to);
  }
  void copy_in(Pool state, Index first, Index count, const void* from) override {
    pools().copy_from_records(workspace_.queue(), state, first, count, from);
  }
  void* whole_pool(Pool pool) override { return pools_[pool].data(); }
  void swap_pool(Pool pool, Buffer& other) override { std::swap(pools_[pool], other); }
  std::vector<Address> as_listed(std::vector<Address> positions) const override {
    return positions;
  }
  CellPools fetch(Pool pool, std::span<const Address> /*positions*/) override {
    return {pools().whole(pool), nullptr};
  }

 private:
  Part whole() const;
  Pools pools() const { return pools_.view(workspace_.mesh().pool_size()); }
  void fit_pool(Pool pool, const Mesh& mesh);
  void fill_inside(const Part& part, Pool pool, int width, const Messenger::Work& meanwhile);
  void fill_slabs(const Part& part, const GhostRequest& request, const Messenger::Work& meanwhile);

  Workspace& workspace_;
  const MemoryBudget& budget_;
  KernelQueue kernel_queue_;
  Messenger messenger_;
  ResidentTables tables_;
  DeviceArray<Transfer> transfers_;
  /// The pools. The marks are allocated at the first repair.
  PoolBuffers pools_;
  double planned_bytes_ = 0;
  double peak_bytes_ = 0;
};

}  // namespace hugoniot
