// What methods and output need of the place where the state lives. `Resident` is on the device, and
// `src/out_of_core` has the others.
#pragma once

#include "mesh/forest/adaptation.hpp"
#include "stepping/batching.hpp"
#include "stepping/residency_report.hpp"
#include "stepping/stage.hpp"

namespace hugoniot {

/// Owns a rank's pools, and shows them to kernels part by part. What it has queued comes before
/// later work in the main queue.
class Executor {
 public:
  virtual ~Executor() = default;

  /// Collective.
  virtual ResidencyReport report() const = 0;
  /// How the time loop is to take its steps.
  virtual std::unique_ptr<Batching> make_batching() { return queued_batching(); }
  /// The most steps that it takes before any of them can be looked at.
  virtual Index steps_at_once() const { return 1; }
  /// Returns a function that queues the same launches, perhaps as one recorded graph.
  virtual std::function<void()> prepared(std::function<void()> launches) { return launches; }
  /// The most that it has needed on the device.
  virtual double peak_bytes() const = 0;

  /// Prepares for a mesh, and for the regrid that leads to it unless that is null. Returns what
  /// memory is lacking on this rank, if any; it then stays as it is.
  virtual std::string plan(const Mesh& next, const Adaptation* regrid) = 0;
  /// Sizes the pools for the workspace's mesh, which is the planned one. They lose their contents.
  virtual void fit() = 0;
  /// Gives the workspace the planned mesh, and moves that state onto it. Collective.
  virtual void regrid(Adaptation plan, Pool state) = 0;

  virtual void visit(const Access& access, const Work& work) = 0;
  /// Also makes the outputs' ghost cells, and reports those that the case prescribes. Collective.
  virtual void run(const Stage& stage) = 0;
  /// Likewise completes a state that no step has written: its ghost cells,
  /// and after a regrid the rate of its waves. Collective.
  virtual void adopt(Pool state, int ghost_width, const Work& then) = 0;

  virtual void clear_marks() = 0;
  /// Makes one layer of their ghost cells. Collective.
  virtual void share_marks() = 0;

  // Between consecutive patches of a state and their records in any memory, in the main queue.
  virtual void copy_out(Pool state, Index first, Index count, void* to) = 0;
  virtual void copy_in(Pool state, Index first, Index count, const void* from) = 0;

  /// What a kernel's list of cells must have in place of these positions.
  virtual std::vector<Address> as_listed(std::vector<Address> positions) const = 0;
  /// Where the main queue finds those cells, until the next call.
  virtual CellPools fetch(Pool pool, std::span<const Address> positions) = 0;
};

}  // namespace hugoniot
