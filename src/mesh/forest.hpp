// The one wrapper around p4est, which hides 2D from 3D. A leaf of the forest is a patch.
#pragma once

#include <array>
#include <memory>
#include <vector>

namespace hugoniot {

struct Leaf {
  static constexpr int no_neighbour = -1;

  /// Among the domain's patches along each axis.
  std::array<int, 3> position{};
  /// Above the coarsest mesh.
  int level = 0;
  /// The leaf beyond each side, or `no_neighbour` at a boundary.
  std::array<int, 6> neighbours{};
};

class Forest {
 public:
  /// A uniform mesh, whose trees are the largest powers of two that tile it. A 1D mesh is a row of
  /// 2D trees.
  static std::unique_ptr<Forest> uniform(int dim, const std::array<int, 3>& patches,
                                         const std::array<bool, 3>& periodic);

  virtual ~Forest() = default;

  /// In the order of the space-filling curve.
  virtual std::vector<Leaf> leaves() const = 0;
};

}  // namespace hugoniot
