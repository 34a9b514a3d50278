#include "methods/ader_tet/sample_points.hpp"

namespace hugoniot::seismic {

SamplePoints::SamplePoints(const Workspace& workspace, Index count, SpotOf spot_of)
    : workspace_(workspace),
      count_(count),
      spot_of_(std::move(spot_of)),
      tracked_(workspace.device),
      kernel_(workspace.pointwise->kernel<MaximaArguments>("track_maxima")),
      samples_(workspace.reals(0)),
      maxima_(workspace.reals(0)) {
  if (has_maxima()) start_tracking();
}

bool SamplePoints::is_own(Index point) const {
  const int element = spot(point).element;
  return element >= 0 && workspace_.model.is_own(element);
}

std::vector<Spot> SamplePoints::spots_of(const SharedRows::Own& points) const {
  std::vector<Spot> spots(points.size());
  std::ranges::transform(points, spots.begin(), spot_of_);
  return spots;
}

void SamplePoints::start_tracking() {
  const Model& model = workspace_.model;
  std::vector<std::pair<int, Index>> by_cluster;
  for (Index point = 0; point < count_; ++point) {
    if (is_own(point)) by_cluster.emplace_back(model.clusters.of[spot(point).element], point);
  }
  ends_ = ClusterEnds(by_cluster, &std::pair<int, Index>::first);
  for (const auto& [cluster, point] : by_cluster) {
    places_[point] = std::ssize(own_);
    own_.push_back(point);
  }
  sampler_.emplace(workspace_, spots_of(own_));
  std::vector<unsigned> masks;
  for (const Tracked& tracked : model.spec.output.maxima) {
    unsigned& mask = masks.emplace_back();
    for (const int column : tracked.columns) mask |= 1U << static_cast<unsigned>(column);
  }
  tracked_.assign(*workspace_.queue, masks);
  samples_ = workspace_.reals(std::ssize(own_) * quantities);
  maxima_ = workspace_.reals(std::vector(own_.size() * width(), -HUGE_VAL));
}

void SamplePoints::track(Index count) const {
  if (!sampler_ || count == 0) return;
  const Profile::Span span = workspace_.span("running maxima");
  sampler_->sample(count, samples_.at(0));
  workspace_.queue->launch(
      kernel_, count, {samples_.at(0), tracked_.data(), static_cast<int>(width()), maxima_.at(0)});
}

SharedRows SamplePoints::maxima() const {
  const auto read =
      [this, all = maxima_.download(0, std::ssize(own_) * width())](const SharedRows::Own& points) {
        std::vector<double> rows;
        for (const Index point : points) {
          std::copy_n(all.begin() + places_.at(point) * width(), width(), std::back_inserter(rows));
        }
        return rows;
      };
  return {count_, width(), [this](Index point) { return places_.contains(point); }, read};
}

void SamplePoints::store_maxima(const SharedRows::Own& points, std::span<const double> rows) {
  std::vector<double> all = maxima_.download(0, std::ssize(own_) * width());
  for (Index n = 0; const Index point : points) {
    const std::span<const double> row = rows.subspan(n++ * width(), width());
    if (places_.contains(point)) std::ranges::copy(row, all.begin() + places_.at(point) * width());
  }
  maxima_.upload(0, all);
}

void SamplePoints::widen(std::span<VariableStatistics> ranges) const {
  for (Index n = 0; const double value : maxima_.download(0, std::ssize(own_) * width())) {
    VariableStatistics& range = ranges[n++ % width()];
    range.min = std::min(range.min, value);
    range.max = std::max(range.max, value);
  }
}

SharedRows SamplePoints::values() const {
  const auto read = [this, kept = maxima()](const SharedRows::Own& points) {
    const Index count = std::ssize(points);
    const std::vector<Spot> spots = spots_of(points);
    const Reals sampled = workspace_.reals(count * quantities);
    const Sampler sampler(workspace_, spots);
    sampler.sample(count, sampled.at(0));
    const std::vector<double> values = sampled.download(0, count * quantities);
    const std::vector<double> maxima = has_maxima() ? kept.read(points) : std::vector<double>();
    std::vector<double> rows;
    for (Index n = 0; n < count; ++n) {
      const auto to = std::back_inserter(rows);
      std::copy_n(values.begin() + n * quantities, quantities, to);
      std::ranges::copy(workspace_.model.materials[spots[n].element].fields(), to);
      std::copy_n(maxima.begin() + n * width(), width(), to);
    }
    return rows;
  };
  return {count_, quantities + field_count + width(), [this](Index point) { return is_own(point); },
          read};
}

}  // namespace hugoniot::seismic
