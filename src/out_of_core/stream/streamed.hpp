#pragma once

#include "out_of_core/fetched_cells.hpp"
#include "out_of_core/stream/planner.hpp"
#include "out_of_core/stream/stores.hpp"
#include "out_of_core/stream/wavefront.hpp"

namespace hugoniot::stream {

/// The steps that the state takes while it passes through the device once.
struct Pass {
  /// The clock at the start of each step. The pass adds this rank's findings to them.
  std::vector<Clock> clocks;
  /// The stages of a step that follows an even, and an odd, number of steps.
  std::array<std::vector<Stage>, 2> stages;
  /// The positions of cells that are wanted after every step.
  std::span<const Address> watched;

  Pool input() const { return state_after(clocks.front().steps); }
  Pool output() const { return state_after(clocks.back().steps + 1); }
};

/// The executor for wavefront temporal blocking. A uniform mesh's state lives in the host's memory
/// or on a disk, and passes through the device in slabs, with many steps in each pass. Any other
/// work, such as a repair, takes a separate pass through the device.
class Streamed : public Executor {
 public:
  Streamed(const Workspace& workspace, const MemoryBudget& budget);

  ResidencyReport report() const override;
  std::unique_ptr<Batching> make_batching() override;
  Index steps_at_once() const override { return plan_.steps; }
  double peak_bytes() const override {
    return static_cast<double>(workspace_.device().peak_bytes());
  }

  /// Measures the rates, and chooses a plan. Collective, and so is `fit`.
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

  /// Returns this rank's report, without a reduction.
  const StreamReport& own_report() const { return report_; }
  /// Runs a pass of at most `steps_at_once` steps. It sets the result aside, and keeps the input.
  void run_pass(Pass& pass);
  /// Accepts the result of the last pass as the state. Collective.
  void keep(const Pass& pass);
  /// Returns the watched cells after one step of the last pass, for work in the main queue.
  CellPools watched_in(int step) const { return {{}, watched_pool(step)}; }

 private:
  static constexpr int first_step_clock = Pool::max_copies;

  /// The memory and tables that are allocated for a plan.
  struct Equipment {
    Equipment(Streamed& of, const Footprint& planned, Subdomain own);

    Footprint footprint;
    Subdomain subdomain;
    Stores stores;
    Wavefront wavefront;
    /// One clock for the ghost cells of each copy of the unknowns, and then one for each step.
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
  Index chunk_bytes_ = 0;
  StreamReport report_;
  std::unique_ptr<Equipment> equipment_;
  /// The time of each pool's contents, at which its ghost cells are filled.
  ByPool<double> times_{};
};

}  // namespace hugoniot::stream
