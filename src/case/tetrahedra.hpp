// What only a case on tetrahedra has.
#pragma once

#include <memory>
#include <optional>

#include "case/expression.hpp"
#include "data/raw_mesh.hpp"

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
};

/// The material of a named volume. The medium without a name covers all other elements.
struct Medium {
  std::string name;
  /// Density, P speed and S speed; empty if `[fields]` lacks one.
  std::vector<Expression> fields;
  std::string origin;
};

/// A fault with linear slip-weakening friction.
struct Fault {
  /// The indices into `values`, whose last entries are the components of the stress.
  enum Value : unsigned char { static_friction, dynamic_friction, critical_slip, cohesion, stress };
  static Names keys() {
    return {"static_friction", "dynamic_friction", "critical_slip", "cohesion"};
  }

  std::string name;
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
  std::string boundary_origin;
  std::vector<Fault> faults;
  bool steps_locally = true;
};

}  // namespace hugoniot
