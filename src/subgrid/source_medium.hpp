#pragma once

#include "case/evaluator.hpp"

namespace hugoniot {

/// The medium in which a point source of a linear equation lies.
///
/// By reciprocity, what a source radiates is the value at its place of a wave that comes from the
/// receiver. That wave has a kink or a jump where the medium ends, so a source's shares must be the
/// weights of an interpolation within its own medium.
class SourceMedium {
 public:
  /// Throws InputError if the source is a shear in a fluid.
  SourceMedium(const Case& spec, const PointSource& source);

  /// Whether the fields continue from the source to the point without a jump or a large change.
  bool reaches(const Vector3& point);
  /// Whether the medium at the point can bear the source, as a fluid cannot bear a shear.
  bool bears(const Vector3& point);

 private:
  std::vector<double> fields_at(const Vector3& point);

  Evaluator fields_;
  Vector3 at_;
  std::vector<double> own_;
  /// The index of the shear speed, which must not be zero, or -1 if the source has no shear.
  int rigidity_;
};

/// Whether the source adds a deviatoric stress, and not only a pressure, to `elastic`.
bool shears(const Case& spec, const PointSource& source);

/// Returns the amplitudes of a built-in equation's source that radiate nothing from a free surface
/// normal to the axis: the pressure, or the shear tractions. The other entries are zero.
std::vector<double> traction_part(const Case& spec, const PointSource& source, int axis);

[[noreturn]] void refuse_shear_in_fluid(const PointSource& source);

}  // namespace hugoniot
