// A rank's elements, and where each of their faces finds its incoming wave.
//
// A stored *wave* is the time integral of the characteristic variable that leaves a face. Wave
// 4 e + f belongs to face f of the rank's element e, and covers the element's step. The later waves
// are half steps, sums, copies from other ranks, the waves from faults, and one that stays zero.
#pragma once

#include "base/route.hpp"
#include "base/sorting.hpp"
#include "methods/ader_tet/model.hpp"

namespace hugoniot::seismic {

/// The end of each cluster in a list that is sorted by cluster. The clusters that begin or end a
/// step together form a prefix of the list.
class ClusterEnds {
 public:
  ClusterEnds() = default;

  /// Sorts the list by cluster, and finds the ends.
  template <class T>
  ClusterEnds(std::vector<T>& list, const auto& cluster_of) {
    sort_stably(list, cluster_of);
    for (int cluster = 0; int& end : ends_) {
      end = static_cast<int>(std::ranges::upper_bound(list, cluster++, {}, cluster_of) -
                             list.begin());
    }
  }

  int up_to(int cluster) const { return cluster < 0 ? 0 : ends_[cluster]; }

 private:
  std::array<int, tetrahedra::Clusters::most> ends_{};
};

template <class T>
std::vector<int> column_of(const std::vector<T>& list, const auto& entry_of) {
  std::vector<int> column(list.size());
  std::ranges::transform(list, column.begin(), entry_of);
  return column;
}

/// A range of the rank's elements, sorted by cluster.
struct Section {
  int first = 0;
  ClusterEnds ends;
};

struct Link {
  int cluster;
  int from;
  int to;
};

struct Links {
  std::vector<Link> list;
  ClusterEnds ends;
};

struct Exchange {
  Route route;
  std::vector<int> sent;
  std::vector<int> received;
};

/// A face of a fault. Side 0 is the negative side, and side 1 the positive side.
struct FaultFace {
  int cluster;
  /// The face's index in `FaultFaces::faces`.
  int number;
  std::array<int, 2> departing;
  std::array<int, 2> arriving;
};

struct Tables {
  explicit Tables(const Model& model);

  /// The mesh's number of each of the rank's elements, and the inverse map (-1 if not owned).
  std::vector<int> elements;
  std::vector<int> places;
  /// The elements that border on another rank, and the rest.
  Section skeleton;
  Section enclave;

  int waves = 0;
  /// The number of the incoming wave, by side and then by element.
  std::array<std::vector<int>, 4> arriving;

  /// Links from a face with a finer neighbour to the wave for the first half of its step.
  Links first_halves;
  /// Links from such a face's whole wave to its first half, which their difference then replaces.
  /// They are sorted by the finer cluster.
  Links second_halves;
  /// Links from a face with a coarser neighbour to the wave that sums two of its steps.
  Links sums;

  /// Exchange c serves the ticks in which the clusters up to c begin a step.
  std::vector<Exchange> exchanges;

  /// The fault faces that touch any of the rank's elements.
  std::vector<FaultFace> faults;
  ClusterEnds fault_ends;
};

}  // namespace hugoniot::seismic
