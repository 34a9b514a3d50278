// The interface through which methods and output reach the state, wherever it lives. `Resident`
// keeps it on the device, and `src/out_of_core` has the other executors.
#pragma once

#include "mesh/forest/adaptation.hpp"
#include "stepping/batching.hpp"
#include "stepping/residency_report.hpp"
#include "stepping/stage.hpp"

namespace hugoniot {

/// Owns a rank's pools, and hands them to kernels part by part. The work that it queues is ordered
/// before later work in the main queue.
class Executor {
 public:
  virtual ~Executor() = default;

  /// Returns the residency and its statistics, for the summary. Collective.
  virtual ResidencyReport report() const = 0;
  /// Returns the policy by which the time loop batches its steps.
  virtual std::unique_ptr<Batching> make_batching() { return queued_batching(); }
  /// Returns the most steps that are taken before any of them can be inspected.
  virtual Index steps_at_once() const { return 1; }
  /// Returns a function that queues the same launches, perhaps as one recorded graph.
  virtual std::function<void()> prepared(std::function<void()> launches) { return launches; }
  /// Returns the peak device memory that the executor has needed.
  virtual double peak_bytes() const = 0;

  /// Prepares for a mesh, and for the regrid that leads to it unless that is null. If this rank
  /// lacks the memory, returns a description of the shortage and changes nothing.
  virtual std::string plan(const Mesh& next, const Adaptation* regrid) = 0;
  /// Sizes the pools for the workspace's mesh, which is the planned one. They lose their contents.
  virtual void fit() = 0;
  /// Gives the workspace the planned mesh, and moves that state onto it. Collective.
  virtual void regrid(Adaptation plan, Pool state) = 0;

  virtual void visit(const Access& access, const Work& work) = 0;
  /// Runs a stage, fills its outputs' ghost cells, and checks the prescribed ones. Collective.
  virtual void run(const Stage& stage) = 0;
  /// Completes a state that no step has written: fills its ghost cells, finds its rate after a
  /// regrid, and calls `then` on each part. Collective.
  virtual void adopt(Pool state, int ghost_width, const Work& then) = 0;

  virtual void clear_marks() = 0;
  /// Fills one layer of ghost cells of the marks. Collective.
  virtual void share_marks() = 0;

  // These copy between consecutive patches of a state and records in any memory, in the main queue.
  virtual void copy_out(Pool state, Index first, Index count, void* to) = 0;
  virtual void copy_in(Pool state, Index first, Index count, const void* from) = 0;

  /// Returns a pool's memory on the device, or null if its patches do not all lie there.
  virtual void* whole_pool(Pool /*pool*/) { return nullptr; }
  /// Swaps such a pool's memory with a buffer's. Launches must then be `prepared` again.
  virtual void swap_pool(Pool /*pool*/, Buffer& /*other*/) {}

  /// Translates cell positions into the addresses that a kernel's list of cells must hold.
  virtual std::vector<Address> as_listed(std::vector<Address> positions) const = 0;
  /// Makes those cells readable from the main queue. The result is valid until the next call.
  virtual CellPools fetch(Pool pool, std::span<const Address> positions) = 0;
};

}  // namespace hugoniot
