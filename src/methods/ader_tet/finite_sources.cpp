#include "methods/ader_tet/finite_sources.hpp"

#include "base/error.hpp"

namespace hugoniot::seismic {
namespace {

/// Returns the spots in solids that touch a point of a rupture.
std::vector<Spot> spots_at(const Model& model, const Rupture::Point& point, const Vector3& on_map) {
  const Vector3 x = model.spec.geography->below_ground(on_map, point.depth);
  std::vector<Spot> spots = model.locator.find(x);
  const bool is_inside = !spots.empty();
  std::erase_if(spots, [&](const Spot& spot) { return model.media[spot.element].s_speed == 0; });
  if (!spots.empty()) return spots;
  fail<InputError>("{} is {}", tetrahedra::place_in_words(x),
                   is_inside ? "in a fluid, which bears no shear" : "outside the mesh");
}

/// Returns the moment tensor of a unit of area that slips by a unit in that direction.
Tensor moment_density(const Material& material, double rigidity, const Vector3& normal,
                      const Vector3& direction) {
  const double lambda = material.bulk_modulus() - 2 * material.rigidity() / 3;
  Tensor tensor = rigidity * symmetric_product(normal, direction);
  for (int i = 0; i < 3; ++i) tensor[tensor_index(3, i, i)] += lambda * dot(normal, direction);
  return tensor;
}

}  // namespace

FiniteSources::FiniteSources(const Workspace& workspace)
    : workspace_(workspace),
      release_(workspace.pointwise->kernel<FiniteSourceArguments>("release_slip")),
      sum_(workspace.pointwise->kernel<FiniteSourceArguments>("sum_gluts")),
      subfaults_(workspace.device),
      shares_(workspace.device),
      elements_(workspace.device),
      amounts_(workspace.reals(0)),
      bases_(workspace.reals(0)),
      changes_(workspace.reals(0)),
      places_(workspace.device),
      ones_(workspace.reals(0)) {
  std::vector<Placed> placed;
  std::vector<float> shares;
  for (const auto& [rupture, origin] : workspace.model.spec.tetrahedra->finite_sources) {
    for (const Rupture::Point& point : rupture.points) {
      try {
        place(point, std::ssize(shares), placed);
      } catch (const InputError& error) {
        fail<InputError>(
            "{}: the point at the longitude {}, the latitude {} and the depth {} m: {}", origin,
            point.longitude, point.latitude, point.depth, error.what());
      }
    }
    shares.insert(shares.end(), rupture.shares.begin(), rupture.shares.end());
  }
  shares_.assign(*workspace.queue, shares);
  upload(std::move(placed));
}

/// The elements that touch a point take equal shares of it.
void FiniteSources::place(const Rupture::Point& point, Index first_share,
                          std::vector<Placed>& placed) {
  const Model& model = workspace_.model;
  const auto [on_map, compass] = model.spec.geography->place(point.longitude, point.latitude);
  const FaultAxes axes = FaultAxes::of_angles(compass, point.strike, point.dip);
  const std::array directions{axes.along_rake(point.rake), axes.along_rake(point.rake + 90),
                              axes.normal};
  const std::vector<Spot> spots = spots_at(model, point, on_map);
  const double area = point.area / static_cast<double>(spots.size());
  for (const Spot& spot : spots) {
    const Material& material = model.media[spot.element];
    const double rigidity = point.rigidity > 0 ? point.rigidity : material.rigidity();
    moment_ += rigidity * area * std::hypot(point.histories[0].slip, point.histories[1].slip);
    for (std::size_t n = 0; n < directions.size() && model.is_own(spot.element); ++n) {
      const auto [slip, first, count] = point.histories[n];
      if (count == 0) continue;
      Subfault subfault{{},
                        point.start,
                        point.interval,
                        first_share + static_cast<Index>(first),
                        static_cast<int>(count),
                        model.clusters.of[spot.element]};
      const Tensor glut = slip * area / model.mesh.geometry(spot.element).volume() *
                          moment_density(material, rigidity, axes.normal, directions[n]);
      std::ranges::copy(glut.values, subfault.glut);
      placed.push_back({subfault, spot});
    }
  }
}

void FiniteSources::upload(std::vector<Placed> placed) {
  sort_stably(placed, [](const Placed& each) { return each.spot.element; });
  subfault_ends_ = {placed, [](const Placed& each) { return each.subfault.cluster; }};
  std::vector<Subfault> subfaults;
  std::vector<SourceElement> elements;
  std::vector<int> places;
  for (const auto& [subfault, spot] : placed) {
    if (places.empty() || places.back() != workspace_.tables.places[spot.element]) {
      places.push_back(workspace_.tables.places[spot.element]);
      elements.push_back({std::ssize(subfaults), 0, HUGE_VAL, -HUGE_VAL, subfault.cluster});
    }
    subfaults.push_back(subfault);
    SourceElement& element = elements.back();
    element.end = std::ssize(subfaults);
    element.start = std::min(element.start, subfault.start - subfault.interval);
    element.stop = std::max(element.stop, subfault.start + subfault.count * subfault.interval);
  }
  element_ends_ = {elements, &SourceElement::cluster};
  subfaults_.assign(*workspace_.queue, subfaults);
  elements_.assign(*workspace_.queue, elements);
  places_.assign(*workspace_.queue, places);
  amounts_ = workspace_.reals(std::ssize(placed));
  changes_ = workspace_.reals(std::ssize(places) * workspace_.state_size());
  ones_ = workspace_.reals(std::vector(places.size(), 1.0));
  const tetrahedra::Basis& basis = workspace_.model.basis;
  bases_ = workspace_.reals(std::ssize(placed) * basis.size());
  workspace_.fill_rows(bases_, std::ssize(placed), [&](Index n, std::vector<double>& values) {
    std::ranges::copy(basis.values(placed[n].spot.reference), std::back_inserter(values));
  });
}

void FiniteSources::add(int tick, int last, bool is_after) const {
  const Index count = element_ends_.up_to(last);
  if (count == 0) return;
  const Profile::Span span = workspace_.span("finite sources");
  const int size = workspace_.model.basis.size();
  const FiniteSourceArguments arguments{
      subfaults_.data(), shares_.data(), amounts_.at(0),          bases_.at(0), elements_.data(),
      changes_.at(0),    size,           workspace_.times.data(), tick,         is_after};
  workspace_.queue->launch(release_, subfault_ends_.up_to(last), arguments);
  workspace_.queue->launch(sum_, count * size, arguments);
  workspace_.deposit(count, places_.data(), changes_, ones_.operand());
}

}  // namespace hugoniot::seismic
