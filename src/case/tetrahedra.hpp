// What only a case on tetrahedra has.
#pragma once

#include <memory>
#include <optional>

#include "base/source_file.hpp"
#include "case/expression.hpp"
#include "data/raw_mesh.hpp"
#include "data/srf.hpp"

namespace hugoniot {

/// A plane of the box that faces follow, and whose faces get a name.
struct NamedPlane {
  std::string name;
  int axis = 0;
  double position = 0;
  /// The condition that selects a part of the plane; null for all of it.
  Expression where;
  std::string origin;
};

enum class FaceKind : unsigned char { inner, free_surface, absorbing, periodic, fault };

/// The faces that share a physical name, and the kind that the case gives them.
struct Surface {
  std::string name;
  FaceKind kind = FaceKind::inner;
  /// The index among the case's faults, or -1.
  int fault = -1;
  std::string origin;
  /// The thickness of the absorbing layer along these faces, or 0.
  double layer = 0;
};

/// The material of a named volume. The medium without a name covers all other elements.
struct Medium {
  std::string name;
  /// Density, P speed and S speed, and with attenuation Qp and Qs; empty if `[fields]` lacks one.
  std::vector<Expression> fields;
  std::string origin;
};

struct Attenuation {
  /// The frequencies between which Q is constant.
  std::array<double, 2> band{};
  /// The frequency at which the media's speeds are the phase speeds.
  double reference_frequency = 1;
  /// The number of relaxation mechanisms; absent for as few as the band needs.
  std::optional<int> mechanisms;
  std::string origin;
};

/// Drucker-Prager viscoplasticity.
struct Plasticity {
  /// The indices into `values`, whose last six entries are the initial stress.
  enum Value : unsigned char { cohesion, friction, stress };

  std::vector<Expression> values;
  double relaxation_time = 0;
  std::string origin;
};

struct FiniteSource {
  Rupture rupture;
  std::string origin;
};

struct Fault {
  /// The stress has the six components of a tensor, and then those of a traction along the fault's
  /// strike, up its dip and along its normal.
  static constexpr int stress_values = 9;

  std::string name;
  /// The headers of the friction law, of which the first defines `Law`.
  std::vector<SourceFile> law;
  /// The law's name, if it has a state variable; else empty.
  std::string law_with_state;
  Names parameters;
  /// The law's parameters, and then the stress. They may depend on the time.
  std::vector<Expression> values;
  /// A direction to the fault's positive side. If absent, the axis nearest to its normal is used.
  std::optional<Vector3> towards;
  std::string origin;
};

struct Tetrahedra {
  /// The mesh that was read from a file; null for the generated box.
  std::shared_ptr<const RawMesh> file;
  /// The wanted size of the box's elements; null for the size of its cells.
  Expression size;
  std::vector<NamedPlane> planes;
  /// Whether a file may have curved elements, and volumes that touch without sharing their faces.
  bool straightens = false;
  bool has_cracks = false;
  std::string origin;

  /// The media, of which the first is the one without a name.
  std::vector<Medium> media;
  std::vector<Surface> surfaces;
  /// The kind of the boundary faces that belong to none of `surfaces`.
  std::optional<FaceKind> all;
  double layer_of_all = 0;
  std::string boundary_origin;
  std::vector<Fault> faults;
  std::vector<FiniteSource> finite_sources;
  std::optional<Attenuation> attenuation;
  std::optional<Plasticity> plasticity;
  bool steps_locally = true;
};

}  // namespace hugoniot
