// A rank's part of a mesh of tetrahedra: its own elements, and as *ghosts* the elements of other
// ranks that share a face with them. They stand mixed, in the order of the whole mesh, so that
// comparing two elements or faces gives the same answer on any ranks.
#pragma once

#include "base/delivery.hpp"
#include "base/shared_rows.hpp"
#include "mesh/tetrahedra/element.hpp"

namespace hugoniot::tetrahedra {

/// Some elements or faces of all ranks, numbered in the order of the whole mesh.
struct Selection {
  /// This rank's members, and the number of each.
  std::vector<int> members;
  std::vector<Index> rows;
  Index count = 0;

  /// Returns a table with a row for each member. It must not outlive the selection.
  SharedRows table(Index width, std::function<void(int member, std::vector<double>&)> append) const;
};

class Mesh {
 public:
  /// Takes this rank's elements, whose faces know their global twins and ranks. Collective.
  explicit Mesh(std::vector<Element> own);

  /// Returns the number of elements on this rank, with the ghosts.
  int size() const { return static_cast<int>(elements_.size()); }
  /// Returns the number of elements in the whole mesh.
  Index total() const { return own_.count; }
  const std::vector<int>& own() const { return own_.members; }
  const Selection& all_elements() const { return own_; }
  /// An element of -1 is nobody's.
  bool is_own(int element) const { return element >= 0 && elements_[element].rank == rank_; }

  const Element& operator[](int element) const { return elements_[element]; }
  Geometry geometry(int element) const { return elements_[element].geometry(); }
  std::string in_words(int element) const { return elements_[element].label().in_words(); }

  // A face is given as 4 * element + side.
  const Face& face(int number) const { return elements_[number / 4].faces[number % 4]; }
  Index global_face(int number) const { return 4 * elements_[number / 4].index + number % 4; }
  std::array<Vertex, 3> corners_of_face(int number) const {
    return elements_[number / 4].corners_of_face(number % 4);
  }
  /// Returns the faces of this rank's own elements that pass a test.
  std::vector<int> own_faces(const std::function<bool(const Face&)>& is_wanted) const;
  std::vector<int> boundary() const {
    return own_faces([](const Face& each) { return each.twin < 0; });
  }

  // The rest is collective.
  Selection select_faces(FaceKind kind) const;
  /// Takes a value for each element, and gives the ghosts those that their owners have.
  template <class T>
  void update_ghosts(std::vector<T>& values) const;
  /// Lowers the elements' values until none exceeds a neighbour's by more than the face allows.
  void limit_jumps(std::vector<Index>& values, int (*most_across)(const Face&)) const;
  /// Moves each own element to the rank that is given for it.
  Mesh moved_to(std::vector<int> ranks) &&;
  /// Returns a hash of the corners of all elements.
  Bits hash() const;

 private:
  std::vector<Element> exchange_ghosts();
  void link_faces();

  std::vector<Element> elements_;
  int rank_ = mpi::rank();
  Selection own_;
  /// The own elements that are ghosts elsewhere, once for each such rank, and their way there.
  std::vector<int> sent_;
  mpi::Delivery to_ghosts_;
  /// The ghosts, in the order in which their values arrive.
  std::vector<int> ghosts_;
  mutable std::optional<Bits> hash_;
};

template <class T>
void Mesh::update_ghosts(std::vector<T>& values) const {
  std::vector<T> sent(sent_.size());
  std::ranges::transform(sent_, sent.begin(), [&](int element) { return values[element]; });
  for (auto ghost = ghosts_.begin(); const T& value : to_ghosts_.send(std::move(sent))) {
    values[*ghost++] = value;
  }
}

}  // namespace hugoniot::tetrahedra
