#include "mesh/forest/balance.hpp"

#include <algorithm>

#include "base/mpi.hpp"

namespace hugoniot {
namespace {

class Balancer {
 public:
  Balancer(const Mesh& mesh, std::vector<int>& levels)
      : mesh_(mesh), leaves_(mesh.leaves()), levels_(levels), children_(1 << mesh.domain().dim) {}

  void run() {
    const int own = leaves_.own_count();
    keep_partial_families();
    // Until the other ranks report, their leaves are taken to coarsen, which asks nothing of these.
    for (int ghost = own; ghost < leaves_.size(); ++ghost) levels_.push_back(level_of(ghost) - 1);
    for (int number = 0; number < own; ++number) {
      if (levels_[number] > level_of(number)) raised_.push_back(number);
    }
    for (int number = 0; number < own; ++number) {
      if (levels_[number] < level_of(number)) raise(number, least_beside_neighbours(number));
    }
    spread();
    while (mpi::size() > 1 && take_levels_of_ghosts()) spread();
    levels_.resize(own);
  }

 private:
  int level_of(int number) const { return leaves_.leaf(number).level; }

  int child_number(int number) const {
    const auto& [x, y, z] = leaves_.leaf(number).position;
    return x % 2 + y % 2 * 2 + z % 2 * 4;
  }

  /// Siblings follow each other on the curve, and on one rank.
  void keep_partial_families() {
    const int own = leaves_.own_count();
    for (int first = 0; first < own;) {
      const auto coarsens = [&](int child) {
        const int number = first + child;
        return number < own && levels_[number] < level_of(number) &&
               level_of(number) == level_of(first) && child_number(number) == child;
      };
      int count = 0;
      while (count < children_ && coarsens(count)) ++count;
      if (count < children_) levels_[first] = std::max(levels_[first], level_of(first));
      first += count == children_ ? children_ : 1;
    }
  }

  void for_touching(int number, const auto& visit) const {
    const int first = children_ == 8 ? 0 : directions / 3;
    for (int direction = first; direction < directions - first; ++direction) {
      if (direction == no_direction) continue;
      for (const int other : leaves_.touching(number, direction)) visit(other);
    }
  }

  int least_beside_neighbours(int number) const {
    int least = 0;
    for_touching(number, [&](int other) { least = std::max(least, levels_[other] - 1); });
    return least;
  }

  void raise(int number, int level) {
    if (!leaves_.is_own(number) || level <= levels_[number]) return;
    const bool was_coarsening = levels_[number] < level_of(number);
    levels_[number] = level;
    raised_.push_back(number);
    for (int child = 0; was_coarsening && child < children_; ++child) {
      const int sibling = number - child_number(number) + child;
      if (levels_[sibling] >= level_of(sibling)) continue;
      levels_[sibling] = level_of(sibling);
      raised_.push_back(sibling);
    }
  }

  void spread() {
    while (!raised_.empty()) {
      const int number = raised_.back();
      raised_.pop_back();
      for_touching(number, [&](int other) { raise(other, levels_[number] - 1); });
    }
  }

  /// Returns whether any rank has learnt of a higher level.
  bool take_levels_of_ghosts() {
    const int own = leaves_.own_count();
    int number = own;
    for (const Bits level :
         mesh_.forest().values_of_ghosts({levels_.begin(), levels_.begin() + own})) {
      if (static_cast<int>(level) > levels_[number]) raised_.push_back(number);
      levels_[number++] = static_cast<int>(level);
    }
    return mpi::any(!raised_.empty());
  }

  const Mesh& mesh_;
  const Neighbourhood& leaves_;
  std::vector<int>& levels_;
  int children_;
  /// The leaves whose neighbours have yet to follow.
  std::vector<int> raised_;
};

}  // namespace

void balance(const Mesh& mesh, std::vector<int>& levels) { Balancer(mesh, levels).run(); }

}  // namespace hugoniot
