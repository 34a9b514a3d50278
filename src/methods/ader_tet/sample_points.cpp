#include "methods/ader_tet/sample_points.hpp"

#include <numeric>

namespace hugoniot::seismic {
namespace {

/// Returns a tenth of the usual tick. The last step before a frame may be any part of a step.
double least_tick(const Model& model) {
  const double step = std::min({model.clusters.step(), model.spec.output.every.value_or(HUGE_VAL),
                                model.spec.time.end.value_or(HUGE_VAL)});
  return 0.1 * step / model.clusters.ticks();
}

}  // namespace

SamplePoints::SamplePoints(const Workspace& workspace, List list, Extras extras)
    : workspace_(workspace),
      list_(std::move(list)),
      extras_(extras),
      tracked_(workspace.device),
      clusters_(workspace.device),
      kernel_(workspace.pointwise->kernel<MaximaArguments>("track_maxima")),
      samples_(workspace.reals(0)),
      maxima_(workspace.reals(0)) {
  if (has_maxima()) start_tracking();
}

std::vector<Spot> SamplePoints::spots_of(const SharedRows::Some& points) const {
  std::vector<Spot> spots(points.size());
  std::ranges::transform(points, spots.begin(), std::cref(list_.spot_of));
  return spots;
}

void SamplePoints::start_tracking() {
  const Model& model = workspace_.model;
  const auto cluster_of = [&](Index point) {
    return model.clusters.of[list_.spot_of(point).element];
  };
  SharedRows::Some sorted(own_count());
  std::iota(sorted.begin(), sorted.end(), 0);
  ends_ = ClusterEnds(sorted, cluster_of);
  places_.resize(own_count());
  for (Index place = 0; const Index point : sorted) places_[point] = place++;
  sampler_.emplace(workspace_, spots_of(sorted));
  std::vector<unsigned> masks;
  for (const Tracked& tracked : model.spec.output.maxima) {
    unsigned& mask = masks.emplace_back();
    for (const int column : tracked.columns) mask |= 1U << static_cast<unsigned>(column);
  }
  tracked_.assign(*workspace_.queue, masks);
  samples_ = workspace_.reals(own_count() * quantities);
  clusters_.assign(*workspace_.queue, column_of(sorted, cluster_of));
  maxima_ = workspace_.reals(own_count() * width());
  workspace_.fill_rows(maxima_, own_count(), [this](Index /*row*/, std::vector<double>& rows) {
    rows.insert(rows.end(), tracked_count(), -HUGE_VAL);
    rows.insert(rows.end(), width() - tracked_count(), 0);
  });
}

void SamplePoints::track(Index count, const StepTimes* times) const {
  if (!sampler_ || count == 0) return;
  const Profile::Span span = workspace_.span("running maxima");
  sampler_->sample(count, samples_.at(0));
  workspace_.queue->launch(
      kernel_, count,
      {samples_.at(0), tracked_.data(), static_cast<int>(tracked_count()), maxima_.at(0),
       static_cast<int>(width()), clusters_.data(), times, least_tick(workspace_.model)});
}

SharedRows SamplePoints::maxima() const {
  const auto append = [this, all = maxima_.download(0, own_count() * width())](
                          Index point, std::vector<double>& rows) {
    std::copy_n(all.begin() + places_[point] * width(), width(), std::back_inserter(rows));
  };
  return {list_.count, width(), list_.own, SharedRows::row_by_row(append)};
}

void SamplePoints::fetch_maxima(const SharedRows::Load& load) {
  std::vector<double> all(own_count() * width());
  const auto store = [&](const SharedRows::Some& points, std::span<const double> rows) {
    for (Index n = 0; const Index point : points) {
      std::ranges::copy(rows.subspan(n++ * width(), width()),
                        all.begin() + places_[point] * width());
    }
  };
  SharedRows{list_.count, width(), list_.own}.fetch(load, store);
  maxima_.upload(0, all);
}

void SamplePoints::widen(std::span<VariableStatistics> ranges) const {
  for (Index n = 0; const double value : maxima_.download(0, own_count() * width())) {
    const Index column = n++ % width();
    if (column >= tracked_count()) continue;
    VariableStatistics& range = ranges[column];
    range.min = std::min(range.min, value);
    range.max = std::max(range.max, value);
  }
}

/// Returns the plastic strain at the node nearest to each spot.
std::vector<double> SamplePoints::plastic_strains(const std::vector<Spot>& spots) const {
  const std::vector<Vector3> nodes = workspace_.model.basis.nodes();
  std::vector<int> elements;
  for (const Spot& spot : spots) {
    if (elements.empty() || elements.back() != spot.element) elements.push_back(spot.element);
  }
  const std::vector<double> rows =
      read_elements(workspace_, {"", workspace_.plastic_strain, 1}, elements);
  std::vector<double> strains;
  strains.reserve(spots.size());
  for (Index row = 0; const auto& [element, reference] : spots) {
    if (elements[row] != element) ++row;
    const auto distance = [at = reference](const Vector3& node) { return norm(node - at); };
    const Index nearest = std::ranges::min_element(nodes, {}, distance) - nodes.begin();
    strains.push_back(rows[row * std::ssize(nodes) + nearest]);
  }
  return strains;
}

Names SamplePoints::names() const {
  Names names = workspace_.model.spec.equation.variables.shown_names();
  if (extras_.ground_motion) std::ranges::copy(motion_names(), std::back_inserter(names));
  if (extras_.plastic_strain) names.emplace_back("plastic_strain");
  return names;
}

SharedRows SamplePoints::values() const {
  const Index shown = tracked_count() + (extras_.ground_motion ? Motion::last_velocity : 0);
  const auto read = [this, shown, kept = maxima()](const SharedRows::Some& points) {
    const Index count = std::ssize(points);
    const std::vector<Spot> spots = spots_of(points);
    const Reals sampled = workspace_.reals(count * quantities);
    const Sampler sampler(workspace_, spots);
    sampler.sample(count, sampled.at(0));
    const std::vector<double> values = sampled.download(0, count * quantities);
    const std::vector<double> maxima = has_maxima() ? kept.read(points) : std::vector<double>();
    const std::vector<double> strains =
        extras_.plastic_strain ? plastic_strains(spots) : std::vector<double>();
    std::vector<double> rows;
    for (Index n = 0; n < count; ++n) {
      const auto to = std::back_inserter(rows);
      std::copy_n(values.begin() + n * quantities, quantities, to);
      std::ranges::copy(workspace_.model.media[spots[n].element].fields(), to);
      std::copy_n(maxima.begin() + n * width(), shown, to);
      if (extras_.plastic_strain) rows.push_back(strains[n]);
    }
    return rows;
  };
  return {list_.count, std::ssize(names()), list_.own, read};
}

}  // namespace hugoniot::seismic
