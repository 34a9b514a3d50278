#include "mesh/tetrahedra/mesh.hpp"

#include <xxhash.h>

#include "base/rendezvous.hpp"

namespace hugoniot::tetrahedra {
namespace {

/// Calls `visit` once with each other rank that has a neighbour of the element.
void for_bordering_ranks(const Element& element, const auto& visit) {
  for (const Face& face : element.faces) {
    const bool is_first = &*std::ranges::find(element.faces, face.rank, &Face::rank) == &face;
    if (face.rank >= 0 && face.rank != element.rank && is_first) visit(face.rank);
  }
}

}  // namespace

SharedRows Selection::table(Index width,
                            std::function<void(int, std::vector<double>&)> append) const {
  const auto of_place = [this, append = std::move(append)](Index place, std::vector<double>& to) {
    append(members[place], to);
  };
  return {count, width, rows, SharedRows::row_by_row(of_place)};
}

Mesh::Mesh(std::vector<Element> own) : elements_(std::move(own)) {
  for (Element& element : elements_) element.rank = rank_;
  std::ranges::sort(elements_, {}, &Element::index);
  own_.count = mpi::reduced<Index>(size(), MPI_SUM);
  const std::vector<Element> ghosts = exchange_ghosts();
  elements_.reserve(elements_.size() + ghosts.size());
  elements_.insert(elements_.end(), ghosts.begin(), ghosts.end());
  std::ranges::sort(elements_, {}, &Element::index);
  for (const Element& ghost : ghosts) {
    ghosts_.push_back(static_cast<int>(
        std::ranges::lower_bound(elements_, ghost.index, {}, &Element::index) - elements_.begin()));
  }
  for (int element = 0; element < size(); ++element) {
    if (!is_own(element)) continue;
    own_.members.push_back(element);
    own_.rows.push_back(elements_[element].index);
    for_bordering_ranks(elements_[element], [&](int /*rank*/) { sent_.push_back(element); });
  }
  link_faces();
}

std::vector<Element> Mesh::exchange_ghosts() {
  std::vector<int> ranks;
  std::vector<Element> copies;
  for (const Element& element : elements_) {
    for_bordering_ranks(element, [&](int rank) {
      ranks.push_back(rank);
      copies.push_back(element);
    });
  }
  to_ghosts_ = mpi::Delivery(ranks);
  return to_ghosts_.send(std::move(copies));
}

void Mesh::link_faces() {
  std::vector<Index> indices(elements_.size());
  std::ranges::transform(elements_, indices.begin(), &Element::index);
  for (Element& element : elements_) {
    for (Face& face : element.faces) {
      face.twin = -1;
      if (face.global_twin < 0 || (element.rank != rank_ && face.rank != rank_)) continue;
      const Index neighbour =
          std::ranges::lower_bound(indices, face.global_twin / 4) - indices.begin();
      face.twin = static_cast<int>(4 * neighbour + face.global_twin % 4);
    }
  }
}

std::vector<int> Mesh::own_faces(const std::function<bool(const Face&)>& is_wanted) const {
  std::vector<int> faces;
  for (const int element : own()) {
    for (int number = 4 * element; number < 4 * element + 4; ++number) {
      if (is_wanted(face(number))) faces.push_back(number);
    }
  }
  return faces;
}

Selection Mesh::select_faces(FaceKind kind) const {
  std::vector<int> faces = own_faces([kind](const Face& each) { return each.kind == kind; });
  std::vector<Index> keys(faces.size());
  std::ranges::transform(faces, keys.begin(), [this](int number) { return global_face(number); });
  mpi::Numbering numbering(std::move(keys));
  return {std::move(faces), std::move(numbering.places), numbering.count};
}

void Mesh::limit_jumps(std::vector<Index>& values, int (*most_across)(const Face&)) const {
  std::vector<int> unsettled = own();
  for (bool goes_on = true; goes_on; goes_on = mpi::any(!unsettled.empty())) {
    // If the lowest value spreads first, few elements are lowered twice.
    std::ranges::sort(unsettled, std::greater{}, [&](int element) { return values[element]; });
    while (!unsettled.empty()) {
      const int element = unsettled.back();
      unsettled.pop_back();
      for (const Face& each : elements_[element].faces) {
        const Index most = values[element] + most_across(each);
        if (each.twin < 0 || !is_own(each.neighbour()) || values[each.neighbour()] <= most) {
          continue;
        }
        values[each.neighbour()] = most;
        unsettled.push_back(each.neighbour());
      }
    }
    update_ghosts(values);
    std::ranges::copy_if(ghosts_, std::back_inserter(unsettled), [&](int ghost) {
      return std::ranges::any_of(elements_[ghost].faces, [&](const Face& each) {
        return each.twin >= 0 && values[each.neighbour()] > values[ghost] + most_across(each);
      });
    });
  }
}

Mesh Mesh::moved_to(std::vector<int> ranks) && {
  update_ghosts(ranks);
  std::vector<int> targets;
  for (const int element : own()) {
    for (Face& each : elements_[element].faces) {
      if (each.twin >= 0) each.rank = ranks[each.neighbour()];
    }
    targets.push_back(ranks[element]);
  }
  std::erase_if(elements_, [this](const Element& element) { return element.rank != rank_; });
  return Mesh(mpi::Delivery(targets).send(std::move(elements_)));
}

Bits Mesh::hash() const {
  if (hash_) return *hash_;
  constexpr std::size_t width = 12;
  const SharedRows corners = own_.table(width, [this](int element, std::vector<double>& values) {
    for (const Vertex& corner : elements_[element].corners) {
      std::ranges::copy(corner.at.values, std::back_inserter(values));
    }
  });
  Bits chain = 0;
  corners.gather([&](Index /*first*/, std::span<const double> rows) {
    for (; !rows.empty(); rows = rows.subspan(width)) {
      chain = XXH3_64bits_withSeed(rows.data(), width * sizeof(double), chain);
    }
  });
  return hash_.emplace(mpi::from_root(chain));
}

}  // namespace hugoniot::tetrahedra
