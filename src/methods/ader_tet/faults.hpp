#pragma once

#include "methods/ader_tet/stepper.hpp"

namespace hugoniot::seismic {

/// Dynamic rupture. An element sees a fault as a neighbour whose wave is changed by the slip.
/// `kernels/tet/pointwise.hpp` gives the friction law.
class Faults : public StepHook {
 public:
  static constexpr int values_in_point = sizeof(Slip) / sizeof(double);
  /// Returns the names of the values in a `Slip`.
  static Names value_names();

  /// One of the model's fault faces, and a quadrature point on that face.
  struct Site {
    int face;
    int point;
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
  /// Returns the index of a face among this rank's fault faces, or -1.
  int place(int face) const { return places_[face]; }
  /// Returns whether this rank owns the face, which goes with the element on its negative side.
  Index values_in_face() const { return Index{points_in_face()} * values_in_point; }
  bool is_own(int face) const {
    return workspace_.model.is_own(workspace_.model.fault_faces[face] / 4);
  }

  /// Returns the array with a `Slip` for each point of the rank's faces.
  const Reals& slips() const { return slips_; }
  std::vector<double> download() const { return slips_.download(0, points() * values_in_point); }

 private:
  Index points() const { return std::ssize(workspace_.tables.faults) * points_in_face(); }
  std::vector<Friction> find_friction() const;
  void warn_of_odd_stresses(const std::vector<Friction>& friction) const;
  Site locate(const Probe& probe) const;
  void fill_state(const std::vector<Friction>& friction) const;
  void append_matrices(int face, std::vector<double>& values) const;

  const Workspace& workspace_;
  std::vector<tetrahedra::WeightedPoint> rule_;
  std::vector<int> places_;
  std::vector<Site> probes_;
  Kernel<FrictionArguments> slide_;
  Kernel<FrictionArguments> add_slip_;
  DeviceArray<Friction> friction_;
  Reals slips_;
  /// See `FrictionArguments::values`.
  Reals at_points_;
  /// Four 3 x 3 matrices for each face: the sides' shares of the traction, then their impedances.
  Reals matrices_;
  /// For each side of the faults, the numbers of the waves that leave and that reach its elements.
  std::vector<DeviceArray<int>> departing_;
  std::vector<DeviceArray<int>> arriving_;
  DeviceArray<StepTimes> times_;
};

}  // namespace hugoniot::seismic
