#include "methods/ader_tet/resolution.hpp"

#include <fmt/format.h>

namespace hugoniot::seismic {
namespace {

/// Returns the frequency at which the element's slowest wave errs by 5% after ten wavelengths.
double frequency_in(const Model& model, int element) {
  // The elements that a wavelength needs at orders 2 to 7; docs/tetrahedra.md gives the method.
  constexpr std::array elements{15.0, 4.5, 2.5, 1.7, 1.25, 1.0};
  const Material& material = model.media[element];
  const double size = std::cbrt(6 * model.mesh.geometry(element).volume());
  return (material.s_speed > 0 ? material.s_speed : material.p_speed) /
         (size * elements[model.basis.order() - 2]);
}

/// Returns a place for each point source, each finite source and each face of a fault.
std::vector<Vector3> places_of_sources(const Model& model) {
  std::vector<Vector3> places;
  places.reserve(model.spec.point_sources.size() + model.fault_faces.size());
  for (const PointSource& source : model.spec.point_sources) {
    places.push_back({source.at[0], source.at[1], source.at[2]});
  }
  const Geography& geography = *model.spec.geography;
  for (const FiniteSource& source : model.spec.tetrahedra->finite_sources) {
    const auto first = std::ranges::min(source.rupture.points, {}, &Rupture::Point::start);
    places.push_back(
        geography.below_ground(geography.place(first.longitude, first.latitude).at, first.depth));
  }
  for (const int face : model.fault_faces) {
    places.push_back(model.mesh.geometry(face / 4).centre());
  }
  return places;
}

}  // namespace

Resolution::Resolution(const Model& model) {
  std::vector<double> all(model.mesh.size());
  for (int element = 0; double& frequency : all) frequency = frequency_in(model, element++);
  everywhere = std::ranges::min(all);
  std::ranges::nth_element(all, all.begin() + model.mesh.size() / 2);
  typical = all[all.size() / 2];
  const std::vector<Vector3> sources = places_of_sources(model);
  if (sources.empty()) return;
  Vector3 middle{};
  for (const Vector3& place : sources) middle = middle + place;
  middle = 1.0 / static_cast<double>(sources.size()) * middle;
  constexpr int samples = 50;
  for (const Probe& probe : model.spec.output.probes) {
    const Vector3 way = Vector3{probe.at[0], probe.at[1], probe.at[2]} - middle;
    for (int n = 0; n < samples; ++n) {
      for (const Spot& spot : model.locator.find(middle + (n + 0.5) / samples * way)) {
        on_paths = std::min(on_paths.value_or(HUGE_VAL), frequency_in(model, spot.element));
      }
    }
  }
}

std::string Resolution::in_words() const {
  return (on_paths ? fmt::format("{:.3g} from the source to the probes, ", *on_paths) : "") +
         fmt::format("{:.3g} in half of the elements, {:.3g} in all", typical, everywhere);
}

}  // namespace hugoniot::seismic
