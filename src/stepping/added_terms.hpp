#pragma once

#include "stepping/part.hpp"
#include "subgrid/cut_table.hpp"

namespace hugoniot {

/// The terms that separate kernels add to a stage's output: gradient fluxes, point sources, and the
/// corrections for cut faces and cut cells.
class AddedTerms {
 public:
  explicit AddedTerms(const Runtime& runtime);

  /// Adds the gradient fluxes to `count` of the stage's patches.
  void add_to_patches(const Part& part, const StageArguments& stage, Index count) const;
  /// Adds the gradient fluxes' corrections at level jumps, and the point sources. All the cells
  /// that this changes are in the skeleton.
  void add_to_cells(const Part& part, const StageArguments& stage,
                    const Registers& of_gradients = {}) const;

  /// The fluxes that a stage has used: the scheme's own, or those of a predictor or of subcells.
  enum class Fluxes : unsigned char { full, first_order };
  /// Corrects the cut faces and cut cells of `count` patches; see `kernels/problem/cut_faces.hpp`
  /// and `cut_sources.hpp`.
  void correct_cuts(const Part& part, const LineArguments& stage, Index count,
                    Fluxes fluxes = Fluxes::full, Contents of_input = Contents::state) const;
  /// Sums the flow through open sides and corrects inlets, after `correct_cuts`. The stage's fluxes
  /// have this weight in the step. See `kernels/fv/side_flows.hpp`.
  void correct_side_flows(const Part& part, const LineArguments& stage, Index count,
                          double weight) const;
  Cuts cuts_of(int side) const;
  /// Returns whether `correct_cuts` or `correct_side_flows` changes the sweep's output.
  bool amends_sweep() const { return !cut_sides_.empty() || cut_sources_ || has_inlets_; }

 private:
  bool diffuses_;
  Kernel<DiffusionArguments> diffuse_;
  Kernel<DiffusionArguments> diffuse_jumps_;
  Kernel<DiffusionArguments> record_gradient_fluxes_;
  Kernel<PointSourceArguments> add_point_sources_;
  DeviceArray<double> amplitudes_;
  Kernel<CutArguments> correct_faces_;
  Kernel<CutArguments> correct_faces_at_first_order_;
  Kernel<CutArguments> correct_sources_;
  Kernel<CutArguments> correct_side_flows_;
  std::vector<int> open_sides_;
  bool has_inlets_ = false;
  std::map<int, CutTable> cut_sides_;
  std::optional<CutTable> cut_sources_;
};

}  // namespace hugoniot
