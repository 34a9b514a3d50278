#pragma once

#include "kernels/lines/findings.hpp"
#include "run/time_loop.hpp"

namespace hugoniot {

/// Ends a run of a high-order method whose medium or solution is too rough for it. Its looks are
/// collective, and change no state.
class ResolutionWatch {
 public:
  ResolutionWatch(const Workspace& workspace, const TimeLoop& loop);

  /// Why the method would go wrong in the medium as this mesh has it; empty if it would not.
  std::string fault_of_medium();
  /// Likewise for what the boundaries send in.
  std::string fault_of_boundaries() const;

  void limit(Goal& goal) const;
  /// Throws NumericalError if finite differences have met a jump.
  void look_if_due();

 private:
  bool watches_fronts() const { return spec_.scheme.method == Scheme::Method::fd; }
  double duration() const;
  /// The variable and the cell that the first rank has found; empty if none has.
  std::string in_words(Bits found, const std::vector<Component>& variables) const;
  void launch(const std::string& kernel) const;
  std::vector<lines::FrontThreshold> find_thresholds() const;

  const Workspace& workspace_;
  const Case& spec_;
  const TimeLoop& loop_;
  DeviceArray<lines::Roughness> roughness_;
  DeviceArray<lines::FrontThreshold> thresholds_;
  DeviceArray<Point<3>> point_sources_;
  DeviceArray<Bits> front_;
  bool medium_is_rough_ = false;
};

}  // namespace hugoniot
