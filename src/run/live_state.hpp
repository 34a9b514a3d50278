// Lends a rank's state to the program that drives the run, between two steps.
#pragma once

#include "run/solver.hpp"

namespace hugoniot {

/// The unknowns or the fields, as reals indexed [patch, component, z, y, x].
struct LiveArray {
  /// It keeps the memory alive. If it outlives the loan, the run moves out of that memory.
  std::shared_ptr<void> data;
  Index components = 0;
  /// The stride between patches, in reals.
  Index patch_stride = 0;
  bool is_writable = false;
};

class LiveState {
 public:
  struct Request {
    bool writes = false;
    /// Whether a device's state is to be copied to the host, and back.
    bool on_host = false;
  };

  /// What the arrays that are out share: the device, and any memory that the run has left to them.
  struct Keeper {
    std::shared_ptr<Device> device;
    Buffer memory{*device};
  };
  /// The keepers of the last loan, for the unknowns and the fields. The next loan uses their memory
  /// again if the program has let go of it, since new memory would cost more than a step.
  using Keepers = std::array<std::shared_ptr<Keeper>, 2>;

  /// A state that is packed, or that does not lie whole on the device, is always copied.
  LiveState(Solver& solver, Keepers& last, const Request& request);
  LiveState(const LiveState&) = delete;
  LiveState& operator=(const LiveState&) = delete;
  /// If the run ends with the loan open, this leaves its pools to the arrays that are out.
  ~LiveState();

  const Case& spec() const { return solver_.workspace.spec(); }
  const Mesh& mesh() const { return solver_.workspace.mesh(); }
  DlpackDevice device() const { return device_; }
  int real_bytes() const { return mesh().stencil().format.real_bytes; }
  bool is_copy() const { return records_ != nullptr; }

  LiveArray unknowns() { return lend(unknowns_, spec().equation.variables.unknowns); }
  LiveArray fields();

  /// Ends the loan, and returns whether the state may have changed. Not collective.
  bool take_back();

 private:
  struct Loan {
    Pool pool;
    bool is_writable;
    bool was_lent = false;
    std::shared_ptr<Keeper> keeper{};
  };

  LiveArray lend(Loan& loan, const std::vector<Component>& components);
  /// Returns whether the loan's arrays are still in use, so that the run had to move.
  bool move_if_in_use(Loan& loan, std::shared_ptr<Keeper>& last);

  Solver& solver_;
  Keepers& last_;
  Loan unknowns_;
  Loan fields_;
  DlpackDevice device_;
  /// The copy on the host, or null.
  std::shared_ptr<std::vector<char>> records_;
};

/// Where the cells of a rank's patches lie along one axis, indexed [patch, cell].
struct PatchAxis {
  /// The indices among all cells of the level.
  std::vector<std::int64_t> indices;
  std::vector<double> centres;
  /// Their product over the axes is a cell's volume, or a node's quadrature weight.
  std::vector<double> sizes;
};

PatchAxis patches_along(const Mesh& mesh, int axis);

}  // namespace hugoniot
