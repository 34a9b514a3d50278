#include "methods/ader_tet/resolution.hpp"

#include <fmt/format.h>

#include <bit>

#include "base/exact_sum.hpp"

namespace hugoniot::seismic {
namespace {

/// Returns the frequency at which the element's slowest wave errs by 5% after ten wavelengths.
double frequency_in(const Model& model, int element) {
  // The elements that a wavelength needs at orders 2 to 7; docs/tetrahedra.md gives the method.
  constexpr std::array elements{15.0, 4.5, 2.5, 1.7, 1.25, 1.0};
  const Material& material = model.media[element];
  const double size = model.mesh.geometry(element).size();
  return (material.s_speed > 0 ? material.s_speed : material.p_speed) /
         (size * elements[model.basis.order() - 2]);
}

/// Returns this rank's share of the places of the point sources, finite sources and fault faces.
std::vector<Vector3> places_of_sources(const Model& model) {
  std::vector<Vector3> places;
  places.reserve(model.faults.own.members.size());
  for (const int face : model.faults.own.members) {
    places.push_back(model.mesh.geometry(model.faults.faces[face] / 4).centre());
  }
  if (!mpi::is_root()) return places;
  for (const PointSource& source : model.spec.point_sources) {
    places.push_back({source.at[0], source.at[1], source.at[2]});
  }
  for (const FiniteSource& source : model.spec.tetrahedra->finite_sources) {
    const auto first = std::ranges::min(source.rupture.points, {}, &Rupture::Point::start);
    places.push_back(model.spec.geography->place(first).at);
  }
  return places;
}

/// Returns the median of all ranks' values. Positive doubles have the order of their bits, which
/// are found from the highest down.
double median_of(const std::vector<double>& values, Index total) {
  Bits found = 0;
  for (Bits bit = Bits{1} << 62U; bit != 0; bit >>= 1U) {
    const Index below = std::ranges::count_if(
        values, [&](double value) { return std::bit_cast<Bits>(value) < (found | bit); });
    if (mpi::reduced(below, MPI_SUM) <= total / 2) found |= bit;
  }
  return std::bit_cast<double>(found);
}

std::optional<double> lowest_on_paths(const Model& model) {
  const std::vector<Vector3> sources = places_of_sources(model);
  const auto count = mpi::reduced(static_cast<double>(sources.size()), MPI_SUM);
  if (count == 0) return {};
  Vector3 middle{};
  for (int axis = 0; axis < 3; ++axis) {
    ExactSum sum;
    for (const Vector3& place : sources) sum.add(place[axis]);
    middle[axis] = sum.of_all_ranks() / count;
  }
  constexpr int samples = 50;
  double lowest = HUGE_VAL;
  for (const Touch& probe : model.probes) {
    for (int n = 0; n < samples; ++n) {
      for (const Spot& spot :
           model.locator.find(middle + (n + 0.5) / samples * (probe.at - middle))) {
        lowest = std::min(lowest, frequency_in(model, spot.element));
      }
    }
  }
  lowest = mpi::reduced(lowest, MPI_MIN);
  return std::isfinite(lowest) ? std::optional(lowest) : std::nullopt;
}

}  // namespace

Resolution::Resolution(const Model& model) : on_paths(lowest_on_paths(model)) {
  std::vector<double> all(model.mesh.own().size());
  std::ranges::transform(model.mesh.own(), all.begin(),
                         [&](int element) { return frequency_in(model, element); });
  everywhere = mpi::reduced(all.empty() ? HUGE_VAL : std::ranges::min(all), MPI_MIN);
  typical = median_of(all, model.mesh.total());
}

std::string Resolution::in_words() const {
  return (on_paths ? fmt::format("{:.3g} from the source to the probes, ", *on_paths) : "") +
         fmt::format("{:.3g} in half of the elements, {:.3g} in all", typical, everywhere);
}

}  // namespace hugoniot::seismic
