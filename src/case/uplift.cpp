#include "case/uplift.hpp"

#include <numbers>
#include <numeric>

#include "base/error.hpp"

namespace hugoniot {
namespace {

constexpr double degree = std::numbers::pi / 180;
constexpr int maps_of_rupture = 32;
/// The most evaluations of a subfault, which take some seconds, and the most values of the table.
constexpr double most_evaluations = 4e7;
constexpr double most_values = 0x1p23;

/// A point of the domain: on the globe, a unit vector.
Vector3 point_at(const Domain& domain, double x, double y) {
  if (domain.chart.system != System::geographic) return {x, y, 0};
  return {std::cos(y * degree) * std::cos(x * degree), std::cos(y * degree) * std::sin(x * degree),
          std::sin(y * degree)};
}

/// A subfault with its own map. On the globe that is stereographic, and keeps angles.
class MappedFault {
 public:
  MappedFault(const Domain& domain, const PlacedFault& placed)
      : okada_(placed.fault),
        to_top_(placed.to_top),
        radius_(domain.chart.system == System::geographic ? domain.radius : 0),
        centre_(point_at(domain, placed.at[0], placed.at[1])),
        east_{-std::sin(placed.at[0] * degree), std::cos(placed.at[0] * degree), 0},
        north_(cross(centre_, east_)) {}

  double uplift(const Vector3& point) const {
    if (radius_ == 0) {
      return okada_.uplift(point[0] - centre_[0] - to_top_[0], point[1] - centre_[1] - to_top_[1]);
    }
    const double nearness = 1 + dot(point, centre_);
    if (nearness < 1e-6) return 0;
    const double scale = 2 * radius_ / nearness;
    return okada_.uplift(scale * dot(point, east_) - to_top_[0],
                         scale * dot(point, north_) - to_top_[1]);
  }

 private:
  Okada okada_;
  std::array<double, 2> to_top_;
  double radius_;
  Vector3 centre_;
  Vector3 east_;
  Vector3 north_;
};

std::vector<double> times_of(const std::vector<PlacedFault>& faults) {
  Range span{HUGE_VAL, -HUGE_VAL};
  for (const PlacedFault& each : faults) {
    const double begin = each.fault.rupture_time;
    span = span.joined({begin, begin + each.fault.rise_time});
  }
  if (span.is_point()) return {span.lower, std::nextafter(span.lower, HUGE_VAL)};
  std::vector<double> times(maps_of_rupture + 1);
  for (int n = 0; n <= maps_of_rupture; ++n) {
    times[n] = std::lerp(span.lower, span.upper, 1.0 * n / maps_of_rupture);
  }
  return times;
}

class UpliftTable {
 public:
  UpliftTable(const Domain& domain, const std::vector<PlacedFault>& faults)
      : domain_(domain), faults_(faults) {
    for (const PlacedFault& each : faults) {
      mapped_.emplace_back(domain, each);
      // The uplift is smooth over the depth of the top edge.
      detail_ = std::min(detail_, std::max(each.fault.depth, each.fault.width / 8));
    }
    for (int axis = 0; axis < 2; ++axis) {
      units_[axis] = domain.length_of_unit(axis, {faults[0].at[0], faults[0].at[1], 0});
    }
    lattice_.axes[2] = times_of(faults);
    choose_nodes();
  }

  Lattice fill() && {
    const std::vector<double>& xs = lattice_.axes[0];
    const std::vector<double>& ys = lattice_.axes[1];
    lattice_.values.resize(xs.size() * ys.size() * lattice_.axes[2].size());
    std::vector<double> shares;
    for (const PlacedFault& each : faults_) {
      for (const double time : lattice_.axes[2]) shares.push_back(each.fault.share_at(time));
      shares.back() = 1;
    }
#pragma omp parallel for schedule(dynamic, 64)
    for (std::size_t node = 0; node < xs.size() * ys.size(); ++node) {
      fill_node(node, xs[node % xs.size()], ys[node / xs.size()], shares);
    }
    return std::move(lattice_);
  }

