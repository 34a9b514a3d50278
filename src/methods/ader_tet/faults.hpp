#pragma once

#include "case/evaluator.hpp"
#include "kernels/tet/fault_arguments.hpp"
#include "methods/ader_tet/fault_inputs.hpp"
#include "methods/ader_tet/stepper.hpp"

namespace hugoniot::seismic {

/// Dynamic rupture. An element sees a fault as a neighbour whose wave is changed by the slip.
/// `kernels/tet/friction_law.hpp` finds the slip.
class Faults : public StepHook {
 public:
  static constexpr int values_in_point = sizeof(Slip) / sizeof(double);

  /// A range of the values in a `Slip`.
  struct Values {
    int first;
    int count;
  };
  static constexpr Values motion{0, offsetof(Slip, state) / sizeof(double)};
  static constexpr Values histories{motion.count, values_in_point - motion.count};

  /// Returns the names of the values that output shows of a point.
  static Names shown_names();
  /// Returns those values, for a point of one of the model's fault faces and its `Slip`.
  std::vector<double> shown(int face, std::span<const double> values) const;

  /// One of the model's fault faces, and a quadrature point on that face.
  struct Site {
    /// It is -1 on all ranks but the face's owner.
    int face;
    int point;
    Vector3 at;
  };

  /// Collective. Throws InputError for an invalid friction parameter, or a probe far from any
  /// fault.
  explicit Faults(const Workspace& workspace);

  void before_step(const StepTimes& times) override;
  void with_waves(int tick, int last) override;

  const std::vector<tetrahedra::WeightedPoint>& rule() const { return rule_; }
  int points_in_face() const { return static_cast<int>(rule_.size()); }
  /// Returns the position of a point on one of the model's fault faces.
  Vector3 position(int face, int point) const;
  /// Returns the site nearest to each of the case's fault probes.
  const std::vector<Site>& probes() const { return probes_; }
  /// Returns the index of a face in the arrays on the device.
  int place(int face) const { return places_[face]; }
  /// Returns whether this rank owns the face, which goes with the element on its negative side.
  bool is_own(int face) const {
    return workspace_.model.mesh.is_own(workspace_.model.faults.faces[face] / 4);
  }
  /// Returns a face's area times the harmonic mean of its two rigidities, and the sum of all those.
  double moment_per_slip(int face) const;
  double total_moment_per_slip() const { return total_moment_per_slip_; }

  const DeviceArray<FaultSide>& sides() const { return sides_; }
  /// Returns the array with a `Slip` for each point of the rank's faces.
  const Reals& slips() const { return slips_; }
  std::vector<double> download() const { return slips_.download(0, points() * values_in_point); }
  /// Returns the point whose values begin a list.
  static Slip slip_at(std::span<const double> values);

 private:
  Index points() const { return std::ssize(workspace_.tables.faults) * points_in_face(); }
  const Fault& fault_of(int face) const;
  /// Returns a face's directions along the strike, up the dip, and to its positive side.
  FaultAxes axes_of(int face) const;
  void find_hanging_walls();
  std::vector<FaultSide> find_sides() const;
  void fill_local_values() const;
  void fill_common_values(const StepTimes& times, int half_ticks);
  FrictionArguments arguments_for(int tick) const;
  void start();
  [[noreturn]] void refuse(const Objection& objection, Index point) const;
  void warn_of_odd_stresses() const;
  Site locate(const Probe& probe) const;
  void append_matrices(int face, std::vector<double>& values) const;

  const Workspace& workspace_;
  std::vector<tetrahedra::WeightedPoint> rule_;
  std::vector<int> places_;
  std::vector<Site> probes_;
  /// For each fault, 1 if its positive side is the hanging wall, and else -1.
  std::vector<double> hanging_signs_;
  double total_moment_per_slip_ = 0;
  FaultInputs inputs_;
  Evaluator common_parts_;
  std::vector<Kernel<FrictionArguments>> slides_;
  Kernel<FrictionArguments> load_slip_;
  Kernel<FrictionArguments> add_slip_;
  // These are the arrays of `FrictionArguments`.
  DeviceArray<FaultSide> sides_;
  Reals local_;
  Reals common_;
  Reals slips_;
  Reals at_points_;
  /// Four 3 x 3 matrices for each face: the sides' shares of the traction, then their impedances.
  Reals matrices_;
  /// For each side of the faults, the numbers of the waves that leave and that reach its elements.
  std::vector<DeviceArray<int>> departing_;
  std::vector<DeviceArray<int>> arriving_;
};

}  // namespace hugoniot::seismic
