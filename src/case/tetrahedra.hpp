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
  /// Null for all of it.
  Expression where;
  std::string origin;
};

enum class FaceKind : unsigned char { inner, free_surface, absorbing, periodic, fault };

/// What the case makes of the faces with a physical name.
struct Surface {
  std::string name;
  FaceKind kind = FaceKind::inner;
  /// Among the case's faults.
  int fault = -1;
  std::string origin;
};

/// Likewise of a volume. The one without a name has all other elements.
struct Medium {
  std::string name;
  /// Density, P speed and S speed; empty if `[fields]` lacks one.
  std::vector<Expression> fields;
  std::string origin;
};

/// With linear slip weakening.
struct Fault {
  /// The order of its values; the stress follows them.
  enum Value : unsigned char { static_friction, dynamic_friction, critical_slip, cohesion, stress };
  static Names keys() {
    return {"static_friction", "dynamic_friction", "critical_slip", "cohesion"};
  }

  std::string name;
  std::vector<Expression> values;
  /// Points to its positive side; absent for the axis that it faces most.
  std::optional<Vector3> towards;
  std::string origin;
};

struct Tetrahedra {
  /// Null for the box.
  std::shared_ptr<const RawMesh> file;
  /// Of the box's elements; null for that of its cells.
  Expression size;
  std::vector<NamedPlane> planes;
  /// Whether a file may have curved elements, and volumes that touch without sharing their faces.
  bool straightens = false;
  bool has_cracks = false;
  std::string origin;

  /// The first has no name.
  std::vector<Medium> media;
  std::vector<Surface> surfaces;
  /// For the faces on the boundary that none of those has.
  std::optional<FaceKind> all;
  std::string boundary_origin;
  std::vector<Fault> faults;
  bool steps_locally = true;
};

}  // namespace hugoniot