  /// Returns the distance from the domain to the nearest fault along an axis, over the fault's
  /// size.
  double remoteness() const {
    double least = HUGE_VAL;
    for (const PlacedFault& each : faults_) {
      const auto outside = [&](int axis) {
        const double x = each.at[axis];
        return std::abs(x - std::clamp(x, domain_.lower[axis], domain_.upper[axis])) * units_[axis];
      };
      least = std::min(least, std::hypot(outside(0), outside(1)) / size_of(each.fault));
    }
    return least;
  }

 private:
  static double size_of(const Subfault& fault) {
    return fault.length / 2 + fault.width + fault.depth;
  }

  /// Returns the distance along an axis to the strip that the nearest fault covers.
  double distance(int axis, double x) const {
    const bool wraps = axis == 0 && domain_.chart.system == System::geographic;
    double least = HUGE_VAL;
    for (const PlacedFault& each : faults_) {
      const double way = wraps ? std::remainder(x - each.at[axis], 360.0) : x - each.at[axis];
      least =
          std::min(least, std::abs(way) * units_[axis] - each.fault.length / 2 - each.fault.width);
    }
    return std::max(least, 0.0);
  }

  /// Returns nodes that are `fineness` times as close as they are far from the faults.
  std::vector<double> nodes_along(int axis, double fineness) const {
    const double cell = domain_.finest_spacing(axis) * units_[axis];
    const double last = domain_.finest_cells(axis) - 1;
    std::vector<double> nodes;
    for (double place = 0;;) {
      nodes.push_back(domain_.coordinate(axis, place + 0.5, domain_.levels));
      if (place == last) return nodes;
      const double spacing = (detail_ + distance(axis, nodes.back())) / fineness;
      place = std::min(place + std::max(std::floor(spacing / cell), 1.0), last);
    }
  }

  void choose_nodes() {
    const auto count = [](const auto& list) { return static_cast<double>(list.size()); };
    for (int halving = 0; halving <= 14; ++halving) {
      for (int axis = 0; axis < 2; ++axis) {
        lattice_.axes[axis] = nodes_along(axis, 256 * std::exp2(-halving / 2.0));
      }
      const double nodes = count(lattice_.axes[0]) * count(lattice_.axes[1]);
      if (nodes * count(faults_) <= most_evaluations &&
          nodes * count(lattice_.axes[2]) <= most_values) {
        return;
      }
    }
  }

  /// Near the faults, a cell that is wider than their detail takes the mean of some samples.
  int samples_at(double x, double y) const {
    const double cell =
        std::max(domain_.finest_spacing(0) * units_[0], domain_.finest_spacing(1) * units_[1]);
    if (cell <= detail_) return 1;
    const double smooth = detail_ + std::hypot(distance(0, x), distance(1, y)) / 2;
    return static_cast<int>(std::min(std::ceil(cell / smooth), 8.0));
  }

  void fill_node(std::size_t node, double x, double y, const std::vector<double>& shares) {
    const std::size_t maps = lattice_.axes[2].size();
    const int samples = samples_at(x, y);
    std::vector<double> sums(maps);
    for (int n = 0; n < samples * samples; ++n) {
      const auto shift = [&](int axis, int place) {
        return ((place + 0.5) / samples - 0.5) * domain_.finest_spacing(axis);
      };
      const Vector3 point = point_at(domain_, x + shift(0, n % samples), y + shift(1, n / samples));
      for (const double* share = shares.data(); const MappedFault& fault : mapped_) {
        const double uplift = fault.uplift(point) / (samples * samples);
        for (double& sum : sums) sum += *share++ * uplift;
      }
    }
    for (std::size_t map = 0; map < maps; ++map) {
      lattice_.values[map * (lattice_.values.size() / maps) + node] = sums[map];
    }
  }

  const Domain& domain_;
  const std::vector<PlacedFault>& faults_;
  std::vector<MappedFault> mapped_;
  /// The length over which the uplift varies, and the length of a unit of each coordinate.
  double detail_ = HUGE_VAL;
  std::array<double, 2> units_{};
  Lattice lattice_;
};

}  // namespace

Lattice tabulate_uplift(const Case& spec, const std::vector<PlacedFault>& faults) {
  UpliftTable table(spec.domain, faults);
  if (table.remoteness() > 3) {
    fail<InputError>("the fault at x = {:.8g}, y = {:.8g} lies far outside the domain",
                     faults[0].at[0], faults[0].at[1]);
  }
  return std::move(table).fill();
}

}  // namespace hugoniot
