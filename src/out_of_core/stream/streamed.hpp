#pragma once

#include "out_of_core/fetched_cells.hpp"
#include "out_of_core/stream/planner.hpp"
#include "out_of_core/stream/stores.hpp"
#include "out_of_core/stream/wavefront.hpp"

namespace hugoniot::stream {

/// Steps that the state takes while it passes through the device once.
struct Pass {
  /// One for each step, begun. They gain this rank's findings.
  std::vector<Clock> clocks;
  /// Of the steps after an even and an odd number of steps.
  std::array<std::vector<Stage>, 2> stages;
  /// The positions of cells that are wanted after every step.
  std::span<const Address> watched;

  Pool input() const { return state_after(clocks.front().steps); }
  Pool output() const { return state_after(clocks.back().steps + 1); }
};

/// A uniform mesh's state in the host's memory or on a disk, which passes through the device in
/// slabs. A pass takes many steps. Any other work, a repair's too, is a trip of its own.
class Streamed : public Executor {
 public:
  Streamed(const Workspace& workspace, const MemoryBudget& budget);

  ResidencyReport report() const override;
  std::unique_ptr<Batching> make_batching() override;
  Index steps_at_once() const override { return plan_.steps; }
  double peak_bytes() const override {
    return static_cast<double>(workspace_.device().peak_bytes());
  }

  /// Measures, and chooses a plan. Collective, and so is `fit`.
  std::string plan(const Mesh& next, const Adaptation* regrid) override;
  void fit() override;
  void regrid(Adaptation plan, Pool state) override;

  void visit(const Access& access, const Work& work) override;
  void run(const Stage& stage) override;
  void adopt(Pool state, int ghost_width, const Work& then) override;
  void clear_marks() override { equipment_->stores.discard(marks_pool); }
  void share_marks() override { equipment_->stores.exchange(marks_pool); }

  void copy_out(Pool state, Index first, Index count, void* to) override {
    equipment_->stores.copy_out(state, first, count, to);
  }
  void copy_in(Pool state, Index first, Index count, const void* from) override {
    equipment_->stores.copy_in(state, first, count, from);
  }
  std::vector<Address> as_listed(std::vector<Address> positions) const override {
    return FetchedCells::as_listed(workspace_.mesh(), 0, std::move(positions));
  }
  CellPools fetch(Pool pool, std::span<const Address> positions) override;

  /// Of this rank.
  const StreamReport& own_report() const { return report_; }
  /// A pass has at most the report's steps. Its result is set aside, and its input stays.
  void run_pass(Pass& pass);
  /// Makes the result of the pass that has just run the state. Collective.
  void keep(const Pass& pass);
  /// Where the main queue finds its watched cells in the result of one of its steps.
  CellPools watched_in(int step) const { return {{}, watched_pool(step)}; }

 private:
  static constexpr int first_step_clock = Pool::max_copies;

  /// What a plan needs.
  struct Equipment {
    Equipment(Streamed& of, const Footprint& planned, Subdomain own);

    Footprint footprint;
    Subdomain subdomain;
    Stores stores;
    Wavefront wavefront;
    /// One for the ghost cells of each copy of the unknowns, and then one for each step.
    DeviceArray<Clock> clocks;
    DeviceArray<char> watched;
  };

  double bytes_besides_plan() const;
  StreamPlan choose(const StreamPlanner& planner, StreamPlan::OnDisk on_disk) const;
  void send_clocks(const std::vector<Clock>& of_steps) const;
  void fill_loaded_ghosts(const Wavefront::Stop& stop, PoolSet pools) const;
  void advance(const Wavefront::Stop& stop, const Pass& pass) const;
  void watch(const Slab& slab, const Extent& extent, const Pass& pass, int step) const;
  char* watched_pool(int step) const;

  const Workspace& workspace_;
  const MemoryBudget& budget_;
  std::unique_ptr<Device> host_;
  KernelQueue kernel_queue_;
  FetchedCells fetched_;
  StreamPlan plan_;
  Index message_bytes_ = 0;
  Index parcel_bytes_ = 0;
  StreamReport report_;
  std::unique_ptr<Equipment> equipment_;
  /// Of each pool, for its ghost cells.
  ByPool<double> times_{};
};

}  // namespace hugoniot::stream
