#pragma once

#include "methods/fv/sweeper.hpp"
#include "stepping/stepper.hpp"

namespace hugoniot {

struct FvKernels : MethodKernels {
  FvKernels(const Runtime& runtime, Queue& queue, int count);

  double most_bytes() const override { return sweeper.most_bytes(); }
  void fit(Index patches) override { sweeper.fit(patches); }

  Sweeper sweeper;
  Kernel<RepairArguments> repair;
  Kernel<RepairArguments> slow_down;
  Kernel<RefluxArguments> reflux;
  /// Refluxes a level from the registers, and records its own fluxes.
  Kernel<RefluxArguments> reflux_level;
  Kernel<StageArguments> add_stiff_source;
  Kernel<FlowArguments> add_rain;
  Kernel<FlowArguments> count_sections;
  /// For each role of a stage, the kernel that redoes the cells at a solid.
  std::array<Kernel<RepairArguments>, 2> update_fitted;
  Kernel<StageArguments> hold_solid;
  Kernel<StageArguments> stretch_step;
  /// For each role of a stage, the kernels that merge narrow cells, in the order of their launches.
  std::array<std::vector<Kernel<StageArguments>>, 2> merges;
};

/// Returns the name of the kernel that merges a stage's cells along an angle.
std::string merge_kernel(Sweeper::Role role, int angle);

/// The stepper for finite volumes. Order 1 is a forward Euler step. Order 2 is a first-order half
/// step and then a MUSCL full step (VL2). Order 5 uses the SSP Runge-Kutta method of Shu and Osher.
///
/// A local step opens with its first stage, from which the finer level interpolates linearly in
/// time. When the finer level has caught up, the other stages use the fluxes that it has recorded.
class FvStepper : public Stepper {
 public:
  explicit FvStepper(const Workspace& workspace)
      : Stepper(workspace), order_(workspace.spec().scheme.order) {}

  std::vector<Pool> written_by(const Step& step) const override;
  std::optional<PoolBlend> predict(const LevelStep& step, double tick) const override;
  Pool input_of_fluxes(const Step& step) const override;

  /// Marks the inadmissible cells. Each round then redoes the step around them, and marks more.
  bool begin_repair(const Step& step) const override;
  void repair(const Step& step, int round) const override;
  bool finds_rate() const override { return true; }
  std::string what_has_failed() const override { return "First-order fluxes did not help"; }
  std::string remedy_for_collapse() const override {
    return order_ > 1 ? "The limiter minmod, or order 1, may get through" : "";
  }

  std::vector<Changes> try_step(Pool state, double length) const override;

 private:
  struct Sweep {
    Sweeper::Role role;
    Pool base;
    Pool input;
    Pool output;
    /// The times and the length are fractions of the step.
    double input_time;
    double length;
    double output_time;
    /// The number of ghost layers of the output that are read later.
    int ghost_width;
    /// The weight of this sweep's fluxes in the whole step.
    double weight = 1;
    bool checks = false;
    bool is_last = false;
    /// Whether no earlier sweep of the step counts.
    bool is_first = true;
    /// Whether the sweep runs before the finer level has stepped.
    bool opens = false;

    /// Whether the sweep's fluxes enter the step's result, and so need refluxing and repair.
    bool counts() const { return weight > 0; }
    /// Corrects the sweep's result at the boundary and in cut cells, for `count` patches.
    void amend(const Part& part, const StageArguments& arguments, Index count,
               unsigned char* marks = nullptr) const;

    /// Adds the gradient fluxes, and then redoes the cells at a solid with all their terms.
    void add_to_patches(const Part& part, const StageArguments& arguments, Index count,
                        unsigned char* marks = nullptr) const;

    /// Merges narrow cells, integrates a stiff source, adds the rain, gives each cell its own step,
    /// and restores the cells within a solid. These need what all other terms have added.
    void complete(const Part& part, const StageArguments& arguments, Index count) const;

    /// Returns the registers of the Riemann fluxes (0) or the gradient fluxes (1).
    Registers registers(const Part& part, const Step& step, int number) const;
    void reflux(const Part& part, const Step& step, unsigned char* marks) const;

    StageArguments arguments(const Part& part, std::span<const Patch> rows) const {
      return stage_arguments(part, rows, {base, input, output}, input_time, length, checks);
    }
  };

  std::vector<Stage> stages(const Step& step) const override;
  std::vector<Stage> opening(const Step& step) const override;
  std::vector<Sweep> sweeps(const Step& step) const;
  int state_ghost_width() const override;
  NeighbourStates neighbours(const Step& step, double fraction, bool opens) const;
  Stage stage_of(const Sweep& sweep, const Step& step) const;
  Stage redoing(const Sweep& sweep, const Step& step) const;
  void mark(Pool state, int level) const;

  int order_;
};

}  // namespace hugoniot
