#pragma once

#include "mesh/tetrahedra/mesh.hpp"

namespace hugoniot::tetrahedra {

/// A point in an element.
struct Spot {
  int element;
  Vector3 reference;
};

/// A bounding volume hierarchy that finds a rank's own elements at a point.
class Locator {
 public:
  struct Box {
    Vector3 low{HUGE_VAL, HUGE_VAL, HUGE_VAL};
    Vector3 high{-HUGE_VAL, -HUGE_VAL, -HUGE_VAL};

    void add(const Vector3& x);
    bool has(const Vector3& x) const;
  };

  explicit Locator(const Mesh& mesh);

  /// Returns the point in every element that touches it, in the order of the elements.
  std::vector<Spot> find(const Vector3& x) const;

  /// Returns the elements in the tree's order, which keeps those that are close in space together.
  const std::vector<int>& order() const { return order_; }
  const Box& bounds() const { return boxes_[1]; }

 private:
  // Node n has the children 2 n and 2 n + 1, each with half of its range of `order_`.
  Box build(int node, int first, int end, const std::vector<Vector3>& centres);
  void search(int node, int first, int end, const Vector3& x, std::vector<Spot>& found) const;

  const Mesh& mesh_;
  std::vector<int> order_;
  std::vector<Box> boxes_;
};

}  // namespace hugoniot::tetrahedra
