#include "methods/ader_tet/finite_sources.hpp"

#include "base/error.hpp"
#include "base/exact_sum.hpp"

namespace hugoniot::seismic {
namespace {

/// A point of a rupture in one of this rank's solid elements.
struct Hit {
  std::size_t point;
  Spot spot;
  Compass compass;
};

struct Hits {
  std::vector<Hit> own;
  /// For each point, the number of solid elements of all ranks that touch it.
  std::vector<int> counts;
};

[[noreturn]] void refuse(const FiniteSource& source, std::size_t point, std::string_view problem) {
  const Rupture::Point& given = source.rupture.points[point];
  fail<InputError>("{}: the point at the longitude {}, the latitude {} and the depth {} m: {}",
                   source.origin, given.longitude, given.latitude, given.depth, problem);
}

Geography::Place place_of(const Model& model, const FiniteSource& source, std::size_t point) try {
  return model.spec.geography->place(source.rupture.points[point]);
} catch (const InputError& error) {
  refuse(source, point, error.what());
}

Hits find_hits(const Model& model, const FiniteSource& source) {
  Hits hits{{}, std::vector<int>(source.rupture.points.size())};
  for (std::size_t point = 0; point < hits.counts.size(); ++point) {
    const auto [x, compass] = place_of(model, source, point);
    for (const Spot& spot : model.locator.find(x)) {
      if (model.media[spot.element].s_speed == 0) continue;
      hits.own.push_back({point, spot, compass});
      ++hits.counts[point];
    }
  }
  mpi::reduce(hits.counts, MPI_SUM);
  const std::size_t lost = std::ranges::find(hits.counts, 0) - hits.counts.begin();
  if (lost == hits.counts.size()) return hits;
  const Vector3 x = place_of(model, source, lost).at;
  const bool is_inside = mpi::any(!model.locator.find(x).empty());
  refuse(source, lost,
         fmt::format("{} is {}", tetrahedra::place_in_words(x),
                     is_inside ? "in a fluid, which bears no shear" : "outside the mesh"));
}

/// Returns the moment tensor of a unit of area that slips by a unit in that direction.
Tensor moment_density(const Material& material, double rigidity, const Vector3& normal,
                      const Vector3& direction) {
  const double lambda = material.bulk_modulus() - 2 * material.rigidity() / 3;
  Tensor tensor = rigidity * symmetric_product(normal, direction);
  for (int i = 0; i < 3; ++i) tensor[tensor_index(3, i, i)] += lambda * dot(normal, direction);
  return tensor;
}

/// Adds the subfaults of an element's part of a point's area, and returns their moment.
double place(const Model& model, const Rupture::Point& point, const Hit& hit, double area,
             Index first_share, std::vector<PlacedSubfault>& placed) {
  const FaultAxes axes = FaultAxes::of_angles(hit.compass, point.strike, point.dip);
  const std::array directions{axes.along_rake(point.rake), axes.along_rake(point.rake + 90),
                              axes.normal};
  const int element = hit.spot.element;
  const Material& material = model.media[element];
  const double rigidity = point.rigidity > 0 ? point.rigidity : material.rigidity();
  for (std::size_t n = 0; n < directions.size(); ++n) {
    const auto [slip, first, count] = point.histories[n];
    if (count == 0) continue;
    Subfault subfault{{},
                      point.start,
                      point.interval,
                      first_share + static_cast<Index>(first),
                      static_cast<int>(count),
                      model.clusters.of[element]};
    const Tensor glut = slip * area / model.mesh.geometry(element).volume() *
                        moment_density(material, rigidity, axes.normal, directions[n]);
    std::ranges::copy(glut.values, subfault.glut);
    placed.push_back({subfault, hit.spot});
  }
  return rigidity * area * std::hypot(point.histories[0].slip, point.histories[1].slip);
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
  const Model& model = workspace.model;
  std::vector<PlacedSubfault> placed;
  std::vector<float> shares;
  ExactSum moment;
  for (const FiniteSource& source : model.spec.tetrahedra->finite_sources) {
    const Hits hits = find_hits(model, source);
    for (const Hit& hit : hits.own) {
      // The elements that touch a point take equal parts of it.
      const Rupture::Point& point = source.rupture.points[hit.point];
      moment.add(place(model, point, hit, point.area / hits.counts[hit.point], std::ssize(shares),
                       placed));
    }
    shares.insert(shares.end(), source.rupture.shares.begin(), source.rupture.shares.end());
  }
  moment_ = moment.of_all_ranks();
  shares_.assign(*workspace.queue, shares);
  upload(std::move(placed));
}

void FiniteSources::upload(std::vector<PlacedSubfault> placed) {
  sort_stably(placed, [](const PlacedSubfault& each) { return each.spot.element; });
  subfault_ends_ = {placed, [](const PlacedSubfault& each) { return each.subfault.cluster; }};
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
