// A rank's elements, and where each of their faces finds the wave that comes to it.
//
// A stored *wave* is the integral of a face's wave over some time. Wave 4 e + f is that of face f
// of the rank's element e, over the element's step. Further ones are what is made of those.
#pragma once

#include "base/route.hpp"
#include "base/sorting.hpp"
#include "methods/ader_tet/model.hpp"

namespace hugoniot::seismic {

/// Of a list that is sorted by cluster. Clusters that begin or end a step together are its start.
class ClusterEnds {
 public:
  ClusterEnds() = default;

  /// Sorts the list.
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

/// Consecutive elements of the rank.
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

/// Its sides are the negative and the positive one.
struct FaultFace {
  int cluster;
  /// Among the model's.
  int number;
  std::array<int, 2> departing;
  std::array<int, 2> arriving;
};

struct Tables {
  explicit Tables(const Model& model);

  /// The mesh's number of each of the rank's elements; and the way back, or -1.
  std::vector<int> elements;
  std::vector<int> places;
  /// Those that border on another rank, and the rest.
  Section skeleton;
  Section enclave;

  int waves = 0;
  /// For each side of an element, and each element.
  std::array<std::vector<int>, 4> arriving;

  /// From a face with a finer neighbour, to the wave for the first half of its step.
  Links first_halves;
  /// From its whole step to that wave, which becomes the second half. By the finer cluster.
  Links second_halves;
  /// From a face with a coarser neighbour, to the wave for the sum of two steps.
  Links sums;

  /// For a tick in which the clusters up to each begin a step.
  std::vector<Exchange> exchanges;

  /// Those at any of the rank's elements.
  std::vector<FaultFace> faults;
  ClusterEnds fault_ends;
};

}  // namespace hugoniot::seismic
