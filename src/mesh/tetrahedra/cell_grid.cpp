#include "mesh/tetrahedra/cell_grid.hpp"

#include "base/rendezvous.hpp"

namespace hugoniot::tetrahedra {
namespace {

/// A point's key lists the vertices of which it is a mean, each as 16 * its id + its weight.
using Appearance = mpi::Appearance<std::array<Index, 4>>;

}  // namespace

CellGrid::CellGrid(const Mesh& mesh, const Selection& wholes, const Subdivision& subdivision)
    : mesh_(mesh), wholes_(wholes), subdivision_(subdivision) {
  const auto order_of = [&](Index place) {
    return wholes.rows[place / each()] * each() + place % each();
  };
  std::vector<Appearance> all(wholes.members.size() * each());
  for (Index place = 0; place < std::ssize(all); ++place) {
    all[place].order = order_of(place);
    std::array<Index, 4>& key = all[place].key;
    for (const int corner : subdivision.points()[place % each()]) {
      key[corner] =
          1 + std::max(key[corner], 16 * corner_of(wholes.members[place / each()], corner).id);
    }
    std::ranges::sort(key);
  }
  mpi::find_first_appearances(all);
  std::vector<Index> firsts(all.size());
  std::ranges::transform(std::exchange(all, {}), firsts.begin(), &Appearance::order);
  mpi::Numbering numbering(firsts);
  numbers_ = std::move(numbering.places);
  count_ = numbering.count;
  for (Index place = 0; place < std::ssize(firsts); ++place) {
    if (firsts[place] != order_of(place)) continue;
    own_.push_back(numbers_[place]);
    own_places_.push_back(place);
  }
}

Vertex CellGrid::corner_of(int whole, int corner) const {
  return corners() == 4 ? mesh_[whole].corners[corner] : mesh_.corners_of_face(whole)[corner];
}

Vector3 CellGrid::position(int whole, Index point) const {
  Vector3 mean{};
  for (const int corner : subdivision_.points()[point]) {
    mean = mean + 1.0 / subdivision_.parts() * corner_of(whole, corner).at;
  }
  return mean;
}

SharedRows CellGrid::points() const {
  const auto append = [this](Index n, std::vector<double>& values) {
    const Vector3 x = position(wholes_.members[own_places_[n] / each()], own_places_[n] % each());
    std::ranges::copy(x.values, std::back_inserter(values));
  };
  return {count_, 3, own_, SharedRows::row_by_row(append)};
}

SharedRows CellGrid::connectivity() const {
  const auto append = [this](Index place, std::vector<double>& values) {
    const int whole = wholes_.members[place];
    std::vector<int> points = subdivision_.connectivity();
    for (auto cell = points.begin(); cell != points.end(); cell += corners()) {
      const auto edge = [&](int k) { return position(whole, cell[k]) - position(whole, cell[0]); };
      const Vector3 upwards =
          corners() == 4 ? edge(3) : mesh_.geometry(whole / 4).normal(whole % 4);
      if (dot(cross(edge(1), edge(2)), upwards) < 0) std::swap(cell[1], cell[2]);
    }
    for (const int point : points) {
      values.push_back(static_cast<double>(numbers_[place * each() + point]));
    }
  };
  return {wholes_.count, std::ssize(subdivision_.connectivity()), wholes_.rows,
          SharedRows::row_by_row(append)};
}

}  // namespace hugoniot::tetrahedra
