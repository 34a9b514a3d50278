#pragma once

#include "schemes/part.hpp"

namespace hugoniot {

/// Gradient fluxes and point sources, which passes of their own add to a stage's output.
class AddedTerms {
 public:
  explicit AddedTerms(const Station& station);

  /// To that many of the stage's patches.
  void add_to_patches(const Part& part, const StageArguments& stage, Index count) const;
  /// To the cells at level jumps and at point sources, all of which are in the skeleton.
  void add_to_cells(const Part& part, const StageArguments& stage) const;

 private:
  bool diffuses_;
  Kernel<DiffusionArguments> diffuse_;
  Kernel<DiffusionArguments> diffuse_jumps_;
  Kernel<PointSourceArguments> add_point_sources_;
  DeviceArray<double> amplitudes_;
};

}  // namespace hugoniot
